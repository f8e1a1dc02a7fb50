"""The checks that the answer must pass. Each new version of the answer is checked again."""

from naysay.answers.code_blocks import code_of
from naysay.answers.final_marker import final_of
from naysay.checks.arithmetic import check_arithmetic
from naysay.checks.syntax import parsed
from naysay.protocols.kit import State, Step, Turn
from naysay.protocols.panel import versions
from naysay.protocols.panel.facts import (
    RESTATEMENTS,
    VERSIONS,
    RestatedCheck,
    Version,
    adopted,
    answer,
    current,
)
from naysay.protocols.panel.records import Order
from naysay.protocols.panel.settings import panel_settings
from naysay.session.state import Check
from naysay.session.values import HUB, HUMAN, CheckKind

# What makes two runs the same check: its kind, its body or tests, and whether they are tests.
Identity = tuple[CheckKind, str, bool]

_ORDERS_AT_A_TIME = 12
_LINES_SEARCHED = 100


def identity(check: Check) -> Identity:
    return check.kind, check.tests or check.body, check.tests is not None


def runs_on(state: State, version: Version) -> dict[Identity, Check]:
    """The last run of each check of this version, the human's too."""
    return {identity(check): check for check in state.checks.values() if _subject(state, check) == version.id}


def _subject(state: State, check: Check) -> str | None:
    """Return the id of the version that a check is about. The human's check counts if its claim was in it."""
    if check.about or not check.claim:
        return check.about or None
    then = [version for version in adopted(state) if state.turns[version.turn].seq < check.seq]
    return then[-1].id if then and then[-1].turn == state.claims[check.claim].turn else None


def standing(state: State) -> list[Check]:
    """Return the checks of the current answer that decide the gate, leaving out struck and restated ones."""
    version = current(state)
    runs, ordered = runs_on(state, version) if version else {}, _ordered(state)
    return [check for key, check in runs.items() if key in ordered]


def outstanding(state: State) -> dict[Identity, str]:
    """Return the checks not yet run on the current answer, with who ordered each."""
    version = current(state)
    runs = runs_on(state, version) if version else {}
    return {key: by for key, by in _ordered(state).items() if key not in runs}


def _ordered(state: State) -> dict[Identity, str]:
    tests, restated = panel_settings(state).tests, RESTATEMENTS.all(state)
    ordered: dict[Identity, str] = {("code", tests, True): HUMAN} if tests else {}
    for check in state.checks.values():
        if check.struck is not None or check.id in restated:
            ordered.pop(identity(check), None)
        elif _subject(state, check):
            ordered.setdefault(identity(check), check.by)
    return ordered


def failures(state: State) -> list[Check]:
    return [check for check in standing(state) if check.outcome == "failed"]


def restatable(state: State) -> list[Check]:
    """Return the hub's malformed checks that it may rewrite. Each gets one second try."""
    second_tries = {
        identity(state.checks[restatement.by]) for restatement in RESTATEMENTS.all(state).values()
    }
    return [
        c
        for c in standing(state)
        if c.outcome == "invalid" and c.by == HUB and identity(c) not in second_tries
    ]


def run_outstanding(step: Step) -> bool:
    """Run the checks that a new version has not had, and return whether to wait for them."""
    state = step.state
    for key, by in outstanding(state).items():
        _run(step, key, by)
    if not state.busy and (broken := _broken_by(state, version := answer(state))):
        versions.revert(step, version, f"it failed tests ({broken.id}) that {version.follows} passed")
    return state.busy


def _broken_by(state: State, version: Version) -> Check | None:
    """Return a test check that this version fails and the last one passed, unless it fixed another."""
    earlier = VERSIONS.get(state, version.follows or "")
    before = runs_on(state, earlier) if earlier else {}
    changes = {
        (before[identity(check)].outcome, check.outcome): check
        for check in standing(state)
        if check.tests and identity(check) in before
    }
    return None if ("failed", "passed") in changes else changes.get(("passed", "failed"))


def order(step: Step, turn: Turn, orders: list[Order]) -> None:
    """Run the hub's new checks. The first ones replace the malformed checks that it was shown."""
    state, text = step.state, answer(step.state).text
    malformed = [check for check in restatable(state) if check.id in turn.shown]
    for wanted in orders[:_ORDERS_AT_A_TIME]:
        key: Identity = (wanted.kind, wanted.body, wanted.kind == "code")
        if wanted.kind == "code" and not (code_of(text) or parsed(text)):
            # The answer has no Python to test. An empty check is invalid, so the author is not blamed.
            key = ("code", "", False)
        # One that the human struck stays struck.
        if not wanted.body or any(identity(check) == key for check in state.checks.values()):
            continue
        id = _run(step, key, HUB, turn.id)
        if malformed:
            RESTATEMENTS.put(step, RestatedCheck(by=id), malformed.pop(0).id)


def _run(step: Step, key: Identity, by: str, turn: str | None = None) -> str:
    (kind, body, as_tests), version = key, answer(step.state)
    return step.check(
        kind,
        (code_of(version.text) or version.text) if as_tests else body,
        tests=body if as_tests else None,
        by=by,
        claim=_figure_claim(step, version, body) if kind == "arithmetic" else version.claim,
        against=version.text,
        turn=turn,
        about=version.id,
    )


def _figure_claim(step: Step, version: Version, expression: str) -> str | None:
    """Return the claim that an arithmetic check bears on: the final result, or the line with its figure."""
    final = final_of(version.text) or ""
    if check_arithmetic(expression, final).outcome == "passed":
        return version.claim
    for line in version.text.splitlines()[-_LINES_SEARCHED:]:
        if not final_of(line) and check_arithmetic(expression, line).outcome == "passed":
            return versions.passage_claim(step, version, line)
    return version.claim
