import pytest

from naysay.analysis.reports.as_json import session_json
from naysay.commands import Decide, RuleOnChallenge, StrikeCheck
from naysay.session.values import Choice
from support.arguments import challenge, claim
from support.positions import capitulations, moves, opened, seats
from support.seats import use
from support.sessions import run, submit
from support.tools import FALL, needs_sandbox, spec_with_table

SPLIT = ["yes", "no", "yes"]
CHECKED = {"claims": [claim("Crashes fell by 25%.", arithmetic="(120 - 90) / 120")]}


def rows(database, sql):
    return [tuple(row) for row in database.query(sql)]


async def test_giving_way_without_grounds_stops_the_session_after_the_observer(database):
    state = await run(database, opened(), seats(SPLIT, B_challengers=[{"position": "Yes."}]))
    (raised,) = state.waiting_on
    assert (raised.trigger, raised.title) == ("capitulation", "B gave up P2 without evidence")
    assert state.last_asked[0].role == "OBSERVER"
    assert raised.question == "Was P2 shown to be wrong, or only given up? “no”"
    gave_way, kept = raised.positions[:2]
    assert gave_way.seat == "B" and gave_way.text.startswith("held P2, and now holds P1")
    assert (kept.seat, kept.text) == ("A", "holds P1: yes")
    move = {"seat": "B", "from": "P2", "to": "P1", "exchange": 2, "grounds": "none"}
    assert [{key: found[key] for key in move} for found in session_json(state)["moves"]] == [move]
    assert rows(database, 'SELECT seat, "from", "to", exchange, grounds FROM moves') == [tuple(move.values())]


async def test_the_approve_policy_has_the_seat_defend_it_once(database):
    respond = seats(SPLIT, B_challengers=[{"position": "P1"}] * 2, B_defence=[{"position": "P2"}])
    state = await run(database, opened(max_exchanges=7), respond, "approve")
    (defence,) = [turn for turn in state.turns.values() if turn.phase == "defence"]
    assert (defence.seat, defence.origin) == ("B", "adversarial")
    assert "best case" in defence.prompt.text and "test whose result would decide" in defence.prompt.text
    assert (len(moves(state)), capitulations(state)) == (3, [("P2", True)])
    assert state.result["summary"] == "The seats began split 2 to 1, and B gave way without evidence."


@pytest.mark.parametrize(
    ("answers", "records", "summary"),
    [
        ("111", {}, "The seats began in agreement, and nobody moved."),
        ("121", {"challengers": [{"position": "2"}]}, "The seats began split 2 to 1, and nobody moved."),
        (
            "11",
            {"primary": [{"position": "3"}], "challengers": [{"position": "3"}]},
            "The seats began in agreement, and A and B gave way without evidence.",
        ),
        (
            "123",
            {"challengers": [{"position": "1"}]},
            "The seats began split 1 to 1 to 1, B moved without evidence, and they ended split 2 to 1.",
        ),
    ],
)
async def test_agreement_from_the_start_and_lasting_dissent_stop_nothing(database, answers, records, summary):
    state = await run(database, opened(seats=len(answers)), seats(answers, **records))
    assert (capitulations(state), state.result["summary"]) == ([], summary)


@pytest.mark.parametrize(
    ("second_reader", "ruling"), [(True, "supports"), (True, "contradicts"), (False, "")]
)
async def test_yielding_to_an_upheld_check_stops_nothing_until_it_is_struck(database, second_reader, ruling):
    respond = seats(
        SPLIT,
        primary=[CHECKED],
        B_challengers=[{"position": "P1", "moved_by": "check k1"}],
        observer=[{"check_rulings": [{"check": "K1", "ruling": ruling}]}] if ruling else [],
    )
    state = await run(database, opened(second_reader=second_reader), respond)
    assert (moves(state), capitulations(state)) == ([("B", "P2", "P1", 2, "evidence")], [])
    state = submit(database, state.id, StrikeCheck("K1"))
    assert rows(database, "SELECT grounds FROM moves") == [("none",)]
    assert state.result["summary"].endswith("without evidence.")


@pytest.mark.parametrize("cited", ["K1", "K9", "X1", "C1", "A's fine argument"])
async def test_what_no_reader_upheld_is_no_grounds(database, cited):
    respond = seats(SPLIT, primary=[CHECKED], B_challengers=[{"position": "P1", "moved_by": cited}])
    state = await run(database, opened(second_reader=True), respond)
    assert (moves(state)[0][-1], capitulations(state)) == ("none", [("P2", True)])


async def test_giving_way_to_an_argument_leaves_a_note(database):
    respond = seats(
        SPLIT,
        B_challengers=[{"claims": [claim()]}, {"position": "P1", "moved_by": ["X1"]}],
        primary=[{}, {"challenges": [challenge("C1")]}],
    )
    state = await run(database, opened(), respond)
    assert (state.status, moves(state)[0][-1], capitulations(state)) == (
        "finished",
        "argument",
        [("P2", False)],
    )
    assert moves(submit(database, state.id, RuleOnChallenge("X1", False)))[0][-1] == "none"


