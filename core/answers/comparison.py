"""Whether two short answers are plainly the same, plainly different, or need a reader to say."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple

from naysay.answers.choices import choice_in, options_in
from naysay.answers.final_answer import marked_in, normalised
from naysay.answers.numbers import FinalNumber, number_in
from naysay.checks.notation import GROUP_MARK, readings

Likeness = Literal["same", "different", "unclear"]

_MAX_CHARS = 500
_YES_OR_NO = re.compile(
    r"(?:(yes|true|ja|oui|sí|是的?|はい)|no|false|nein|non|否|不是|いいえ)(?=$|[,.;:!。、]| ?[-—(] | ?[—(])"
)
# An answer's only number, where its comma cannot be grouping thousands: "37,5 %" or "1.200,50 €".
_DECIMAL_COMMA = re.compile(r"[^\d(\[{]*\d[\d.]*,(?:\d\d?|\d{4,})\D*")
_CURRENCIES = {"$": "dollar", "€": "euro", "£": "pound", "¥": "yen", "usd": "dollar"}
_UNIT_WORD = re.compile(r"[$€£¥°]|[^\W\d_]+")
# What may stand around a number that is an answer by itself: "x = 18", "18 eggs", "$18 per day".
_BARE_NUMBER = re.compile(r"(?:[a-z] ?= ?)?#(?: ?[$€£¥°]?[^\W\d_]*(?:(?: per | an? |/)[^\W\d_]+)?)")


class _Form(NamedTuple):
    # The answer without case, decoration or spacing.
    text: str
    yes: bool | None
    choice: str | None
    number: FinalNumber | None
    # What its number is under either decimal mark: "1.200" is 1.2 or 1200.
    values: frozenset[Fraction]
    # The words around the number, which is written #.
    frame: str
    # The words of its unit, if the answer is only a number and a unit.
    unit: frozenset[str] | None


def compare(answer: str, wordings: Sequence[str], question: str = "") -> Likeness:
    """Compare an answer with a position, given as each way in which it has been worded."""
    form, others = _form(answer, question), [_form(wording, question) for wording in wordings]
    if any(form.text == other.text for other in others):
        return "same"
    found = {_compare(form, other) for other in others}
    # "5" is both "5 km" and "5 m", but these two are not one.
    if "same" in found and not any(_units_conflict(form, other) for other in others):
        return "same"
    return "different" if "different" in found else "unclear"


def _compare(one: _Form, other: _Form) -> Likeness:
    if one.choice and other.choice:
        return "same" if one.choice == other.choice else "different"
    if one.yes is not None and other.yes is not None:
        if one.yes != other.yes:
            return "different"
        return "same" if one.text.isalpha() and other.text.isalpha() else "unclear"
    both_bare = one.unit is not None and other.unit is not None and not _units_conflict(one, other)
    if one.number and other.number and (both_bare or one.frame == other.frame):
        found = _compare_numbers(one.number, other.number)
        return "unclear" if found == "different" and one.values & other.values else found
    return "unclear"


def _compare_numbers(one: FinalNumber, other: FinalNumber) -> Likeness:
    if one.value == other.value or (one.percent != other.percent and one.otherwise == other.otherwise):
        return "same"
    # 0.33 may be 1/3 rounded, and 2 may mean 2 million.
    rounded = min(one.step, other.step) == 0 and abs(one.value - other.value) * 2 < max(one.step, other.step)
    return "unclear" if rounded or one.otherwise == other.otherwise else "different"


def _units_conflict(one: _Form, other: _Form) -> bool:
    return bool(one.unit and other.unit and not (one.unit <= other.unit or other.unit <= one.unit))


@lru_cache(maxsize=256)
def _form(answer: str, question: str) -> _Form:
    answer = answer[:_MAX_CHARS]
    if re.match(r"\W*(?:the )?(?:final |correct )?answer\b", answer, re.IGNORECASE):
        answer = marked_in(answer) or answer
    bare = re.sub(r"\*\*|`|\\left|\\right|^\$(.+)\$$", r"\1", answer.strip().strip("。„‚«»「」『』“"))
    ways = [way.replace(GROUP_MARK, "") for way in readings(bare)]
    text = normalised(bare.replace(".", "").replace(",", ".") if _DECIMAL_COMMA.fullmatch(bare) else bare)
    polar, number = _YES_OR_NO.match(text), number_in(text)
    frame = ""
    if number:
        frame = "#" if text.isalpha() else text.replace(normalised(number.text), "#", 1)
    unit = None
    if number and _BARE_NUMBER.fullmatch(frame):
        named = _UNIT_WORD.findall(frame.partition("#")[2]) + re.findall("[$€£¥]", number.text)
        unit = frozenset(_CURRENCIES.get(word, word.removesuffix("s") or word) for word in named)
        unit -= {"per", "a", "an"}
    return _Form(
        # Spaces count only between two digits or two letters, as in "1 1/2".
        text=re.sub(r"(?<=\W) | (?=\W)", "", text),
        yes=bool(polar[1]) if polar else None,
        choice=choice_in(answer, options_in(question)),
        number=number,
        values=frozenset(found.value for found in map(number_in, ways) if found),
        frame=frame,
        unit=unit,
    )
