"""What a workbook's XML shows and its values do not: its extent, errors, formulas and hidden rows."""

import io
import re
from collections import defaultdict
from dataclasses import dataclass, field
from xml.etree import ElementTree

_CELL = re.compile(rb'<(?:\w+:)?c\s[^>]*?\br="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>')
_ERROR = re.compile(rb'<(?:\w+:)?c(\s[^>]*\bt="e"[^>]*)(?<!/)>.*?<(?:\w+:)?v>([^<]*)', re.DOTALL)
# A formula with no value after it. An empty one is a value only where the cell says that it holds text.
_UNCALCULATED = re.compile(
    rb'<(?:\w+:)?c(\s(?![^>]*\bt="str")[^>]*)>\s*<(?:\w+:)?f\b[^>]*(?:/>|>[^<]*</(?:\w+:)?f>)\s*'
    rb"(?:<(?:\w+:)?v\s*/>|<(?:\w+:)?v></|</)"
)
_ADDRESS = re.compile(rb'\br="([A-Z]{1,3})(\d+)"')
_HIDDEN = re.compile(rb'<(?:\w+:)?(?:row|col)\s[^>]*\bhidden="(?:1|true)"')
_PIECE_BYTES = 200_000
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
_CALC_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"

# A row and a column, from 0.
Cell = tuple[int, int]


@dataclass
class SheetSurvey:
    rows: int = 0
    columns: int = 0
    errors: dict[Cell, str] = field(default_factory=dict)
    uncalculated: list[Cell] = field(default_factory=list)
    has_hidden: bool = False


def column_name(index: int) -> str:
    return (column_name(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def address_of(cell: Cell) -> str:
    return f"{column_name(cell[1])}{cell[0] + 1}"


def survey(parts: dict[str, bytes]) -> defaultdict[str, SheetSurvey]:
    """Survey each sheet of an unpacked workbook, by name."""
    sheets = defaultdict[str, SheetSurvey](SheetSurvey)
    if "content.xml" in parts:
        _survey_open_document(parts["content.xml"], sheets)
        return sheets
    links = ElementTree.fromstring(parts["xl/_rels/workbook.xml.rels"])
    targets = {link.get("Id"): link.get("Target", "").lstrip("/").removeprefix("xl/") for link in links}
    by_lower_name = {name.lower(): data for name, data in parts.items()}
    for sheet in ElementTree.fromstring(parts["xl/workbook.xml"]).iterfind("{*}sheets/{*}sheet"):
        link = next(value for key, value in sheet.items() if key.endswith("}id"))
        sheets[sheet.get("name", "")] = _survey_sheet(by_lower_name.get(f"xl/{targets[link]}".lower(), b""))
    return sheets


def _column_index(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters))) - 1


def _cells(attributes: bytes) -> list[Cell]:
    return [(int(row) - 1, _column_index(letters)) for letters, row in _ADDRESS.findall(attributes)]


def _survey_sheet(xml: bytes) -> SheetSurvey:
    sheet, start = SheetSurvey(), 0
    # A piece at a time, since a search holds up every other thread, the screen's too.
    while start < len(xml):
        end = xml.find(b"row>", start + _PIECE_BYTES) + 1 or len(xml)
        piece, start = xml[start:end], end
        filled = _CELL.findall(piece)
        sheet.rows = max([sheet.rows, *map(int, {row for _, row in filled})])
        sheet.columns = max([sheet.columns, *(_column_index(name) + 1 for name in dict(filled))])
        for attributes, value in _ERROR.findall(piece) if b't="e"' in piece else ():
            sheet.errors |= dict.fromkeys(_cells(attributes), value.decode())
        for attributes in _UNCALCULATED.findall(piece) if b"f>" in piece or b"f " in piece else ():
            sheet.uncalculated += _cells(attributes)
        sheet.has_hidden |= b"hidden=" in piece and bool(_HIDDEN.search(piece))
    return sheet


def _survey_open_document(xml: bytes, sheets: dict[str, SheetSurvey]) -> None:
    sheet, row = SheetSurvey(), 0
    for _, element in ElementTree.iterparse(io.BytesIO(xml)):
        sheet.has_hidden |= element.get(f"{_TABLE}visibility", "visible") != "visible"
        if element.tag == f"{_TABLE}table":
            sheets[element.get(f"{_TABLE}name", "")] = sheet
            sheet, row = SheetSurvey(), 0
        elif element.tag == f"{_TABLE}table-row":
            height, column = int(element.get(f"{_TABLE}number-rows-repeated", 1)), 0
            for cell in element:
                width = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
                if cell.get(_VALUE_TYPE) or len(cell):
                    sheet.rows, sheet.columns = row + height, max(sheet.columns, column + width)
                elif cell.get(f"{_TABLE}formula"):
                    sheet.uncalculated.append((row, column))
                if cell.get(_CALC_TYPE) == "error":
                    sheet.errors[row, column] = "".join(cell.itertext()).strip()
                column += width
            row += height
            element.clear()
