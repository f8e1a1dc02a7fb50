"""Reading a table as people save it, with a note on everything that had to be decided."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from naysay.config.models import ReadOptions
from naysay.errors import UsageError
from naysay.formats.fences import without_fence
from naysay.sources.table_header import (
    Header,
    find_header,
    header_at,
    holds_figures,
    is_one_column,
    names_columns,
)
from naysay.sources.table_numbers import number_format, shapes_of, with_decimal_point
from naysay.sources.table_rows import NO_SEPARATOR, RowSplitter, TableRow, likely_separators, name_of
from naysay.text import count_of, one_line

_SAMPLE_ROWS = 1000
_TITLES_QUOTED = 5
_SEP_LINE = re.compile(r'"?sep=([^"])"?[,;\t ]*\n', re.IGNORECASE)
_TOTAL = re.compile(r"(grand )?totals?:?|sum(me)?:?|gesamt:?", re.IGNORECASE)
_DETECT = ReadOptions()


@dataclass(frozen=True)
class ParsedTable:
    columns: list[str]
    # Each as wide as `columns`, with its cells stripped.
    rows: list[list[str]]
    # The line of the file on which each row starts.
    lines: list[int]
    notes: list[str]


def read_table(text: str, name: str, options: ReadOptions = _DETECT) -> ParsedTable:
    """`text` is decoded already, and `name` is for messages. Raises `UsageError`."""
    reader = TableReader(text, name, options)
    rows = list(reader.rows())
    return ParsedTable(reader.columns, [row.cells for row in rows], [row.line for row in rows], reader.notes)


def with_separator(table: str, separator: str) -> str:
    """Clean CSV, written again with another separator."""
    if separator == ",":
        return table
    out = io.StringIO()
    csv.writer(out, delimiter=separator, lineterminator="\n").writerows(csv.reader(io.StringIO(table)))
    return out.getvalue()


class TableReader:
    """Checks the whole table when it is made, and then gives its rows without holding them all."""

    def __init__(self, text: str, name: str, options: ReadOptions = _DETECT) -> None:
        self._name = name
        self.notes: list[str] = []
        lines = io.StringIO(without_fence(text).rstrip("\n") + "\n").readlines()
        declared = _SEP_LINE.fullmatch(lines[0])
        skip = max(1 if declared else 0, (options.header_row or 1) - 1)
        stated = {"none": NO_SEPARATOR}.get(options.separator or "", options.separator)
        separator = stated or (declared[1] if declared else self._detect_separator(lines, skip))
        if separator not in (",", NO_SEPARATOR):
            self.notes.insert(0, f"Cells are separated by {name_of(separator)}.")
        self._splitter = RowSplitter(lines, separator, name, skip)

        sample = list(islice(self._splitter, _SAMPLE_ROWS))
        header = self._header(sample, options.header_row)
        above = range(1 if declared else 0, sample[header.titles].line - 1)
        titles = {at + 1: title for at in above if (title := lines[at].strip(f'{separator}" \n'))}
        self.title = " ".join(titles.values())
        self.columns = list(header.columns)
        self._header_line, self._first_row = sample[header.titles].line, header.titles + header.height
        self._note_header(header, titles, sample, stated=options.header_row is not None)

        shapes = self._survey()
        while len(self.columns) > 1 and not self.columns[-1] and shapes[-1] <= {""}:
            del self.columns[-1], shapes[-1]
        numbers = number_format(shapes, self.columns, separator, options.decimal, name, self._find_cell)
        self._converted = numbers.converted
        self.notes += numbers.notes

    def rows(self) -> Iterator[TableRow]:
        for row in self._padded_rows():
            for column in self._converted:
                row.cells[column] = with_decimal_point(row.cells[column])
            yield row

    def as_csv(self) -> tuple[str, list[tuple[int, int]]]:
        """Clean CSV, and the offset and line in the file of each row that does not follow the last."""
        out = io.StringIO()
        writer = csv.writer(out, lineterminator="\n")
        offset, line = writer.writerow(self.columns), self._header_line
        jumps = [(0, line)]
        for row in self.rows():
            if row.line != line + 1:
                jumps.append((offset, row.line))
            offset, line = offset + writer.writerow(row.cells), row.line
        return out.getvalue(), jumps

    def _detect_separator(self, lines: list[str], skip: int) -> str:
        separator, *rivals = likely_separators(lines[skip : skip + _SAMPLE_ROWS]) or [","]
        sample = list(islice(RowSplitter(lines, separator, self._name, skip), _SAMPLE_ROWS))
        if sample and is_one_column(sample, separator):
            line = next(row.line for row in sample if len(row.cells) > 1)
            self.notes.append(
                f"It was read as one column, though line {line} has {name_of(separator)}. "
                "If they separate cells, set separator and header_row."
            )
            return NO_SEPARATOR
        if rivals and separator != "\t":
            self.notes.append(
                f"From line {sample[0].line} on, {name_of(rivals[0])} would split the rows as evenly as "
                f'{name_of(separator)} do. If they separate the cells, set separator = "{rivals[0]}".'
            )
        return separator

    def _header(self, sample: list[TableRow], header_row: int | None) -> Header:
        if header_row and not (sample and sample[0].line == header_row):
            raise UsageError(
                f"{self._name} has no header on line {header_row}. Set header_row to the header's line, "
                "counting from 1."
            )
        if not sample:
            raise UsageError(f"{self._name} is empty: it has no header and no rows.")
        if header_row == 0:
            names = [f"column_{index + 1}" for index in range(max(row.used for row in sample))]
            return Header(names, height=0, note="It has no header, so its columns were numbered.")
        separator = self._splitter.separator
        return header_at(sample, 0, separator) if header_row else find_header(sample, separator)

    def _note_header(
        self, header: Header, titles: dict[int, str], sample: list[TableRow], stated: bool
    ) -> None:
        line, body = self._header_line, sample[self._first_row :]
        if titles:
            quoted = ", ".join(
                f"“{one_line(title, 80)}”" for title in islice(titles.values(), _TITLES_QUOTED)
            )
            self.notes.append(
                f"The header is on line {line}. Left out above it: {count_of(len(titles), 'line')}, {quoted}."
                + ("" if stated else " If the header is elsewhere, set header_row.")
            )
        if header.note:
            self.notes.append(header.note)
        elif not stated and holds_figures(sample[header.titles]):
            self.notes.append(
                f"Line {line} was read as the header, though it holds numbers. If the table has no header, "
                "set header_row = 0."
            )
        if len(body) > 2 and names_columns(body) and holds_figures(body[1]):
            self.notes.append(
                f"Line {body[0].line} looks like a second header or units, and was kept as a row."
            )
        if twice := [name for name, count in Counter(self.columns).items() if name and count > 1]:
            self.notes.append(f"More than one column is called “{one_line(twice[0], 30)}”.")

    def _survey(self) -> list[set[str]]:
        """Read every row, note what is irregular, and return the shapes of each column's cells."""
        shapes: list[set[str]] = [set() for _ in self.columns]
        self._short: list[int] = []
        rows, last, label = self._padded_rows(), 0, ""
        while chunk := list(islice(rows, _SAMPLE_ROWS)):
            last, label = chunk[-1].line, next(filter(None, chunk[-1].cells))
            for seen, cells in zip(shapes, zip(*(row.cells for row in chunk), strict=True), strict=True):
                seen |= shapes_of(cells)
        if _TOTAL.fullmatch(label):
            self.notes.append(
                f"Line {last}, “{label}”, was kept as a row, so a column's sum would include it."
            )
        splitter = self._splitter
        for what, lines in (
            (
                "Blank rows were left out",
                [line for line in splitter.blank if self._header_line < line < last],
            ),
            ("Rows with too few cells were filled with empty ones", self._short),
            ("Quotation marks that enclose no cell were kept as text", list(splitter.literal_quotes)),
        ):
            if lines:
                more = f" and {len(lines) - 1:,} more" if len(lines) > 1 else ""
                self.notes.append(f"{what}: line {min(lines)}{more}.")
        for first, end in islice(splitter.joined.items(), 1):
            self.notes.append(
                f"Lines {first} to {end} were read as one row, since quotation marks enclose them. "
                "If each is a row, mend the quotation marks."
            )
        return shapes

    def _padded_rows(self) -> Iterator[TableRow]:
        width = len(self.columns)
        self._short = []
        for row in islice(self._splitter, self._first_row, None):
            if len(row.cells) != width:
                if row.used > width:
                    raise UsageError(
                        f"{self._name}, line {row.line}: this row has {count_of(row.used, 'cell')}, and the "
                        f"header has {width} (line {self._header_line}). Name every column, and put "
                        "quotation marks around a cell that holds the separator. For a source, you can also "
                        "set header_row or separator in a session file."
                    )
                if any(self.columns[len(row.cells) :]):
                    self._short.append(row.line)
                row.cells[:] = row.cells[:width] + [""] * (width - len(row.cells))
            yield row

    def _find_cell(self, column: int, test: Callable[[str], object]) -> tuple[int, str]:
        return next((row.line, row.cells[column]) for row in self._padded_rows() if test(row.cells[column]))
