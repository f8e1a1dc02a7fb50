"""The loop inside a turn, through the real engine and SQLite."""

import asyncio
from dataclasses import replace

import pytest

from naysay.analysis.reports.as_json import session_json
from naysay.commands import AttachSource, Decide, End, Extend, Pause, RetrySeat, StopSeat
from naysay.config.models import Price
from naysay.engine import policy
from naysay.errors import UsageError
from naysay.session.values import Choice, Reply, Source, ToolResult, Usage
from naysay.store import recording
from support.arguments import agree
from support.seats import Seats, fail, seat, use
from support.sessions import resume, run, session_spec, start, submit, until
from support.tools import SEARCH, Letters, calling, install_letters, spec_with_table

SEND = ("send", {"to": "Ada"})


def statuses(state):
    return [call.status for call in state.tool_calls.values()]


async def test_parallel_calls_come_back_in_order_and_each_round_only_appends(database, tmp_path):
    seats = Seats(calling(SEARCH, ("read_source", {"name": "crashes.csv", "rows": 2})))
    state = await run(database, spec_with_table(tmp_path, max_exchanges=1), seats)
    first, second = seats.asked[1].results
    assert first == "[U1]\ncrashes.csv, line 2:\nsite,before,after\nQuarry Lane,70,50"
    assert second == "[U2]\ncrashes.csv, line 3:\nsite,before,after\nMill Road,50,40"
    *sent, said, results = state.calls["A2"].prompt.messages
    assert tuple(sent) == state.turns["T1"].prompt.messages
    assert said.parts == state.calls["A1"].reply.parts
    assert [part.call_id for part in results.parts] == ["c0", "c1"]

    wanted = {"id": "U1", "turn": "T1", "seat": "A", "tool": "search_sources", "status": "ok"}
    wanted["output"] = first.removeprefix("[U1]\n")
    assert (wanted | {"arguments": {"query": "quarry"}}).items() <= session_json(state)["tool_calls"][
        0
    ].items()
    row = dict(next(iter(database.query("SELECT * FROM tool_calls ORDER BY seq"))))
    assert (wanted | {"arguments": '{"query": "quarry"}'}).items() <= row.items()


@pytest.mark.parametrize("obeys", [True, False])
async def test_after_its_rounds_a_seat_must_answer(database, tmp_path, obeys):
    seats = Seats(
        lambda asked: use(SEARCH) if asked.tools and not (obeys and asked.must_answer) else agree(asked)
    )
    state = await run(database, spec_with_table(tmp_path, max_exchanges=1, max_tool_rounds=2), seats)
    assert state.turns["T1"].ok
    assert len(state.tool_calls) == 2
    assert [asked.must_answer for asked in seats.asked[:3]] == [False, False, True]
    assert len(state.turns["T1"].calls) == (3 if obeys else 4)
    if not obeys:
        assert not seats.asked[3].tools
        assert 'id="U2"' in seats.asked[3].prompt


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (("search_source", {}), "There is no tool 'search_source'"),
        (("search_sources", '{"query": "a'), "one valid JSON object"),
        (("search_sources", "[" * 100_000), "one valid JSON object"),
        (("search_sources", '{"query": NaN}'), "one valid JSON object"),
        (("search_sources", {"q": "a"}), "q: no such argument"),
        (("send", {}), "send failed: KeyError"),
    ],
    ids=range(6),
)
async def test_a_bad_call_goes_back_to_the_seat_as_an_error(database, tmp_path, monkeypatch, call, error):
    install_letters(monkeypatch)
    state = await run(database, spec_with_table(tmp_path, max_exchanges=1), calling(call))
    assert (state.status, state.turns["T1"].outcome, statuses(state)) == ("finished", "ok", ["error"])
    assert error in state.tool_calls["U1"].output
    assert error in state.calls["A2"].prompt.text


async def test_a_slow_tool_and_a_flood_of_calls_end_only_those_calls(database, monkeypatch):
    sent = install_letters(monkeypatch, hangs=True, timeout_seconds=0.02)
    state = await run(database, session_spec(max_exchanges=1), calling(*[SEND] * 40))
    assert (state.turns["T1"].outcome, len(sent)) == ("ok", 32)
    assert "no result within 0.02 s" in state.tool_calls["U1"].output
    assert "at most 32 calls" in state.tool_calls["U40"].output


