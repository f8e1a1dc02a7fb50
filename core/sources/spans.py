"""Where some pages, lines, rows or a section start and end in a source's text. These raise `UsageError`."""

import csv
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, pairwise

from naysay.errors import UsageError
from naysay.session.values import Region, Source
from naysay.text import count_of, one_line

Span = tuple[int, int]

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_HEADING = re.compile(r"(?m)^(?:(#{1,6}) +|\\((?:sub)*)section\*?\{)([^\n}]*)")


def of_pages(source: Source, first: int, last: int) -> Span:
    if not source.pages:
        raise UsageError(f"{source.name} has no pages. Ask for lines, or search it.")
    return _between([*source.pages, len(source.text)], first, last, source, "page")


def of_rows(source: Source, first: int, last: int) -> Span:
    """Rows count from 1 after the header."""
    if source.form != "table":
        raise UsageError(f"{source.name} is no table. Ask for lines, or search it.")
    return _between(row_starts(source.text)[1:], first, last, source, "row")


def of_lines(source: Source, first: int, last: int, file: str = "") -> Span:
    """Lines are numbered as `place_of` numbers them, and where it gives no number, through the whole text."""
    regions = [each for each in _regions(source, file) if each[0].line]
    lines = [
        (number, line.span())
        for region, end in regions or [(Region(0, line=1), len(source.text))]
        for number, line in enumerate(_LINE.finditer(source.text, region.start, end), region.line)
    ]
    if not (spans := [span for number, span in lines if first <= number <= last]):
        raise UsageError(f"{file or source.name} ends at line {lines[-1][0] if lines else 0:,}.")
    return spans[0][0], spans[-1][1]


def of_file(source: Source, file: str = "") -> Span:
    """The whole source, or one of the files that it was put together from."""
    regions = list(_regions(source, file))
    return (regions[0][0].start, regions[-1][1]) if file else (0, len(source.text))


def of_section(source: Source, words: str) -> Span:
    """From the heading that has these words to the next of the same or a higher level."""
    headings = [
        (found.start(), len(found[1]) if found[1] else len(found[2]) // 3 + 1, found[3].strip())
        for found in _HEADING.finditer(source.text)
    ] or [(region.start, 1, region.label) for region in source.regions if region.label]
    wanted = re.sub(r"^section\W+(?=\D)", "", words.casefold().strip()).strip('“”"# ')
    matching = [heading for heading in headings if wanted in heading[2].casefold()]
    if not matching:
        known = "; ".join(one_line(title, 60) for _, _, title in headings[:40])
        hint = f"Its sections are: {known}." if known else "None is marked in it, so search it."
        raise UsageError(f"{source.name} has no section '{one_line(words, 80)}'. {hint}")
    start, level, _ = min(matching, key=lambda heading: len(heading[2]))
    return start, next((at for at, depth, _ in headings if at > start and depth <= level), len(source.text))


def header_before(source: Source, offset: int) -> str:
    """A table's header row, for rows that are shown from `offset` without it."""
    if source.form != "table" or not source.text:
        return ""
    end = row_starts(source.text)[1]
    return source.text[:end] if offset >= end else ""


@lru_cache(maxsize=16)
def row_starts(table: str) -> list[int]:
    """Where the header and each row start, and last where the table ends. A cell may hold line breaks."""
    lines = _LINE.findall(table)
    offsets, reader = list(accumulate(map(len, lines), initial=0)), csv.reader(lines)
    return [0, *(offsets[reader.line_num] for _ in reader)]


def _regions(source: Source, file: str) -> Iterator[tuple[Region, int]]:
    """Each region of that file, with its end."""
    for region, following in pairwise((*source.regions, Region(len(source.text)))):
        if (region.file or source.name) == (file or source.name):
            yield region, following.start


def _between(bounds: list[int], first: int, last: int, source: Source, unit: str) -> Span:
    if first >= len(bounds):
        raise UsageError(f"{source.name} has {count_of(len(bounds) - 1, unit)}.")
    return bounds[first - 1], bounds[min(last, len(bounds) - 1)]
