"""Finding a table's header among its first rows.

Only titles, comments and labelled details such as "Exported:, today" may be passed over. Where a row above
the likely header could be data, it stays in the table, and a wider row below it is then refused.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise, takewhile, zip_longest

from naysay.sources.table_numbers import MISSING
from naysay.sources.table_rows import TableRow

ROW_NAMES = "row_name"
_MOST_TITLE_ROWS = 100
_FIGURE = re.compile(r"[-+−(]?[$€£¥]?[.,]?\d[\d.,:/\-+eE '\xa0\u202f]*[%€)]?")
_YEAR = re.compile(r"(19|20)\d\d")
_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}.*")
_ONE_NUMBER = re.compile(r"[-+]?\d[\d.]*(,\d+)+ ?%?")


@dataclass(frozen=True)
class Header:
    columns: list[str]
    # How many rows are titles, and how many after them make the header.
    titles: int = 0
    height: int = 1
    note: str = ""


def find_header(rows: Sequence[TableRow], separator: str) -> Header:
    full = _first_full_row(rows, separator)
    if full == 0:
        return header_at(rows, 0, separator)
    if _holds_no_data(rows[: full - 1], separator) and (compound := _compound(rows, full - 1, separator)):
        return compound
    if names_columns(rows[full:]) and _holds_no_data(rows[:full], separator):
        return header_at(rows, full, separator)
    titles = takewhile(lambda index: _is_plainly_a_title(rows, index, full, separator), range(full))
    return header_at(rows, len(list(titles)), separator)


def header_at(rows: Sequence[TableRow], index: int, separator: str) -> Header:
    return _compound(rows, index, separator) or Header(rows[index].cells, index)


def is_one_column(rows: Sequence[TableRow], separator: str) -> bool:
    """Whether the separator is only punctuation in the cells, as in `1,5` or `late; cold`."""
    split = [row for row in rows if len(row.cells) > 1]
    if len(rows[0].cells) > 1 or not split:
        return False
    if all(_ONE_NUMBER.fullmatch(row.written.strip()) for row in split):
        return True
    return all(_is_prose(row, separator) for row in split) and not names_columns(split)


def names_columns(rows: Sequence[TableRow]) -> bool:
    """Whether the first row reads as a header: it has a word or a year over a column of figures."""
    if any(_FIGURE.fullmatch(cell) and not _YEAR.fullmatch(cell) for cell in rows[0].cells):
        return False
    for index, name in enumerate(rows[0].cells):
        below = [row.cells[index] for row in rows[1:21] if index < len(row.cells)]
        values = [cell for cell in below if cell.lower() not in MISSING]
        if name.lower() in MISSING or (_YEAR.fullmatch(name) and any(map(_YEAR.fullmatch, values))):
            continue
        if values and 2 * sum(bool(_FIGURE.fullmatch(cell)) for cell in values) >= len(values):
            return True
    return False


def holds_figures(row: TableRow) -> bool:
    return any(_FIGURE.fullmatch(cell) and not _YEAR.fullmatch(cell) for cell in row.cells)


def _first_full_row(rows: Sequence[TableRow], separator: str) -> int:
    """The first row that is as wide as most, and is no comment or sentence."""
    widths = Counter(row.used for row in rows if not _is_comment(row)) or Counter([rows[0].used])
    usual = max(widths, key=lambda width: (widths[width], width))
    if usual == 1 and len(rows[0].cells) > 1:
        usual = min((width for width in widths if width > 1), default=1)
    for index, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        below = rows[index + 1 : index + 22]
        if row.used < usual:
            continue
        if below and _is_comment(row) and (row.used > usual or _is_comment(below[0]) or names_columns(below)):
            continue
        if (
            below
            and _is_prose(row, separator)
            and not _is_prose(below[0], separator)
            and names_columns(below)
        ):
            continue
        return index
    return 0


def _is_comment(row: TableRow) -> bool:
    return row.cells[0].startswith("#")


def _is_prose(row: TableRow, separator: str) -> bool:
    """Whether a space follows each separator, as it does in a sentence."""
    written = row.written.strip().rstrip(separator)
    return separator in ",;" and 0 < written.count(separator) == written.count(f"{separator} ")


def _is_caption(row: TableRow, separator: str) -> bool:
    """Whether the row is one piece of text, or a detail with its label."""
    if _is_comment(row) or row.cells[0].endswith(":"):
        return True
    filled = [cell for cell in row.cells if cell]
    if len(filled) == 2 and _DATE.fullmatch(filled[1]) and not _FIGURE.fullmatch(filled[0]):
        return True
    return (len(filled) == 1 or _is_prose(row, separator)) and not holds_figures(row)


def _holds_no_data(rows: Sequence[TableRow], separator: str) -> bool:
    others = [row for row in rows if not _is_caption(row, separator)]
    return len(others) <= 1 and not any(map(holds_figures, others))


def _is_plainly_a_title(rows: Sequence[TableRow], index: int, full: int, separator: str) -> bool:
    """For a table whose header cannot be told from its data, so that the title must show itself."""
    row, first = rows[index], rows[full]
    if not _is_caption(row, separator):
        return False
    gaps = [below.line - above.line for above, below in pairwise(rows[index : full + 2])]
    set_apart = len(gaps) > full - index and max(gaps[:-1]) > gaps[-1]
    if set_apart or _is_comment(row) or row.cells[0].endswith(":"):
        return True
    padded = len(row.cells) >= first.used
    # Just above the data, a row may be a header: with unnamed columns, or of one column or R's row names.
    if index == full - 1 and (first.used == 2 or (padded and holds_figures(first))):
        return False
    # Semicolons and pipes also join the choices in a single column.
    if separator in ";|" and not padded and not any(map(holds_figures, rows[full : full + 2])):
        return False
    return " " in row.cells[0] or not holds_figures(first)


def _compound(rows: Sequence[TableRow], index: int, separator: str) -> Header | None:
    """The header that starts at `index`, if it spans two rows or lacks a cell for the row names."""
    top, body = rows[index], rows[index + 1 :]
    if not body or _is_comment(top) or top.cells[0].endswith(":"):
        return None
    if _spans_columns(top, body):
        spread: Iterable[str] = accumulate(top.cells, lambda left, cell: cell or left)
        pairs = zip_longest(top.cells, spread, body[0].cells, fillvalue="")
        columns = [f"{group} {name}".strip() if name else own for own, group, name in pairs]
        note = f"Lines {top.line} and {body[0].line} were joined into one header."
        return Header(columns, index, 2, note)
    if _has_row_names(top, body, separator):
        note = (
            f"The header on line {top.line} is one cell short, as R writes it, so the first column was "
            f"read as row names and called {ROW_NAMES}. If another column lacks its name, add it to the file."
        )
        return Header([ROW_NAMES, *top.cells], index, 1, note)
    return None


def _spans_columns(top: TableRow, body: Sequence[TableRow]) -> bool:
    """Whether `top` names groups of the columns that the next row names, as merged cells are saved."""
    lower = body[0]
    if not 1 < top.used <= lower.used or lower.line != top.line + 1 or not names_columns(body):
        return False
    cells = (top.cells + [""] * lower.used)[: lower.used]
    has_span = any(left and not right for left, right in pairwise(cells))
    # A title or a detail also leaves the cells to its right empty, but none between or below it.
    return has_span and not (all(cells[: top.used]) and all(lower.cells[: top.used]))


def _has_row_names(top: TableRow, body: Sequence[TableRow], separator: str) -> bool:
    width = len(top.cells) + 1
    names = [row.cells[0] for row in body]
    if any(len(row.cells) != width for row in body) or not all(names) or len(set(names)) < len(names):
        return False
    if top.used < width - 1 or not any(row.cells[-1] for row in body) or names_columns(body):
        return False
    if width == 2 and not any(map(_FIGURE.fullmatch, body[0].cells)):
        return False
    if separator != "," or all(row.written.startswith('"') for row in (top, *body)):
        return True
    # Without quotation marks, the extra comma may be a decimal comma or part of a sentence.
    digits = [all(row.cells[index].lstrip("-").isdigit() for row in body) for index in range(width)]
    return not any(map(all, pairwise(digits))) and not any(", " in row.written for row in (top, *body))
