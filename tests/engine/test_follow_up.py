import asyncio

import pytest

from naysay.analysis.reports.report import report
from naysay.commands import AddNote, AskFollowUp, Decide, Extend
from naysay.config.models import Price
from naysay.documents.markdown import to_markdown
from naysay.engine import Session, launch
from naysay.errors import UsageError
from naysay.protocols import registry
from naysay.providers.base import Host
from naysay.session.events import CallStarted
from naysay.session.values import Choice
from naysay.store.recording import recording_of
from naysay.store.redaction import withhold
from support.arguments import agree
from support.browsing import recorded
from support.scenarios import NAMES
from support.seats import Seats, seat
from support.sessions import resume, run, session_spec, submit, until

QUESTION = "Which one measurement would settle it?"


def answering(asked):
    return "Count the traffic."


def follow_ups(state):
    return [turn for turn in state.turns.values() if turn.follow_up]


@pytest.mark.parametrize("name", NAMES)
async def test_every_protocols_seats_answer_from_the_session_and_its_result_stays(database, tmp_path, name):
    before = await recorded(database, tmp_path, name)
    protocol = registry.load(before.protocol)
    after = await resume(database, before.id, answering, AskFollowUp(QUESTION))

    assert [(t.seat, t.text) for t in follow_ups(after)] == [(s, "Count the traffic.") for s in before.active]
    spoken = {turn.id for turn in before.turns.values() if turn.ok and turn.text}
    for turn in follow_ups(after):
        assert spoken <= set(turn.shown) and QUESTION in turn.prompt.text and "the result" in turn.prompt.text
    assert (after.status, after.done, after.readings) == ("finished", True, before.readings)
    assert protocol.result(after) == protocol.result(before)
    assert protocol.report(after) == protocol.report(before)
    assert protocol.actions(after) == protocol.actions(before)
    replayed = recording_of(database, before.id)
    assert follow_ups(replayed.state) == follow_ups(after)
    assert "Follow-up questions" in to_markdown(report(replayed))


async def test_a_seat_is_shown_neither_the_moderators_answer_nor_what_another_was_asked_alone(database):
    spec = session_spec(max_exchanges=2, own_answer="My private hunch")
    id = (await run(database, spec, agree)).id
    await resume(database, id, lambda asked: "Between us, no.", AskFollowUp("Do you trust A?", "b"))
    state = await resume(database, id, answering, AskFollowUp(QUESTION))
    _, to_a, to_b = (turn.prompt.text for turn in follow_ups(state))
    assert "Do you trust A?" in to_b and "Between us" in to_b
    assert not any(words in to_a for words in ("Do you trust A?", "Between us", "private hunch"))
    for turn in follow_ups(withhold(recording_of(database, id), ["notes"]).state):
        assert QUESTION not in turn.prompt.text and "Counts and rates" not in turn.prompt.text


async def test_leaving_mid_answer_repeats_only_the_unfinished_call(database):
    id = (await run(database, session_spec(max_exchanges=2), agree)).id

    async def b_hangs(asked):
        return answering(asked) if asked.seat == "A" else await asyncio.Event().wait()

    engine = (await launch.resume(database, id, Seats(b_hangs), Host(), [AskFollowUp(QUESTION)])).engine
    running = asyncio.create_task(engine.run())
    await until(lambda: follow_ups(engine.state)[0].ok and engine.state.open_calls)
    engine.park()
    assert not (await running).done
    with pytest.raises(UsageError, match="yet to answer"):
        submit(database, id, AskFollowUp("And?"))
    state = await resume(database, id, answering)
    assert [(turn.ok, len(turn.calls)) for turn in follow_ups(state)] == [(True, 1), (True, 2)]


@pytest.mark.parametrize(
    ("command", "outcome"),
    [(Extend(budget_usd=50), "ok"), (Decide(Choice("approve")), "ok"), (Decide(Choice("end")), "stopped")],
)
async def test_no_answer_is_bought_past_the_budget(database, command, outcome):
    seats = [seat(name, price=Price(input=10, output=10)) for name in ("model-1", "model-2")]
    spec = session_spec(seats=seats, budget_usd=1e-6)
    before = await run(database, spec, agree, on_escalation="end")
    waiting = await resume(database, before.id, answering, AskFollowUp(QUESTION), on_escalation="approve")
    assert [each.trigger for each in waiting.waiting_on] == ["budget"] and not waiting.calls
    state = await resume(database, before.id, answering, command)
    assert [turn.outcome for turn in follow_ups(state)] == [outcome] * 2
    assert state.done and state.ending == before.ending


async def test_a_question_that_cannot_be_asked_leaves_the_log_as_it_was(database):
    ended = await run(database, session_spec(max_exchanges=2), agree)
    for command, cause in [(AskFollowUp(" "), "empty"), (AskFollowUp("Why?", "Z"), "no seat")]:
        with pytest.raises(UsageError, match=cause):
            submit(database, ended.id, command)
    assert database.load(ended.id).seq == ended.seq
    submit(database, ended.id, Extend(max_exchanges=4), AddNote("Go on."))
    with pytest.raises(UsageError, match="has not ended"):
        submit(database, ended.id, AskFollowUp("Why?"))


async def test_a_session_can_be_extended_after_a_follow_up(database):
    id = (await run(database, session_spec(max_exchanges=2), agree)).id
    await resume(database, id, answering, AskFollowUp(QUESTION))
    state = await resume(database, id, agree, Extend(max_exchanges=5))
    assert state.status == "finished" and state.exchange >= 5


async def test_a_call_that_a_crash_left_open_is_made_again(database):
    id = (await run(database, session_spec(max_exchanges=2), agree)).id
    with Session(database, id) as session:
        session.submit(AskFollowUp(QUESTION, "A"))
        (turn,) = follow_ups(session.state)
        session.record(CallStarted(id="L99", turn=turn.id, purpose="prose", model=turn.model))
    state = await resume(database, id, answering)
    assert state.done and state.turns[turn.id].ok and state.calls["L99"].reply.ending == "interrupted"
