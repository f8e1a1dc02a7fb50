"""The form that an answer must keep, and the final result that it states."""

import re
import textwrap
from fractions import Fraction
from typing import Literal

from naysay.text import words

Form = Literal["auto", "free", "final", "number", "code"]

FORM_NAMES: dict[Form, str] = {
    "final": "a FINAL line",
    "number": "a FINAL line with one number",
    "code": "a code block",
}

_FENCE = re.compile(r"\s*+(`{3,}+)\s*+([\w+#-]*+)[^`]*")
# In capitals it may follow a sentence. Otherwise it must open its line, unlike "the final: 3".
_MARKER = re.compile(
    r"(?:^[\s*_#>`-]{0,12}(?i:final(?: answer)?)|(?<![\w-])FINAL(?: ANSWER)?)[*_` ]{0,6}[:：]", re.MULTILINE
)
_LATEX = re.compile(r"\\(?:boxed|text|textbf|mathbf)\{([^{}]*)\}|\\[()\[\]]")
_NUMBER = re.compile(
    r"(?<![\w.])([-−]?)[$€£¥]?((?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+)(/[1-9]\d*|[eE][-+]?\d\d?\b)?"
)
_TOKEN = re.compile(r"\w+|[<>≤≥≠%+/^]|-(?=\d)")
_QUALIFIERS = frozenset(_TOKEN.findall("< > ≤ ≥ ≠ % not no under over thousand million billion trillion"))
_MOST_RESULT_CHARS = 500


def final_of(text: str) -> str | None:
    """What follows the last whole `FINAL:` marker, without decoration."""
    markers = list(_MARKER.finditer(text))
    if not markers:
        return None
    line = text[markers[-1].end() :].lstrip("*_ \t\n").partition("\n")[0][:_MOST_RESULT_CHARS]
    result = _LATEX.sub(lambda found: found[1] or "", line).replace("\\$", "$").replace("**", "")
    result = result.strip("*_` \t").rstrip(".*_` ")
    if result.startswith("$") and result.endswith("$"):
        result = result.strip("$ ")
    # A small model may copy the instruction's placeholder.
    return result if words(result) and not re.fullmatch(r"<[a-z ]+>|```.*", line.strip()) else None


def number_of(result: str) -> Fraction | None:
    """The one number in a final result. None if it has none, or several to choose from."""
    found = {
        Fraction(f"{'-' * len(sign)}{digits.replace(',', '')}{'' if tail[:1] == '/' else tail}")
        / (int(tail[1:]) if tail[:1] == "/" else 1)
        for sign, digits, tail in _NUMBER.findall(result[:_MOST_RESULT_CHARS])
    }
    return found.pop() if len(found) == 1 else None


def code_of(text: str) -> str | None:
    """The answer's Python: the blocks that define something, or else its last block."""
    blocks = [code for language, code in _code_blocks(text) if language in ("", "py", "python", "python3")]
    defining = [block for block in blocks if re.search(r"^(async def|def|class|import|from) ", block, re.M)]
    return "\n\n".join(defining or blocks[-1:]) or None


def _code_blocks(text: str) -> list[tuple[str, str]]:
    """Each fenced block's language and code. One that is never closed runs to the end."""
    blocks: list[tuple[str, list[str]]] = []
    opening = ""
    for line in text.split("\n"):
        fence = _FENCE.fullmatch(line)
        if fence and not opening:
            opening = fence[1]
            blocks.append((fence[2].lower(), []))
        elif fence and not fence[2] and fence[1].startswith(opening):
            opening = ""
        elif opening:
            blocks[-1][1].append(line)
    found = ((language, textwrap.dedent("\n".join(lines)).strip()) for language, lines in blocks)
    return [(language, code) for language, code in found if code]


def has_form(text: str, form: Form) -> bool:
    if form == "code":
        return bool(_code_blocks(text))
    if form == "number":
        return number_of(final_of(text) or "") is not None
    return form != "final" or final_of(text) is not None


def form_of(text: str) -> Form:
    """The form that an answer has taken of its own accord."""
    return "final" if has_form(text, "final") else "code" if has_form(text, "code") else "free"


def _result_of(text: str, form: Form) -> str | None:
    """The part of an answer that may change only for a reason."""
    if form == "code":
        return code_of(text) or "\n".join(code for _, code in _code_blocks(text))
    return final_of(text)


def same_text(one: str, other: str) -> bool:
    """Blank lines and trailing spaces apart. Indentation counts, as it does in code."""
    mine, theirs = ([line.rstrip() for line in text.splitlines() if line.strip()] for text in (one, other))
    return mine == theirs


def same_result(one: str, other: str, form: Form) -> bool:
    mine, theirs = _result_of(one, form) or "", _result_of(other, form) or ""
    if form == "code":
        return same_text(mine, theirs)
    if number_of(mine) != number_of(theirs):
        return False
    said = [_TOKEN.findall(result.casefold()) for result in (mine, theirs)]
    if number_of(mine) is None:
        return said[0] == said[1]
    # Around one number, a unit may come or go, but not a word that changes what the number says.
    around = [{token for token in tokens if not token.isdigit()} for tokens in said]
    differing = around[0] ^ around[1]
    return not differing & _QUALIFIERS and (form == "number" or not all(around) or not differing)
