import asyncio

from textual import events

from naysay.commands import Decide
from naysay.config.models import Price
from naysay.engine.code_permission import request_approval
from naysay.session.events import CheckRequested
from naysay.session.values import Choice
from naysay.tui.feed import Feed
from support.moderating import agree, decided, lapsing
from support.screen import SMALL, live, showing
from support.seats import fail, seat
from support.sessions import session_spec
from support.staged import seated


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
        await ui.see("The budget of $0.001 cannot cover the next call")
        await ui.press("+", "ctrl+u", "x", "enter")
        await ui.see("'x' is not a number")
        await ui.press("backspace", "9", "enter")
        await ui.see("FINISHED")
        assert "of $9.00" in ui.lines[0]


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
