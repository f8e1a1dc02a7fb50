"""The `statistic` check: whether each reported p follows from its test.

A false alarm is worse than a miss, so a p passes if any reading that the draft allows gives it.
"""

import math
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import product

from naysay.draft_checks.findings import DraftFinding, DraftResult
from naysay.draft_checks.reported_tests import P_VALUE, ReportedTest, Rounded, reported_tests
from naysay.session.values import Source
from naysay.sources import place_of
from naysay.text import count_of
from naysay.text.markup import Rewritten, TexPrinter, markdown_edits

# The least and the most that a p can be.
Range = tuple[float, float]

_ONE_TAILED = re.compile(r"\b(?:one|1|single)[-‐‑–\s]*(?:tail|sided)|\bdirectional (?:test|hypothes)", re.I)
_TWO_TAILED = re.compile(r"\b(?:two|2)[-‐‑–\s]*(?:tail|sided)", re.I)
_SPHERICITY = re.compile(r"Greenhouse|Huynh|[sS]phericity|\bGG\b|ε\s*=")
_ADJUSTED = re.compile(
    r"Bonferroni|\bHolm\b|Tukey|[SŠ]id[aá]k|Scheff[eé]|Dunnett|Games.Howell|Hochberg|\bFDR\b|\bFWE\b"
    r"|false.discovery.rate|(?:adjust|correct)\w* for multiple|\b(?:adjusted|corrected)\s+p\b"
    r"|\d[,\s(]+(?:adjusted|corrected)\s*[).,;]",
    re.I,
)
_NOT_FROM_ITS_DISTRIBUTION = re.compile(
    r"permutation|PERMANOVA|bootstrap|Monte.Carlo|\bexact\s+(?:p\b|test)|Fisher.s exact|Spearman|Mantel\b",
    re.I,
)
_SENTENCE_END = re.compile(
    r"(?<!\bvs)(?<!\bal)(?<!\b[ie]\.[eg])[.!?]\s++(?![a-z\d])|\n[ \t]*\n|\n(?=[-|]|\d+\. )"
)
_ALPHA = 0.05
_PLACES_LISTED = 8


def check_statistics(result: DraftResult) -> None:
    result.checked["statistic"] = 0
    for source in result.sources:
        if source.form in ("text", "pdf") and not source.withheld:
            _check_source(source, result)


def _check_source(source: Source, result: DraftResult) -> None:
    plain = Rewritten(source.text, markdown_edits(source.text))
    printed = Rewritten(plain, TexPrinter(plain.text).edits(plain.text))
    tests = list(reported_tests(printed.text))
    wording = _Wording(printed.text, tests)
    for test in tests:
        start, end = printed.original_offset(test.start), printed.original_offset(test.end - 1) + 1
        ranges = list(_ranges(test, wording))
        if not ranges:
            continue
        if any(_agrees(test.p, *each) for each in ranges):
            result.checked["statistic"] += 1
        elif excuse := _excuse(test, ranges, wording):
            result.remarks.append(
                f"{place_of(source, start)}: not checked. {test} alone gives {_expected(test)}, but {excuse}."
            )
        else:
            result.checked["statistic"] += 1
            quote = _quote(source.text, start, end)
            problem = _problem(test, ranges, wording)
            expected = _expected(test, halved=wording.is_one_tailed(test))
            result.findings.append(
                DraftFinding("statistic", quote, place_of(source, start), problem, expected)
            )
    if loose := _outside(tests, (found.start() for found in P_VALUE.finditer(printed.text))):
        places = [
            place_of(source, printed.original_offset(at)).removeprefix(f"{source.name}, ")
            for at in loose[:_PLACES_LISTED]
        ]
        where = "; ".join(dict.fromkeys(places)) + ("; …" if len(loose) > _PLACES_LISTED else "")
        result.remarks.append(
            f"{source.name}: {count_of(len(loose), 'p value')} could not be checked ({where}). "
            "Each needs a t, F, r, z or χ² just before it, with its degrees of freedom."
        )


