"""TeX and Markdown as they print, with the way back to the text as it is written."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache
from html import unescape
from typing import NamedTuple

from naysay.text.scripts import raised

# A span of a text, and what takes its place.
Edit = tuple[int, int, str]

_TEX = re.compile(
    r"\\(?P<accent>[`'^\"~=.]|[cvuHr](?=\{))\s*(?:\{\\?(?P<braced>[a-zA-Z])\}|\\?(?P<letter>[a-zA-Z]))"
    r"|\\(?P<name>[a-zA-Z]+\*?|.)|\^(?:\{(?P<power>[-−+\d]+)\}|(?P<digit>\d))|(?P<sign>-{2,3}|[${}~])"
)
_MARKDOWN = re.compile(
    r"<sup>(?P<sup>[^<>]{1,20})</sup>|\^(?P<caret>[-−\d]{1,4})\^|(?P<sub><sub>|~(?=[\d,.]{1,12}~))"
    r"|(?P<entity>&#?\w{1,8};)|\*+|(?<!\w)_++(?=\w)|(?<=[^\W_])_+(?![\w{(])|<!--[\s\S]*?(?:-->|\Z)"
    r"|</?(?:i|em|b|strong|sub|span)>"
)
_DEFINITION = re.compile(
    r"\\(?:(?:re)?newcommand|providecommand)\*?\s*\{?\\([a-zA-Z]+)\}?\s*(?:\[(\d)\])?\s*(?=\{)"
    r"|\\def\s*\\([a-zA-Z]+)\s*(?=\{)"
)
_OPTIONS = re.compile(r"(?:\[[^\]]{0,200}\])*")
_BRACE = re.compile(r"\\.|[{}]")
_ACCENTS = dict(
    zip(
        "`'^\"~=.cvuHr",
        "\u0300\u0301\u0302\u0308\u0303\u0304\u0307\u0327\u030c\u0306\u030b\u030a",
        strict=True,
    )
)
_FONTS = re.compile(
    r"(?:text|math)(?:it|bf|rm|sf|tt|sc|sl|up|normal|cal|bb)?|emph|underline|mbox|ensuremath|xspace|em|it|bf|rm"
    r"|left|right|num|si|SI|qty|url|enquote|operatorname|boldsymbol|bm|item|noindent|protect|[()\[\]!/@-]"
)
_UNPRINTED = re.compile(r"[a-zA-Z]*cite[a-zA-Z]*|label|index|(?:eq|auto|[cC])?ref|href|textcolor|[hv]space")
_GREEK = re.compile(r"(?:up|var|text)?([a-zA-Z][a-z]{1,6})")
_SYMBOLS = {
    **dict.fromkeys((",", ";", ":", " ", "\\", "quad", "qquad", "thinspace"), " "),
    **dict.fromkeys(("le", "leq", "leqslant"), "≤"),
    **dict.fromkeys(("ge", "geq", "geqslant"), "≥"),
    **dict.fromkeys(("lt", "textless"), "<"),
    **dict.fromkeys(("gt", "textgreater"), ">"),
    **dict.fromkeys(("dots", "ldots"), "…"),
    **{"times": "×", "cdot": "·", "pm": "±", "approx": "≈", "sim": "~", "ne": "≠", "neq": "≠", "infty": "∞"},
    **{"ss": "ß", "o": "ø", "l": "ł", "ae": "æ", "aa": "å", "lambda": "λ", "LaTeX": "LaTeX", "TeX": "TeX"},
    **{"textminus": "−", "textendash": "–", "textemdash": "—", "textquotesingle": "'", "textdegree": "°"},
}
_SIGNS = {"--": "–", "---": "—", "~": " "}
_LONGEST_ARGUMENT = 5000
# A macro may use itself, or double its text at each level.
_DEEPEST_MACRO, _MOST_EXPANSIONS = 4, 20_000


class Rewritten:
    """A text with edits made, which must be in order and apart."""

    def __init__(self, original: "str | Rewritten", edits: Iterable[Edit]) -> None:
        self._before = None if isinstance(original, str) else original
        written = original if isinstance(original, str) else original.text
        pieces, done, length = [], 0, 0
        # Where each edit's replacement starts and ends here, and where its span did.
        self._edits = [(0, 0, 0, 0)]
        for start, end, replacement in edits:
            pieces += [written[done:start], replacement]
            length += start - done + len(replacement)
            self._edits.append((length - len(replacement), length, start, end))
            done = end
        self.text: str = "".join(pieces) + written[done:]

    def original_offset(self, offset: int) -> int:
        """Where the character at `offset` was written."""
        _, here_end, start, end = self._edits[bisect_right(self._edits, offset, key=lambda edit: edit[0]) - 1]
        before = start if offset < here_end else end + offset - here_end
        return self._before.original_offset(before) if self._before else before


def markdown_edits(text: str) -> Iterator[Edit]:
    for found in _MARKDOWN.finditer(text):
        power = found["sup"] or found["caret"]
        yield (
            *found.span(),
            raised(unescape(power)) if power else "_" if found["sub"] else unescape(found["entity"] or ""),
        )


class _Macro(NamedTuple):
    arguments: int
    body: str


class TexPrinter:
    """Makes edits that take out fonts and citations, and put in symbols and the document's own macros.

    A command that it does not know stays, since it may change the meaning.
    """

    def __init__(self, document: str, footnotes: bool = True) -> None:
        self._footnotes = footnotes
        self._expansions = 0
        self._macros = {
            found[1] or found[3]: _Macro(int(found[2] or 0), document[found.end() + 1 : end - 1])
            for found in _DEFINITION.finditer(document)
            if (end := _end_of_group(document, found.end()))
        }

    def edits(self, text: str, depth: int = 0) -> Iterator[Edit]:
        at = 0
        while found := _TEX.search(text, at):
            start, at = found.span()
            if found["accent"]:
                printed = unicodedata.normalize(
                    "NFC", (found["braced"] or found["letter"]) + _ACCENTS[found["accent"]]
                )
            elif found["sign"]:
                printed = _SIGNS.get(found["sign"], "")
            elif not found["name"]:
                printed = raised(found["power"] or found["digit"])
            elif definition := _DEFINITION.match(text, start):
                printed, at = "", _end_of_group(text, definition.end()) or at
            else:
                printed, at = self._command(found["name"].removesuffix("*") or "*", text, at, depth)
            yield start, at, printed

    def _command(self, name: str, text: str, at: int, depth: int) -> tuple[str, int]:
        """Return what a command prints, and where its arguments end."""
        macro = self._macros.get(name)
        if macro and depth < _DEEPEST_MACRO and self._expansions < _MOST_EXPANSIONS:
            self._expansions += 1
            body = macro.body
            for number in range(1, macro.arguments + 1):
                if end := _end_of_group(text, at):
                    body, at = body.replace(f"#{number}", text[at + 1 : end - 1])[:_LONGEST_ARGUMENT], end
            return Rewritten(body, self.edits(body, depth + 1)).text, at
        if _UNPRINTED.fullmatch(name) or (name == "footnote" and not self._footnotes):
            options = _OPTIONS.match(text, at)
            return "", _end_of_group(text, options.end() if options else at) or at
        if name == "textsuperscript" and (end := _end_of_group(text, at)):
            return raised(text[at + 1 : end - 1]), end
        if name == "textsubscript":
            return "_", at
        if name in _SYMBOLS:
            return _SYMBOLS[name], at
        if _FONTS.fullmatch(name):
            return "", at
        return _greek(name) or (f"\\{name} " if name.isalpha() else name), at


def _greek(name: str) -> str:
    letter = found[1] if (found := _GREEK.fullmatch(name)) else ""
    try:
        return unicodedata.lookup(f"GREEK {'CAPITAL' if letter.istitle() else 'SMALL'} LETTER {letter}")
    except KeyError:
        return ""


def _end_of_group(text: str, start: int) -> int | None:
    """Where the braces that open at `start` have closed."""
    if text[start : start + 1] != "{":
        return None
    end = _groups(text).get(start)
    return end if end and end - start <= _LONGEST_ARGUMENT else None


@lru_cache(maxsize=32)
def _groups(text: str) -> dict[int, int]:
    ends, opened = {}, []
    for found in _BRACE.finditer(text):
        if found[0] == "{":
            opened.append(found.start())
        elif found[0] == "}" and opened:
            ends[opened.pop()] = found.end()
    return ends
