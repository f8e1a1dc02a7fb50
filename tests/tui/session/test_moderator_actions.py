"""A live session on screen, through the real engine and SQLite."""

import asyncio
import os
from pathlib import Path

import pytest
from textual import events

from naysay.commands import AddClaim, AddNote, AskQuestion, Decide
from naysay.config.models import Price, SeatSpec
from naysay.engine import launch
from naysay.engine.code_permission import request_approval
from naysay.providers.gateway import Gateway
from naysay.session.events import CheckRequested
from naysay.session.values import Choice
from naysay.tui.feed import Feed
from naysay.tui.launch import session_app
from naysay.tui.widgets.composer import read_composed
from support.screen import SMALL, WIDE, driving, live, showing
from support.seats import Seats, fail, say, seat
from support.servers import ModelServer
from support.sessions import session_spec
from support.staged import seated
from support.streams import Say

CLAIM = {"text": "Crashes fell to 0.75 of their level.", "confidence": "high"}
DOUBT = {
    "target": "C1",
    "problem": "Regression to the mean is ignored.",
    "evidence": "2021 was the worst year.",
}


def agree(asked):
    first = asked.role == "PRIMARY" and asked.seat == "A" and not asked.ordinal
    return say(f"{asked.seat} agrees, for reason {asked.ordinal}.", claims=[CLAIM] if first else [])


def lapsing(**keys):
    return session_spec(lapse_after=4, nudge_after=3, **keys)


async def silent(asked):
    await asyncio.Event().wait()


async def one_round(asked):
    if asked.ordinal:
        await silent(asked)
    return agree(asked) if asked.seat == "A" else say("I doubt it.", challenges=[DOUBT])


def decided(ui):
    return [raised.choice.action for raised in ui.state.escalations.values() if raised.choice]


@pytest.mark.parametrize(("seats", "size"), [(2, SMALL), (4, WIDE), (12, SMALL)])
async def test_a_note_is_typed_while_seats_stream_and_reaches_them_next(database, seats, size):
    gate, models = asyncio.Event(), Gateway()

    def respond(call):
        reply = say("Streaming words here.")
        return Say(reply, gate=gate if call.number >= 1 else None)

    async with ModelServer(respond) as server:
        spec = session_spec(seats=[server.seat()] * seats, max_exchanges=seats + 2)
        async with live(database, spec, models, size) as ui:
            await ui.until(lambda: len(server.calls) > 1 and "● streaming" in ui.text)
            assert "Streaming words here." in ui.text and "json" not in ui.text
            await ui.type("iand read the 2019 data")
            await ui.press("enter")
            await ui.see("queued for all")
            assert [note.text for note in ui.state.notes.values()] == ["and read the 2019 data"]
            gate.set()
            await ui.until(lambda: any("2019 data" in call.prompt for call in server.calls))
        await models.aclose()


@pytest.mark.parametrize(
    ("typed", "command"),
    [
        ("look again", AddNote("look again")),
        ("@b, look again?", AddNote("look again?", "B")),
        ("?why", AskQuestion("why")),
        ("?@B why", AskQuestion("why", "B")),
        ("@B ?why", AskQuestion("why", "B")),
    ],
)
def test_the_composer_reads_an_addressee_and_a_question_mark(typed, command):
    assert read_composed(typed, seated().state) == command


async def test_a_note_to_no_seat_is_refused_and_kept(database):
    async with live(database, session_spec(), silent) as ui:
        await ui.type("i@Z hello")
        await ui.press("enter")
        await ui.see("There is no seat 'Z'")
        assert "> @Z hello" in ui.text and not ui.state.notes


