"""Stepping in while seats stream."""

import asyncio
import sqlite3

import pytest

from naysay import commands as c
from naysay.config.models import Price
from naysay.engine import SharedBudget
from naysay.errors import StoreError, UsageError
from naysay.session.values import Choice
from naysay.store import writer
from support.arguments import agree, argue, claim, triggers
from support.seats import Seats, say, seat
from support.sessions import resume, run, session_spec, start, submit, until


class Held(Seats):
    """Each call streams a few words, and then waits to be let go."""

    def __init__(self):
        super().__init__(argue)
        self.go, self.begun = asyncio.Semaphore(0), 0

    async def call(self, request, on_text):
        self.begun += 1
        on_text("So far", "")
        await self.go.acquire()
        return await super().call(request, lambda text, reasoning: None)


@pytest.fixture
async def live(database):
    seats = Held()
    engine = await start(database, session_spec(), seats)
    running = asyncio.create_task(engine.run(stay=True))
    await until(lambda: seats.begun)
    yield engine, seats
    engine.park()
    await running


async def test_streamed_text_reaches_the_disk_before_its_call_ends(live, database):
    engine, _ = live
    await until(
        lambda: [stream.text for stream in database.load(engine.state.id).streams.values()] == ["So far"]
    )
    assert engine.state.open_calls == ("A1",)


async def test_a_pause_lets_the_reply_finish_and_a_note_waits_for_the_next_step(live):
    engine, seats = live
    engine.submit(c.Pause())
    engine.submit(c.AddNote("Mind the trend."))
    seats.go.release()
    await until(lambda: engine.state.health.evr)
    assert (list(engine.state.turns), engine.state.notes["N1"].queued) == (["T1"], True)

    engine.submit(c.StepOnce())
    seats.go.release()
    await until(lambda: engine.state.exchange == 2)
    await asyncio.sleep(0.02)
    assert (list(engine.state.turns), engine.state.paused) == (["T1", "T2"], True)
    assert "Mind the trend." in engine.state.turns["T2"].prompt.user


async def test_a_reading_pace_holds_each_round_before_its_first_prompt(live):
    engine, seats = live
    engine.submit(c.SetPace(hold_rounds=True))
    seats.go.release()
    seats.go.release()
    await until(lambda: engine.state.paused)
    assert (engine.state.round, engine.state.exchange, engine.state.busy) == (2, 2, False)


async def test_stopping_a_seat_acts_at_once_and_keeps_its_text(live):
    engine, seats = live
    engine.submit(c.StopSeat("A"))
    assert (engine.state.turns["T1"].outcome, engine.state.turns["T1"].text) == ("stopped", "So far")
    await until(lambda: seats.begun == 2)
    assert (engine.state.turns["T2"].seat, seats.asked) == ("B", [])


@pytest.mark.parametrize(
    ("command", "model"), [(c.RetrySeat("A"), "model-1"), (c.ReplaceSeat("A", seat("new")), "new")]
)
async def test_a_streaming_seat_is_retried_or_replaced_within_its_turn(live, command, model):
    engine, seats = live
    engine.submit(command)
    await until(lambda: seats.begun == 2)
    seats.go.release()
    await until(lambda: engine.state.turns["T1"].ok)
    calls = [engine.state.calls[id] for id in engine.state.turns["T1"].calls]
    assert [(call.reply.ending, call.reply.served) for call in calls] == [("stopped", None), ("stop", model)]


async def test_ending_waits_for_the_reply_and_then_closes(live):
    engine, seats = live
    engine.submit(c.End())
    seats.go.release()
    seats.go.release()
    await until(lambda: engine.state.over)
    assert [(t.phase, t.outcome) for t in engine.state.turns.values()] == [
        ("primary", "ok"),
        ("closing", "ok"),
    ]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (c.AddNote("Hello", to="Z"), "no seat 'Z'"),
        (c.AddNote("  "), "note is empty"),
        (c.Decide(Choice("approve")), "no decision"),
        (c.Act(Choice("rotat")), "Did you mean 'rotate'"),
        (c.PasteReply("A", "text"), "waits on no reply"),
        (c.VerifyClaim("C7", "a book"), "no claim 'C7'"),
        (c.Extend(budget_usd=5, max_exchanges=0), "must be above"),
    ],
)
async def test_a_command_that_cannot_be_carried_out_changes_nothing(live, command, message):
    engine, _ = live
    await until(lambda: engine.state.streams["T1"].text)
    before = engine.state.copy()
    with pytest.raises(UsageError, match=message):
        engine.submit(command)
    assert engine.state == before


