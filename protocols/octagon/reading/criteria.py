"""What a reply says would prove its artifact viable, and what would prove it not viable."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import BaseModel

from naysay.protocols.octagon.reading.bars import OPPOSITE, Comparator, bars_in, family
from naysay.protocols.octagon.reading.cases import describes_a_case
from naysay.protocols.octagon.reading.lines import Line
from naysay.text import one_line, words

Kind = Literal["pass", "fail"]
Falsifiability = Literal["quantitative", "qualitative", "test_suite", "none"]

_GOOD = r"(?:viab(?:le|ility)|feasib(?:le|ility)|deployable)"
_LABEL_END = r"(?= ?\([^)]*\):|:|$| (?:criteri|condition|threshold|bar|metric|if\b|when\b|means\b))"
_CUE = re.compile(
    rf"(?P<fail>(?:\bnot|n['’]t|\bnever)(?: (?:be|been|yet|considered|proven?|\w+ly))* {_GOOD}"
    rf"|\b(?:non|un|in)-?{_GOOD}"
    r"|\bfalsif(?:y|ie[sd]|ication)\b|\b(?:disprove[sdn]?|refute[sd]|invalidate[sd]|kills?|abandon(?:ed)?)\b"
    r"|\bcannot be (?:\w+ly )?deployed|\b(?:is|are) (?:\w+ly )?(?:dead|broken|a failure)\b"
    r"|(?:\bit['’]s|\bit is) not(?=\s*(?:[—–.,;]|$))|\bit isn['’]t(?=\s*(?:[—–.,;]|$))"
    r"|\b(?:idea|concept|approach|motion|design|hypothesis|artifact) (?:fails|has failed)(?! to)"
    r"|\bfails (?=if\b|when\b)"
    rf"|(?:^|(?<=[.;] ))(?:fail(?:ure|s)?|no-go|reject){_LABEL_END})"
    rf"|(?P<ok>\b{_GOOD}\b|\b(?:is|are) (?:validated|proven|confirmed)\b"
    r"|\b(?:succeeds|passes) (?=if\b|when\b)"
    rf"|(?:^|(?<=[.;] ))(?:pass(?:es)?|success|go|accept(?:ance)?){_LABEL_END})",
    re.IGNORECASE,
)
_SECTION = re.compile(
    r"(?:the )?(?:convergence statement|falsifiability(?: \w+)?|viability (?:statement|criteria))"
    r"(?: \([^)]*\))?(?::|$)",
    re.IGNORECASE,
)
_CONDITION = re.compile(
    r"\b(?:if|when|unless|should|otherwise|would|provided|requires?|by)\b|:", re.IGNORECASE
)
_SENTENCE = re.compile(r"(?<!\bvs\.)(?<!e\.g\.)(?<!i\.e\.)(?<=[.!?])\s+(?=[A-Z\"“(])")
_CLAUSE = re.compile(
    r";\s|,?\s(?:whereas|conversely|while if|but if)\b|,\s(?:but|while|and(?= if\b))\s|(?=\botherwise\b)",
    re.I,
)
_CONSEQUENCE = re.compile(r", (?:meaning|which (?:would|means)|indicating|implying|suggesting)\b.*")
_OTHERWISE = re.compile(
    r"\botherwise\b|\bif not\b|\banything (?:less|else|below)|\b(?:any|either) of (?:these|those|the above)"
    r"|\b(?:these|those) (?:thresholds|bars|targets|criteria|numbers)",
    re.IGNORECASE,
)
_TESTS = re.compile(
    r"\b(?:tests?|test cases?|suite|assertions?)\b(?! (?:set|data|split|users))", re.IGNORECASE
)
_QUOTED_CHARS = 400


class Criterion(BaseModel, frozen=True):
    """The artifact passes, or fails, when `metric comparator value` holds. A percentage is a fraction."""

    metric: str
    comparator: Comparator
    value: float
    kind: Kind
    unit: str = ""
    quotation: str = ""

    def __str__(self) -> str:
        return f"{self.metric} {self.comparator} {self.value:g} {self.unit}".strip()


class Verdict(BaseModel, frozen=True):
    """One side of the test: the statements, and the bars in them."""

    statements: list[str] = []
    criteria: list[Criterion] = []


def read_verdicts(lines: Sequence[Line]) -> tuple[Verdict, Verdict]:
    """What would prove it viable, and not viable. A section for the purpose overrides remarks before it."""
    starts = [index for index, line in enumerate(lines) if not line.code and _SECTION.match(line.text)]
    found: dict[Kind, Verdict] = {}
    for start in (*reversed(starts[-3:]), 0):
        found = _read([line for line in lines[start:] if not line.code]) | found
    if len(found) < 2:
        found = _read([line for line in lines if line.code and line.text != line.raw.strip()]) | found
    passing, failing = found.get("pass", Verdict()), found.get("fail", Verdict())
    otherwise = next((text for text in failing.statements if _OTHERWISE.search(text)), None)
    if otherwise and not failing.criteria:
        changes = {"kind": "fail", "quotation": otherwise}
        missed = [
            c.model_copy(update=changes | {"comparator": OPPOSITE[c.comparator]}) for c in passing.criteria
        ]
        failing = Verdict(statements=failing.statements, criteria=missed)
    return passing, failing


def falsifiability(failing: Verdict) -> Falsifiability:
    """A count of passing tests is no threshold on the world, so it is a test suite too."""
    if any(family(bar.metric) or not _TESTS.search(bar.metric) for bar in failing.criteria):
        return "quantitative"
    if not failing.statements:
        return "none"
    return "test_suite" if any(map(_TESTS.search, failing.statements)) else "qualitative"


def bar_gaps(passing: Verdict, failing: Verdict) -> list[str]:
    """Where a result would be neither a pass nor a fail, or both."""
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


def _read(lines: Sequence[Line]) -> dict[Kind, Verdict]:
    statements: dict[Kind, dict[str, None]] = {}
    criteria: dict[tuple[object, ...], Criterion] = {}
    for sentence, standing in _sentences(lines):
        quotation = one_line(sentence, _QUOTED_CHARS)
        for kind, text in _sides(sentence, standing):
            statements.setdefault(kind, {})[quotation] = None
            for bar in bars_in(_CONSEQUENCE.sub("", text)):
                _, metric, comparator, value, unit, _ = bar.as_failure() if kind == "fail" else bar
                if re.search(r"\bunless\b", text[: bar.at], re.IGNORECASE):
                    comparator = OPPOSITE[comparator]
                criterion = Criterion(
                    metric=metric,
                    comparator=comparator,
                    value=value,
                    kind=kind,
                    unit=unit,
                    quotation=quotation,
                )
                criteria.setdefault((kind, metric.casefold(), comparator, value), criterion)
    return {
        kind: Verdict(statements=list(said), criteria=[c for c in criteria.values() if c.kind == kind])
        for kind, said in statements.items()
    }


def _kind(cue: re.Match[str]) -> Kind:
    return "fail" if cue["fail"] else "pass"


def _only_kind(text: str) -> Kind | None:
    kinds = {_kind(cue) for cue in _CUE.finditer(text)}
    return kinds.pop() if len(kinds) == 1 else None


def _sentences(lines: Sequence[Line]) -> Iterator[tuple[str, Kind | None]]:
    """Each with the side that it stands under: by a label on its line, a lead-in above it, or its column."""
    above: Kind | None = None
    columns: list[Kind | None] = []
    listed = paused = False
    for line in lines:
        if not line.text:
            paused, columns = listed, []
            continue
        if columns and line.cells:
            bars = ((cell, kind) for cell, kind in zip(line.cells, columns, strict=False) if kind)
            name = "" if columns[0] else line.cells[0]
            yield from ((f"{name} {cell}".strip(), kind) for cell, kind in bars if cell.strip("-: "))
            continue
        if len(line.cells) > 1 and {"pass", "fail"} <= set(kinds := [_only_kind(c) for c in line.cells]):
            columns = kinds
            continue
        text = ": ".join(line.cells) or line.text
        label, colon, rest = text.partition(":")
        labelled = _only_kind(label) if colon and len(label) <= 80 else None
        leads_in = line.heading or text.endswith((":", " if")) or (len(text) < 50 and text[-1].isalpha())
        if (
            leads_in
            and not rest.strip()
            and not any(bars_in(text))
            and not (above and line.item and not colon)
        ):
            if (kind := _only_kind(_SENTENCE.split(text)[-1])) or line.heading:
                above, listed, paused = kind, False, False
                continue
            if above and colon and not listed:
                continue
        if (paused and not line.item) or (labelled and not line.item) or describes_a_case(line):
            above = None
        if labelled and text.endswith(":"):
            above = labelled
        listed, paused = not text.endswith(":"), False
        if labelled or not describes_a_case(line):
            yield from ((sentence, labelled or above) for sentence in _SENTENCE.split(text))


def _sides(sentence: str, standing: Kind | None) -> Iterator[tuple[Kind, str]]:
    """The parts of a sentence that state a condition, each with its side."""
    if not standing and not _CONDITION.search(sentence) and not any(bars_in(sentence)):
        return
    last = standing or _only_kind(sentence)
    for clause in _CLAUSE.split(sentence):
        cues = list(_CUE.finditer(clause))
        if len({_kind(cue) for cue in cues}) == 2:
            yield from _both_sides(clause, cues)
            continue
        opposed: Kind | None = "fail" if last == "pass" and re.match(r"(?i)otherwise\b", clause) else None
        if last := (_kind(cues[0]) if cues else opposed or last):
            yield last, clause


def _both_sides(clause: str, cues: list[re.Match[str]]) -> Iterator[tuple[Kind, str]]:
    """Either each verdict leads its bars ("viable if A, not viable if B") or each follows them."""
    first_bar = next((bar.at for bar in bars_in(clause)), len(clause))
    if cues[0].start() < first_bar:
        cuts = [0, *(cue.start() for cue in cues[1:]), len(clause)]
    else:
        cuts = [0, *(cue.end() for cue in cues[:-1]), len(clause)]
    for cue, start, end in zip(cues, cuts, cuts[1:], strict=False):
        yield _kind(cue), clause[start:end]
