"""How a turn ends, what is retried, and when a seat sits out."""

import pytest

from naysay.commands import Decide, PasteReply
from naysay.config.models import SeatSpec
from naysay.session.values import Choice, Fault, Reply
from support.arguments import agree, argue, claim, triggers
from support.seats import Seats, fail, say, seat
from support.sessions import resume, run, session_spec, submit

pytestmark = pytest.mark.usefixtures("quick_retries")


async def first_turn(database, *replies, **keys):
    """Seat A's first turn, whose calls get these replies in order, the last one for ever."""
    left = list(replies)

    def respond(asked):
        if (asked.seat, asked.phase, asked.ordinal) != ("A", "primary", 0):
            return agree(asked)
        return left.pop(0) if len(left) > 1 else left[0]

    state = await run(database, session_spec(seats=[seat(**keys), seat()], max_exchanges=1), respond)
    return state, state.turns["T1"], [state.calls[id] for id in state.turns["T1"].calls]


@pytest.mark.parametrize(
    ("reply", "outcome", "calls", "reason"),
    [
        (Reply("stop", " "), "empty", 1, "no text"),
        (Reply("refused"), "refused", 1, "declined"),
        (Reply("length", reasoning="Hm, hm"), "truncated", 2, "raise max_tokens"),
        (Reply("length", say("Whole.", claims=[claim()])), "truncated", 1, "cap"),
        (Reply("cut", "Half a"), "incomplete", 3, "cut"),
        (Reply("stop", "No record."), "unreadable", 2, "no valid record"),
        (fail("request", "400: bad"), "failed", 1, "400: bad"),
        (fail("server", "503", retryable=True), "failed", 5, "503"),
    ],
)
async def test_a_turn_that_is_not_ok_is_kept_with_its_reason_and_supplies_no_fact(
    database, reply, outcome, calls, reason
):
    _, turn, made = await first_turn(database, reply)
    assert (turn.outcome, len(made), turn.claims, turn.exchange) == (outcome, calls, (), None)
    assert reason in turn.reason
    assert turn.text == reply.text.partition("```")[0].strip()


async def test_a_retry_replaces_the_text_and_every_attempt_is_logged(database):
    _, turn, calls = await first_turn(database, Reply("cut", "Half a"), say("Whole."))
    assert (turn.text, [call.reply.text[:6] for call in calls]) == ("Whole.", ["Half a", "Whole."])


async def test_an_invalid_record_gets_one_follow_up_that_names_the_fault(database):
    _, turn, calls = await first_turn(
        database, say("Said.", claims=[{"text": "It is so."}]), say(claims=[claim()])
    )
    assert (turn.outcome, turn.text, turn.claims) == ("ok", "Said.", ("C1",))
    assert "claims.0.confidence: field required" in calls[1].prompt.user


async def test_a_followup_seat_is_asked_for_prose_and_then_for_its_record(database):
    _, turn, calls = await first_turn(database, "Said.", say(claims=[claim()]), record="followup")
    assert ([call.purpose for call in calls], turn.claims) == (["prose", "record"], ("C1",))
    assert "json" not in turn.prompt.user.lower()
    assert "<reply>\nSaid.\n</reply>" in calls[1].prompt.user


async def test_a_prompt_past_the_servers_window_is_cut_and_sent_again(database, tmp_path):
    (tmp_path / "long.txt").write_text("Words and more words. " * 3000)

    def respond(asked):
        too_long = len(asked.prompt) > 16_000
        return Reply("error", fault=Fault("overflow", "too long", context=4096)) if too_long else agree(asked)

    state = await run(database, session_spec(sources=[str(tmp_path / "long.txt")], max_exchanges=3), respond)
    assert [(turn.outcome, len(turn.calls)) for turn in state.turns.values()][:3] == [
        ("ok", 2),
        ("ok", 2),
        ("ok", 1),
    ]
    assert (state.seats["A"].spec.context, "sources were cut" in state.turns["T1"].left_out[0]) == (
        4096,
        True,
    )


@pytest.mark.parametrize("reply", [fail("server", retryable=True), fail("key"), "Never a record."])
@pytest.mark.parametrize("policy", ["park", "approve"])
async def test_seats_that_never_answer_park_the_session_after_a_bounded_number_of_calls(
    database, reply, policy
):
    seats = Seats(lambda asked: reply)
    state = await run(database, session_spec(), seats, policy)
    assert (state.status, triggers(state)) == ("parked", [("failure", 0)])
    assert len(seats.asked) <= 25


async def test_ending_at_a_failure_fails_the_session_with_no_further_call(database):
    seats = Seats(lambda asked: fail("key"))
    state = await run(database, session_spec(), seats, "end")
    assert (state.status, len(seats.asked), next(iter(state.result))) == ("failed", 1, "sat_out")


async def test_a_seat_with_a_final_error_sits_out_and_the_rest_go_on(database):
    def respond(asked):
        return fail("quota", "daily quota") if asked.seat == "B" else argue(asked)

    state = await run(database, session_spec(seats=3, max_exchanges=6), respond)
    assert (state.status, state.result["sat_out"]) == ("finished", {"B": "daily quota"})
    assert [turn.seat for turn in state.turns.values()].count("B") == 1


async def test_a_key_that_dies_after_earlier_success_stops_to_ask_and_the_turn_is_tried_again(database):
    def respond(asked):
        return fail("key", "401") if (asked.seat, asked.ordinal) == ("B", 1) else argue(asked)

    state = await run(database, session_spec(seats=3, max_exchanges=4), respond, "approve")
    assert (triggers(state), state.waiting_on[0].positions[0].text) == ([("failure", 3)], "401")
    state = await resume(database, state.id, argue, Decide(Choice("retry")))
    assert (state.status, {turn.outcome for turn in state.turns.values()}) == ("finished", {"ok"})


async def test_a_manual_seat_parks_the_session_until_its_reply_is_pasted(database):
    spec = session_spec(seats=[seat(), SeatSpec(model="manual")], max_exchanges=2)
    state = await run(database, spec, agree, "approve")
    assert (state.status, [call.seat for call in state.awaiting_paste]) == ("parked", ["B"])
    submit(database, state.id, PasteReply("b", say("By hand.", claims=[claim("Mine.")])))
    state = await resume(database, state.id, agree)
    assert (state.status, state.turns["T2"].text, state.claims["C2"].seat) == ("finished", "By hand.", "B")


async def test_a_record_only_turns_followup_is_told_from_its_first_call(database):
    replies = iter(["Not JSON.", fail(retryable=True), '{"parts": ["All of it."]}'])
    seats = [seat(record="followup")] * 2
    spec = session_spec("panel", seats)
    state = await run(database, spec, lambda asked: next(replies, fail()))
    turn = state.turns["T1"]
    assert [state.calls[id].purpose for id in turn.calls] == ["record"] * 3
    assert (turn.outcome, turn.record["parts"]) == ("ok", ["All of it."])
