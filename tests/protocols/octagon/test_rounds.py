import asyncio

import pytest

from naysay.commands import Act, AskQuestion, Decide, End, PasteReply, StopSeat
from naysay.config.models import SeatSpec
from naysay.engine import policy
from naysay.errors import UsageError
from naysay.protocols.octagon import PROTOCOL
from naysay.session.values import Choice, Reply
from support.octagon import ARTIFACT_HEAD, REGISTRATION, SYNTHESIS, assembly, octagon_spec
from support.seats import Seats, fail, seat
from support.sessions import resume, run, start, submit, until

SCRIPTED = assembly()


def but(letter, phase, reply):
    return lambda asked: reply if asked.seat in letter and asked.phase == phase else SCRIPTED(asked)


def phases(state, letter):
    return [turn.phase for turn in state.turns.values() if turn.seat == letter]


async def test_twelve_seats_go_through_the_five_phases(database):
    state = await run(database, octagon_spec(12), SCRIPTED, "approve")
    assert phases(state, "L") == ["registration", "round1", "round2", "round3", "cross"]
    assert state.result["syntheses"]["round2"] == {
        "text": SYNTHESIS,
        "origin": "hub",
        "approved_by": "policy",
    }
    assert state.result["nominations"][0]["voters"] == list("ABCDEFGHIJKL")
    orders = {
        tuple(id for id in turn.shown if state.turns[id].phase == "round3")
        for turn in state.turns.values()
        if turn.phase == "cross"
    }
    assert len(orders) == 12


async def test_the_barrier_waits_for_a_slow_seat_until_the_human_stops_it(database):
    async def respond(asked):
        if (asked.seat, asked.phase) == ("B", "round1"):
            await asyncio.Event().wait()
        return SCRIPTED(asked)

    engine = await start(database, octagon_spec(), respond)
    running = asyncio.create_task(engine.run(decide=policy("approve")))
    await until(
        lambda: PROTOCOL.status(engine.state) == "round 1 · 2 of 3 in · waiting for B · seats see no peer"
    )
    assert phases(engine.state, "hub") == []
    engine.submit(StopSeat("B"))
    state = await running
    assert (state.result["answered"]["round1"], state.result["answered"]["round2"]) == (
        ["A", "C"],
        ["A", "B", "C"],
    )


async def test_a_part_is_asked_for_once_more(database):
    models = Seats(SCRIPTED)
    state = await run(database, octagon_spec(), models, "approve")
    again = [asked for asked in models.asked if "reply lacked" in asked.prompt and asked.seat != "hub"]
    assert [(asked.seat, "lacked: what would prove it not viable." in asked.prompt) for asked in again] == [
        ("C", True)
    ]
    third = state.result["seats"]["model-3"]
    assert (third["gaps"], third["artifact"]["filename"], third["falsifiability"]) == (
        {},
        "loans_c.py",
        "quantitative",
    )


@pytest.mark.parametrize(
    ("phase", "reply", "gap"),
    [
        ("registration", REGISTRATION.replace("RECENT SURPRISE\n", ""), "RECENT SURPRISE"),
        ("round3", ARTIFACT_HEAD.format(filename="a.py"), "what would prove it not viable"),
        ("cross", "CONVERGENCES\nMany.\nDIVERGENCES\nFew.", "NOMINATION"),
    ],
)
async def test_a_part_that_is_still_lacking_is_marked(database, phase, reply, gap):
    state = await run(database, octagon_spec(hub=True), but("A", phase, reply), "approve")
    assert phases(state, "A").count(phase) == 2
    assert (state.status, state.result["seats"]["model-1"]["gaps"]) == ("finished", {phase: [gap]})


async def test_only_a_small_seat_that_runs_past_its_cap_is_asked_for_less(database):
    def respond(asked):
        rambles = asked.phase == "round1" and asked.seat != "C" and "too long" not in asked.prompt
        return Reply("length", "and so on") if rambles else SCRIPTED(asked)

    state = await run(
        database, octagon_spec([seat("a", context=4096), seat("b"), seat("c")]), respond, "approve"
    )
    assert state.result["answered"]["round1"] == ["A", "C"]
    assert (phases(state, "A").count("round1"), phases(state, "B").count("round1")) == (2, 1)


