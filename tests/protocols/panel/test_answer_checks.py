import pytest

from naysay.commands import Decide, RunCheck, StrikeCheck
from naysay.engine import policy
from naysay.protocols.panel import outcome
from naysay.protocols.panel.facts import VERSIONS, current
from naysay.session.values import Choice
from support.panels import (
    CHALLENGE,
    CLEAR,
    HUB_SEAT,
    NOT_READY,
    RECOMPUTE,
    RIGHT,
    WRONG,
    convene,
    first_then,
    panel_spec,
    panellists,
    revision,
    turns_of,
)
from support.reading import rulings
from support.seats import say
from support.sessions import resume, run, start, submit

DOUBLES = "```python\ndef double(n):\n    return n * 2\n```"
SQUARES = "```python\ndef double(n):\n    return n * n\n```"
TESTS = "assert double(3) == 6"
CONCEDES = say("The check is right.", needs_correction=True)


def orders(body, kind="arithmetic"):
    return say(checks=[{"kind": kind, "body": body}])


def outcomes(state):
    return [check.outcome for check in state.checks.values()]


async def with_code(database, lines, **keys):
    """The code is this file's own, so it may run where there is no sandbox."""
    engine = await start(database, panel_spec(question="Write double(n).", **keys), panellists(**lines))
    engine.allow_unsafe_code()
    return await engine.run(decide=policy("approve"))


async def test_a_wrong_answer_that_all_agree_on_is_stopped_by_a_check(database):
    state = await convene(database, {"draft": WRONG, "hub": RECOMPUTE}, "approve", hub=HUB_SEAT)
    assert state.result["gates"] == {"agreed": True, "hub_clear": True, "checks_ok": False}
    assert (state.result["answer"], state.result["released"]) == (WRONG, False)
    assert "17*23 = 391, not 381" in turns_of(state, "reply")[0].prompt.user
    assert state.claims[current(state).claim].fate == "refuted"
    assert outcome.sent_back(state) and outcome.flagged(state) and not outcome.deadlocked(state)


async def test_a_corrected_answer_is_checked_again(database):
    lines = {"draft": WRONG, "hub": first_then(RECOMPUTE, CLEAR), "reply": CONCEDES}
    state = await convene(database, lines, hub=HUB_SEAT)
    assert outcomes(state) == ["failed", "passed"]
    assert (state.result["answer"], state.result["released"]) == (RIGHT, True)


async def test_corrections_that_never_pass_come_to_an_end(database):
    lines = {
        "draft": WRONG,
        "hub": RECOMPUTE,
        "reply": CONCEDES,
        "correct": lambda a: f"Try {a.ordinal}.\n{WRONG}",
    }
    state = await convene(database, lines, hub=HUB_SEAT, max_corrections=2)
    assert outcomes(state) == ["failed"] * 3
    assert state.waiting_on[0].trigger == "gates"


async def test_a_figure_on_the_way_does_not_verify_the_result(database):
    lines = {"draft": "First 17 × 20 = 340.\nFINAL: 381", "hub": orders("17*20")}
    state = await convene(database, lines, hub=HUB_SEAT)
    verified = {claim.text: claim.verified for claim in state.claims.values()}
    assert verified == {"The answer is 381": False, "First 17 × 20 = 340.": True}


@pytest.mark.parametrize(
    ("restated", "released"), [(RECOMPUTE, True), (orders("pens"), False), (CLEAR, False)]
)
async def test_the_hub_may_restate_a_malformed_check_once(database, restated, released):
    state = await convene(database, {"hub": first_then(orders("boxes"), restated)}, "approve", hub=HUB_SEAT)
    assert len(turns_of(state, "hub")) == 2
    assert not turns_of(state, "reply")
    assert state.result["released"] is released


@pytest.mark.parametrize(
    "commands", [[Decide(Choice("strike"))], [StrikeCheck("K1", "not asked"), Decide(Choice("continue"))]]
)
async def test_striking_a_wrong_check_releases_a_right_answer(database, commands):
    state = await convene(database, {"hub": orders("17*24")}, hub=HUB_SEAT)
    state = await resume(database, state.id, panellists(), *commands)
    assert state.result["released"]
    assert state.result["gate_notes"]["checks_ok"] == "nothing checked"


