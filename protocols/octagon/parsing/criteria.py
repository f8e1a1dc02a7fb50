"""What a reply says would prove its artifact viable, and what would prove it not viable."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal, get_args

from pydantic import BaseModel

from naysay.protocols.octagon.parsing.conditions import PassOrFail, VerdictCondition, conditions
from naysay.protocols.octagon.parsing.lines import ReplyLine
from naysay.protocols.octagon.parsing.thresholds import OPPOSITE, Comparator, family, thresholds_in
from naysay.text import one_line, words

Falsifiability = Literal["quantitative", "qualitative", "test_suite", "none"]

_CONSEQUENCE = re.compile(r", (?:meaning|which (?:would|means)|indicating|implying|suggesting)\b.*")
_OTHERWISE = re.compile(
    r"\botherwise\b|\bif not\b|\banything (?:less|else|below)|\b(?:any|either) of (?:these|those|the above)"
    r"|\b(?:either|any) (?:threshold|bar|target|metric|criterion)\b"
    r"|\b(?:reach|meet|achieve) (?:both|either|them)\b"
    r"|\b(?:these|those) (?:thresholds|bars|targets|criteria|numbers)",
    re.IGNORECASE,
)
_TESTS = re.compile(
    r"\b(?:tests?|test cases?|suite|assertions?)\b(?! (?:set|data|split|users))", re.IGNORECASE
)
_OUTCOME = re.compile(r"\b(?:fail|pass|expected|red\b|error|test(?: case)?s? \d)", re.IGNORECASE)
_QUOTED_CHARS = 400


class Criterion(BaseModel, frozen=True):
    """The artifact passes, or fails, when `metric comparator value` holds. A percentage is a fraction."""

    metric: str
    comparator: Comparator
    value: float
    kind: PassOrFail
    unit: str = ""
    quotation: str = ""

    def __str__(self) -> str:
        return f"{self.metric} {self.comparator} {self.value:g} {self.unit}".strip()


class Criteria(BaseModel, frozen=True):
    """The statements of one verdict, pass or fail, and the numeric thresholds in them."""

    statements: list[str] = []
    criteria: list[Criterion] = []


def read_verdicts(lines: Sequence[ReplyLine]) -> tuple[Criteria, Criteria]:
    """Parse the criteria for passing and for failing, and return them in that order."""
    found: dict[PassOrFail, Criteria] = {}
    for reading in conditions(lines):
        found = _verdicts(reading) | found
        if len(found) == len(get_args(PassOrFail)):
            break
    passing, failing = found.get("pass", Criteria()), found.get("fail", Criteria())
    otherwise = next((text for text in failing.statements if _OTHERWISE.search(text)), None)
    if otherwise and not failing.criteria:
        changes = {"kind": "fail", "quotation": otherwise}
        missed = [
            c.model_copy(update=changes | {"comparator": OPPOSITE[c.comparator]}) for c in passing.criteria
        ]
        # Alone, "Otherwise it is not" says nothing.
        context = " ".join(dict.fromkeys([*passing.statements[-1:], otherwise]))
        statements = [context if text == otherwise else text for text in failing.statements]
        failing = Criteria(statements=statements, criteria=missed)
    return passing, failing


def falsifiability(failing: Criteria) -> Falsifiability:
    """Classify the failure criteria. A threshold on the number of passing tests is a `test_suite`."""
    if any(family(bar.metric) or not _TESTS.search(bar.metric) for bar in failing.criteria):
        return "quantitative"
    if not failing.statements:
        return "none"
    on_tests = (_TESTS.search(text) and _OUTCOME.search(text) for text in failing.statements)
    return "test_suite" if any(on_tests) else "qualitative"


def bar_gaps(passing: Criteria, failing: Criteria) -> list[str]:
    """Describe the ranges in which a result would neither pass nor fail, or would do both."""
    pairs = [
        (good, bad)
        for good in passing.criteria
        for bad in failing.criteria
        if _measure(good) == _measure(bad) and good.comparator[0] != bad.comparator[0]
    ]
    if passing.criteria and failing.criteria and not pairs:
        return ["its pass and fail bars are on different metrics"]
    notes = []
    for good, bad in pairs:
        if good.value != bad.value:
            low, high = sorted((good.value, bad.value))
            apart = (good.value > bad.value) == good.comparator.startswith(">")
            outcome = "neither passes nor fails" if apart else "both passes and fails"
            notes.append(f"{family(good.metric) or good.metric} from {low:g} to {high:g} {outcome}")
    return list(dict.fromkeys(notes))


def _measure(criterion: Criterion) -> tuple[object, str]:
    return family(criterion.metric) or frozenset(words(criterion.metric)), criterion.unit


def _verdicts(reading: Iterable[VerdictCondition]) -> dict[PassOrFail, Criteria]:
    statements: dict[PassOrFail, dict[str, None]] = {}
    criteria: dict[tuple[object, ...], Criterion] = {}
    metric = ""
    for kind, clause, sentence in reading:
        quotation = one_line(sentence, _QUOTED_CHARS)
        statements.setdefault(kind, {})[quotation] = None
        for bar in thresholds_in(_CONSEQUENCE.sub("", clause), metric):
            _, metric, comparator, value, unit, _ = bar.as_failure() if kind == "fail" else bar
            if re.search(r"\bunless\b", clause[: bar.at], re.IGNORECASE):
                comparator = OPPOSITE[comparator]
            criterion = Criterion(
                metric=metric, comparator=comparator, value=value, kind=kind, unit=unit, quotation=quotation
            )
            criteria.setdefault((kind, metric.casefold(), comparator, value), criterion)
    return {
        kind: Criteria(statements=list(said), criteria=[c for c in criteria.values() if c.kind == kind])
        for kind, said in statements.items()
    }
