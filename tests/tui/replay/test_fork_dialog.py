from naysay.commands import Decide
from naysay.session.values import Choice
from naysay.store import library
from naysay.store.import_export import read_recordings
from support.browsing import answer, recorded, replaying
from support.scenarios.a2acw import respond
from support.screen import SMALL
from support.sessions import submit


async def test_a_fork_goes_back_to_an_escalation_and_is_decided_otherwise(database, state):
    log = database.read(state.id)
    async with replaying(database, state.id, SMALL, at=state.seq, seats=respond) as ui:
        await ui.press("F")
        await answer(ui, "Start the fork", "decide otherwise")
        await answer(ui, "You decide again", "start")
        await ui.see("PAUSED: needs you")
        assert not ui.app.models.asked
        await ui.press("d")
        await ui.until(
            lambda: any(x.choice and x.choice.action == "dismiss" for x in ui.state.escalations.values())
        )
        assert ui.state.forked.parent == state.id
    assert database.read(state.id) == log


async def test_a_fork_with_a_note_and_another_seat_is_kept_and_compared(database, state):
    async with replaying(database, state.id) as ui:
        await ui.press("x", "F")
        await answer(ui, "Start the fork", "add a note")
        await answer(ui, "A note to every seat", "Take 2019 as given.")
        await answer(ui, "• Note: Take 2019", "another model")
        await answer(ui, "Which seat?", "B")
        await answer(ui, "provider/model", "olama/x")
        await ui.see("ollama")
        await ui.press("ctrl+u")
        await answer(ui, "provider/model", "local/tiny")
        await answer(ui, "Seat B becomes local/tiny", "keep")
        await ui.see("The fork is in your library")
        fork = database.load(next(entry.id for entry in library.sessions(database) if entry.parent))
        assert fork.seats["B"].spec.model == "local/tiny" and fork.status == "parked"
        await ui.press("C")
        await answer(ui, "its fork at")
        await ui.see("note: Take 2019 as given.")
        assert any("compat/two" in line and "local/tiny" in line for line in ui.lines)


async def test_an_export_asks_before_it_replaces_a_file_and_never_replaces_the_database(
    database, state, tmp_path
):
    (file := tmp_path / f"{state.id}.jsonl").write_text("mine")
    async with replaying(database, state.id) as ui:
        await ui.press("s")
        await answer(ui, "as what?", "jsonl")
        await answer(ui, "Save it where?")
        await ui.see("Replace it?")
        await ui.press("escape")
        await ui.see("Choose another name")
        assert file.read_text() == "mine"
        await ui.press("ctrl+u")
        await answer(ui, "Save it where?", "naysay.db")
        await answer(ui, "Replace it?")
        await ui.see("is the database itself")
        await ui.press("ctrl+u")
        await answer(ui, "Save it where?", "copy.jsonl")
        await ui.see("Wrote ")
    assert read_recordings(tmp_path / "copy.jsonl")[0].state.seq == state.seq


async def test_an_export_offers_to_withhold_a_note_that_only_a_decision_holds(database, tmp_path):
    parked = await recorded(database, tmp_path, on_escalation="park")
    submit(database, parked.id, Decide(Choice("dismiss"), note="A private reason."))
    async with replaying(database, parked.id) as ui:
        await ui.press("s")
        await answer(ui, "as what?", "jsonl")
        await answer(ui, "What goes in?", "without")
        await answer(ui, "Save it where?")
        await ui.see("Wrote ")
    assert "A private reason." not in (tmp_path / f"{parked.id}.jsonl").read_text()