async def test_a_lapse_rings_and_no_key_for_the_composer_decides_it(database, monkeypatch):
    gate, bells = asyncio.Event(), []

    async def respond(asked):
        await gate.wait()
        return agree(asked)

    async with live(database, lapsing(), respond, SMALL) as ui:
        monkeypatch.setattr(ui.app, "bell", lambda: bells.append(1))
        await ui.press("i")
        gate.set()
        await ui.see("Escalation: No substantive challenge")
        ui.app.post_message(events.AppBlur())
        await ui.settle()
        await ui.type("a dread")
        assert not decided(ui) and bells == [1] and "Keys go to the composer" in ui.text
        await ui.press("escape", "a")
        await ui.until(lambda: any(turn.origin == "adversarial" for turn in ui.state.turns.values()))
        assert decided(ui) == ["approve"]


async def test_a_sentence_typed_outside_the_composer_decides_nothing(database, monkeypatch):
    monkeypatch.setattr("naysay.tui.session.screen._TYPING_SECONDS", 600)
    async with live(database, lapsing(), agree) as ui:
        await ui.see("a approve")
        await ui.press("h", "a", "d")
        await ui.see("That looked like typing")
        assert not decided(ui)


async def test_the_fourth_dismissal_asks_for_a_reason(database):
    async with live(database, lapsing(), agree) as ui:
        for count in range(1, 5):
            await ui.until(lambda count=count: ui.state.blocking and len(decided(ui)) == count - 1)
            await ui.press("d")
        await ui.see("Why dismiss it?")
        await ui.type("It is settled.")
        await ui.press("enter")
        await ui.until(lambda: len(decided(ui)) == 4)
        assert "It is settled." in [raised.note for raised in ui.state.escalations.values()]


async def test_an_attack_is_ordered_with_its_claim_and_seat_from_the_full_view(database):
    async with live(database, lapsing(), agree) as ui:
        await ui.see("read in full")
        await ui.press("enter")
        await ui.see("Trigger: lapse")
        await ui.press("x")
        await ui.see("which claim?")
        await ui.press("enter")
        await ui.see("which seat?")
        await ui.press("enter")
        await ui.until(lambda: decided(ui))
        choice = ui.state.escalations["E1"].choice
        assert (choice.action, choice.claim, choice.seat) == ("attack", "C1", "B")


async def test_the_ledger_verifies_and_overrules_and_the_gauge_follows(database):
    async with live(database, session_spec(), one_round) as ui:
        await ui.see("X1 → C1")
        assert (ui.state.health.evr, ui.state.health.cf) == (0, 0.5)
        await ui.press("l", "home", "v")
        await ui.type("Police table 4")
        await ui.press("enter")
        await ui.see("yes, by the human: Police table 4")
        await ui.press("down", "u", "enter")
        await ui.see("struck by you")
        await ui.press("escape")
        await ui.see("EVR 1.00")
        assert "CF  0.00" in ui.text
        await ui.press("g", "c", "escape")
        await ui.see("EVR nothing to check")


async def test_a_check_is_written_edited_and_struck(database):
    async with live(database, session_spec(), one_round) as ui:
        await ui.see("X1 → C1")
        await ui.press("l", "home", "K", "enter")
        await ui.see("Check C1")
        await ui.type("90/12")
        await ui.press("enter")
        await ui.until(lambda: "K1" in ui.state.checks and ui.state.checks["K1"].result)
        await ui.press("k", "e", "0", "enter")
        await ui.see("K2 passed")
        assert ui.state.claims["C1"].verified and ui.state.checks["K1"].outcome == "struck"
        await ui.press("down", "s", "enter")
        await ui.until(lambda: not ui.state.claims["C1"].verified)


async def test_the_queue_is_added_to_reordered_and_edited(database):
    async with live(database, session_spec(), silent) as ui:
        await ui.press("q")
        for question in ("First?", "Second"):
            await ui.press("i")
            await ui.type(question)
            await ui.press("enter")
            await ui.see(f" {question} ")
        await ui.press("d", "down", "[", "e", "?", "enter")
        await ui.see("Q2 Second?")
        assert ui.state.queue == ("Q2", "Q1") and ui.state.questions["Q1"].status == "dropped"


