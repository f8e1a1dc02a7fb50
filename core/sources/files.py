"""Reading a file or a folder as sources, or saying why it cannot be."""

import hashlib
from pathlib import Path
from typing import Literal

from naysay.config.models import ReadOptions
from naysay.errors import UsageError
from naysay.formats.text_file import read_bytes
from naysay.limits import MAX_SOURCE_BYTES
from naysay.session.values import Source
from naysay.sources.content import Content, SourceFile
from naysay.sources.folder import read_folder
from naysay.sources.readers import BY_SUFFIX, DELIMITED, PLAIN_TEXT, WORKBOOK, load
from naysay.sources.refusals import refusal
from naysay.text import printable, storable

Role = Literal["evidence", "subject"]

_SUFFIX_BY_SIGNATURE = {b"%PDF-": ".pdf", b"\x89PNG": ".png", b"\xff\xd8\xff": ".jpg"}
_ARCHIVES = (BY_SUFFIX[".docx"], WORKBOOK)


def read_sources(
    path: Path, role: Role = "evidence", options: ReadOptions | None = None, with_pixels: bool = True
) -> list[Source]:
    """Read a path: a workbook gives a source for each sheet, and a folder those of each file.

    Without `with_pixels`, the figures inside a draft are listed but cannot be sent. Raises `UsageError`.
    """
    project = (path if path.is_dir() else path.parent).resolve()

    def read(file_path: Path) -> tuple[str, list[Content]]:
        file = SourceFile(file_path, _bytes_of(file_path), options or ReadOptions(), project, with_pixels)
        return hashlib.sha256(file.data).hexdigest(), _contents_of(file)

    files = read_folder(path, read) if path.is_dir() else {path.name: read(path)}
    return [
        Source(
            name=storable(name + content.name_ending),
            text=storable(content.text),
            sha256=sha256,
            role=role,
            form=content.form,
            digest=content.digest,
            pages=content.pages,
            notes=tuple(map(printable, content.notes)),
            regions=tuple(content.regions),
            images=tuple(content.images),
            asides=content.asides,
        )
        for name, (sha256, contents) in files.items()
        for content in contents
    ]


def read_source(path: Path, role: Role = "evidence", options: ReadOptions | None = None) -> Source:
    """Read a file that holds one source, whose `sha256` is that of the file as it was saved."""
    first, *others = read_sources(path, role, options)
    if others:
        raise UsageError(f"{path} holds {len(others) + 1} sources, and only one can be used here.")
    return first


def _contents_of(file: SourceFile) -> list[Content]:
    contents = load(_reader_for(file))(file)
    if not any(content.text.strip() for content in contents):
        raise UsageError(f"{file.path} is empty. Attach a file with text in it.")
    if sum(len(content.text) for content in contents) > 5 * MAX_SOURCE_BYTES:
        limit = 5 * MAX_SOURCE_BYTES / 2**20
        raise UsageError(f"{file.path} holds text past the limit of {limit:g} MB. Use a part of it.")
    return contents


def _reader_for(file: SourceFile) -> str:
    start = file.data[:1024].lstrip()
    signed = (suffix for signature, suffix in _SUFFIX_BY_SIGNATURE.items() if start.startswith(signature))
    reader = BY_SUFFIX.get(next(signed, file.path.suffix.lower()))
    if reader not in _ARCHIVES and (why := refusal(file.path, file.data)):
        raise UsageError(f"{file.path} {why}")
    table_options = file.options.model_dump(exclude={"encoding"}, exclude_none=True)
    if reader == WORKBOOK:
        table_options = {name: value for name, value in table_options.items() if name == "separator"}
    if not table_options:
        return reader or PLAIN_TEXT
    if reader not in (None, DELIMITED, BY_SUFFIX[".md"]):
        raise UsageError(f"{file.path} is not a table in text form. Remove {' and '.join(table_options)}.")
    return DELIMITED


def _bytes_of(path: Path) -> bytes:
    if path.exists() and not path.is_file():
        raise UsageError(f"{path} is a pipe or a device. Save its text in a file and attach that.")
    if path.exists() and (why := refusal(path)):
        raise UsageError(f"{path} {why}")
    data = read_bytes(path, MAX_SOURCE_BYTES)
    if not data:
        raise UsageError(f"{path} is empty. Attach a file with text in it.")
    return data
