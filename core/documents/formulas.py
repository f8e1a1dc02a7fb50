"""Finding LaTeX formulas in text: `$…$`, `$$…$$`, `\\(…\\)`, `\\[…\\]` and bare environments.

Code and prices are no formulas. A formula that is missed, or that cannot be drawn, shows as it was typed.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

MAX_CHARS = 3000

_ENVIRONMENTS = r"(?:equation|align|alignat|aligned|gather|multline|eqnarray|array|cases|[pbvV]?matrix)\*?"
_OPENER = re.compile(
    r"(?P<fence>^[ \t>]*(?:(?:[-*+]|\d+[.)]) +)?(?P<marks>`{3,}(?=[^`\n]*$)|~{3,}))|(?P<ticks>`+)"
    rf"|\\[\\$]|(?P<opener>\$\$|\$`?|\\[(\[]|\\begin\{{{_ENVIRONMENTS}\}})",
    re.MULTILINE,
)
_CLOSERS = {"$`": "`$", "\\(": "\\)", "\\[": "\\]"}
_EMPTY_LINE = re.compile(r"\n[ \t>]*\n")
_NOTATION = re.compile(r"\\[A-Za-z]|[\^_=]")
# Between two prices there are words, or a table's or Markdown's marks.
_PROSE = re.compile(r"\s[^\W\d_]{2,}|[|\n]|\*\*|[\u3000-\u9fff\uff00-\uffef]")
_QUOTE_MARKS = re.compile(r"[ \t]*(?:>[ \t]?)+")


class Formula(NamedTuple):
    # As it was typed, with its delimiters.
    source: str
    tex: str
    display: bool


def may_have_formula(text: str) -> bool:
    return "$" in text or "\\" in text


def split(text: str) -> Iterator[str | Formula]:
    """Yield the text's formulas and the text between them, in order."""
    done = 0
    for start, end, opener in _scan(text):
        if end is None:
            continue
        source = text[start:end]
        if "\n" in source and (marks := _QUOTE_MARKS.match(text, text.rfind("\n", 0, start) + 1)):
            source = re.sub(rf"\n(?:[ \t]*>){{1,{marks[0].count('>')}}}[ \t]?", "\n", source)
        tex = source if opener.startswith("\\begin") else source[len(opener) : -len(opener)].strip()
        if start > done:
            yield text[done:start]
        yield Formula(source, tex, _is_display(opener))
        done = end
    if done < len(text):
        yield text[done:]


def ends_in_formula(text: str) -> bool:
    """Whether a formula has opened that more text could still close."""
    return any(end is None for _, end, _ in _scan(text))


def _is_display(opener: str) -> bool:
    return opener not in ("$", "$`", "\\(")


def _scan(text: str) -> Iterator[tuple[int, int | None, str]]:
    """Yield each formula's start, end and opener. The end is None if the text ends first."""
    at = 0 if may_have_formula(text) else len(text)
    while found := _OPENER.search(text, at):
        start, at = found.span()
        if found["fence"]:
            closing = re.compile(rf"\n[ \t>]*{found['marks']}+[ \t]*$", re.MULTILINE).search(text, at)
            at = closing.end() if closing else len(text)
        elif ticks := found["ticks"]:
            closing = re.compile(rf"(?<!`){ticks}(?!`)").search(text, at, at + MAX_CHARS)
            at = closing.end() if closing and not _EMPTY_LINE.search(text, at, closing.start()) else at
        elif opener := found["opener"]:
            closer = _CLOSERS.get(opener) or opener.replace("begin", "end")
            stop = _unescaped(closer, text, at)
            if _could_be_formula(text, start, opener, stop):
                yield start, None if stop is None else stop + len(closer), opener
                at = at if stop is None else stop + len(closer)
            elif opener == "$`":
                at -= 1


def _unescaped(closer: str, text: str, start: int) -> int | None:
    """Where the closer next stands, within a formula's greatest length."""
    at = start
    while (at := text.find(closer, at, start + MAX_CHARS)) >= 0:
        before = text[start:at]
        if (len(before) - len(before.rstrip("\\"))) % 2 == 0:
            return at
        at += 1
    return None


def _could_be_formula(text: str, start: int, opener: str, stop: int | None) -> bool:
    if stop is None and len(text) - start > MAX_CHARS:
        return False
    tex = text[start + len(opener) : stop]
    if "`" in tex or (stop is not None and not tex.strip()):
        return False
    # Only a display that starts its line may have empty lines.
    before = text[max(0, start - 40) : start].rpartition("\n")[2]
    starts_line = not before.strip(" \t>")
    if _EMPTY_LINE.search(tex) and not (_is_display(opener) and starts_line):
        return False
    if opener == "\\[":
        # Markdown's way to write a citation such as [3] looks the same.
        return stop is None or "\n" in tex or not re.fullmatch(r"\w[\w\s,.;–-]*", tex) or "_" in tex
    if opener == "$$":
        fills_lines = starts_line and (stop is None or text[stop + 2 : stop + 3] in ("", "\n"))
        return fills_lines or bool(_NOTATION.search(tex)) or not _PROSE.search(tex)
    return opener != "$" or _dollars_enclose_maths(
        before[-1:], tex, "" if stop is None else text[stop + 1 : stop + 2]
    )


def _dollars_enclose_maths(before: str, tex: str, after: str) -> bool:
    """Tell `$x$` from "$5 and $6", "US$5", "Cost ($)" and "$HOME/$USER"."""
    if not tex or after.isdigit() or tex[0] in ")]/,;":
        return False
    notation = bool(_NOTATION.search(tex))
    if before.isascii() and before.isalnum() and not (notation and tex[0] in "^_\\"):
        return False
    if tex[0].isspace() or tex[-1] in " \t":
        # Some models pad a formula on both sides, but so may a price be: "$ 5 = $ 6".
        padded = tex[0].isspace() and tex[-1].isspace()
        return padded and notation and ("\\" in tex or not re.match(r"\s*[\d|]", tex))
    if tex[-1] in "(/" or ("\n" in tex and not notation):
        return False
    if after.isascii() and after.isalpha() and not (tex[-1].isalnum() or tex[-1] in "})"):
        return False
    return not (tex[0].isdigit() and not notation and _PROSE.search(tex))
