"""Deciding, for a whole table, whether its numbers have decimal points or decimal commas."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from naysay.errors import UsageError
from naysay.text import one_line

MISSING = {"", "-", "na", "n/a", "nan", "null"}
_COMMA_NUMBER = re.compile(r"[-+−]?(\d+|[1-9]\d{0,2}([. \xa0\u202f]\d{3})+)(,\d+)?([eE][-+]?\d+)?\s?[%€]?")
_POINT_NUMBER = re.compile(r"[-+−]?(\d*|[1-9]\d{0,2}(,\d{3})+)\.\d+([eE][-+]?\d+)? ?%?")
# Either a thousand and more, or a number with three decimals.
_COMMA_OR_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2},\d{3}\s?€?")
_POINT_OR_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}\.\d{3}\s?€?")
_MILLIONS = re.compile(r"[-+−]?[1-9]\d{0,2}\.\d{3}\.\d{3}")
_TO_POINT = str.maketrans(",−", ".-", ". \xa0\u202f")
_TO_SHAPE = str.maketrans("23456789", "11111111")
_DIGIT = re.compile(r"\d")
_COLUMNS_NAMED = 6

# Finds the line and text of a column's first cell that passes a test.
FindCell = Callable[[int, Callable[[str], object]], tuple[int, str]]


@dataclass
class NumberFormat:
    # The columns whose numbers are rewritten with decimal points.
    converted: list[int] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def shapes_of(cells: Iterable[str]) -> set[str]:
    """The cells with their digits made alike, so that a long column has only a few to test."""
    return set("\x00".join(cells).translate(_TO_SHAPE).split("\x00"))


def with_decimal_point(cell: str) -> str:
    return cell.translate(_TO_POINT) if _COMMA_NUMBER.fullmatch(cell) else cell


def number_format(
    shapes: Sequence[set[str]],
    columns: Sequence[str],
    separator: str,
    decimal: str | None,
    name: str,
    find: FindCell,
) -> NumberFormat:
    """`shapes` has each column's `shapes_of`, and `decimal` is the user's setting. Raises `UsageError`."""
    if decimal == ".":
        return NumberFormat()

    def having(test: Callable[[str], object], among: Iterable[int]) -> list[int]:
        return [column for column in among if any(map(test, shapes[column]))]

    def example(column: int, test: Callable[[str], object]) -> str:
        line, cell = find(column, test)
        return f"“{one_line(cell, 30)}” on line {line}"

    everywhere = range(len(shapes))
    fitting = [
        c for c in everywhere if all(_COMMA_NUMBER.fullmatch(s) for s in shapes[c] if _DIGIT.search(s))
    ]
    commas = having(_has_decimal_comma, fitting) if separator != "," else []
    points = having(_has_decimal_point, everywhere)
    doubtful = having(_is_doubtful, (c for c in fitting if c not in commas))
    if decimal == ",":
        converted = having(_changes, (c for c in everywhere if c in fitting or c not in points))
    elif points:
        converted = commas
        if commas and doubtful:
            raise UsageError(
                f"{name}: {example(doubtful[0], _is_doubtful)} may be thousands or decimals, since the table "
                f"has both {example(commas[0], _has_decimal_comma)} and "
                f'{example(points[0], _has_decimal_point)}. Use one style, or set decimal = "," or ".".'
            )
    elif commas or (separator == ";" and having(_MILLIONS.fullmatch, fitting)):
        converted = having(_changes, fitting)
    else:
        converted = []

    notes = []
    if converted:
        line, cell = find(converted[0], _changes)
        notes.append(
            f"In {_named(converted, columns)}, commas were read as decimal marks and points as thousands: "
            f"“{one_line(cell, 30)}” on line {line} is {one_line(with_decimal_point(cell), 30)}."
            + ("" if decimal else ' To keep the cells as typed, set decimal = ".".')
        )
    left = [column for column in everywhere if column not in converted]
    if unread := having(_is_comma_number, left):
        notes.append(
            f"In {_named(unread, columns)}, numbers with commas were left as typed, such as "
            f"{example(unread[0], _is_comma_number)}."
            + ("" if decimal else ' If the commas are decimal marks, set decimal = ",".')
        )
    dotted = having(_POINT_OR_THOUSANDS.fullmatch, (c for c in left if c in fitting and not points))
    # Beside commas or tabs, 1.200 is in doubt only where the column also has whole numbers.
    if dotted := dotted if separator == ";" or unread else having(str.isdigit, dotted):
        notes.append(
            f"In {_named(dotted, columns)}, points were read as decimal marks, as in "
            f'{example(dotted[0], _POINT_OR_THOUSANDS.fullmatch)}. If they mark thousands, set decimal = ",".'
        )
    return NumberFormat(converted, notes)


def _is_comma_number(cell: str) -> bool:
    return "," in cell and bool(_COMMA_NUMBER.fullmatch(cell))


def _has_decimal_comma(cell: str) -> bool:
    return _is_comma_number(cell) and not _COMMA_OR_THOUSANDS.fullmatch(cell)


def _has_decimal_point(cell: str) -> bool:
    return bool(_POINT_NUMBER.fullmatch(cell)) and not _POINT_OR_THOUSANDS.fullmatch(cell)


def _is_doubtful(cell: str) -> bool:
    return bool(_POINT_OR_THOUSANDS.fullmatch(cell) or _COMMA_OR_THOUSANDS.fullmatch(cell))


def _changes(cell: str) -> bool:
    return with_decimal_point(cell) != cell


def _named(indexes: Sequence[int], columns: Sequence[str]) -> str:
    names = [f"“{one_line(columns[i], 30)}”" if columns[i] else f"column {i + 1}" for i in indexes]
    more = f" and {len(names) - _COLUMNS_NAMED} more" if len(names) > _COLUMNS_NAMED else ""
    return ", ".join(names[:_COLUMNS_NAMED]) + more