async def test_a_round_without_two_replies_waits_and_can_be_tried_again(database):
    state = await run(database, octagon_spec(), but("AB", "round2", fail()), "approve")
    assert [(raised.trigger, raised.title) for raised in state.waiting_on] == [
        ("failure", "1 of 3 answered round 2")
    ]
    models = Seats(SCRIPTED)
    state = await resume(database, state.id, models, Decide(Choice("retry")), on_escalation="approve")
    assert [asked.seat for asked in models.asked if asked.phase == "round2"] == ["A", "B"]
    assert state.result["answered"]["round2"] == ["A", "B", "C"]


async def test_the_human_may_go_on_without_them(database):
    state = await run(database, octagon_spec(), but("AB", "round2", fail()), "approve")
    state = await resume(database, state.id, SCRIPTED, Decide(Choice("continue")), on_escalation="approve")
    assert (state.status, state.result["answered"]["round2"]) == ("finished", ["C"])


async def test_with_no_hub_the_human_writes_the_synthesis(database):
    state = await run(database, octagon_spec(hub=False), SCRIPTED, "approve")
    assert [(raised.trigger, raised.title) for raised in state.waiting_on] == [
        ("synthesis", "Write the synthesis of round 1")
    ]
    for text, refusal in ((None, "needs --text"), (" \n", "is empty")):
        with pytest.raises(UsageError, match=refusal):
            submit(database, state.id, Decide(Choice("approve", text=text)))
    for _ in range(2):
        state = await resume(database, state.id, SCRIPTED, Decide(Choice("write", text="My own words.")))
    assert state.result["syntheses"]["round1"] == {
        "text": "My own words.",
        "origin": "human",
        "approved_by": "human",
    }
    assert (state.result["positions"], len(state.result["coding"]["uncoded_turns"])) == ([], 16)


async def test_a_draft_that_fails_can_be_asked_for_again(database):
    state = await run(database, octagon_spec(), but(["hub"], "synthesis", fail()), "approve")
    assert "The hub's draft is failed: the server said no" in state.waiting_on[0].detail
    state = await resume(database, state.id, SCRIPTED, Decide(Choice("redraft")))
    assert state.waiting_on[0].recommended.choice.text == SYNTHESIS


async def test_a_manual_seat_is_offered_its_prompt_and_holds_the_barrier(database):
    spec = octagon_spec([seat("api"), SeatSpec(model="manual/chat")])
    state = await run(database, spec, SCRIPTED, "approve")
    (call,) = state.awaiting_paste
    assert (
        "RECENT SURPRISE" in state.turns[call.turn].prompt.text
        and "json" not in state.turns[call.turn].prompt.text
    )
    state = await resume(database, state.id, SCRIPTED, PasteReply("B", REGISTRATION), on_escalation="approve")
    assert (state.phase, [call.seat for call in state.awaiting_paste]) == ("round1", ["B"])


async def test_a_queued_question_goes_to_its_addressee_in_the_next_round(database):
    models = Seats(but("A", "round2", "My stand.\n\n## Answer to Q1\nAbout a week."))
    parked = await run(database, octagon_spec(), models)
    questions = AskQuestion("How long?", "A"), AskQuestion("How much?", "B")
    state = await resume(database, parked.id, models, *questions, on_escalation="approve")
    assert [(a.seat, a.phase) for a in models.asked if "How long?" in a.prompt and a.seat != "hub"] == [
        ("A", "round2")
    ]
    assert [(q.status, q.replies) for q in state.questions.values()] == [
        ("answered", (("A", "About a week."),)),
        ("open", ()),
    ]


async def test_a_chosen_seat_drafts_a_consensus_artifact_after_the_end(database):
    state = await run(database, octagon_spec(), SCRIPTED, "approve")
    with pytest.raises(UsageError, match="no seat 'Z'"):
        submit(database, state.id, Act(Choice("consensus", seat="Z")))
    models = Seats(SCRIPTED)
    state = await resume(database, state.id, models, Act(Choice("consensus", seat="b")))
    assert [(asked.seat, "loans_a.py" in asked.prompt) for asked in models.asked] == [
        ("B", True),
        ("hub", False),
    ]
    consensus = state.result["consensus"]
    assert (state.status, consensus["seat"], consensus["artifact"]["self_tested"]) == ("finished", "B", True)


async def test_a_session_that_is_ended_early_has_a_result_and_can_still_be_coded(database):
    state = await run(database, octagon_spec(), SCRIPTED)
    state = await resume(database, state.id, SCRIPTED, End())
    assert (state.status, state.result["seats"]["model-1"]["artifact"]) == ("finished", None)
    state = await resume(database, state.id, SCRIPTED, Act(Choice("code")))
    assert [found["verdict"] for found in state.result["convergences"]] == ["independent"]
    assert "round2" not in phases(state, "A")