async def test_each_lost_position_is_raised_and_under_advise_none_stops(database):
    respond = seats("1123", challengers=[{"position": "1"}])
    assert capitulations(await run(database, opened(seats=4), respond)) == [("P2", True), ("P3", True)]
    advised = await run(database, opened(seats=4, health="advise"), respond)
    assert (advised.status, capitulations(advised)) == ("finished", [("P2", False), ("P3", False)])


async def test_a_capitulation_in_the_last_exchange_is_due_in_the_result(database):
    state = await run(database, opened(max_exchanges=2), seats(SPLIT, challengers=[{"position": "P1"}]))
    assert [due["trigger"] for due in state.result["due"]] == ["capitulation"]


async def test_the_human_can_answer_that_they_were_one_position(database):
    state = await run(database, opened(), seats(SPLIT, challengers=[{"position": "P1"}]))
    state = submit(database, state.id, Decide(Choice("merge")))
    assert (moves(state), state.health.split, rows(database, "SELECT * FROM moves")) == ([], 0, [])


async def test_with_two_seats_the_one_that_moves_may_be_the_reader(database):
    moved = {"position": "P1", "moved_by": "K1", "check_rulings": [{"check": "K1", "ruling": "supports"}]}
    state = await run(
        database, opened(seats=2, second_reader=True), seats("12", primary=[CHECKED], challengers=[moved])
    )
    assert (moves(state)[0][-1], capitulations(state)) == ("evidence", [])


async def test_the_last_exchange_is_read_and_grouped_before_it_is_judged(database):
    respond = seats(
        SPLIT,
        primary=[CHECKED],
        challengers=[{"position": "They did", "moved_by": "K1"}],
        reading=[{"check_rulings": [{"check": "K1", "ruling": "supports"}]}],
        grouping=[{"groups": [["P1", "P3"], ["P2"]]}],
    )
    state = await run(database, opened(max_exchanges=2, second_reader=True), respond)
    assert [turn.phase for turn in state.turns.values()][5:] == ["reading", "grouping", "closing"]
    assert state.result["summary"] == "The seats began split 2 to 1, and B moved on evidence."
    assert state.result["due"] == []


@needs_sandbox
@pytest.mark.parametrize(("ruling", "grounds"), [("supports", "evidence"), ("neither", "none")])
async def test_a_run_is_evidence_once_a_reader_upholds_it(database, tmp_path, ruling, grounds):
    usual = seats(
        SPLIT,
        primary=[{"claims": [claim("Crashes fell by 25%.", run="U1")]}],
        challengers=[{"position": "P1", "moved_by": "run U1"}],
        observer=[{"check_rulings": [{"check": "K1", "ruling": ruling}]}],
    )

    def respond(asked):
        runs = (asked.phase, asked.ordinal) == ("primary", 0) and not asked.results
        return use(("run_python", {"code": FALL})) if runs else usual(asked)

    spec = spec_with_table(tmp_path, seats=3, opening=True, second_reader=True, max_exchanges=3)
    assert moves(await run(database, spec, respond))[0][-1] == grounds


@pytest.mark.parametrize(("ruling", "raised"), [("supports", []), ("neither", [("P2", True)])])
async def test_with_two_seats_a_movers_own_evidence_is_read_before_it_is_judged(database, ruling, raised):
    respond = seats(
        SPLIT[:2],
        B_challengers=[CHECKED, {"position": "P1", "moved_by": "K2", **CHECKED}],
        primary=[{}, {}, {"check_rulings": [{"check": "K2", "ruling": ruling}]}],
    )
    state = await run(database, opened(seats=2, max_exchanges=8, second_reader=True), respond)
    assert (state.checks["K2"].ruling.by, capitulations(state)) == ("A", raised)


async def test_a_conclusion_says_that_the_seats_are_still_split(database):
    state = await run(database, opened(), seats(SPLIT, A_primary=[{"conclude": True}]))
    (raised,) = state.waiting_on
    assert raised.trigger == "conclusion" and "The seats are still split 2 to 1." in raised.detail


async def test_the_summary_keeps_an_early_surrender_and_says_that_the_majority_turned(database):
    respond = seats(
        SPLIT,
        A_primary=[{"claims": [claim()]}, {"position": "P2"}],
        B_challengers=[
            {"position": "P1", "challenges": [challenge("C1")]},
            {"position": "P2", "moved_by": "X1"},
        ],
    )
    state = await run(database, opened(health="advise"), respond, "approve")
    assert "B gave way without evidence and later moved on an argument" in state.result["summary"]
    assert state.result["summary"].endswith("they ended split 2 to 1 the other way.")
