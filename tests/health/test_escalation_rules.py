import pytest

from naysay.commands import ChallengeClaim, Decide, RuleOnChallenge, SetCheckable, VerifyClaim
from naysay.errors import UsageError
from naysay.health.explain import challenges_after, why
from naysay.health.what_if import what_if
from naysay.session.values import Choice
from support.arguments import agree, argue, challenge, claim, prose, targets, triggers
from support.seats import Seats, say, seat
from support.sessions import QUESTION, resume, run, session_spec, submit


def echo(asked):
    echoes = [
        {"target": id, "problem": QUESTION, "evidence": "It is doubtful."} for id in targets(asked)[-1:]
    ]
    return say(prose(asked), claims=[claim()], challenges=echoes)


@pytest.mark.parametrize("respond", [agree, echo])
async def test_seats_that_only_agree_park_at_exchange_15(database, respond):
    state = await run(database, session_spec(), respond)
    assert (state.status, triggers(state)) == ("parked", [("lapse", 15)])
    assert [turn.exchange for turn in state.turns.values() if turn.nudged] == [11, 12]


async def test_a_healthy_session_is_never_stopped(database):
    state = await run(database, session_spec(seats=3), argue)
    assert (state.status, state.exchange, triggers(state), state.health.band) == (
        "finished",
        40,
        [],
        "healthy",
    )
    assert not any(turn.nudged for turn in state.turns.values())


async def test_approving_a_lapse_has_another_seat_attack_the_claim_with_most_at_stake(database):
    def respond(asked):
        if asked.phase == "attack":
            return say(prose(asked), challenges=[challenge("C2")])
        stakes = "high" if (asked.seat, asked.ordinal) == ("A", 1) else "low"
        return say(prose(asked), claims=[claim(stakes=stakes)] if asked.role == "PRIMARY" else [])

    state = await run(database, session_spec(max_exchanges=17), respond)
    submit(database, state.id, Decide(Choice("approve")))
    state = await resume(database, state.id, respond)
    attack = state.turns[state.exchanges[15]]
    assert (attack.seat, attack.origin, state.challenges["X1"].origin) == ("B", "adversarial", "adversarial")
    assert 'attack this:\n<peer label="C2">' in attack.prompt.user
    assert "came back at exchange 16" in challenges_after(state, state.escalations["E1"])


async def test_a_lapse_fires_again_after_15_and_health_keeps_clear_of_it(database):
    state = await run(database, session_spec(max_exchanges=46), agree, "approve")
    assert triggers(state, hard=True) == [
        ("lapse", 15),
        ("health", 25),
        ("lapse", 30),
        ("health", 40),
        ("lapse", 45),
    ]
    assert triggers(state, hard=False) == [("warning", 20)]
    assert {x.decided_by for x in state.escalations.values() if x.hard} == {"policy"}
    assert "on target" not in state.escalations["E3"].detail


async def test_health_below_a_fifth_comes_with_a_report_of_what_broke_and_when(database):
    def respond(asked):
        return (
            argue(asked) if (asked.seat, asked.phase, asked.ordinal) == ("A", "primary", 0) else say("Yes.")
        )

    state = await run(database, session_spec(lapse_after=99, homogenised_below=0), respond)
    assert triggers(state, hard=True) == [("health", 21)]
    assert (
        "AFR (exchanges that raise an ambiguity) is 0.00, under 0.15, last on target at exchange 6"
        in state.waiting_on[0].detail
    )


async def test_a_count_triggers_at_the_first_boundary_past_it(database):
    state = await run(database, session_spec(seats=5), agree)
    assert triggers(state) == [("lapse", 16)]


async def test_a_trigger_due_at_the_limit_goes_in_the_summary(database):
    state = await run(database, session_spec(max_exchanges=15), agree)
    assert (state.status, triggers(state)) == ("finished", [])
    assert [due["trigger"] for due in state.result["due"]] == ["lapse"]


