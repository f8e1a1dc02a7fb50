"""A fifth protocol from outside the package, found through the entry point alone."""

from pathlib import Path

import pytest

from naysay.analysis.reports.exports import as_text
from naysay.commands import Decide
from naysay.protocols import registry
from naysay.session.values import Choice
from naysay.store.recording import recording_of
from naysay.tui.feed import Feed
from support.arguments import prose
from support.examples import install_plugin
from support.plugins import install
from support.screen import live, showing
from support.seats import Seats, say
from support.sessions import resume, run, session_spec

PLUGIN = Path(__file__).parents[2] / "examples" / "plugin"


@pytest.fixture(autouse=True)
def installed(tmp_path, monkeypatch):
    install_plugin(PLUGIN, tmp_path, monkeypatch)
    install(tmp_path, monkeypatch, relay="support.relay:PROTOCOL")


def vote(asked):
    return say(f"Seat {asked.seat} votes. {prose(asked)}", vote="no", reason="It is 7 × 13.")


async def test_it_gets_panes_the_gauge_resume_and_replay(database):
    async with live(database, session_spec("poll"), vote) as ui:
        for words in ("Seat A votes", "Seat B votes", "CCH 0.", "The count is"):
            await ui.see(words)
        session_id, counted_at = ui.state.id, ui.state.seq

    seats = Seats(vote)
    state = await resume(database, session_id, seats, Decide(Choice("continue")), on_escalation="approve")
    assert (state.status, state.result, len(seats.asked)) == ("finished", {"no": 2}, 2)

    recording = recording_of(database, session_id)
    async with showing(Feed(recording.history.state_at(counted_at), registry.load("poll"))) as ui:
        await ui.see("The count is")
        assert "exchange 2" in ui.text
    assert "Seat B votes" in as_text(recording, "md")


async def test_its_own_roles_decide_who_is_nudged_who_attacks_and_what_the_screen_shows(database):
    spec = session_spec("relay", seats=3, health="enforce", laps=9)
    state = await run(database, spec, prose)
    assert {turn.role for turn in state.turns.values() if turn.nudged} == {"PROPOSER", "OPPONENT"}
    (lapse,) = state.waiting_on
    attack = lapse.recommended.choice
    assert (lapse.trigger, attack.seat, state.turns[attack.claim].role) == ("lapse", "C", "PROPOSER")
    assert "rotate" not in [offer.choice.action for offer in lapse.offers]
    async with showing(Feed(state, registry.load("relay"))) as ui:
        await ui.see("B ▸ PROPOSER  A ▸ JUDGE  C ▸ OPPONENT  you ▸ CHAIR")
