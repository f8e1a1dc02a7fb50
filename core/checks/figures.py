"""The figures that a text states, each with the precision to which it states it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction

from naysay.checks import number_words as known
from naysay.checks.notation import GROUP_MARK, plain_digits, readings


def _any_of(names: Iterable[str]) -> str:
    """A pattern for these words, the longest first. A word in the Latin alphabet must be whole."""
    ordered = sorted(names, key=len, reverse=True)
    return "|".join(name.replace(" ", "[ -]") + ("(?![a-zß-ÿ])" if name < "ÿ" else "") for name in ordered)


_FIGURE = re.compile(
    rf"""
    (?:(?P<below>{known.BELOW})\s*|(?P<above>{known.ABOVE})\s*|(?P<rough>{known.ROUGH})\s*)?
    (?:(?P<minus>(?<![0-9A-Za-zÀ-ӿ_%)])[-−]|负)?[$€£¥]?(?<![0-9A-Za-z_.])
       (?P<digits>\d+(?:{GROUP_MARK}\d{{2,3}}(?!\d))*(?:\.\d+)?|\.\d+)
       (?:(?:e|\s?[×x*·]\s?10\^)(?P<power>[-+]?\d{{1,3}})(?!\d))?
       (?:/(?P<over>[1-9]\d{{0,2}})(?![\d/]|[.{GROUP_MARK}]\d))?
      |(?<![0-9A-Za-zÀ-ÿ_])(?P<spelled>{_any_of(known.SPELLED)}))
    (?:\s?(?P<scale>{_any_of(known.ALL_SCALES)})(?![米克瓦卡])|(?-i:(?P<short>{"|".join(known.SHORT_SCALES)}))\b)?
    (?P<percent>\s?(?:{known.PERCENT}))?
    (?:(?P<below_after>{known.BELOW_AFTER})|(?P<above_after>{known.ABOVE_AFTER})
      |(?P<rough_after>{known.ROUGH_AFTER}))?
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
_FALL, _RISE = re.compile(known.FALL, re.IGNORECASE), re.compile(known.RISE, re.IGNORECASE)
_PERIOD = re.compile(known.PERIOD)
_WORD_FOLLOWS = re.compile(r"\s?[^\W\d_]")
# What a word after a figure may multiply it by: per cent, a thousand, a lakh and so on.
_POWERS_OF_WORDS = (-3, -2, 3, 4, 5, 6, 7, 8, 9, 12)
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
    rising: bool = False
    # A word follows, which may be a scale or "per cent" in a language that is not read here.
    before_word: bool = False
    span: tuple[int, int] = field(default=(0, 0), compare=False)
    # What the same characters state in another notation.
    other_readings: tuple["StatedFigure", ...] = field(default=(), compare=False)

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

    def may_scale_to(self, value: Fraction) -> bool:
        """Whether the figure would be `value` if the word after it were a scale, as in "1,2 миллиона"."""
        # One digit would fit too much by rounding.
        exact = replace(self, bound=0, step=self.step if abs(self.value) >= 10 * self.step else Fraction(0))
        return self.before_word and any(exact.matches(value / Fraction(10) ** n) for n in _POWERS_OF_WORDS)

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


def figure_readings(text: str) -> list[list[StatedFigure]]:
    """Return the text's figures in each notation that could have written them, the likeliest first."""
    # A thin space in LaTeX only ever groups thousands, and before a per cent sign it means nothing.
    text = re.sub(r"(?<=\d)\\,(?=\d{3})|(\\,)(?=\\?%)", lambda gap: "" if gap[1] else GROUP_MARK, text)
    text = plain_digits(untypeset(text))
    return [list(_figures(reading, text)) for reading in readings(text)]


def figures_in(text: str) -> list[StatedFigure]:
    """Return the text's figures in its likeliest notation, each with its other readings."""
    likeliest, *others = figure_readings(text)
    unusual = {(one.span, one.value): one for figures in others for one in figures}
    for figure in likeliest:
        unusual.pop((figure.span, figure.value), None)
    by_position: dict[int, list[StatedFigure]] = {}
    for other in unusual.values():
        by_position.setdefault(other.span[0], []).append(other)
    return [
        replace(
            one, other_readings=tuple(each for at in range(*one.span) for each in by_position.get(at, ()))
        )
        for one in likeliest
    ]


def _figures(reading: str, written: str) -> Iterator[StatedFigure]:
    falling, rising = bool(_FALL.search(reading)), bool(_RISE.search(reading))
    for match in _FIGURE.finditer(reading):
        if len(match[0]) > _MOST_DIGITS:
            continue
        digits = (match["digits"] or "").replace(GROUP_MARK, "")
        rough = bool(match["rough"] or match["rough_after"])
        scale = Fraction(10) ** int(match["power"] or 0)
        scale *= known.ALL_SCALES.get((match["scale"] or "").lower(), 1)
        scale *= known.SHORT_SCALES.get(match["short"], 1)
        if digits:
            value, step = Fraction(digits), _step_of(digits, rough)
        else:
            value = known.SPELLED.get(match["spelled"].lower().replace("-", " "), Fraction(0))
            step = Fraction(0) if value.denominator == 1 else Fraction(1, 10 if rough else 100)
        value *= -scale if match["minus"] else scale
        if match["over"]:
            # "3/4" states a ratio, and the two counts as well.
            yield StatedFigure(digits, value)
            yield StatedFigure(match["over"], Fraction(match["over"]))
            value, step = value / int(match["over"]), Fraction(0)
        bound = bool(match["above"] or match["above_after"]) - bool(match["below"] or match["below_after"])
        if (match["above"] or "").lower() in ("over", "über") and _PERIOD.match(reading, match.end()):
            bound = 0
        percent = bool(match["percent"])
        before_word = bool(digits and not percent and _WORD_FOLLOWS.match(reading, match.end()))
        text = written[match.start() : match.end()]
        yield StatedFigure(
            text, value, step * scale, percent, bound, falling, rising, before_word, match.span()
        )


def unread_scale(stated: Iterable[StatedFigure], values: Iterable[Fraction]) -> str | None:
    """Say which figure would be one of `values` but for a word after it that may be a scale."""
    found = list(values)
    for figure in stated:
        if any(one.may_scale_to(value) for one in (figure, *figure.other_readings) for value in found):
            return f"which is {figure.text} if the word after that is a scale or a unit"
    return None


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
    # A figure that fits only in another notation is found, and stays in doubt.
    unsure = [
        claimed
        for claimed in stated
        if claimed not in confirmed
        and any(fits(one, other) for one in (claimed, *claimed.other_readings) for other in found)
    ]
    return Comparison([*confirmed, *unsure], [*(one for one in doubted if one not in unsure), *unsure])


def direction_of(text: str) -> int:
    """1 if the text speaks only of a rise, -1 if only of a fall, and otherwise 0."""
    return bool(_RISE.search(text)) - bool(_FALL.search(text))


def _step_of(digits: str, rough: bool) -> Fraction:
    if "." in digits:
        return Fraction(1, 10 ** len(digits.partition(".")[2]))
    return Fraction(10 ** (len(digits) - len(digits.rstrip("0"))) if rough and int(digits) else 1)