async def test_seats_that_sound_alike_leave_a_note_or_if_asked_stop_once_for_each_roster(database):
    def alike(asked):
        return "The same words again." + argue(asked).removeprefix(prose(asked))

    state = await run(database, session_spec(max_exchanges=21), alike)
    assert (state.status, triggers(state, hard=False)) == ("finished", [("homogenised", 20)])
    state = await run(database, session_spec(max_exchanges=41, homogenised_stops=True), alike, "approve")
    assert (triggers(state, hard=True), triggers(state, hard=False)) == (
        [("homogenised", 20)],
        [("homogenised", 40)],
    )


@pytest.mark.parametrize(("flags", "warnings"), [(3, 0), (4, 1), (9, 1)])
async def test_more_than_three_drift_flags_give_one_soft_warning(database, flags, warnings):
    def respond(asked):
        if asked.role != "OBSERVER":
            return argue(asked)
        return say("Seen.", flags=[{"mode": "Drift", "turn": "T1"}] if asked.ordinal < flags else [])

    state = await run(database, session_spec(seats=3, max_exchanges=20, rotate_every=99), respond)
    assert [trigger for trigger, _ in triggers(state, hard=False)] == ["warning"] * warnings


async def test_a_struck_challenge_never_reset_the_count_until_the_human_overrules(database):
    def respond(asked):
        if asked.role == "OBSERVER":
            return say("No.", rulings=[{"challenge": "X1", "substantive": False, "reason": "vague"}])
        first = (asked.seat, asked.phase, asked.ordinal) == ("B", "challengers", 0)
        return argue(asked) if first else agree(asked)

    state = await run(database, session_spec(seats=3), respond)
    assert (triggers(state), state.challenges["X1"].ruling.by) == ([("lapse", 15)], "C")
    assert what_if(database.read(state.id), {"X1": True}, {})[-1].since_challenge == 13

    state = submit(database, state.id, RuleOnChallenge("x1", True, "It is specific."), Decide(Choice("end")))
    assert (state.health.since_challenge, triggers(state)) == (13, [("lapse", 15)])
    state = await resume(database, state.id, respond)
    assert state.result["observer_agreement"] == {"agreed": 0, "both_ruled": 1}


async def test_the_humans_challenge_resets_nothing_and_the_humans_source_verifies(database):
    state = await run(database, session_spec(max_exchanges=4), agree)
    state = submit(
        database, state.id, ChallengeClaim("C1", "No control."), VerifyClaim("C2", "City report, p. 3")
    )
    assert (state.health.cf, state.health.since_challenge, state.health.evr) == (0, 4, 0.5)
    assert [(c["fate"], c["verified"]) for c in state.result["claims"]] == [
        ("contested", False),
        ("untested", True),
    ]


async def test_a_question_with_nothing_to_check_leaves_evr_out(database):
    def unchecked(asked):
        return argue(asked).replace('"arithmetic"', '"ignored"')

    state = await run(database, session_spec(max_exchanges=4), unchecked)
    assert (state.health.evr, why(state)) == (0, "nothing is verified")
    state = submit(database, state.id, SetCheckable(False))
    assert (state.health.evr, state.health.cch_raw, state.health.band) == (None, None, "healthy")


async def test_the_fourth_dismissal_in_a_row_needs_a_reason(database):
    state = await run(database, session_spec(lapse_after=2), agree)
    for _ in range(3):
        state = await resume(database, state.id, agree, Decide(Choice("dismiss")))
    with pytest.raises(UsageError, match="give a reason"):
        submit(database, state.id, Decide(Choice("dismiss")))
    assert submit(database, state.id, Decide(Choice("dismiss"), "It is true.")).blocking == ()


async def test_a_gauge_that_only_advises_stops_nothing(database):
    state = await run(database, session_spec(health="advise", max_exchanges=16), agree)
    assert (state.status, triggers(state, hard=False)) == ("finished", [("lapse", 15)])


async def test_an_embedder_takes_the_place_of_word_distance(database):
    def respond(asked):
        return say("eee" if asked.seat == "A" else "ezz eez", claims=[])

    spec = session_spec(max_exchanges=2, embedder=seat("vectors").model_dump(exclude_unset=True))
    state = await run(database, spec, Seats(respond))
    assert (state.health.distance_by, state.health.fdi) == (
        "embeddings",
        pytest.approx(1 - 0.5**0.5, abs=1e-4),
    )
