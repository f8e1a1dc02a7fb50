"""One reader for each kind of source file. To add a kind, write a `Reader` and list it in `BY_SUFFIX`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from naysay.config.models import ReadOptions
from naysay.errors import UsageError
from naysay.sources.notes import decode_with_notes
from naysay.sources.table_summary import DIGEST_CHARS, LARGE_TABLE_CHARS, digest_of
from naysay.sources.tables import TableReader

_ENCODING_ADVICE = "Save it as UTF-8, or name its encoding with --encoding or in the session file."


@dataclass(frozen=True)
class SourceFile:
    path: Path
    data: bytes
    options: ReadOptions


@dataclass
class Content:
    """What a reader makes of a file. The fields are those of `Source`."""

    text: str
    form: Literal["text", "table", "pdf"] = "text"
    notes: list[str] = field(default_factory=list)
    digest: str = ""
    pages: tuple[int, ...] = ()


Reader = Callable[[SourceFile], Content]


def read_plain_text(file: SourceFile) -> Content:
    text, notes = decode_with_notes(file.data, file.path, file.options.encoding, _ENCODING_ADVICE)
    if not text.strip():
        raise UsageError(f"{file.path} is empty. Attach a file with text in it.")
    return Content(text, notes=notes)


def read_delimited(file: SourceFile) -> Content:
    plain = read_plain_text(file)
    reader = TableReader(plain.text, str(file.path), file.options)
    text = reader.as_csv()
    digest = digest_of(text, DIGEST_CHARS, reader.title) if len(text) > LARGE_TABLE_CHARS else ""
    return Content(text, "table", [*plain.notes, *reader.notes], digest)


def read_pdf(file: SourceFile) -> Content:
    from naysay.sources.pdf import extract_text

    text, pages, notes = extract_text(file.data, str(file.path))
    return Content(text, "pdf", notes, pages=pages)


BY_SUFFIX: dict[str, Reader] = {
    ".pdf": read_pdf,
    **dict.fromkeys((".csv", ".tsv", ".tab", ".psv"), read_delimited),
}
