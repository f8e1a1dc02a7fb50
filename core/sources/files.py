"""Reading a file as a source, or saying why it cannot be one."""

import hashlib
from dataclasses import replace
from pathlib import Path
from typing import Literal

from naysay.errors import UsageError
from naysay.limits import MAX_SOURCE_BYTES
from naysay.session.values import Source
from naysay.sources.table_summary import DIGEST_CHARS, LARGE_TABLE_CHARS, digest_of
from naysay.sources.tables import TableReader
from naysay.text import decode, read_bytes, storable

_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".psv")
_SPREADSHEET = "is a spreadsheet. Save the sheet as CSV and attach that."
_DOCUMENT = "is an office document. Save it as PDF or plain text and attach that."
_ARCHIVE = "is an archive. Unpack it and attach the files in it."
_IMAGE = "is an image, and seats read only text. Run OCR on it and attach the text."
_BY_SUFFIX = {
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods", ".numbers"), _SPREADSHEET),
    **dict.fromkeys((".docx", ".doc", ".odt", ".rtf", ".pages", ".pptx", ".ppt", ".odp"), _DOCUMENT),
}
_BY_SIGNATURE = {
    b"PK\x03\x04": "is a zip archive or an office file. Unpack it, or save it as CSV, PDF or plain text.",
    b"\xd0\xcf\x11\xe0": "is an office file. Save it as CSV, PDF or plain text and attach that.",
    b"\x1f\x8b": _ARCHIVE,
    b"\x89PNG": _IMAGE,
    b"\xff\xd8\xff": _IMAGE,
}


def read_source(path: Path, role: Literal["evidence", "subject"] = "evidence") -> Source:
    """The source's `sha256` is that of the file as it was saved. Raises `UsageError`."""
    data = _bytes_of(path)
    source = Source(storable(path.name), "", hashlib.sha256(data).hexdigest(), role)
    suffix = path.suffix.lower()
    if data.lstrip().startswith(b"%PDF-") or (suffix == ".pdf" and data):
        from naysay.sources.pdf import read_pdf

        text, pages = read_pdf(data, str(path))
        return replace(source, text=text, form="pdf", pages=pages)
    text = decode(data, str(path))
    if not text.strip():
        raise UsageError(f"{path} is empty. Attach a file with text in it.")
    if suffix not in _TABLE_SUFFIXES:
        return replace(source, text=text)
    reader = TableReader(text, str(path))
    text = reader.as_csv()
    digest = digest_of(text, DIGEST_CHARS, reader.title) if len(text) > LARGE_TABLE_CHARS else ""
    return replace(source, text=text, form="table", digest=digest)


def _bytes_of(path: Path) -> bytes:
    if path.is_dir():
        raise UsageError(f"{path} is a folder. Attach the files in it one by one.")
    if path.exists() and not path.is_file():
        raise UsageError(f"{path} is a pipe or a device. Save its text in a file and attach that.")
    data = read_bytes(path, MAX_SOURCE_BYTES)
    signed = (why for signature, why in _BY_SIGNATURE.items() if data.startswith(signature))
    if why := _BY_SUFFIX.get(path.suffix.lower()) or next(signed, None):
        raise UsageError(f"{path} {why}")
    return data
