"""Exporting a recording, in each of its formats."""

import os
from collections.abc import Callable
from pathlib import Path

from naysay.analysis.reports.as_csv import to_csv
from naysay.analysis.reports.report import protocol_of, report
from naysay.documents.html import to_html
from naysay.documents.markdown import to_markdown
from naysay.errors import UsageError, suggest
from naysay.formats.atomic_write import replacing, write_text
from naysay.store.import_export import write_database
from naysay.store.jsonl import to_jsonl
from naysay.store.recording import StoredRecording
from naysay.store.redaction import holdings

DATABASE = "db"

_AS_TEXT: dict[str, Callable[[StoredRecording], str]] = {
    "md": lambda recording: to_markdown(report(recording)),
    "html": lambda recording: to_html(report(recording)),
    "jsonl": to_jsonl,
    "csv": lambda recording: to_csv(recording.state),
}
_ALIASES = {"markdown": "md", "htm": "html", "ndjson": "jsonl", "sqlite": DATABASE, "sqlite3": DATABASE}


def format_named(recording: StoredRecording, name: str) -> str:
    """Resolve a format's name or alias. It may be a common format or the protocol's own."""
    name = name.casefold().lstrip(".")
    name = _ALIASES.get(name, name)
    if name in _AS_TEXT or name == DATABASE:
        return name
    protocol = protocol_of(recording.state)
    formats = [*_AS_TEXT, DATABASE, *(protocol.exports if protocol else ())]
    if name not in formats:
        raise UsageError(
            f"Session {recording.id} ({recording.state.protocol}) cannot be exported as '{name}'. "
            f"{suggest(name, formats)}"
        )
    return name


def as_text(recording: StoredRecording, format: str) -> str:
    if format not in _AS_TEXT and (protocol := protocol_of(recording.state)):
        return protocol.exports[format](recording.state)
    return _AS_TEXT[format](recording)


def refuse_database(path: Path, db: Path) -> None:
    """Raise `UsageError` if `path` is the library at `db`, or any database that is open."""
    own_files = [Path(f"{db.resolve()}{suffix}") for suffix in ("", "-wal", "-shm", "-journal")]
    if path.resolve() in own_files:
        raise UsageError(f"{path} is the database itself. Choose another name.")
    if os.access(f"{path.resolve()}-wal", os.F_OK):
        raise UsageError(f"{path} is a database that is in use. Choose another name.")


def save(recording: StoredRecording, format: str, path: Path) -> None:
    """Write an export. The file is replaced atomically."""
    if format != DATABASE:
        write_text(path, as_text(recording, format))
        return
    with replacing(path) as draft:
        write_database(recording, draft)


def contents(recording: StoredRecording, format: str) -> str:
    """Say which sources and notes an export in this format holds."""
    if format in ("md", "html", "jsonl", DATABASE):
        return holdings(recording.state, source_text=format in ("jsonl", DATABASE))
    return "This export holds no sources and no notes, though replies may quote them."
