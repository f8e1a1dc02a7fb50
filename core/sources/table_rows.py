"""Splitting a table's lines into cells, and choosing the separator to split them at."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from naysay.errors import UsageError
from naysay.limits import MAX_SOURCE_BYTES

# The separator of a table with one column. Decoded text never holds it.
NO_SEPARATOR = "\x00"
_SEPARATORS = "\t;,|"
_NAMES = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "pipes", " ": "spaces"}
_QUOTED_NAMES = re.compile(r'"[^",;\t]*"( "[^",;\t]*")*\s*')
_QUOTED_CELL = re.compile(r' *"((?:[^"]|"")*)" *')
_SAMPLE_LINES = 200

csv.field_size_limit(MAX_SOURCE_BYTES)


class TableRow(NamedTuple):
    # The line of the file on which the row starts, and that line as it is written.
    line: int
    written: str
    cells: list[str]

    @property
    def used(self) -> int:
        """The number of cells up to the last one that is filled."""
        return next((index + 1 for index in reversed(range(len(self.cells))) if self.cells[index]), 0)


def name_of(separator: str) -> str:
    return _NAMES.get(separator, f"'{separator}'")


class RowSplitter:
    """Iterates over the rows that are not blank, as often as needed. `lines` keep their line ends."""

    def __init__(self, lines: Sequence[str], separator: str, name: str, skip: int = 0) -> None:
        self.separator = separator
        self._lines, self._name, self._skip = lines, name, skip
        # Lines where a quotation mark was taken for text, and rows whose lines could each be a row.
        self.literal_quotes: set[int] = set()
        self.joined: dict[int, int] = {}
        self.blank: set[int] = set()

    def __iter__(self) -> Iterator[TableRow]:
        at = self._skip
        while at < len(self._lines):
            written = self._lines[at]
            if '"' in written:
                cells, length = self._quoted_row(at)
            else:
                cells, length = written.split(None if self.separator == " " else self.separator), 1
            cells = list(map(str.strip, cells))
            if any(cells):
                yield TableRow(at + 1, written, cells)
            else:
                self.blank.add(at + 1)
            at += length

    def _quoted_row(self, at: int) -> tuple[list[str], int]:
        """The cells of the row that starts at this index, and how many lines it takes."""
        try:
            cells, length = self._parse(at, len(self._lines), strict=True)
        except csv.Error:
            if self.separator in ("\t", NO_SEPARATOR):
                return self._literal_row(at)
            return self._loosely_quoted_row(at)
        if length > 1 and self._could_be_rows(self._lines[at : at + length], cells):
            # Most programs write tab-separated files without quoting, and a cell rarely holds a tab.
            if self.separator == "\t":
                return self._literal_row(at)
            self.joined[at + 1] = at + length
        return cells, length

    def _could_be_rows(self, lines: Sequence[str], cells: list[str]) -> bool:
        counts = [line.count(self.separator) for line in lines if line.strip()]
        if self.separator == "\t":
            # A tab at the start of a line is the indentation of code in a quoted cell.
            return all("\t" in line.lstrip() for line in lines if line.strip()) and any(
                "\t" in cell for cell in cells
            )
        return len(cells) > 1 and set(counts) == {len(cells) - 1}

    def _literal_row(self, at: int) -> tuple[list[str], int]:
        cells = self._lines[at].rstrip("\n").split(self.separator)
        if any('"' in cell and not _QUOTED_CELL.fullmatch(cell) for cell in cells):
            self.literal_quotes.add(at + 1)
        return [m[1].replace('""', '"') if (m := _QUOTED_CELL.fullmatch(cell)) else cell for cell in cells], 1

    def _loosely_quoted_row(self, at: int) -> tuple[list[str], int]:
        """A row with something after a closing quotation mark. Only spaces may follow one on a later line."""
        cells, length = self._parse(at, len(self._lines), strict=False)
        if length == 1 and not cells[-1].endswith("\n"):
            # As in `"So" she said`, unless the marks are needed to keep the cells together.
            as_text = self._lines[at].count(self.separator) == len(cells) - 1
            return self._literal_row(at) if as_text else (cells, 1)
        tight = [re.sub(r'" +', '"', line) for line in self._lines[at : at + length]]
        with suppress(csv.Error):
            next(csv.reader(tight, delimiter=self.separator, skipinitialspace=True, strict=True))
            return cells, length
        raise UsageError(
            f"{self._name}, line {at + 1}: a quotation mark opens a cell here, and none closes it. "
            "Close it, or check that the file is not cut short."
        )

    def _parse(self, start: int, end: int, strict: bool) -> tuple[list[str], int]:
        lines = map(self._lines.__getitem__, range(start, end))
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=strict)
        return next(reader), reader.line_num


def likely_separators(lines: Sequence[str]) -> list[str]:
    """Those that split most rows into the same number of cells, the likeliest first. It may be empty."""
    sample = list(islice((line for line in lines if line.strip()), _SAMPLE_LINES))
    # R's write.table puts spaces between quoted names.
    spaced = len(sample) > 1 and _QUOTED_NAMES.fullmatch(sample[0]) and re.match(r'"[^"]*" \S', sample[1])
    fits = {separator: _fit(sample, separator) for separator in (" " if spaced else _SEPARATORS)}
    most = max(rows for rows, _ in fits.values())
    best = [separator for separator, (rows, _) in fits.items() if rows == most > 0]
    return sorted(best, key=lambda separator: (separator != "\t", -fits[separator][1]))


def _fit(lines: Sequence[str], separator: str) -> tuple[int, int]:
    """How many rows have the commonest width, and that width."""
    if separator == "\t":
        rows = [row.cells for row in RowSplitter(lines, separator, "")]
    else:
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    widths = [len(cells) for cells in rows if any(map(str.strip, cells))]
    split = Counter(width for width in widths if width > 1)
    # A few split rows are cells that hold the separator, unless the header is one of them.
    if split.total() * 2 < len(widths) and widths[0] == 1 and widths[-1] == 1:
        return 0, 0
    return max(((count, width) for width, count in split.items()), default=(0, 0))
