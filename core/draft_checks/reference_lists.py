"""Splitting a draft's reference lists into entries.

An entry may be sent to a service, so a passage counts only if it has an entry's form.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

_TITLES = (
    r"references?(?: cited| list| and notes)?|bibliography|(?:works|literature) cited|cited literature"
    r"|literatur(?:verzeichnis)?|références|referencias|bibliograf[íi]a"
)
_HEADING = re.compile(
    rf"^[#*_ \t]*(?:\\\w+\*?\{{)?(?:[\dIVX]+\\?\.?\s+)?(?:{_TITLES})[:*_ \t]*(?:[{{}}].*)?$"
    r"|\\begin\{(?:thebibliography|CSLReferences)\}.*|\\hypertarget\{refs\}.*",
    re.I | re.M,
)
_END = re.compile(
    r"^(?:#+ |\\(?:chapter|section|appendix)\b|\\end\{(?:thebibliography|CSLReferences|document)\}"
    r"|[*_]*(?:[A-Z] )?(?:Appendi|APPENDI|Supplementary|Supporting [Ii]nf|Acknowledg|(?:Figure|Table)s?\b)"
    r"[^\n,]{0,60}$)",
    re.M,
)
_NUMBER = r"(?:\\?\[\d{1,3}\\?\]|\d{1,3}\\?[.)](?=\s)|[-*•](?=\s))"
_LABEL = re.compile(
    rf"(?:\s|{_NUMBER}|\\(?:bibitem|hypertarget|leavevmode|vadjust|item)\b(?: pre)?"
    r"\s*(?:\[[^\]]*\])?(?:\{\S*\})?%?)*"
)
# A line that opens with a name and an initial, and ends with a DOI.
_LONE_ENTRY = re.compile(
    rf"^(?:{_NUMBER}|\[\^\w+\]:)?[ \t]*((?:[A-Z][\w'’-]+,? [A-Z]{{1,3}}[.,]|(?:[A-Z]\. ?)+[A-Z][\w'’-]+,)"
    r".{20,800}10\.\d{4,9}/\S+)[ \t]*$",
    re.M,
)
_YEAR = re.compile(r"(?<![\d./–-])(?:1[6-9]|20)\d\d(?!\d)|in press|n\.d\.", re.I)
_PARTICLES = {"and", "et", "al", "van", "von", "der", "den", "de", "del", "da", "di", "la", "le", "d"}
_NOT_NAMES = {
    "In",
    "The",
    "We",
    "This",
    "Figure",
    "Fig",
    "Table",
    "Note",
    "Retrieved",
    "Available",
    "Accessed",
}
_LONGEST_ENTRY = 1500
# This many passages in a row that are no entries end a list.
_STRAYS = 4

Span = tuple[int, int]


def entry_spans(text: str) -> list[Span]:
    """Return the entries under a list's heading, and those that stand alone, as in a footnote."""
    spans = list(_under_headings(text))
    starts = [start for start, _ in spans]
    for found in _LONE_ENTRY.finditer(text):
        before = bisect_left(starts, found.end(1)) - 1
        if _YEAR.search(found[1]) and (before < 0 or spans[before][1] <= found.start(1)):
            spans.append(found.span(1))
    return sorted(spans)


def _under_headings(text: str) -> Iterator[Span]:
    done = 0
    for heading in _HEADING.finditer(text):
        start = max(heading.end(), done)
        end = found.start() if (found := _END.search(text, start)) else len(text)
        strays = 0
        for first, last in _passages(text, start, end):
            if _is_entry(text[first:last]):
                yield first, last
                strays, done = 0, last
            elif (strays := strays + 1) == _STRAYS:
                break


def _passages(text: str, start: int, end: int) -> Iterator[Span]:
    breaks = re.compile(rf"\n\s*\n|(?=\\bibitem\b)|\n(?=[ \t]*{_NUMBER}\s*[^\W\da-z])").finditer(
        text, start, end
    )
    edges = [start, *(found.end() for found in breaks), end]
    for first, last in pairwise(edges):
        label = _LABEL.match(text, first, last)
        body = label.end() if label else first
        # A numbered or labelled passage is one entry, unless it is too long for one.
        cuts = (
            []
            if text[first:body].strip() and last - body < _LONGEST_ENTRY
            else _unmarked_starts(text, body, last)
        )
        for left, right in pairwise([body, *cuts, last]):
            if passage := text[left:right].rstrip():
                yield left, left + len(passage)


def _unmarked_starts(text: str, start: int, end: int) -> Iterator[int]:
    """Where a line begins with authors and a year, and the lines before it hold a whole entry."""
    for line in re.compile(r"(?:[.)\d]|https?://\S+)[ \t]*\n(?=\S)").finditer(text, start, end):
        if line.end() - start > 4 * _LONGEST_ENTRY:
            return
        before, after = text[start : line.end()], text[line.end() : min(end, line.end() + 400)]
        year, next_year = _YEAR.search(before), _YEAR.search(after)
        if not (year and next_year and _opens_with_names(after)):
            continue
        # Before a year that follows the authors there is still a title to come.
        whole = len(before) - year.end() > 20 or not _only_names(before[: year.start()])
        if whole and re.match(r"[^\d\n]{6}", after) and not re.match(r"[^.\n]*, \W?\d+\W?[,(]", after):
            start = line.end()
            yield start


def _words(text: str) -> list[str]:
    bare = re.sub(r"\\[a-zA-Z]+|\\.|[{}]|-\n", "", text)
    return [word for word in re.findall(r"[^\W_]+", bare) if word not in _PARTICLES]


def _only_names(text: str) -> bool:
    return not any(word.islower() for word in _words(text))


def _opens_with_names(text: str) -> bool:
    year = _YEAR.search(text)
    opening = _words(text[: min(80, year.start() if year else 80)])[:3]
    return bool(opening) and opening[0] not in _NOT_NAMES and not any(word.islower() for word in opening)


def _is_entry(passage: str) -> bool:
    if re.search(r"doi\b.{0,12}10\.\s?\d{4}", passage, re.I | re.S) and _YEAR.search(passage):
        return len(passage) <= 4 * _LONGEST_ENTRY
    return 25 <= len(passage) <= _LONGEST_ENTRY and bool(_YEAR.search(passage)) and _opens_with_names(passage)