async def test_pause_step_and_the_reading_pace(database):
    gate = asyncio.Event()

    async def respond(asked):
        await gate.wait()
        return agree(asked)

    async with live(database, session_spec(), respond) as ui:
        await ui.see("thinking")
        await ui.press("space")
        gate.set()
        await ui.see(" PAUSED ")
        assert len(ui.state.calls) == 1
        await ui.press("n")
        await ui.until(lambda: ui.state.exchange == 2)
        await ui.press("w", "space")
        await ui.until(lambda: ui.state.paused)
        assert ui.state.exchange == 2 and "holds each round" in ui.text
        await ui.press("space")
        await ui.until(lambda: ui.state.paused and ui.state.exchange == 4)


async def test_one_seat_is_retried_replaced_and_stopped(database):
    models = Seats(silent)
    async with live(database, session_spec(), models) as ui:
        await ui.see("thinking")
        await ui.press("R")
        await ui.until(lambda: len(models.asked) == 2)
        await ui.press("tab", "m")
        await ui.type("olama/big")
        await ui.press("enter")
        await ui.see("ollama")
        await ui.press("home", "right", "l", "enter")
        await ui.see("A big")
        await ui.until(lambda: models.asked[-1].model == "big")
        await ui.press("s")
        await ui.see("stopped by the human")


async def test_a_dead_key_is_shown_with_its_cause_and_retried(database):
    dead = [fail("key", "401: the key was refused")]
    async with live(database, session_spec(max_exchanges=2), lambda a: dead[0] if dead else agree(a)) as ui:
        await ui.see("R try again")
        assert "the key was refused" in ui.text
        dead.clear()
        await ui.press("R")
        await ui.see("FINISHED")


async def test_the_budget_stops_the_session_until_it_is_raised(database):
    priced = [seat(price=Price(input=10, output=10))] * 2
    async with live(database, session_spec(seats=priced, budget_usd=0.001, max_exchanges=2), agree) as ui:
        await ui.see("The budget of $0.001 is reached")
        await ui.press("+", "ctrl+u", "x", "enter")
        await ui.see("'x' is not a number")
        await ui.press("backspace", "9", "enter")
        await ui.see("FINISHED")
        assert "of $9.00" in ui.lines[0]


async def test_the_result_opens_at_the_end_and_the_limit_can_be_raised(database):
    async with live(database, session_spec(max_exchanges=2), agree) as ui:
        await ui.see("─ Result ─")
        await ui.press("escape", "+", "enter")
        await ui.see("Exchanges in all")
        await ui.press("ctrl+u", "4", "enter")
        await ui.until(lambda: ui.state.over and ui.state.exchange == 4)


async def test_a_manual_seat_replies_by_paste_and_by_file(database):
    spec = session_spec(seats=[SeatSpec(model="manual/one"), SeatSpec(model="manual/two")])
    async with live(database, spec, silent, SMALL) as ui:
        await ui.see("Waiting for a reply by hand: A")
        await ui.press("b", "y", "w", "enter")
        await ui.until(lambda: list(Path().glob("prompt-A-*.txt")))
        assert ui.app.clipboard == ui.state.turns["T1"].prompt.text == Path("prompt-A-T1.txt").read_text()
        await ui.paste(say("Pasted in.", claims=[CLAIM]).replace("\n", "\r"))
        await ui.see("Reply of A")
        await ui.press("ctrl+s")
        await ui.see("Waiting for a reply by hand: B")
        Path("reply.txt").write_text(say("From a file."), encoding="utf-16")
        await ui.press("b", "f")
        await ui.type("reply.txt")
        await ui.press("enter")
        await ui.until(lambda: ui.state.exchange == 2)
        assert [turn.text for turn in ui.state.turns.values()][:2] == ["Pasted in.", "From a file."]


async def test_a_source_is_attached_and_a_wrong_path_is_explained(database):
    Path("crashes.csv").write_text("year,crashes\n2021,120\n")
    async with live(database, session_spec(), silent) as ui:
        await ui.type("Acrashes.cs")
        await ui.press("enter")
        await ui.see("Did you mean 'crashes.csv'?")
        await ui.press("v", "enter")
        await ui.until(lambda: "crashes.csv" in ui.state.sources)