async def test_results_are_cut_to_the_window_and_the_seat_still_answers(database, monkeypatch):
    async def flood(self, arguments):
        return ToolResult("ok", "1234567 " * 100_000)

    install_letters(monkeypatch, run=flood)
    seats = Seats(lambda asked: use(SEND, SEND) if asked.tools and not asked.must_answer else agree(asked))
    spec = session_spec(seats=[seat(context=12_000, max_tokens=500)] * 2, max_exchanges=1)
    state = await run(database, spec, seats)
    assert len(state.tool_calls["U1"].output) <= 10_000
    assert "790,050 characters cut" in state.tool_calls["U1"].output
    assert state.turns["T1"].ok
    assert max(len(asked.prompt) for asked in seats.asked) < 20_000


async def test_a_failed_round_is_retried_without_running_its_tools_again(
    database, monkeypatch, quick_retries
):
    sent, faults = install_letters(monkeypatch), [fail("server", retryable=True)]
    respond = calling(SEND, then=lambda asked: faults.pop() if faults else agree(asked))
    state = await run(database, session_spec(max_exchanges=1), respond)
    assert (state.turns["T1"].outcome, len(sent)) == ("ok", 1)
    assert state.calls["A2"].prompt == state.calls["A3"].prompt


async def test_who_is_offered_which_tools(database, tmp_path):
    seats = [seat(), seat(context=4096), seat(context=4096, tools=["read_source"]), seat(tools=[])]
    state = await run(database, spec_with_table(tmp_path, seats=seats, max_exchanges=4, opening=True), agree)
    blind = {turn.seat: turn.tools for turn in state.turns.values() if turn.blind}
    assert {"search_sources", "read_source"} <= set(blind.pop("A"))
    assert blind == {"B": (), "C": ("read_source",), "D": ()}
    assert not any(turn.tools for turn in state.turns.values() if not (turn.blind or turn.content))

    state = await run(database, spec_with_table(tmp_path, tools=["read_source"], max_exchanges=1), agree)
    assert state.turns["T1"].tools == ("read_source",)
    with pytest.raises(UsageError, match=r"no tool 'python'.*run_python"):
        await run(database, session_spec(tools=["python"]), agree)


async def test_a_seat_whose_server_rejects_tools_is_no_longer_told_of_them(database, tmp_path):
    spec = spec_with_table(tmp_path, max_exchanges=3)
    state = await run(database, spec, lambda asked: Reply("stop", agree(asked), dropped=("tools",)))
    first, second = (turn for turn in state.turns.values() if turn.seat == "A" and turn.content)
    assert "You can call tools" in first.prompt.text
    assert "You can call tools" not in second.prompt.text


@pytest.mark.parametrize(("dollars", "ended"), [(0, ("ok", 2)), (1, ("empty", 1))])
async def test_a_call_that_the_server_dropped_is_asked_for_again_if_that_is_free(database, dollars, ended):
    spec = session_spec(seats=[seat(price=Price(input=dollars, output=dollars))] * 2, max_exchanges=1)
    dropped = Reply("stop", usage=Usage(1460, 125))
    state = await run(database, spec, lambda a: dropped if a.tools else agree(a))
    assert (state.turns["T1"].outcome, len(state.turns["T1"].calls)) == ended


async def test_source_tools_are_offered_once_a_source_is_attached(database):
    state = await run(database, session_spec(max_exchanges=1), agree)
    assert "read_source" not in state.turns["T1"].tools
    attach = AttachSource(Source("a.txt", "Words.", "0"))
    state = await resume(database, state.id, agree, attach, Extend(max_exchanges=3))
    assert "read_source" in state.turns[state.exchanges[-1]].tools


async def test_every_round_is_checked_against_the_budget(database, tmp_path):
    priced = seat(price=Price(input=0, output=1000), max_tokens=100)
    spec = spec_with_table(tmp_path, seats=[priced] * 2, budget_usd=0.35)
    state = await run(database, spec, lambda asked: replace(use(SEARCH), cost_usd=0.1), "approve")
    assert ([each.trigger for each in state.waiting_on], state.ledger.calls) == (["budget"], 3)


