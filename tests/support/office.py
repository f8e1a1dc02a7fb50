"""Small Word files, workbooks, notebooks and images, made with what a plain install has."""

import base64
import io
import json
import zipfile
from xml.sax.saxutils import escape

from PIL import Image

OFFICE = "http://schemas.openxmlformats.org"
WORD_NAMESPACES = (
    f'xmlns:w="{OFFICE}/wordprocessingml/2006/main" xmlns:m="{OFFICE}/officeDocument/2006/math" '
    f'xmlns:r="{OFFICE}/officeDocument/2006/relationships" xmlns:a="{OFFICE}/drawingml/2006/main" '
    f'xmlns:wp="{OFFICE}/drawingml/2006/wordprocessingDrawing" xmlns:pic="{OFFICE}/drawingml/2006/picture"'
)
PICTURE = (
    '<w:r><w:drawing><wp:inline><a:graphic><a:graphicData><pic:pic><pic:blipFill><a:blip r:embed="picture"/>'
    "</pic:blipFill></pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r>"
)


def zip_of(parts):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return out.getvalue()


def image_of(colour="red", size=(200, 150), kind="PNG", mode="RGB"):
    Image.new(mode, size, colour).save(out := io.BytesIO(), kind)
    return out.getvalue()


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def paragraph(*content, style=""):
    """Each piece is XML, or else plain text."""
    styled = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' if style else ""
    return (
        f"<w:p>{styled}{''.join(piece if piece.startswith('<') else run(piece) for piece in content)}</w:p>"
    )


def _links(*links):
    types = f"{OFFICE}/officeDocument/2006/relationships"
    listed = "".join(
        f'<Relationship Id="{id}" Type="{types}/{kind}" Target="{target}"/>' for id, kind, target in links
    )
    return f'<Relationships xmlns="{OFFICE}/package/2006/relationships">{listed}</Relationships>'


def docx_of(*blocks, footnote="", picture=b""):
    body = f"<w:body>{''.join(blocks)}</w:body>"
    note = f'<w:footnote w:id="7">{paragraph(footnote)}</w:footnote>' if footnote else ""
    return zip_of(
        {
            "word/document.xml": f"<w:document {WORD_NAMESPACES}>{body}</w:document>",
            "word/footnotes.xml": f"<w:footnotes {WORD_NAMESPACES}>{note}</w:footnotes>",
            "word/_rels/document.xml.rels": _links(("picture", "image", "media/picture.png")),
            "word/media/picture.png": picture,
        }
    )


def _xlsx_cell(address, value):
    if value is None:
        return ""
    if not isinstance(value, str):
        return f'<c r="{address}"><v>{value!r}</v></c>'
    if value.startswith("<c"):
        return value.replace("<c", f'<c r="{address}"', 1)
    return f'<c r="{address}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'


def _xlsx_cells(number, row):
    return "".join(_xlsx_cell(f"{chr(ord('A') + at)}{number}", value) for at, value in enumerate(row))


def xlsx_of(sheets, hidden=()):
    """Each sheet is rows of values, or its rows' XML. A value that starts with <c is a cell's XML."""
    main = f'xmlns="{OFFICE}/spreadsheetml/2006/main" xmlns:r="{OFFICE}/officeDocument/2006/relationships"'
    listed, parts = "", {}
    for number, (name, rows) in enumerate(sheets.items(), 1):
        state = "hidden" if name in hidden else "visible"
        listed += f'<sheet name="{name}" sheetId="{number}" state="{state}" r:id="s{number}"/>'
        if not isinstance(rows, str):
            rows = "".join(f'<row r="{at}">{_xlsx_cells(at, row)}</row>' for at, row in enumerate(rows, 1))
        parts[f"xl/worksheets/s{number}.xml"] = f"<worksheet {main}><sheetData>{rows}</sheetData></worksheet>"
    links = [(f"s{n}", "worksheet", f"worksheets/s{n}.xml") for n in range(1, len(sheets) + 1)]
    return zip_of(
        parts
        | {
            "_rels/.rels": _links(("book", "officeDocument", "xl/workbook.xml")),
            "xl/workbook.xml": f"<workbook {main}><sheets>{listed}</sheets></workbook>",
            "xl/_rels/workbook.xml.rels": _links(*links),
        }
    )


def ods_of(sheets, repeated=1, manifest=""):
    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        wide = f'table:number-columns-repeated="{repeated}"'
        return f'<table:table-cell {wide} office:value-type="float" office:value="{value!r}"/>'

    def row(values):
        tall = f'table:number-rows-repeated="{repeated}"'
        return f"<table:table-row {tall}>{''.join(map(cell, values))}</table:table-row>"

    tables = "".join(
        f'<table:table table:name="{name}">{"".join(map(row, rows))}</table:table>'
        for name, rows in sheets.items()
    )
    names = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "manifest")
    )
    body = f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
    return zip_of(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": f"<manifest:manifest {names}>{manifest}</manifest:manifest>",
            "content.xml": f"<office:document-content {names}>{body}</office:document-content>",
        }
    )


def stata_of(table, **options):
    import pandas

    pandas.DataFrame(table).to_stata(out := io.BytesIO(), write_index=False, version=118, **options)
    return out.getvalue()


def notebook_of(*cells):
    """A cell is Markdown, or a pair of code and its outputs."""
    written = [
        {"cell_type": "markdown", "source": cell.splitlines(keepends=True)}
        if isinstance(cell, str)
        else {"cell_type": "code", "source": cell[0], "outputs": cell[1]}
        for cell in cells
    ]
    return json.dumps({"nbformat": 4, "cells": written}, indent=1).encode()


def in_base64(data):
    return base64.b64encode(data).decode()
