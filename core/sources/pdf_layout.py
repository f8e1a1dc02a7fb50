"""Undoing what typesetting does to a PDF's sentences, so that they can be read and quoted as written."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import takewhile
from typing import NamedTuple

from naysay.text.scripts import SUPERSCRIPTS

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
# TeX's bitmap fonts say nothing of their glyphs, so these come out as their places in its T1 encoding.
_T1 = str.maketrans(
    {"\x10": "“", "\x11": "”", "\x15": "–", "\x16": "—"}
    | {"\x1b": "ff", "\x1c": "fi", "\x1d": "fl", "\x1e": "ffi", "\x1f": "ffl"}
)
_T1_IN_A_WORD = re.compile(r"[a-z]{2}[\x1b-\x1f][a-z]{2}")
# TeX's default fonts draw an accent, and then the letter under it. Each is given the letters that take it,
# since the same signs are typed for apostrophes and set over symbols.
_ACCENTS = {
    "¨": ("\u0308", "aeıouy"),
    "´": ("\u0301", "aeıouy"),
    "`": ("\u0300", "aeıou"),
    "¸": ("\u0327", "cs"),
    "˜": ("\u0303", "ano"),
    "ˆ": ("\u0302", "aeıou"),
    "ˇ": ("\u030c", "cersz"),
    "˚": ("\u030a", "au"),
}
_ACCENTED = re.compile(r"([¨´¸˜ˆˇ˚]|(?<=\w)`)(\w)")
_EXPONENT = re.compile(r" ?[-−–+,.\d]+\s*")
_EDGE_LINES = 2
_LONGEST_RUNNING_LINE = 200


class TextRun(NamedTuple):
    """Text in one font, with its baseline's height on the page and its size."""

    text: str
    height: float
    size: float


def join_runs(runs: Iterable[TextRun]) -> str:
    """Join runs, writing raised digits as superscripts so that 10⁶ does not read as 106."""
    parts, line = [], TextRun("", 0, 0)
    for run in runs:
        raised = run.size < 0.9 * line.size and 0.15 * line.size < run.height - line.height < 0.6 * line.size
        if raised and _EXPONENT.fullmatch(run.text):
            parts.append(run.text.translate(SUPERSCRIPTS))
        else:
            parts.append(run.text)
            line = run if run.text and not raised else line
    return "".join(parts)


def normalise_letters(pages: list[str]) -> list[str]:
    """Expand ligatures, and combine each separately drawn accent with its letter."""
    table = _LIGATURES | (_T1 if any(map(_T1_IN_A_WORD.search, pages)) else {})
    return [_ACCENTED.sub(_accented, page.translate(table)) for page in pages]


def _accented(found: re.Match[str]) -> str:
    mark, letters = _ACCENTS[found[1]]
    if found[2].lower() not in letters:
        return found[0]
    return unicodedata.normalize("NFC", found[2].replace("ı", "i") + mark)


class Page:
    def __init__(self, lines: list[str], running: list[bool]) -> None:
        start = len(list(takewhile(bool, running)))
        end = max(start, len(lines) - len(list(takewhile(bool, reversed(running)))))
        self.head, self.body, self.foot = lines[:start], lines[start:end], lines[end:]

    @property
    def continues(self) -> bool:
        """Whether the page begins in the middle of a sentence."""
        first = "".join(self.body[:1]).lstrip()[:1]
        return first.isalnum() and not first.isupper()


def split_running_lines(texts: list[str]) -> list[Page]:
    """Split off each page's running head and foot: lines that other pages have in the same place."""
    pages = [[line.rstrip() for line in text.split("\n")] for text in texts]
    # A head may repeat a heading, but what the body itself repeats is no head.
    inside = Counter(line for lines in pages for line in lines[_EDGE_LINES:-_EDGE_LINES])
    forms: list[list[set[tuple[int, str]]]] = [[set() for _ in lines] for lines in pages]
    for number, lines in enumerate(pages):
        for at in range(-_EDGE_LINES, _EDGE_LINES):
            if -len(lines) <= at < len(lines) and (inside[lines[at]] <= 1 or lines[at].isdecimal()):
                forms[number][at] |= {(at, form) for form in _forms(lines[at], number)}
    seen = Counter(form for page in forms for line in page for form in line)
    # Left and right pages may have different heads, and the first page none.
    often = max(2, len(pages) / 3)
    return [
        Page(lines, [any(seen[form] >= often for form in line) for line in page])
        for lines, page in zip(pages, forms, strict=True)
    ]


def _forms(line: str, page: int) -> list[str]:
    """Return the line, and a copy for each of its numbers with that number made relative to the page."""
    if len(line) > _LONGEST_RUNNING_LINE:
        return []
    numbers = re.finditer(r"\d+", line)
    return [line, *(f"{line[: n.start()]}\0{int(n[0]) - page}\0{line[n.end() :]}" for n in numbers)]


def page_texts(pages: list[Page]) -> list[str]:
    """Drop page numbers, and other running lines only where they cut a sentence: they may be headings."""
    texts: list[str] = []
    for page, following in zip(pages, [*pages[1:], None], strict=True):
        head = [] if texts and page.continues else _unnumbered(page.head)
        foot = [] if following and following.continues else _unnumbered(page.foot)
        texts.append("\n".join([*head, *page.body, *foot]))
    return texts


def _unnumbered(lines: list[str]) -> list[str]:
    return [line for line in lines if not line.strip().isdecimal()]