async def test_pause_holds_the_next_round_and_stop_cancels_a_running_call(database, monkeypatch):
    sent = install_letters(monkeypatch, hangs=True)
    seats = Seats(lambda asked: use(SEND) if asked.seat == "A" else agree(asked))
    engine = await start(database, session_spec(), seats)
    running = asyncio.create_task(engine.run(stay=True))
    await until(lambda: sent)
    engine.submit(Pause())
    monkeypatch.setattr(Letters, "hangs", False)
    await until(lambda: statuses(engine.state) == ["ok"])
    await asyncio.sleep(0.05)
    assert len(seats.asked) == 1

    monkeypatch.setattr(Letters, "hangs", True)
    engine.submit(Pause(False))
    await until(lambda: len(sent) == 2)
    engine.submit(RetrySeat("A"))
    await until(lambda: len(sent) == 3)
    assert seats.asked[-1].results == ()
    engine.submit(StopSeat("A"))
    assert statuses(engine.state) == ["ok", "stopped", "stopped"]
    assert engine.state.turns["T1"].outcome == "stopped"
    engine.park()
    await running


async def test_each_call_that_asks_waits_for_the_human_and_never_the_policy(database, monkeypatch):
    sent = install_letters(monkeypatch, asks=True)
    respond = calling(SEND, ("send", {"to": "Bo"}))
    state = await run(database, session_spec(max_exchanges=1), respond, "approve")
    assert ([(each.trigger, each.about) for each in state.waiting_on], sent) == ([("tool", "U1")], [])
    with pytest.raises(UsageError, match="Only the moderator"):
        submit(database, state.id, Decide(Choice("approve"), by="policy"))

    submit(database, state.id, Decide(Choice("approve")))
    state = await resume(database, state.id, respond, on_escalation="approve")
    assert ([each.about for each in state.waiting_on], sent) == (["U2"], [{"to": "Ada"}])
    state = await resume(database, state.id, respond, Decide(Choice("skip")))
    assert (state.status, statuses(state), len(sent)) == ("finished", ["ok", "declined"], 1)


@pytest.mark.parametrize(("command", "status"), [(StopSeat("A"), "stopped"), (End(), "declined")])
async def test_stopping_or_ending_takes_back_the_question(database, monkeypatch, command, status):
    sent = install_letters(monkeypatch, asks=True)
    state = await run(database, session_spec(max_exchanges=1), calling(SEND))
    state = await resume(database, state.id, agree, command)
    assert (state.over, statuses(state), sent) == (True, [status], [])


async def test_an_approval_in_someone_elses_log_is_not_taken(database, monkeypatch):
    sent = install_letters(monkeypatch, asks=True)
    state = await run(database, session_spec(max_exchanges=1), calling(SEND))
    submit(database, state.id, Decide(Choice("approve")))
    copy = recording.checked(database.new_id(), recording.recording_of(database, state.id).stored)
    with database.transaction() as connection:
        recording.write(connection, copy.id, copy)
    state = await resume(database, copy.id, calling(SEND))
    assert ([each.about for each in state.waiting_on], sent) == (["U1"], [])


async def test_a_call_that_was_in_flight_asks_before_it_runs_again(database, monkeypatch):
    sent = install_letters(monkeypatch, hangs=True)
    engine = await start(database, session_spec(max_exchanges=1), calling(SEND))
    running = asyncio.create_task(engine.run(decide=policy("approve")))
    await until(lambda: sent)
    engine.park()
    assert statuses(await running) == ["interrupted"]

    monkeypatch.setattr(Letters, "hangs", False)
    state = await resume(database, engine.state.id, calling(SEND), on_escalation="approve")
    assert (state.waiting_on[0].title, len(sent)) == ("Run U1 (send) again?", 1)
    state = await resume(database, state.id, calling(SEND), Decide(Choice("run")))
    assert (state.status, statuses(state), len(sent)) == ("finished", ["ok"], 2)
