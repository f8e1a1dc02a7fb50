"""Decisions that meet something else: another escalation, an end under way, a change of seat."""

import asyncio

from naysay import commands as c
from naysay.config.models import SeatSpec
from naysay.errors import UsageError
from naysay.session import events as e
from naysay.session.values import Choice
from support.arguments import agree, argue, claim, prose, triggers
from support.seats import Seats, fail, say, seat
from support.sessions import resume, run, session_spec, start, submit, until


def conclude_on_two(asked):
    risky = [claim("Cameras work.", stakes="high"), claim("They pay for themselves.", stakes="high")]
    return say(prose(asked), claims=risky if asked.role == "PRIMARY" else [], conclude=True)


async def test_the_humans_action_is_done_once_when_triggers_coincide(database):
    state = await run(database, session_spec(), conclude_on_two)
    assert [trigger for trigger, _ in triggers(state)] == ["unverified", "unverified", "conclusion"]
    state = submit(database, state.id, c.Decide(Choice("challenge", claim="C2", text="No costing.")))
    assert [challenge.target for challenge in state.challenges.values()] == ["C2"]


async def test_one_source_verifies_one_claim_when_triggers_coincide(database):
    state = await run(database, session_spec(), conclude_on_two)
    state = submit(database, state.id, c.Decide(Choice("verify", text="The county's report.")))
    assert [claim.verified for claim in state.claims.values()] == [True, False]


async def test_end_stops_a_closing_that_waits_on_a_paste(database):
    manual = [SeatSpec(model="manual/a"), SeatSpec(model="manual/b")]
    state = await run(database, session_spec(seats=manual, max_exchanges=1), agree)
    state = await resume(database, state.id, agree, c.PasteReply("A", say("Yes.", claims=[claim()])))
    assert state.turns[state.awaiting_paste[0].turn].phase == "closing"
    state = await resume(database, state.id, agree, on_escalation="end")
    assert (state.status, state.result["conclusion"]) == ("finished", None)


async def test_a_decider_whose_answer_changes_nothing_parks_the_session(database):
    answers = [c.Pause(False), c.End()]

    async def decide(state):
        return answers.pop(0)

    state = await (await start(database, session_spec(), agree)).run(decide=decide)
    assert (state.status, state.status_reason, len(answers)) == ("parked", "lapse", 1)


async def test_a_replacement_is_sought_on_the_server_that_the_session_uses(database):
    state = await run(database, session_spec(), agree)
    state = submit(database, state.id, c.Decide(Choice("replace", seat="B", model="compat/other")))
    assert (state.seats["B"].spec.model, state.seats["B"].spec.base_url) == ("compat/other", seat().base_url)


async def test_nothing_is_sent_to_a_replacement_that_fails_its_checks(database):
    class Choosy(Seats):
        async def prepare(self, seats, host):
            if seats[0].model_id == "stranger":
                raise UsageError("You did not agree to its address.")
            return await super().prepare(seats, host)

    seats = Choosy(lambda asked: fail("key"))
    engine = await start(database, session_spec(), seats)
    answers = [c.ReplaceSeat("A", seat("stranger")), None]

    async def decide(state):
        return answers.pop(0)

    state = await engine.run(decide=decide)
    assert [asked.model for asked in seats.asked] == ["model-1"]
    assert (state.seats["A"].benched, state.status_reason) == ("You did not agree to its address.", "failure")


async def test_a_call_in_flight_outlives_a_change_to_its_seats_window(database):
    go = asyncio.Event()

    async def slow(asked):
        await go.wait()
        return argue(asked)

    seats = Seats(slow)
    engine = await start(database, session_spec(max_exchanges=1), seats)
    running = asyncio.create_task(engine.run())
    await until(lambda: seats.asked)
    # As when another turn of the same seat overflows.
    engine._session.record(e.WindowLearned(letter="A", context=9000))
    engine.submit(c.AddNote("Go on."))
    go.set()
    assert (await running).status == "finished"


async def test_a_failed_follow_up_loses_no_reply_that_stands_without_it(database):
    def respond(asked):
        return fail() if asked.purpose == "record" else agree(asked)

    spec = session_spec(
        seats=[seat("a", record="followup"), seat("b")], claims=["Speed kills."], max_exchanges=1
    )
    state = await run(database, spec, respond)
    assert [turn.outcome for turn in state.turns.values()] == ["ok", "ok"]
    assert (len(state.claims), state.result["conclusion"][:15]) == (2, "On the evidence")
