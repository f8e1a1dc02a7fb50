"""The form that an answer must keep, and the final result that it states."""

import re
from typing import Literal

from naysay.answers.code_blocks import code_blocks, code_of, has_function
from naysay.answers.numbers import number_in
from naysay.text import words

Form = Literal["auto", "free", "final", "number", "code"]

FORM_NAMES: dict[Form, str] = {
    "final": "a FINAL line",
    "number": "a FINAL line with one number",
    "code": "its code in a block",
}

# In capitals it may follow a sentence. Otherwise it must open its line, unlike "the final: 3".
_MARKER = re.compile(
    r"""(?:^[^\w\n]{0,12}(?i:final(?: answer)?)|(?<![\w-])FINAL(?: ANSWER)?)[*_` ]{0,6}[:：](?!["”'] )"""
    r"|^[#* ]{0,8}(?i:final answer)[* ]{0,3}$",
    re.MULTILINE,
)
BOXED = re.compile(r"\\boxed\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}")
_LATEX = re.compile(r"\\(?:text|textbf|mathbf)\{([^{}]*)\}|\\[()\[\]]")
_PREAMBLE = re.compile(r"^the (?:final )?answer is:? (?!not\b)|\.? I hope it is correct\.?$", re.IGNORECASE)
_END_TOKEN = re.compile(r"<\|\w+\|>|</\w+>")
_TOKEN = re.compile(r"\w+|[<>≤≥≠%+/^]|-(?=\d)")
_MOST_RESULT_CHARS = 500


def final_of(text: str) -> str | None:
    """What follows the last whole `FINAL:` marker, without decoration."""
    markers = list(_MARKER.finditer(text))
    return result_opening(text[markers[-1].end() :]) if markers else None


def result_opening(text: str) -> str | None:
    """The result in what follows a marker: the rest of its line, or else what stands alone below it."""
    line, _, below = text[: 4 * _MOST_RESULT_CHARS].partition("\n")
    if not words(line):
        line = _alone_in(below)
    line = line.lstrip("*_ \t")[:_MOST_RESULT_CHARS].strip()
    # A small model may copy the instruction's placeholder.
    if re.fullmatch(r"<[a-z ]+>|```.*", line):
        return None
    line = _LATEX.sub(lambda found: found[1] or "", BOXED.sub(r"\1", line))
    result = _END_TOKEN.sub("", line).replace("\\$", "$").replace("**", "")
    result = _PREAMBLE.sub("", result.strip("*_` \t")).rstrip(".*_` ")
    if result.startswith("$") and result.endswith("$"):
        result = result.strip("$ ")
    return result if words(result) else None


def _alone_in(section: str) -> str:
    """Below a heading, the first line may only begin the working or a list."""
    if len(boxed := BOXED.findall(section)) == 1:
        return str(boxed[0])
    paragraph = next((each for each in re.split(r"\n\s*\n", section) if words(each)), "")
    lines = [line.strip() for line in paragraph.split("\n") if words(line)]
    alone = len(lines) == 1 or (lines and len(lines[0].split()) == 1)
    return lines[0].removeprefix("- ") if alone and not lines[0].rstrip("*").endswith(":") else ""


def has_form(text: str, form: Form) -> bool:
    if form == "code":
        return bool(code_blocks(text))
    if form == "number":
        return number_in(final_of(text) or "") is not None
    return form != "final" or final_of(text) is not None


def keeps_form(before: str, after: str, form: Form) -> bool:
    """A reply that only quotes a line of a function, or a test of it, has lost the function."""
    return has_form(after, form) and (form != "code" or has_function(after) or not has_function(before))


def form_of(text: str) -> Form:
    """The form that an answer has taken of its own accord."""
    return "final" if has_form(text, "final") else "code" if has_form(text, "code") else "free"


def _result_of(text: str, form: Form) -> str | None:
    """The part of an answer that may change only for a reason."""
    if form == "code":
        return code_of(text) or "\n".join(code for _, code in code_blocks(text))
    return final_of(text)


def same_text(one: str, other: str) -> bool:
    """Blank lines and trailing spaces apart. Indentation counts, as it does in code."""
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
