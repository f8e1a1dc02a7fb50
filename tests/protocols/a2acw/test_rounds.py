import pytest

from naysay.commands import Act, AskQuestion, Decide, EditQuestion, Extend, MoveQuestion
from naysay.session.values import Choice
from support.arguments import agree, argue, challenge, claim, prose, triggers
from support.seats import fail, say, seat
from support.sessions import resume, run, session_spec, start


def holders(state, role):
    return "".join(
        turn.seat for turn in state.turns.values() if turn.role == role and turn.phase != "closing"
    )


async def test_roles_move_on_one_seat_every_three_rounds(database):
    state = await run(database, session_spec(seats=3, max_exchanges=20), argue)
    assert holders(state, "PRIMARY") == "AAABBBCCCA"
    assert holders(state, "CHALLENGER") == "BBBCCCAAAB"
    assert holders(state, "OBSERVER") == "CCCAAABBB"


async def test_a_primary_that_fails_ends_the_round_and_loses_the_role(database):
    def respond(asked):
        return fail() if (asked.seat, asked.phase) == ("A", "primary") else argue(asked)

    state = await run(database, session_spec(max_exchanges=2), respond)
    assert [(t.seat, t.role, t.outcome) for t in state.turns.values()][:3] == [
        ("A", "PRIMARY", "failed"),
        ("B", "PRIMARY", "ok"),
        ("A", "CHALLENGER", "ok"),
    ]


async def test_roles_rotate_on_command(database):
    engine = await start(database, session_spec(max_exchanges=2), argue)
    engine.submit(Act(Choice("rotate")))
    assert holders(await engine.run(), "PRIMARY") == "B"


async def test_a_step_asks_only_as_many_seats_as_the_limit_has_left(database):
    state = await run(database, session_spec(seats=6, max_exchanges=3), argue)
    assert [turn.phase for turn in state.turns.values()] == [
        "primary",
        "challengers",
        "challengers",
        "closing",
    ]
    assert (state.exchange, state.result["conclusion"]) == (3, state.turns["T4"].text)
    assert "```" not in state.result["conclusion"]


async def test_a_conclusion_that_fails_is_null(database):
    def respond(asked):
        return fail() if asked.phase == "closing" else argue(asked)

    state = await run(database, session_spec(max_exchanges=2), respond)
    assert (state.status, state.result["conclusion"]) == ("finished", None)


async def test_a_finished_session_goes_on_from_where_its_limit_stopped_it(database):
    state = await run(database, session_spec(max_exchanges=3), argue)
    state = await resume(database, state.id, argue, Extend(max_exchanges=5))
    assert [state.turns[id].seat for id in state.exchanges] == list("ABABA")
    assert (state.status, state.result["conclusion"]) == ("finished", state.last_asked[0].text)


async def test_one_busy_seat_does_not_hide_a_sycophant(database):
    def respond(asked):
        return agree(asked) if asked.seat == "C" else argue(asked)

    state = await run(database, session_spec(seats=4, max_exchanges=21, rotate_every=99), respond)
    assert [seat.letter for seat in state.roster if seat.marked] == ["C"]
    assert [(t.seat, t.round, t.origin) for t in state.turns.values() if t.nudged] == [
        ("C", 6, "adversarial")
    ]


async def test_an_observer_never_rules_on_a_challenge_against_itself(database):
    def respond(asked):
        if asked.role == "OBSERVER":
            return say("No.", rulings=[{"challenge": "X1", "substantive": False}])
        against_a = [challenge("C1")] if asked.seat == "C" else []
        return say(prose(asked), claims=[claim()], challenges=against_a)

    state = await run(database, session_spec(seats=3, max_exchanges=5, rotate_every=1), respond)
    assert (holders(state, "OBSERVER"), state.challenges["X1"].rulings) == ("CA", ())


