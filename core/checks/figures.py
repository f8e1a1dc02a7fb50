"""The figures that a text states, each with the precision to which it states it."""

import re
from dataclasses import dataclass
from fractions import Fraction

SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
SHORT_SCALES = {"k": 10**3, "M": 10**6, "bn": 10**9}
SMALL_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_SPELLED = {
    **{word: Fraction(value) for value, word in enumerate(SMALL_NUMBERS.split()) if value > 1},
    "half": Fraction(1, 2),
    "a third": Fraction(1, 3),
    "two thirds": Fraction(2, 3),
    "a quarter": Fraction(1, 4),
    "three quarters": Fraction(3, 4),
}
_FIGURE = re.compile(
    rf"""
    (?:(?P<below><=?|≤|\b(?:under|below|(?:less|fewer)\ than|at\ most|no\ more\ than|up\ to))\s*
      |(?P<above>(?<![-=])>=?|≥|\b(?:over|above|(?:more|greater)\ than|at\ least))\s*
      |(?P<rough>[~≈]|\b(?:about|around|roughly|approximately|nearly|almost|some))\s*)?
    (?:(?P<minus>(?<![\w%)])[-−])?[$€£¥]?(?<![0-9A-Za-z_.])
       (?P<digits>\d{{1,3}}(?:[,\u202f\u2009\xa0]\d{{3}}|\ 0\d\d)+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|\.\d+)
       (?:(?:e|\s?[×x*]\s?10\^)(?P<power>[-+]?\d{{1,3}})(?!\d))?
       (?:/(?P<over>[1-9]\d{{0,2}})(?![\d/]|\.\d))?
      |\b(?P<spelled>{"|".join(sorted(_SPELLED, key=len, reverse=True)).replace(" ", "[ -]")})\b)
    (?:\s?(?P<scale>{"|".join(SCALES)})\b|(?-i:(?P<short>{"|".join(SHORT_SCALES)}))\b)?
    (?P<percent>\s?(?:\\?%|per\ ?cent|pp\b))?
    """,
    re.VERBOSE | re.IGNORECASE,
)
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_TYPESET = (
    (r"(?<=\d)(?:\{,\}|,?\\[,!])(?=\d{3})", ","),
    (r"(?<=\d)(?=\\[dt]?frac)", " "),
    (r"\\[dt]?frac(?:\{(-?\d+)\}|(\d))(?:\{(\d+)\}|(\d))", r"\1\2/\3\4"),
    (r"\\(?:times|cdot)(?![a-z])", "×"),
    (r"\^\{([-+]?\d+)\}", r"^\1"),
    (r"\\\$", "$"),
    (r"(?<![^\s(=:$*])–(?=[$€£¥]?\d)", "-"),
)
_FALL = re.compile(
    r"\b(fell|fall|drop|declin|decreas|reduc|down|lower|less|fewer|loss|lost|cut|shr[aiu]nk)", re.IGNORECASE
)
_RISE = re.compile(r"\b(rose|ris[ei]|rais|increas|gr[eo]w|higher|gain|climb)", re.IGNORECASE)
# "Over 3 years" is a span of time, and no bound.
_PERIOD = re.compile(r" (year|month|week|day|hour)")
_MOST_DIGITS = 1000
# Floating point is right to about this, relatively.
_NOISE = Fraction(1, 10**12)


