"""The one number that a final result gives. A panel's guards, the majority vote and the graders share it.

What is unclear is no number, since a seat can then be asked again, and a misreading would go unnoticed.
"""

import re
import unicodedata
from fractions import Fraction
from typing import NamedTuple

from naysay.checks.figures import untypeset
from naysay.checks.number_words import SCALES, SHORT_SCALES, SMALL_NUMBERS

_MOST_CHARS = 500
_SCALES = SCALES | SHORT_SCALES | {"hundred": 100}
_SPELLED = SMALL_NUMBERS.split()
_LATEX = (
    (r"\^\{?\\circ\}?", "°"),
    (r"\\approx(?![a-z])", "≈"),
    (r"\\[ ;:]|\\quad\b", " "),
    (r"\\(?:boxed|text|mathrm|mathbf|textbf)\b|\\[,!()\[\]]|\\(?=%)|[{}]", ""),
)
_NUMBER = re.compile(
    rf"""
    (?:(?P<minus>(?<![\w)])-\ ?|\b(?i:minus|negative)\ ))?[$€£¥]?(?<![0-9A-Za-z_.])
    (?:(?:(?P<whole>\d+)\ +)?(?P<ratio>\d+\ ?/\ ?[1-9]\d*)(?![\d/]|\.\d)
      |(?P<digits>(?:[1-9]\d{{0,2}}(?:[,\ ]\d{{3}})+(?!\d)|\d+)(?:\.\d+)?|\.\d+)
       (?:(?:[eE]|\ ?[×x*]\ ?10\^)(?P<power>[-+]?\d{{1,3}})(?!\d))?)
    (?:\ ?(?P<scale>(?i:hundred|{"|".join(SCALES)})|k|M|bn)\b)?
    (?P<percent>\ ?(?:%|per\ ?cent))?
    """,
    re.VERBOSE,
)
_UNIT_POWER = re.compile(r"(?<![A-Za-z])(?:[kcmd]?m|s|ft|in|yd|mi|units?)\^-?\d")
_ASIDE = re.compile(r"\((?!or\b)[^()]*\)")
# Words that scale a number and that we do not read, most of them in other languages.
_OTHER_SCALES = (
    r"mil|mill?e|mila|m(?:io|rd|ld|ln)|(?:m|b|tr)il(?:[lj]?i?[oó]n|joen|h[õã]|[lj]i?ard)\w*|tausend|hundert"
    r"|duizend|(?:hundred|thousand|ten)(?:s|ths?)|lakhs?|crores?|dozens?|halves|thirds|fourths|fifths"
    r"|тыс\w*|млн|млрд|миллион\w*|миллиард\w*|(?-i:B)"
)
# Beside a number, written #, these deny it, bound it or make another of it.
_UNCLEAR = re.compile(
    r"[<>≤≥≠±√π∞^\\]|\b(?:not|or|pi|sqrt|root)\b|\b(?:than|under|over|at least|at most|up to) #"
    r"|# (?:squared|cubed|factorial|and a)\b|#\W*#|#!|\b(?:sin|cos|tan|log|ln|exp)\W*#"
    rf"|# ?(?:(?:{_OTHER_SCALES})\b|[万萬億亿千百만억])",
    re.IGNORECASE,
)
_UNITS = (
    r"[kcmµμnd]?[mglL]|[mµμn]?s|min|h|hrs?|d|yrs?|ft|in|yd|mi|lbs?|oz|[km]ph|[kMG]?(?:Hz|Wh?|J|Pa)|[kKMGT]B"
    r"|st|nd|rd|th|[ap]m|k|bn|[ACFKMNV]|[a-z]{4,}"
)
_UNIT = re.compile(rf"(?:(?<=\d)[ /]?|(?<=[a-z]{{2}})/)(?:{_UNITS})(?:/(?:{_UNITS}))?\b")
_TIMES = re.compile(r"(?<=\d) ?x ?(?=\d)")
# Once units are gone: a letter that multiplies a number, or that an operator joins to something.
_ALGEBRA = re.compile(
    r"\d[A-Za-zα-ω]|\d (?:[b-zα-ω]\b(?![.'-]\w)|a$)|(?<![\w'])[a-zα-ω](?:\^| ?[-+*/×] ?[\w(])"
    r"|[\w)] ?[+*/×] ?[a-zα-ω]\b(?!\()|\d ?- ?[a-z]\b"
)


class FinalNumber(NamedTuple):
    text: str
    value: Fraction
    # The place value of its last decimal. Zero if it has none.
    step: Fraction
    # What else it may mean, where the question sets the unit: 0.75 for 75%, and 2 for 2 million.
    otherwise: Fraction
    percent: bool
    # What its word of scale, such as million, multiplied it by.
    scale: int


def plain(text: str) -> str:
    """Replace LaTeX and typographic forms with plain characters."""
    text = untypeset(text)
    for pattern, replacement in _LATEX:
        text = re.sub(pattern, replacement, text)
    text = re.sub("[⁰¹²³⁴-⁹⁻]+", r"^\g<0>", text)
    text = unicodedata.normalize("NFKC", re.sub("(?=[¼-¾⅐-⅞])", " ", text))
    return " ".join(re.sub("[−–‑‐]", "-", text).replace("⁄", "/").replace("’", "'").split())


def number_in(result: str) -> FinalNumber | None:
    """The one number that a result gives, ignoring units, asides in brackets and working before an "=".

    A formula such as 5x, or an equation such as x + y = 1, gives none.
    """
    text = _UNIT_POWER.sub("", plain(result[:_MOST_CHARS]).replace("**", " ").replace("~", " "))
    text = re.sub(r"^<([^<>]*)>$", r"\1", text)
    text = _ASIDE.sub(" ", text) if re.search(r"\d", text.partition("(")[0]) else text
    if (word := text.casefold()) in _SPELLED:
        text = str(_SPELLED.index(word))
    *before, last = re.split("[=≈]", text)
    if re.search(r"[<>!]=|\bor\b", text):
        return None
    # "x = 5, y = 3" gives two results.
    if _ALGEBRA.search(_without_units(text)) or any(
        re.search(r"\d(?:[,;]| and) ?[a-z] $", f"{side.rstrip()} ") for side in before
    ):
        return None
    # "18 = 9 × 2" gives its result first.
    return _sole(last) or (_sole(before[0]) if before and _NUMBER.fullmatch(before[0].strip()) else None)


def _without_units(text: str) -> str:
    return _UNIT.sub("", re.sub(r"(?<=\d)[eE](?=[-+]?\d)", "", _TIMES.sub("*", text)))


def _sole(text: str) -> FinalNumber | None:
    found = [_number(match) for match in _NUMBER.finditer(text)]
    clear = not _UNCLEAR.search(_NUMBER.sub("#", text.replace("#", "")))
    return found[0] if clear and len({number.value for number in found}) == 1 else None


def _number(match: re.Match[str]) -> FinalNumber:
    digits = re.sub("[, ]", "", match["digits"] or match["ratio"])
    unit = Fraction(10) ** int(match["power"] or 0)
    bare = (Fraction(digits) + int(match["whole"] or 0)) * (-unit if match["minus"] else unit)
    scale = _SCALES.get(match["scale"]) or _SCALES.get((match["scale"] or "").lower(), 1)
    step = unit * scale / 10 ** len(digits.partition(".")[2]) if "." in digits else Fraction(0)
    percent = bool(match["percent"])
    return FinalNumber(match[0].strip(), bare * scale, step, bare / 100 if percent else bare, percent, scale)