async def test_the_humans_own_check_counts_at_the_gate(database):
    state = await convene(database, {"draft": WRONG, "vote": NOT_READY}, max_rounds=1)
    submit(database, state.id, RunCheck("arithmetic", "17*23", current(state).claim))
    state = await resume(database, state.id, panellists(), Decide(Choice("rounds")), on_escalation="approve")
    assert state.result["gates"] == {"agreed": True, "hub_clear": None, "checks_ok": False}


@pytest.mark.parametrize(
    ("words", "passes"), [("boxes of twenty-three pens", True), ("boxes of ten pens", False)]
)
async def test_a_quotation_must_be_in_a_source(database, tmp_path, words, passes):
    (tmp_path / "invoice.txt").write_text("Shipped: 17 boxes of twenty-three pens.")
    lines = {"hub": orders(words, "quote")}
    state = await convene(database, lines, "approve", hub=HUB_SEAT, sources=[str(tmp_path / "invoice.txt")])
    assert state.result["released"] is passes


async def test_the_hubs_tests_run_on_the_answers_code(database):
    lines = {"draft": SQUARES, "hub": orders(TESTS, "code"), "reply": CONCEDES, "correct": DOUBLES}
    state = await with_code(database, lines, hub=HUB_SEAT)
    assert outcomes(state) == ["failed", "passed"]
    assert state.result["released"]


async def test_a_revision_that_breaks_the_requests_tests_is_taken_back(database):
    critique = say("Hm.", challenges=[CHALLENGE | {"quote": "return n * 2"}])
    lines = {"draft": DOUBLES, "critique": critique, "revise": revision(SQUARES, "accept")}
    state = await with_code(database, lines, tests=TESTS)
    assert VERSIONS.get(state, "V2").refused == "it failed tests (K2) that V1 passed"
    assert (state.result["answer"], state.result["released"]) == (DOUBLES, True)
    assert state.challenges["X1"].status == "open"


async def test_a_failed_test_is_ground_enough_to_mend_only_the_indentation(database):
    early = "```python\ndef double(n):\n  total = 0\n  for _ in 'ab':\n    total += n\n    return total\n```"
    mended = early.replace("    return", "  return")
    lines = {"draft": early, "revise": say(mended, why="It returned inside the loop.")}
    state = await with_code(database, lines, tests=TESTS)
    assert (state.result["answer"], state.result["released"]) == (mended, True)


async def test_a_check_that_did_not_run_did_not_pass(database, monkeypatch):
    monkeypatch.setattr("naysay.checks.sandbox._obstacle", lambda: "Install bubblewrap.")
    state = await convene(database, {"draft": DOUBLES}, tests=TESTS)
    assert [x.trigger for x in state.waiting_on] == ["code"]
    state = await resume(database, state.id, panellists(), Decide(Choice("skip")), on_escalation="approve")
    assert outcomes(state) == ["not_run"]
    assert state.result["gates"] == {"agreed": True, "hub_clear": None, "checks_ok": False}


async def test_tests_of_an_answer_with_no_python_are_the_hubs_to_restate(database):
    misplaced = say(checks=[{"kind": "code", "body": "assert pens() == 391"}])
    state = await convene(database, {"hub": first_then(misplaced, RECOMPUTE)}, hub=HUB_SEAT)
    assert [check.outcome for check in state.checks.values()] == ["invalid", "passed"]
    assert state.result["released"] and not turns_of(state, "reply")


@pytest.mark.parametrize(
    ("draft", "ruling", "released"), [(RIGHT, "contradicts", True), (WRONG, "neither", False)]
)
async def test_the_release_gate_goes_by_a_checks_outcome_whatever_a_reader_says(
    database, draft, ruling, released
):
    def respond(asked):
        return panellists(draft=draft, hub=RECOMPUTE, reading=say(**rulings(asked, ruling)))(asked)

    state = await run(database, panel_spec(seats=3, hub=HUB_SEAT, second_reader=True), respond, "approve")
    assert state.checks["K1"].ruling.ruling == ruling and state.result["released"] == released
