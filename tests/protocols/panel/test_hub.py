import pytest

from naysay.commands import AskQuestion, Decide, EditQuestion
from naysay.protocols.panel import outcome
from naysay.protocols.panel.facts import current
from naysay.session.values import Choice
from support.panels import (
    CLEAR,
    HUB_SEAT,
    NOT_READY,
    RIGHT,
    WRONG,
    convene,
    dissent,
    first_then,
    panel_spec,
    panellists,
    resolve_all,
    turns_of,
)
from support.seats import fail, say
from support.sessions import resume, start

ASKS = say(questions=["Is 23 the count per box?", "Are any boxes empty?"])
CONCEDES = say("A carry was lost.", needs_correction=True)


async def test_the_hub_sees_the_dispute_and_cannot_write_the_answer(database):
    lines = {"critique": dissent, "hub": say("FINAL: 7", answer="FINAL: 7", verdict="reject")}
    state = await convene(database, lines, hub=HUB_SEAT)
    assert "The multiplication drops a carry" in turns_of(state, "hub")[0].prompt.user
    assert (state.result["answer"], state.result["released"]) == (RIGHT, True)
    assert not outcome.sent_back(state)


async def test_the_author_replies_to_each_question_and_the_hub_resolves_them(database):
    reply = say("**Q1:** It is.\n\nQ2. None is.", needs_correction=False)
    state = await convene(database, {"hub": first_then(ASKS, resolve_all), "reply": reply}, hub=HUB_SEAT)
    author = current(state).author
    assert [(q.status, q.replies) for q in state.questions.values()] == [
        ("resolved", ((author, "It is."),)),
        ("resolved", ((author, "None is."),)),
    ]
    assert state.result["released"] and outcome.sent_back(state)


async def test_the_hub_asks_three_at_a_time_within_its_budget(database):
    def hub(asked):
        return say(questions=[f"Doubt {asked.ordinal}.{number}?" for number in range(5)])

    state = await convene(database, {"hub": hub}, hub=HUB_SEAT, hub_budget=5)
    assert [len(turn.questions) for turn in turns_of(state, "hub")] == [3, 2, 0]
    assert {question.status for question in state.questions.values()} == {"open"}


@pytest.mark.parametrize("silence", [fail(), "", "All looks fine to me.", say(marks=[{"question": "Q1"}])])
async def test_a_silent_or_unreadable_hub_clears_nothing(database, silence):
    state = await convene(database, {"hub": silence}, "approve", hub=HUB_SEAT)
    assert state.result["gates"] == {"agreed": True, "hub_clear": False, "checks_ok": True}


async def test_more_questions_give_a_silent_hub_another_hearing(database):
    state = await convene(database, {"hub": fail("key")}, hub=HUB_SEAT)
    state = await resume(database, state.id, panellists(), Decide(Choice("questions", amount=2)))
    assert (state.hub_limit, state.result["released"]) == (8, True)


async def test_a_correction_is_voted_on_again_and_shown_to_the_hub(database):
    lines = {"draft": WRONG, "hub": first_then(ASKS, resolve_all), "reply": CONCEDES}
    state = await convene(database, lines, hub=HUB_SEAT)
    assert [turn.phase for turn in state.turns.values()][-7:] == ["reply", "correct", *["vote"] * 4, "hub"]
    assert (outcome.answer_before_hub(state), outcome.final_answer(state)) == (WRONG, RIGHT)


async def test_a_correction_that_loses_the_vote_is_not_released(database):
    lines = {
        "hub": first_then(ASKS, resolve_all),
        "reply": CONCEDES,
        "correct": WRONG,
        "vote": lambda a: NOT_READY if "381" in a.prompt else say(ready=True),
    }
    state = await convene(database, lines, "approve", hub=HUB_SEAT)
    assert (state.result["gates"]["agreed"], state.result["rounds"]) == (False, 3)


async def test_a_question_that_no_seat_answers_stays_open(database):
    state = await convene(database, {"hub": first_then(ASKS, resolve_all), "reply": fail()}, hub=HUB_SEAT)
    assert len(turns_of(state, "reply")) == 4
    assert [(q.status, q.replies) for q in state.questions.values()] == [("open", ())] * 2
    assert state.waiting_on[0].trigger == "gates"


async def test_the_human_edits_drops_and_adds_questions_before_they_are_asked(database):
    state = await convene(database, {"hub": ASKS}, hub=HUB_SEAT, hold_questions=True)
    assert [x.trigger for x in state.waiting_on] == ["questions"]
    edits = [EditQuestion("Q1", "Per box or per crate?"), EditQuestion("Q2", status="dropped")]
    state = await resume(
        database, state.id, panellists(), *edits, AskQuestion("Any lids?"), Decide(Choice("approve"))
    )
    (reply,) = turns_of(state, "reply")
    assert "Per box or per crate?" in reply.prompt.user and "Any lids?" in reply.prompt.user
    assert "empty" not in reply.prompt.user
    assert (state.hub_used, state.result["released"]) == (2, True)


@pytest.mark.parametrize(("hub", "clear"), [(None, None), (HUB_SEAT, False)])
async def test_the_humans_question_reaches_its_seat_with_or_without_a_hub(database, hub, clear):
    engine = await start(database, panel_spec(hub=hub, hub_budget=0), panellists(hub=CLEAR))
    engine.submit(AskQuestion("What if a box is torn?", to="C"))
    engine.submit(AskQuestion("And the lids?", to="D"))
    state = await engine.run()
    assert [q.replies for q in state.questions.values()] == [((seat, "I stand by it."),) for seat in "CD"]
    assert outcome.result(state)["gates"]["hub_clear"] is clear