async def test_every_action_is_in_the_palette_and_the_help_under_the_users_keys(database):
    config = Path(os.environ["NAYSAY_CONFIG"])
    config.mkdir()
    (config / "config.toml").write_text('[keys]\nclaims = "Ctrl+L, q"\n')
    async with live(database, lapsing(), agree, WIDE) as ui:
        await ui.see("a approve")
        offered = ui.screen.offered()
        assert "^l claims" in ui.lines[-1] and "q queue" not in ui.lines[-1]
        await ui.press("?")
        manual = ui.screen.query_one("Help TextView").text
        assert all(f" {action.id}\n" in manual for action in offered)
        await ui.press("escape", "ctrl+p")
        listed = {row.id for row in ui.screen.query_one("ChoiceDialog RowList").rows}
        assert listed == {action.id for action in offered} - {"palette", "back"}
        await ui.type("queue")
        await ui.press("enter")
        await ui.see("of its budget used")
        await ui.press("escape", "q")
        await ui.see("Claims: 1")


async def test_no_call_is_made_until_the_briefing_is_agreed_to(database):
    models = Seats(agree)
    # `Seats` sends nothing to this address.
    spec = session_spec(seats=[seat().model_copy(update={"base_url": "https://models.invalid/v1"})] * 2)
    app = session_app(lambda host: launch.start(database, spec, models, host), lambda: models)
    async with driving(app) as ui:
        await ui.see("goes to: models.invalid")
        ui.send("escape")
        await app.workers.wait_for_complete()
    assert not models.asked
    launch.Session(database, app.engine.state.id).close()


async def test_a_download_asks_first_and_shows_its_progress():
    async def opener(host):
        if await host.consent("Fetch [0.3 GB]?"):
            host.progress("Weights", 150_000_000, 300_000_000)
        await silent(None)

    async with driving(session_app(opener, lambda: Seats(agree)), SMALL) as ui:
        await ui.see("Fetch [0.3 GB]?")
        await ui.press("enter")
        await ui.see("50% of 300 MB")


async def test_code_is_shown_whole_before_it_runs_with_no_sandbox():
    log, sent = seated(), []
    log.commit(CheckRequested(id="K1", kind="code", body="import os\nprint(os.getcwd())", against="", by="A"))
    log.commit(request_approval(log.state, log.state.checks["K1"], "There is no sandbox."))
    feed = Feed(log.state, None)
    feed.live, feed.submit = True, sent.append
    async with showing(feed, SMALL) as ui:
        await ui.press("a")
        await ui.see("Run this code with no sandbox?")
        assert "│ print(os.getcwd())" in ui.text and not sent
        await ui.press("enter")
        assert sent == [Decide(Choice("approve"))]
        feed.problem = "The disk is full."
        feed.changed()
        await ui.see("The disk is full.")
        assert "PAUSED: cannot save" in ui.lines[0]


async def test_drawing_survives_an_overlay_that_has_left_the_screen(database):
    """As happens when the app shuts down, with the ledger open, between two frames."""
    async with live(database, session_spec(), one_round) as ui:
        await ui.see("X1 → C1")
        await ui.press("l")
        ledger = ui.screen.overlays[-1]
        await ledger.remove()
        ui.screen.feed.submit(AddClaim("One more."))
        ledger.on_row_list_moved()
        ui.screen.show()
        assert not ledger.is_attached and ledger.host is ui.screen


async def test_keys_that_arrive_with_enter_do_not_overtake_it(database):
    async with live(database, session_spec(), silent) as ui:
        await ui.press("i")
        await ui.type([*"one", "enter", *"two"])
        await ui.until(lambda: ui.state.notes)
        assert ([note.text for note in ui.state.notes.values()], ui.screen.focused.value) == (["one"], "two")
