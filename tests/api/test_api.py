import asyncio

import pytest

import naysay
from support.arguments import claim
from support.seats import say
from support.servers import ModelServer


@pytest.fixture
def seats():
    with ModelServer(lambda call: say("I agree.", claims=[claim()])) as server:
        yield [{"model": f"compat/{name}", "base_url": server.seat().base_url} for name in ("one", "two")]


def test_a_callback_decides_and_the_recording_reads_at_any_point(seats):
    seen = []

    def decide(state):
        seen.append(state.waiting_on[0].trigger)
        return naysay.Choice("attack", seat="B", claim="C1")

    done = naysay.run(question="Why?", seats=seats, max_exchanges=17, on_escalation=decide)
    assert (seen, done.state.status, done.to_dict()["escalations"][0]["decided_by"]) == (
        ["lapse"],
        "finished",
        "policy",
    )

    opened = naysay.open_recording(done.id)
    raised = opened.state.escalations["E1"].seq
    assert (opened.state == done.state, opened.state_at(raised).exchange, len(opened.events)) == (
        True,
        15,
        done.state.seq,
    )


async def test_it_works_inside_a_running_event_loop(seats, tmp_path):
    db = tmp_path / "other.db"
    parked = naysay.run(question="Why?", seats=seats, settings={"lapse_after": 2}, db=db)
    assert parked.state.status == "parked"

    async def decide(state):
        await asyncio.sleep(0)
        return naysay.commands.Decide(naysay.Choice("end"), note="Enough.")

    kinds = []
    done = await naysay.resume_async(
        on_escalation=decide, on_event=lambda at, _: kinds.append(at.event.KIND), db=db
    )
    assert (done.state.status, done.state.escalations["E1"].decided_by) == ("finished", "human")
    assert "result_recorded" in kinds


def test_a_callback_that_raises_leaves_a_session_that_can_be_resumed(seats):
    with pytest.raises(ZeroDivisionError):
        naysay.run(
            question="Why?", seats=seats, settings={"lapse_after": 2}, on_escalation=lambda state: 1 / 0
        )
    assert naysay.resume(on_escalation="end").state.status == "finished"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"questoin": "?"}, "'question'"),
        ({"on_escalation": "aprove"}, "'approve'"),
        ({"budget_usd": -1}, "budget_usd"),
    ],
)
def test_a_mistake_is_named(seats, options, message):
    with pytest.raises(naysay.UsageError, match=message):
        naysay.run(**{"question": "Why?", "seats": seats} | options)


def test_a_budget_that_cannot_hold_a_seat_is_warned_of(seats, caplog):
    naysay.run(question="Why?", seats=seats, max_exchanges=1)
    assert caplog.messages == []
    naysay.run(question="Why?", seats=seats, max_exchanges=1, budget_usd=1)
    assert ["budget cannot hold" in message for message in caplog.messages] == [True]
