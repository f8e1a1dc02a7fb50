"""Reading a file as a source, or saying why it cannot be one."""

import hashlib
from pathlib import Path
from typing import Literal

from naysay.config.models import ReadOptions
from naysay.errors import UsageError
from naysay.formats.text_file import read_bytes
from naysay.limits import MAX_SOURCE_BYTES
from naysay.session.values import Source
from naysay.sources.readers import BY_SUFFIX, Reader, SourceFile, read_delimited, read_plain_text
from naysay.text import printable, storable

_SPREADSHEET = "is a spreadsheet. Save the sheet as CSV and attach that."
_DOCUMENT = "is an office document. Save it as PDF or plain text and attach that."
_ARCHIVE = "is an archive. Unpack it and attach the files in it."
_IMAGE = "is an image, and seats read only text. Run OCR on it and attach the text."
_REFUSED_SUFFIXES = {
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods", ".numbers"), _SPREADSHEET),
    **dict.fromkeys((".docx", ".doc", ".odt", ".rtf", ".pages", ".pptx", ".ppt", ".odp"), _DOCUMENT),
}
_REFUSED_SIGNATURES = {
    b"PK\x03\x04": "is a zip archive or an office file. Unpack it, or save it as CSV, PDF or plain text.",
    b"\xd0\xcf\x11\xe0": "is an office file. Save it as CSV, PDF or plain text and attach that.",
    b"\x1f\x8b": _ARCHIVE,
    b"\x89PNG": _IMAGE,
    b"\xff\xd8\xff": _IMAGE,
}


def read_source(
    path: Path, role: Literal["evidence", "subject"] = "evidence", options: ReadOptions | None = None
) -> Source:
    """Read a file as a source, whose `sha256` is that of the file as it was saved. Raises `UsageError`."""
    file = SourceFile(path, _bytes_of(path), options or ReadOptions())
    content = _reader_for(file)(file)
    return Source(
        name=storable(path.name),
        text=content.text,
        sha256=hashlib.sha256(file.data).hexdigest(),
        role=role,
        form=content.form,
        digest=content.digest,
        pages=content.pages,
        notes=tuple(map(printable, content.notes)),
    )


def read_sources(
    path: Path, role: Literal["evidence", "subject"] = "evidence", options: ReadOptions | None = None
) -> list[Source]:
    """Read all the sources that a path holds. Raises `UsageError`."""
    return [read_source(path, role, options)]


def _reader_for(file: SourceFile) -> Reader:
    suffix = ".pdf" if file.data.lstrip().startswith(b"%PDF-") else file.path.suffix.lower()
    reader = BY_SUFFIX.get(suffix)
    table_options = file.options.model_dump(exclude={"encoding"}, exclude_none=True)
    if table_options and reader not in (None, read_delimited):
        raise UsageError(f"{file.path} is not a table in text form. Remove {' and '.join(table_options)}.")
    return reader or (read_delimited if table_options else read_plain_text)


def _bytes_of(path: Path) -> bytes:
    if path.is_dir():
        raise UsageError(f"{path} is a folder. Attach the files in it one by one.")
    if path.exists() and not path.is_file():
        raise UsageError(f"{path} is a pipe or a device. Save its text in a file and attach that.")
    data = read_bytes(path, MAX_SOURCE_BYTES)
    if not data:
        raise UsageError(f"{path} is empty. Attach a file with text in it.")
    signed = (why for signature, why in _REFUSED_SIGNATURES.items() if data.startswith(signature))
    if why := _REFUSED_SUFFIXES.get(path.suffix.lower()) or next(signed, None):
        raise UsageError(f"{path} {why}")
    return data