async def test_only_one_engine_drives_a_session(live, database):
    with pytest.raises(UsageError, match=live[0].state.id):
        submit(database, live[0].state.id, c.AddNote("Me too."))


@pytest.fixture
def full_disk(monkeypatch):
    """While the list that it gives holds anything, the log cannot be written."""
    full, real = [], writer.transaction

    def transaction(connection):
        if full:
            raise sqlite3.OperationalError("database or disk is full")
        return real(connection)

    monkeypatch.setattr(writer, "transaction", transaction)
    monkeypatch.setattr("naysay.engine.dispatch._WRITE_AGAIN_SECONDS", 0.01)
    return full


async def test_a_log_that_cannot_be_written_holds_every_call_until_it_can(live, full_disk, database):
    engine, seats = live
    full_disk.append(True)
    seats.go.release()
    await until(lambda: engine.problem)
    await asyncio.sleep(0.05)
    assert ("full" in engine.problem, seats.begun) == (True, 1)
    full_disk.clear()
    await until(lambda: seats.begun == 2)
    assert (engine.problem, database.load(engine.state.id).turns["T1"].ok) == (None, True)


async def test_a_headless_run_says_that_the_disk_is_full_and_resumes_later(database, full_disk):
    def respond(asked):
        full_disk.extend([True] if asked.seat == "B" else [])
        return argue(asked)

    with pytest.raises(StoreError, match="full"):
        await run(database, session_spec(max_exchanges=4), respond)
    full_disk.clear()
    seats = Seats(argue)
    state = await resume(database, database.resolve("last"), seats)
    assert (state.status, "".join(asked.seat for asked in seats.asked)) == ("finished", "BABA")


def priced(number):
    return [seat(price=Price(input=10, output=10), max_tokens=500)] * number


async def test_the_budget_is_checked_before_dispatch_and_only_the_human_raises_it(database):
    spec = session_spec(seats=priced(6), budget_usd=0.1, max_exchanges=20)
    state = await run(database, spec, argue, "approve")
    assert (state.status, triggers(state)[0][0]) == ("parked", "budget")
    assert 0 < state.ledger.cost_usd <= 0.1
    state = await resume(database, state.id, argue, c.Extend(budget_usd=10))
    assert (state.status, state.ledger.calls) == ("finished", len(state.turns))
    assert state.ledger.cost_usd == pytest.approx(sum(seat.ledger.cost_usd for seat in state.roster))


async def test_one_shared_budget_holds_many_sessions(database):
    shared_budget = SharedBudget(0.2)
    engines = [await start(database, session_spec(seats=priced(2)), argue) for _ in range(3)]
    states = await asyncio.gather(*(engine.run(shared_budget=shared_budget) for engine in engines))
    assert {state.status_reason for state in states} == {"the shared budget"}
    assert 0.1 < sum(state.ledger.cost_usd for state in states) <= 0.2


@pytest.mark.parametrize(("action", "outcome"), [("run", "passed"), ("skip", "not_run")])
async def test_without_a_sandbox_code_runs_only_on_the_humans_word(database, monkeypatch, action, outcome):
    monkeypatch.setattr("naysay.checks.sandbox._obstacle", lambda: "There is no bubblewrap.")

    def respond(asked):
        return say("See.", claims=[claim("It is 4.", code="print(2 + 2)")])

    state = await run(database, session_spec(max_exchanges=1), respond, "approve")
    assert ([x.trigger for x in state.waiting_on], "print(2 + 2)" in state.waiting_on[0].detail) == (
        ["code"],
        True,
    )
    state = await resume(database, state.id, agree, c.Decide(Choice(action)))
    assert state.checks["K1"].outcome == outcome
