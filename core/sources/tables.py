"""Tables as people save them: any separator, a title above the header, blank rows, decimal commas."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from naysay.errors import UsageError
from naysay.formats.fences import without_fence
from naysay.limits import MAX_SOURCE_BYTES
from naysay.text import count_of

_SEPARATORS = "\t;,|"
_SAMPLE_ROWS = 1000
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*\n', re.IGNORECASE)
# Read after the last line. If it does not come back as a row of its own, a quotation mark swallowed it.
_END = "\uffff"
_COMMA_NUMBER = re.compile(r"[-+]?(\d+|[1-9]\d{0,2}([. \xa0\u202f]\d{3})+)(,\d+)?([eE][-+]?\d+)? ?%?")
_COMMA_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_TO_POINT = str.maketrans(",", ".", ". \xa0\u202f")
_MISSING = {"", "-", "na", "n/a", "nan", "null"}

NumberedRow = tuple[int, list[str]]

csv.field_size_limit(MAX_SOURCE_BYTES)


@dataclass(frozen=True)
class ParsedTable:
    columns: list[str]
    # Each as wide as `columns`, with its cells stripped.
    rows: list[list[str]]
    # The line of the file on which each row starts.
    lines: list[int]


def read_table(text: str, name: str) -> ParsedTable:
    """`text` is from `naysay.text.decode`, and `name` is for messages. Raises `UsageError`."""
    reader = TableReader(text, name)
    rows = list(reader.rows())
    return ParsedTable(reader.columns, [cells for _, cells in rows], [line for line, _ in rows])


class TableReader:
    """Finds the header at once, and reads the rows below it one at a time, once."""

    def __init__(self, text: str, name: str) -> None:
        self._name = name
        text = without_fence(text)
        declared = _SEP_LINE.match(text)
        if declared:
            text = text[declared.end() - 1 :]
        separator = declared[1] if declared else _separator_of(text)
        rows = self._split(text, separator)
        sample = list(islice(rows, _SAMPLE_ROWS))
        if not sample:
            raise UsageError(f"{name} is empty: it has no header and no rows.")
        start = _header_index([cells for _, cells in sample])
        self.title = " ".join(cell for _, cells in sample[:start] for cell in cells if cell)
        header, body = sample[start][1], [cells for _, cells in sample[start + 1 :]]
        width = min(len(header), max(map(_used_width, [header, *body])))
        self.columns = header[:width]
        self._decimal_commas = [
            column
            for column in range(width)
            if _has_decimal_commas((cells[column] for cells in body if column < len(cells)), separator)
        ]
        self._rows = chain(sample[start + 1 :], rows)

    def rows(self) -> Iterator[NumberedRow]:
        width = len(self.columns)
        for line, cells in self._rows:
            if len(cells) != width:
                if any(cells[width:]):
                    raise UsageError(
                        f"{self._name}, line {line}: this row has {count_of(_used_width(cells), 'cell')}, "
                        f"and the header has {width}. Put quotation marks around a cell that holds the "
                        "separator, or name the column."
                    )
                cells = cells[:width] + [""] * (width - len(cells))
            for column in self._decimal_commas:
                if _COMMA_NUMBER.fullmatch(cells[column]):
                    cells[column] = cells[column].translate(_TO_POINT)
            yield line, cells

    def as_csv(self) -> str:
        out = io.StringIO()
        writer = csv.writer(out, lineterminator="\n")
        writer.writerow(self.columns)
        writer.writerows(cells for _, cells in self.rows())
        return out.getvalue()

    def _split(self, text: str, separator: str) -> Iterator[NumberedRow]:
        reader = csv.reader(chain(io.StringIO(text), [_END]), delimiter=separator, skipinitialspace=True)
        line = 1
        for cells in reader:
            if cells and cells[-1].endswith(_END):
                if cells == [_END]:
                    return
                raise UsageError(
                    f"{self._name}, line {line}: a quotation mark opens here and never closes. "
                    "Close it, or check that the file is not cut short."
                )
            cells = list(map(str.strip, cells))
            if any(cells):
                yield line, cells
            line = reader.line_num + 1


def _separator_of(text: str) -> str:
    """The one that splits most rows into the same number of cells."""

    def fit(separator: str) -> tuple[int, int]:
        rows = csv.reader(io.StringIO(text[:65536]), delimiter=separator, skipinitialspace=True)
        widths = [len(cells) for cells in islice(rows, 200) if any(map(str.strip, cells))]
        split = Counter(width for width in widths if width > 1)
        if split.total() * 2 < len(widths):
            return 0, 0
        return max(((count, width) for width, count in split.items()), default=(0, 0))

    best = max(_SEPARATORS, key=fit)
    return best if fit(best)[0] else ","


def _used_width(cells: list[str]) -> int:
    return next((index + 1 for index in reversed(range(len(cells))) if cells[index]), 0)


def _header_index(rows: list[list[str]]) -> int:
    """The first row that is no title, which is a comment or is far narrower than the table."""
    widths = Counter(map(_used_width, rows))
    usual = max(widths, key=lambda width: (widths[width], width))
    for index, cells in enumerate(rows[:30]):
        used = _used_width(cells)
        comment = cells[0].startswith("#") and used != usual
        if not (comment or used * 2 <= usual or (used < usual and _is_titled(rows[index + 1 :], usual))):
            return index
    return 0


def _is_titled(rows: list[list[str]], width: int) -> bool:
    """Whether the next full row reads as a header: words over a column of numbers."""
    full = [cells for cells in rows[:32] if _used_width(cells) >= width][:2]
    numbers = [any(re.fullmatch(r"[-+]?[\d.,]+", cell) for cell in cells) for cells in full]
    return numbers == [False, True]


def _has_decimal_commas(cells: Iterable[str], separator: str) -> bool:
    """Only where it is beyond doubt: a column of values like 1,234 is left as it is."""
    values = [cell for cell in cells if cell.lower() not in _MISSING]
    return (
        separator != ","
        and all(map(_COMMA_NUMBER.fullmatch, values))
        and any("," in value and not _COMMA_THOUSANDS.fullmatch(value) for value in values)
    )