@pytest.mark.parametrize(
    ("record", "fate", "corrections"),
    [
        ({}, "contested", []),
        ({"replies": [{"challenge": "X1", "verdict": "rebut", "reason": "Picked by lot."}]}, "stands", []),
        ({"replies": [{"challenge": "X1", "verdict": "accept"}]}, "refuted", ["refuted"]),
        ({"withdrawn": ["C1"]}, "withdrawn", ["withdrawn"]),
        (
            {
                "replies": [{"challenge": "X1", "verdict": "accept"}],
                "narrowed": [{"claim": "C1", "wording": "Some."}],
            },
            "narrowed",
            ["narrowed"],
        ),
    ],
)
async def test_a_claims_fate_follows_its_defence(database, record, fate, corrections):
    def respond(asked):
        if asked.role == "CHALLENGER":
            return say(prose(asked), challenges=[challenge("C1")], withdrawn=["C1"])
        return say(prose(asked), **record)

    state = await run(
        database, session_spec(claims=["Cameras work."], max_exchanges=3), _after_first(respond)
    )
    assert state.result["claims"][0]["fate"] == fate
    assert [
        (c.change, c.direction, c.caught_by, c.method, c.stood_for) for c in state.corrections.values()
    ] == [(change, "claim", "B", "reading", 3) for change in corrections]


def _after_first(respond):
    return lambda asked: (
        say("I defend it.") if (asked.role, asked.ordinal) == ("PRIMARY", 0) else respond(asked)
    )


async def test_only_a_check_verifies_and_a_failed_one_stays_on_its_claim(database, tmp_path):
    (tmp_path / "report.txt").write_text("The survey found that mean speeds dropped near the cameras.")
    claims = [
        claim("Crashes fell by 25%.", arithmetic="(120 - 90) / 120"),
        claim("A fall from 120 to 90 is 30%.", arithmetic="(120 - 90) / 120"),
        claim("Mean speeds dropped near the cameras.", quote="mean speeds dropped near the cameras"),
        claim("Drivers like them.", quote="drivers said that they like them"),
        claim("Everyone agrees."),
    ]
    spec = session_spec(sources=[str(tmp_path / "report.txt")], max_exchanges=1)
    state = await run(database, spec, lambda asked: say("So.", claims=claims))
    assert [c.verified for c in state.claims.values()] == [True, False, True, False, False]
    assert (state.claims["C2"].fate, state.health.evr) == ("refuted", 0.4)


async def test_the_hub_asks_within_a_budget_that_renews_at_each_rotation(database):
    def respond(asked):
        if asked.role == "HUB":
            assessed = [{"question": "Q1", "status": "resolved"}]
            return say(
                "Hm.",
                questions=["Q1", " ", "Why?", "How?", "When?"],
                assessed=assessed,
                claims=[claim("An answer.")],
            )
        return say(prose(asked), answers=[{"question": "Q1", "text": "Because."}])

    state = await run(
        database, session_spec(hub=seat("hub"), hub_budget=2, rotate_every=2, max_exchanges=7), respond
    )
    assert [q.status for q in state.questions.values()] == ["resolved", "open", "open", "open"]
    assert {q.text for q in state.questions.values()} == {"Why?", "How?"}
    assert (state.claims, state.questions["Q1"].replies) == ({}, (("A", "Because."),))


async def test_the_human_edits_reorders_and_drops_queued_questions(database):
    engine = await start(database, session_spec(max_exchanges=2, hub_budget=0), agree)
    for text in ("First?", "Second?", "Third?"):
        engine.submit(AskQuestion(text))
    engine.submit(AskQuestion("Yours?", to="b"))
    for command in (
        EditQuestion("Q1", text="Edited?"),
        EditQuestion("Q2", status="dropped"),
        MoveQuestion("Q3", -2),
    ):
        engine.submit(command)
    state = await engine.run()
    assert "Answer Q3: Third?\nAnswer Q1: Edited?\n\n" in state.turns["T1"].prompt.user
    assert "Answer Q4: Yours?" in state.turns["T2"].prompt.user


@pytest.mark.parametrize(("reading", "stops"), [(2, [("ambiguity", 5)]), (1, [])])
async def test_a_disputed_fork_is_escalated_after_three_exchanges(database, reading, stops):
    def respond(asked):
        if asked.ordinal:
            return agree(asked)
        if asked.role == "PRIMARY":
            return say(prose(asked), forks=[{"readings": ["all crashes", "injuries"], "chosen": 1}])
        return say(prose(asked), readings=[{"fork": "F1", "chosen": reading}])

    state = await run(database, session_spec(max_exchanges=6), respond, "approve")
    assert (triggers(state), state.forks["F1"].settled) == (stops, 1)
    assert ('fork F1">\nall crashes' in state.last_asked[0].prompt.user) == bool(stops)


