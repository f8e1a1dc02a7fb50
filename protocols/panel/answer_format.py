"""The form that an answer must keep, and whether two answers give the same result."""

import re
from typing import Literal

from naysay.answers.code_blocks import code_blocks, code_of, has_function
from naysay.answers.final_marker import final_of
from naysay.answers.numbers import number_in

Form = Literal["auto", "free", "final", "number", "code"]

FORM_NAMES: dict[Form, str] = {
    "final": "a FINAL line",
    "number": "a FINAL line with one number",
    "code": "its code in a block",
}

_TOKEN = re.compile(r"\w+|[<>≤≥≠%+/^]|-(?=\d)")


def has_form(text: str, form: Form) -> bool:
    if form == "code":
        return bool(code_blocks(text))
    if form == "number":
        return number_in(final_of(text) or "") is not None
    return form != "final" or final_of(text) is not None


def keeps_form(before: str, after: str, form: Form) -> bool:
    """Whether a revision still has the form. Quoting one line of a function, or a test of it, does not."""
    return has_form(after, form) and (form != "code" or has_function(after) or not has_function(before))


def form_of(text: str) -> Form:
    """Detect the form that an answer has."""
    return "final" if has_form(text, "final") else "code" if has_form(text, "code") else "free"


def _result_of(text: str, form: Form) -> str | None:
    """Return the answer's code or final result, which a revision may change only with a reason."""
    if form == "code":
        return code_of(text) or "\n".join(code for _, code in code_blocks(text))
    return final_of(text)


def same_text(one: str, other: str) -> bool:
    """Compare texts, ignoring blank lines and trailing spaces. Indentation counts, as it does in code."""
    mine, theirs = ([line.rstrip() for line in text.splitlines() if line.strip()] for text in (one, other))
    return mine == theirs


def same_result(one: str, other: str, form: Form) -> bool:
    mine, theirs = _result_of(one, form) or "", _result_of(other, form) or ""
    if form == "code":
        return same_text(mine, theirs)
    said = [_TOKEN.findall(result.casefold()) for result in (mine, theirs)]
    first, second = number_in(mine), number_in(theirs)
    if not (first and second):
        return said[0] == said[1]
    if (first.value, first.percent) != (second.value, second.percent):
        return False
    # Around one number, a unit may come or go.
    around = [{token for token in tokens if not token.isdigit()} for tokens in said]
    return form == "number" or not all(around) or around[0] == around[1]
