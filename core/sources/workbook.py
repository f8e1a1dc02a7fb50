"""A workbook as one table for each sheet. Cells give their stored values, and no formula is run."""

import csv
import datetime
import io
import re
from collections.abc import Sequence
from dataclasses import replace

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from naysay.config.models import ReadOptions
from naysay.errors import UsageError
from naysay.limits import MAX_SHEET_CELLS
from naysay.sources.archive import unpack
from naysay.sources.content import Content, SourceFile, refused_if_damaged, some_of
from naysay.sources.delimited import table_content
from naysay.sources.table_numbers import with_decimal_point
from naysay.sources.tables import TableReader
from naysay.sources.workbook_survey import SheetSurvey, address_of, column_name, survey

# Stands for a line break inside a cell, so that the table reader's lines are the sheet's rows.
_BREAK = "\ufdd0"
_LINE = re.compile(r"\b(?:(l)|L)ine(?=s? \d)")
_NOT_IN_A_FILE_NAME = re.compile(r'[\\/:*?"<>|\x00-\x1f]')
_NOT_READ = {
    "charts and pictures": re.compile(r"xl/(charts|media)/.|Pictures/.|Object \d"),
    "comments on cells": re.compile(r"xl/(threadedC|c)omments"),
    "macros": re.compile(r"xl/vbaProject|Basic/."),
}


def read_workbook(file: SourceFile) -> list[Content]:
    contents, empty = [], []
    with refused_if_damaged(file.path, "a workbook"):
        parts = unpack(file)
        surveys = survey(parts)
        for name, found in surveys.items():
            # The library fills in the whole rectangle, and ends the process if it cannot.
            if found.rows * found.columns > MAX_SHEET_CELLS:
                raise UsageError(
                    f"{file.path}: sheet “{name}” reaches {address_of((found.rows - 1, found.columns - 1))}, "
                    f"past the limit of {MAX_SHEET_CELLS:,} cells. Delete stray cells, or use a part of it."
                )
        book = CalamineWorkbook.from_filelike(io.BytesIO(file.data))
        for about in book.sheets_metadata:
            sheet = book.get_sheet_by_name(about.name) if about.typ == SheetTypeEnum.WorkSheet else None
            if content := sheet and _read_sheet(file, sheet, surveys[about.name]):
                contents.append(content)
                if about.visible != SheetVisibleEnum.Visible:
                    content.notes.insert(0, "This sheet is hidden in the workbook, and was read.")
            else:
                empty.append(f"“{about.name}”")
    if not contents:
        raise UsageError(f"{file.path} has no values in any sheet. If it has formulas, open it and save it.")
    if empty:
        contents[0].notes.append(f"Left out the workbook's sheets with no values: {some_of(empty)}.")
    if unread := [what for what, name in _NOT_READ.items() if any(map(name.match, parts))]:
        contents[0].notes.append(f"Left out the workbook's {'; '.join(unread)}.")
    return contents


def _read_sheet(file: SourceFile, sheet: CalamineSheet, found: SheetSurvey) -> Content | None:
    values = sheet.to_python(skip_empty_area=False) if sheet.height else []
    for (row, column), error in found.errors.items():
        if row < len(values) and column < len(values[row]):
            values[row][column] = error
    rows = [[_written(value, file.options.decimal == ",") for value in row] for row in values]
    used = [column for column in range(len(rows[0]) if rows else 0) if any(row[column] for row in rows)]
    if not used:
        return None
    out = io.StringIO()
    csv.writer(out, lineterminator="\n", quoting=csv.QUOTE_ALL).writerows(
        row[used[0] : used[-1] + 1] for row in rows
    )
    label = f"sheet “{sheet.name}”"
    options = ReadOptions(separator=",", decimal=".", header_row=file.options.header_row)
    try:
        reader = TableReader(out.getvalue(), f"{file.path}, {label}", options)
    except UsageError as error:
        raise UsageError(_in_rows(str(error))) from None
    content = table_content(reader)
    notes = [*map(_in_rows, reader.notes), *_notes(sheet, found)]
    if used[0]:
        notes.append(f"It starts in column {column_name(used[0])}.")
    if unnamed := [column_name(used[0] + at) for at, name in enumerate(reader.columns) if not name]:
        notes.append(f"Columns with no name in the header were kept: {some_of(unnamed)}.")
    if not file.options.decimal and (typed := _numbers_typed_as_text(values)):
        notes.append(
            f"Numbers stored as text were left as typed: {some_of(typed, 3)}. "
            'If commas mark decimals and points mark thousands, set decimal = ",".'
        )
    if _BREAK in content.text:
        notes.append("Line breaks inside cells were read as spaces.")
    return replace(
        content,
        text=content.text.replace(_BREAK, " "),
        digest=content.digest.replace(_BREAK, " "),
        notes=[note.replace(_BREAK, " ") for note in notes],
        regions=[replace(region, label=label, file=file.path.name, unit="row") for region in content.regions],
        name_ending=f".{_NOT_IN_A_FILE_NAME.sub('_', sheet.name)}.csv",
    )


def _written(value: object, decimal_comma: bool) -> str:
    if isinstance(value, str):
        text = _BREAK.join(value.strip().splitlines())
        return with_decimal_point(text) if decimal_comma else text
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(abs(value.total_seconds()), 60)
        sign = "-" if value.days < 0 else ""
        return f"{sign}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
    return str(value)


def _in_rows(message: str) -> str:
    return _LINE.sub(lambda found: "row" if found[1] else "Row", message).replace("'s line,", "'s row,")


def _numbers_typed_as_text(rows: Sequence[Sequence[object]]) -> list[str]:
    return [
        f"“{cell}” in {address_of((row, column))}"
        for row, cells in enumerate(rows)
        for column, cell in enumerate(cells)
        if isinstance(cell, str) and with_decimal_point(cell) != cell
    ]


def _notes(sheet: CalamineSheet, found: SheetSurvey) -> list[str]:
    merged = [first for first, last in sorted(sheet.merged_cell_ranges or ()) if first[0] < last[0]]
    cells_by_note = {
        "Formulas with no stored value are empty: {}. Open the file and save it.": found.uncalculated,
        "Errors were kept as text: {}.": list(found.errors),
        "Cells merged across rows give their value to the first row alone: {}.": merged,
    }
    notes = [
        note.format(some_of(list(map(address_of, cells)))) for note, cells in cells_by_note.items() if cells
    ]
    return [*notes, "Its hidden rows and columns were read too."] if found.has_hidden else notes