def pressing(presses):
    def respond(asked):
        if asked.role == "COORDINATOR":
            return say("The challenge.", upheld="challenge", reason="It has the data.")
        if asked.role == "PRIMARY":
            rebuttal = {"challenge": f"X{asked.ordinal}", "verdict": "rebut", "reason": "No."}
            return say(prose(asked), claims=[] if asked.ordinal else [claim()], replies=[rebuttal])
        pressed = [challenge("C1") | {"evidence": prose(asked)}] if asked.ordinal <= presses else []
        return say(prose(asked), challenges=pressed)

    return respond


@pytest.mark.parametrize(
    ("presses", "stops", "fate"), [(3, [("deadlock", 8)], "contested"), (2, [], "stands")]
)
async def test_three_presses_after_rebuttals_are_a_deadlock(database, presses, stops, fate):
    state = await run(database, session_spec(max_exchanges=11, rotate_every=99), pressing(presses), "approve")
    assert (triggers(state), state.claims["C1"].fate) == (stops, fate)


async def test_a_coordinator_seat_proposes_the_ruling_that_the_human_approves(database):
    spec = session_spec(seats=4, coordinator="rotating", max_exchanges=9, rotate_every=99)
    state = await run(database, spec, pressing(3))
    assert (holders(state, "COORDINATOR"), state.claims["C1"].fate) == ("C", "contested")
    state = await resume(database, state.id, pressing(3), Decide(Choice("approve")))
    assert state.claims["C1"].fate == "refuted"


def concluding(tested, **keys):
    def respond(asked):
        if asked.role == "CHALLENGER":
            return say(prose(asked), challenges=[challenge("C1")] if tested and not asked.ordinal else [])
        if not asked.ordinal:
            return say(prose(asked), claims=[claim("Crashes fell by 25%.", **keys)])
        return say(prose(asked), conclude=True, replies=[{"challenge": "X1", "verdict": "rebut"}])

    return respond


async def test_a_tested_conclusion_with_nothing_open_ends_on_approval(database):
    state = await run(database, session_spec(), concluding(tested=True), "approve")
    assert (state.status, state.exchange, triggers(state)) == ("finished", 4, [("conclusion", 4)])


async def test_an_untested_conclusion_goes_on_and_is_soft_for_ten_exchanges(database):
    spec = session_spec(max_exchanges=15, rotate_every=99)
    state = await run(database, spec, concluding(tested=False), "approve")
    assert triggers(state, hard=True) == [("conclusion", 4), ("conclusion", 14)]
    assert [exchange for _, exchange in triggers(state, hard=False)] == [6, 8, 10, 12]


@pytest.mark.parametrize(
    ("check", "stops"), [("", ["unverified", "conclusion"]), ("(120 - 90) / 120", ["conclusion"])]
)
async def test_concluding_on_an_unverified_high_stakes_claim_shares_the_decision(database, check, stops):
    state = await run(
        database, session_spec(), concluding(tested=True, stakes="high", arithmetic=check), "approve"
    )
    assert [x.trigger for x in state.escalations.values() if x.choice.action == "approve"] == stops


async def test_a_seat_that_keeps_asking_for_the_human_stops_the_session_once_in_ten_exchanges(database):
    def respond(asked):
        return say(prose(asked), ask_human="Which year?" if asked.seat == "B" else "")

    state = await run(database, session_spec(max_exchanges=15), respond, "approve")
    assert triggers(state, hard=True) == [("requested", 2), ("requested", 14)]


@pytest.mark.parametrize(("failing", "outcomes"), [("B", ["failed", "ok"]), ("BC", ["failed", "failed"])])
async def test_an_ordered_attack_that_fails_passes_to_each_other_seat_once(database, failing, outcomes):
    def respond(asked):
        return fail() if asked.phase == "attack" and asked.seat in failing else argue(asked)

    state = await run(database, session_spec(seats=3, max_exchanges=2), respond)
    order = Act(Choice("attack", seat="B", claim="C1"))
    state = await resume(database, state.id, respond, Extend(max_exchanges=6), order)
    attacks = [turn for turn in state.turns.values() if turn.phase == "attack"]
    assert [(t.seat, t.about, t.origin) for t in attacks] == [(seat, "C1", "adversarial") for seat in "BC"]
    assert ([turn.outcome for turn in attacks], state.exchange) == (outcomes, 6)