def _outside(tests: Sequence[ReportedTest], offsets: Iterable[int]) -> list[int]:
    """The offsets that lie in none of the tests, which are in order."""
    starts = [test.start for test in tests]
    return [at for at in offsets if not (after := bisect_right(starts, at)) or at >= tests[after - 1].end]


class _Wording:
    """What a draft says of how its tests were made.

    A sentence that reports a test speaks for its own tests. Any other sentence may speak for all of them.
    """

    def __init__(self, text: str, tests: Sequence[ReportedTest]) -> None:
        self._text = text
        self._starts = [0, *(found.end() for found in _SENTENCE_END.finditer(text))] if tests else [0]
        self._with_tests = {self._sentence(at) for test in tests for at in (test.start, test.end - 1)}
        self._found: dict[re.Pattern[str], tuple[set[int], bool]] = {}

    def beside(self, test: ReportedTest, pattern: re.Pattern[str]) -> bool:
        sentences, _ = self._sentences_with(pattern)
        return not sentences.isdisjoint(map(self._sentence, (test.start, test.end - 1)))

    def anywhere(self, test: ReportedTest, pattern: re.Pattern[str]) -> bool:
        return self.beside(test, pattern) or self._sentences_with(pattern)[1]

    def just_before(self, test: ReportedTest, pattern: re.Pattern[str]) -> bool:
        """In its sentence, or earlier in its paragraph."""
        paragraph = self._text[max(0, test.start - 1500) : test.start].rpartition("\n\n")[2]
        return self.beside(test, pattern) or bool(pattern.search(paragraph))

    def is_one_tailed(self, test: ReportedTest) -> bool:
        return _has_tails(test) and self.beside(test, _ONE_TAILED) and not self.beside(test, _TWO_TAILED)

    def may_be_one_tailed(self, test: ReportedTest) -> bool:
        if self.beside(test, _TWO_TAILED):
            return _has_tails(test) and self.beside(test, _ONE_TAILED)
        return _has_tails(test) and (self.anywhere(test, _ONE_TAILED) or self.just_before(test, _ONE_TAILED))

    def _sentence(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def _sentences_with(self, pattern: re.Pattern[str]) -> tuple[set[int], bool]:
        """Return the sentences that match, and whether one of them reports no test."""
        if pattern not in self._found:
            sentences = {self._sentence(found.start()) for found in pattern.finditer(self._text)}
            self._found[pattern] = sentences, not sentences <= self._with_tests
        return self._found[pattern]


def _has_tails(test: ReportedTest) -> bool:
    return test.letter in ("t", "r", "z") or test.degrees[0] == 1


def _p_of(letter: str, size: float, degrees: Sequence[float]) -> float:
    """The two-tailed p, or for F and χ² the upper tail."""
    from scipy import special

    if letter == "r":
        letter, size = "t", size * math.sqrt(degrees[0] / (1 - size**2)) if size < 1 else math.inf
    if math.isinf(size):
        return 0.0
    if letter == "t":
        return float(2 * special.stdtr(degrees[0], -size))
    if letter == "z":
        return float(2 * special.ndtr(-size))
    return float((special.fdtrc if letter == "F" else special.chdtrc)(*degrees, size))


def _ranges(test: ReportedTest, wording: _Wording) -> Iterator[Range]:
    """What p can be under each reading of the test, given its rounding. Nothing if it is no such test."""
    degrees = list(
        product(*(Rounded("=", each).span if "." in str(each) else [float(each)] for each in test.degrees))
    )
    whole = all("." not in str(each) for each in test.degrees)
    if test.letter == "F" and whole and wording.anywhere(test, _SPHERICITY):
        # Authors often give a corrected p beside the uncorrected degrees. This is the strongest correction.
        degrees.append((1.0, max(1.0, float(test.degrees[1] / test.degrees[0]))))
    for statistic in test.statistics:
        if (test.letter == "r" and abs(statistic.value) > 1) or (
            test.letter in "Fχ²" and statistic.value < 0
        ):
            continue
        values = [_p_of(test.letter, size, each) for size in statistic.span for each in degrees]
        least, most = min(values), max(values)
        yield least, most
        if wording.may_be_one_tailed(test):
            yield least / 2, most / 2
            yield 1 - most / 2, 1 - least / 2


def _agrees(p: Rounded, least: float, most: float) -> bool:
    if p.relation == "=":
        return least <= p.span[1] * (1 + 1e-9) and most >= p.span[0] * (1 - 1e-9)
    # "p < .000" is how some programs' "0.000" gets written.
    return least <= (p.value or p.span[1]) if p.relation == "<" else most >= p.value


def _excuse(test: ReportedTest, ranges: list[Range], wording: _Wording) -> str:
    """Why a p that does not follow may be right all the same."""
    if wording.just_before(test, _NOT_FROM_ITS_DISTRIBUTION):
        return "the draft names a method that finds p another way"
    larger = test.p.relation != "<" and test.p.value > ranges[0][1]
    # A correction that is named elsewhere is taken to be for comparisons, and not for an overall F.
    corrected = wording.just_before(test, _ADJUSTED) or (
        _has_tails(test) and wording.anywhere(test, _ADJUSTED)
    )
    return "the draft corrects for multiple comparisons" if larger and corrected and test.p.value <= 1 else ""


def _plain_p(test: ReportedTest) -> float:
    statistic = test.statistics[-1 if test.letter == "r" else 0]
    return _p_of(test.letter, float(abs(statistic.value)), [float(each) for each in test.degrees])


def _expected(test: ReportedTest, halved: bool = False) -> str:
    p = _plain_p(test) / (2 if halved else 1)
    least, most = test.statistics[0].span
    relation = "<" if math.isinf(most) else ">" if test.statistics[0].relation != "=" and not least else "="
    if p >= 0.001:
        return f"p {relation} {p:.3f}".replace(" 0.", " .")
    return f"p {relation} {p:.1e}" if p and 0 < test.p.value < Decimal("0.001") else "p < .001"


def _problem(test: ReportedTest, ranges: list[Range], wording: _Wording) -> str:
    halved = wording.is_one_tailed(test)
    tails = " one-tailed" if halved else " two-tailed" if test.letter in ("t", "r", "z") else ""
    reported = f"p {test.p.relation} {test.p.value:g}".replace(" 0.", " .")
    problem = f"{test} gives {_expected(test, halved)}{tails}, not {reported}."
    if tails == " two-tailed" and test.p.value and _agrees(test.p, ranges[0][0] / 2, ranges[0][1] / 2):
        return f"{problem} If the test was one-tailed, say so."
    stated = float(test.p.value)
    claimed = {"<": stated <= _ALPHA, "=": stated < _ALPHA}.get(test.p.relation, False)
    denied = test.p.relation != "<" and stated >= _ALPHA
    significant = _plain_p(test) / (2 if halved else 1) < _ALPHA
    if test.statistics[0].relation == "=" and (denied if significant else claimed):
        return f"{problem} That changes whether it is significant at .05."
    return problem


def _quote(text: str, start: int, end: int) -> str:
    """The test as it is written, with the markup that opens and closes it."""
    opening = re.search(r"(?:\\\(|\$|\\[a-z]+\{|\*+|_|<i>|<em>)+\Z", text[max(0, start - 20) : start])
    # A test that a macro prints ends with the macro's last argument.
    rest = r"[a-zA-Z]*(?:\{[^{}]*\})*" if text[end - 1] == "\\" else ""
    closing = re.match(rest + r"(?:\\\)|\$|\})*", text[end : end + 100])
    return text[start - len(opening[0] if opening else "") : end + len(closing[0] if closing else "")]
