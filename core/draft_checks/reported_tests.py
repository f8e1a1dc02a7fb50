"""Finding the t, F, r, z and χ² tests that a text reports with their p values."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

_GROUPED = r"[1-9]\d{0,2}(?:,\d{3})+(?!\d)"
_NUMBER = rf"(?:{_GROUPED}(?:\.\d+)?|\d+[.,·]\d+|[.·]\d+|\d+)"
_SIGNED = rf"(?:[-−–+‑]\s?)?{_NUMBER}"
_RELATION = r"(?:=\s?[<>]|[<>]=?|[=≤≥⩽⩾])"
_LETTER = r"t|F|r|[zZ]|[χΧX𝜒]\s?[²2]|[χΧ]\^2|[cC]hi[- ]?(?:[²2]|\^2|squared?)"
_DEGREES = r"(?:df\s*=\s*)?\d[\d.,;\s]{0,20}?(?:[,;]\s*[Nn]\s*=\s*[\d, ]{1,12})?"
# What may stand between a test and its p: effect sizes, intervals, and how many tails it has.
_BESIDE = (
    rf"(?![tFzZp]\s*[(=<>]|df|[χΧ])"
    rf"[^\s=<>,;()]{{1,20}}(?: [^\s=<>,;().]{{1,12}}){{0,2}}?\s*[=<>]\s*{_SIGNED}%?"
    r"|(?:\d\d\s?%\s*)?CI\s*[=:]?\s*[\[(][^\[\]()]{1,40}[\])]|\[[-−–\d.,;\s]{1,40}\]"
    r"|\(?(?:one|two|1|2)[- ](?:tailed|sided)\)?"
)
_TEST = re.compile(
    rf"(?<![^\WΔ])(?<![\\^’'])(?P<letter>{_LETTER})\s*+"
    rf"(?:_?[(\[]\s*(?P<enclosed>{_DEGREES})\s*[)\]]"
    rf"|_\{{?(?P<lowered>\d[\d., ]{{0,20}}?)[}}~]?|(?P<small>[₀-₉]+))?"
    rf"\s*(?P<relation>{_RELATION})\s*(?P<value>{_SIGNED})"
    r"(?:\s*[,;]\s*(?:df|d\.f\.)\s*=\s*(?P<after>\d+(?:\.\d+)?(?:\s*(?:,|and)\s*\d+(?:\.\d+)?)?))?"
    rf"(?P<beside>(?:(?:\s*[,;]\s*|\s+)(?:{_BESIDE})){{0,5}}?)(?:\s*[,;(]\s*|\s+)"
    rf"[pP](?:[- ]value)?\s*(?P<p_relation>{_RELATION})\s*(?P<p>\d+[.,·]\d+|[.,·]\d+|\d+)"
    r"(?:[eE](?P<e>[-−]\d{1,3})|\s*[×x·*]?\s*10(?:\^[({]?)?(?P<power>[-−–⁻]\s?[\d⁰¹²³⁴-⁹]{1,3})[)}]?)?"
    r"(?![\d%]|[.,]\d|\s*[×^/]|\s?%|\s*x\s*10|[⁻⁰¹²³⁴-⁹])"
)
P_VALUE = re.compile(rf"(?<!\w)[pP](?:[- ]value)?\s*{_RELATION}\s*[01]?[.,·]\d")
_SAMPLE_SIZE = re.compile(r"[,;]\s*[Nn]\s*=.*|df\s*=", re.DOTALL)
_COORDINATE = re.compile(r"\by\s*=\s*\S+\s*\Z")


@dataclass(frozen=True)
class Rounded:
    """A number as it is reported: after "=", "<" or ">", and rounded to its last digit."""

    relation: str
    value: Decimal

    @property
    def span(self) -> tuple[float, float]:
        """The least and most that the true value's size can be."""
        half, size = Decimal(5).scaleb(int(self.value.as_tuple().exponent) - 1), abs(self.value)
        least, most = float(max(size - half, Decimal(0))), float(size + half)
        if self.relation == "=":
            return least, most
        return (0.0, most) if (self.relation == "<") == (self.value >= 0) else (least, float("inf"))


@dataclass(frozen=True)
class ReportedTest:
    start: int
    end: int
    # One of t, F, r, z and χ².
    letter: str
    degrees: tuple[Decimal, ...]
    # Two readings where a comma may mark decimals or thousands.
    statistics: tuple[Rounded, ...]
    p: Rounded

    def __str__(self) -> str:
        degrees = f"({', '.join(map(str, self.degrees))})" if self.degrees else ""
        return f"{self.letter}{degrees} {self.statistics[0].relation} {self.statistics[0].value}"


def reported_tests(text: str) -> Iterator[ReportedTest]:
    """`text` has no markup. A test that cannot be read for sure is passed over."""
    for found in _TEST.finditer(text):
        letter = found["letter"].replace("Z", "z") if len(found["letter"]) == 1 else "χ²"
        written = found["enclosed"] or found["lowered"] or found["small"] or found["after"] or ""
        degrees = _degrees(unicodedata.normalize("NFKC", written), {"F": 2, "z": 0}.get(letter, 1))
        before = text[max(0, found.start() - 30) : found.start()]
        if degrees is None or (letter == "z" and _COORDINATE.search(before)):
            continue
        exponent = unicodedata.normalize("NFKC", found["e"] or found["power"] or "0")
        p = _decimal(found["p"]).scaleb(-int(re.sub(r"\D", "", exponent)))
        value = re.sub(r"[-−–‑]\s?", "-", found["value"]).lstrip("+ ")
        readings = [value]
        if re.search(_GROUPED, value):
            readings = [value.replace(",", ""), *([value] if len(re.findall("[.,]", value)) == 1 else [])]
        statistics = tuple(Rounded(_relation(found["relation"]), _decimal(each)) for each in readings)
        yield ReportedTest(
            *found.span(), letter, degrees, statistics, Rounded(_relation(found["p_relation"]), p)
        )


def _degrees(written: str, count: int) -> tuple[Decimal, ...] | None:
    written = _SAMPLE_SIZE.sub("", written).replace("and", ",").strip()
    # A comma with no space after it separates two degrees only if nothing else does.
    parts = re.split(r"\s*;\s*|\s*,\s+", written) if written else []
    if count == 2 and len(parts) == 1:
        parts = written.split(",")
    parts = [part.replace(",", "") if re.fullmatch(_GROUPED, part) else part.strip() for part in parts]
    if len(parts) != count or not all(re.fullmatch(r"[1-9]\d*(\.\d+)?", part) for part in parts):
        return None
    return tuple(map(Decimal, parts))


def _decimal(written: str) -> Decimal:
    return Decimal(re.sub("[,·]", ".", re.sub(r"\s", "", written)))


def _relation(written: str) -> str:
    return "<" if set(written) & set("<≤⩽") else ">" if set(written) & set(">≥⩾") else "="