@dataclass(frozen=True)
class StatedFigure:
    text: str
    value: Fraction
    # The place value of its last digit. Zero for an exact figure.
    step: Fraction = Fraction(0)
    percent: bool = False
    # -1 for "under 5", 1 for "over 5".
    bound: int = 0
    # The text speaks of a fall, so "25%" may stand for a change of -25%.
    falling: bool = False

    @property
    def is_year(self) -> bool:
        return bool(re.fullmatch(r"(19|20)\d\d", self.text))

    def matches(self, value: Fraction, as_percent: bool = False) -> bool:
        """Whether `value` rounds to this figure. With `as_percent`, 75 may also be read as 0.75."""
        if self.falling and self.value > 0:
            value = abs(value)
        if self.bound and abs(value) < 1 and self.percent and not as_percent:
            value *= 100
        if self.bound and self.is_near(value) and (value - self.value) * self.bound > 0:
            return True
        readings = [value]
        if self.percent:
            # 0.75 is 75%, and does not round to 1%.
            readings = (
                [value * 100] if abs(value) < 1 <= self.step and not as_percent else [value, value * 100]
            )
        elif as_percent and abs(self.value) < 1:
            readings.append(value / 100)
        slack = self.step / 2 + (abs(self.value) * _NOISE if value.denominator > 1 else 0)
        return any(abs(reading - self.value) <= slack for reading in readings)

    def is_near(self, value: Fraction) -> bool:
        """Whether `value` could be the same quantity, by its size."""
        if self.bound < 0 and 0 <= value < self.value < 1:
            return True
        readings = [value, value * 100] if self.percent else [value]
        return any(abs(reading) <= abs(self.value) * 20 <= abs(reading) * 400 for reading in readings)

    def is_operand(self, value: Fraction) -> bool:
        return abs(value) == abs(self.value) or (self.percent and abs(value) * 100 == abs(self.value))


def untypeset(text: str) -> str:
    """Rewrite numbers set in LaTeX or with typographic signs as they would be typed."""
    for pattern, replacement in _TYPESET:
        text = re.sub(pattern, replacement, text)
    return re.sub("(?<=10)[⁰¹²³⁴-⁹⁻]+", lambda power: "^" + power[0].translate(_SUPERSCRIPTS), text)


def figures_in(text: str) -> list[StatedFigure]:
    text = untypeset(text)
    falling = bool(_FALL.search(text))
    found: list[StatedFigure] = []
    for match in _FIGURE.finditer(text):
        if len(match[0]) > _MOST_DIGITS:
            continue
        digits = re.sub(r"[^\d.]", "", match["digits"] or "")
        scale = Fraction(10) ** int(match["power"] or 0)
        scale *= SCALES.get((match["scale"] or "").lower()) or SHORT_SCALES.get(match["short"], 1)
        if digits:
            value, step = Fraction(digits), _step_of(digits, rough=bool(match["rough"]))
        else:
            value = _SPELLED.get(match["spelled"].lower().replace("-", " "), Fraction(0))
            step = Fraction(0) if value.denominator == 1 else Fraction(1, 10 if match["rough"] else 100)
        value *= -scale if match["minus"] else scale
        if match["over"]:
            # "3/4" states a ratio, and the two counts as well.
            found += [StatedFigure(digits, value), StatedFigure(match["over"], Fraction(match["over"]))]
            value, step = value / int(match["over"]), Fraction(0)
        bound = -1 if match["below"] else 1 if match["above"] else 0
        if (match["above"] or "").lower() == "over" and _PERIOD.match(text, match.end()):
            bound = 0
        found.append(StatedFigure(match[0], value, step * scale, bool(match["percent"]), bound, falling))
    return found


@dataclass(frozen=True)
class Comparison:
    """Which of a claim's figures were found, and which are in doubt."""

    confirmed: list[StatedFigure]
    # Not found, and the match with the others is too weak to pass over it.
    doubted: list[StatedFigure]


def compare(stated: list[StatedFigure], found: list[StatedFigure]) -> Comparison:
    def fits(claimed: StatedFigure, other: StatedFigure) -> bool:
        return claimed.matches(other.value, other.percent)

    confirmed = [claimed for claimed in stated if any(fits(claimed, other) for other in found)]
    spare = [other for other in found if not other.is_year and not any(fits(each, other) for each in stated)]
    # Many values lie within a bound by chance.
    only_bounds = all(claimed.bound for claimed in confirmed)
    doubted = [
        claimed
        for claimed in stated
        if claimed not in confirmed
        and not claimed.is_year
        and (only_bounds or any(claimed.is_near(other.value) for other in spare))
    ]
    return Comparison(confirmed, doubted)


def direction_of(text: str) -> int:
    """1 if the text speaks only of a rise, -1 if only of a fall, and otherwise 0."""
    return bool(_RISE.search(text)) - bool(_FALL.search(text))


def _step_of(digits: str, rough: bool) -> Fraction:
    if "." in digits:
        return Fraction(1, 10 ** len(digits.partition(".")[2]))
    return Fraction(10 ** (len(digits) - len(digits.rstrip("0"))) if rough and int(digits) else 1)
