"""Recordings as files: reading one, writing one as a database, and taking one into the library."""

import os
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from pydantic import TypeAdapter

from naysay.errors import StoreError, UsageError
from naysay.formats.text_file import read_bytes
from naysay.session.events import Withheld
from naysay.store import provenance
from naysay.store import recording as recordings
from naysay.store.annotations import Annotation, read_annotations
from naysay.store.codec import Stored
from naysay.store.connection import (
    connect,
    format_of,
    migrate,
    open_existing,
    opening,
    transaction,
    utils_database,
)
from naysay.store.database import Database
from naysay.store.event_rows import read_stored
from naysay.store.jsonl import from_jsonl, looks_like_jsonl
from naysay.store.locks import SessionLock
from naysay.store.recording import StoredRecording, checked, recording_of
from naysay.store.redaction import holdings
from naysay.text import count_of

MAX_JSONL_BYTES = 2 * 1024**3

_SQLITE = b"SQLite format 3\x00"


def _head(path: Path) -> bytes | None:
    """A file's first bytes. None for a pipe, which can be read only once."""
    try:
        if path.is_fifo():
            return None
        if path.is_dir():
            return b""
        with path.open("rb") as file:
            return file.read(4096)
    except OSError:
        # This raises an error that gives the cause and suggests a similar name.
        return read_bytes(path, MAX_JSONL_BYTES)


def is_recording(path: Path) -> bool:
    """Whether the file looks like a `jsonl` or `db` export, possibly a damaged one."""
    head = _head(path)
    return head is None or head.startswith(_SQLITE) or looks_like_jsonl(head)


def read_recordings(path: Path) -> list[StoredRecording]:
    """Every session in a `jsonl` or `db` file, checked whole. The file is only read."""
    head = _head(path)
    if head is None or not head.startswith(_SQLITE):
        data = read_bytes(path, MAX_JSONL_BYTES) if head is None or looks_like_jsonl(head) else head
        return [jsonl_recording(data, path)]
    try:
        with opening(path), closing(open_existing(path)) as connection:
            found = _read_database(connection, path) if format_of(connection, path) else []
    except StoreError as error:
        raise UsageError(str(error)) from None
    if not found:
        raise UsageError(f"{path} holds no session.")
    return found


def jsonl_recording(data: bytes, path: Path) -> StoredRecording:
    """The session in a `jsonl` export's bytes. `path` says where they came from."""
    if data.startswith(_SQLITE):
        raise UsageError("A database cannot be read from a pipe. Name its file.")
    if not looks_like_jsonl(data[:4096]):
        cause = "a folder" if path.is_dir() else "not a naysay recording" if data else "empty"
        raise UsageError(f"{path} is {cause}. Use a file from: naysay export ID --format jsonl (or db)")
    return from_jsonl(data, path)


def _read_database(connection: sqlite3.Connection, path: Path) -> list[StoredRecording]:
    connection.execute("PRAGMA trusted_schema = OFF")
    connection.execute("BEGIN")
    pages, page_size = connection.execute("SELECT * FROM pragma_page_count, pragma_page_size").fetchone()
    if path.stat().st_size % page_size or not pages:
        raise UsageError(f"{path} is cut short. Export or copy it again.")
    # SQLite lets any column hold any type.
    annotations = TypeAdapter(list[Annotation])
    try:
        return [
            checked(
                str(id),
                _typed(read_stored(connection, id)),
                annotations.validate_python(list(map(vars, read_annotations(connection, id)))),
                path,
            )
            for (id,) in connection.execute(
                "SELECT session FROM events GROUP BY 1 ORDER BY max(at)"
            ).fetchall()
        ]
    except ValueError:
        raise UsageError(f"{path} is damaged: a row holds a value of the wrong type.") from None


def _typed(stored: list[Stored]) -> list[Stored]:
    """Check the types of the columns. The contents are checked against their hashes later."""
    columns = TypeAdapter(tuple[int, int, float, str, int, str])
    return [Stored(*columns.validate_python(event[:6]), event.contents) for event in stored]


def open_recording(reference: str, database: Database) -> StoredRecording:
    """A session of the database by id, prefix or `last`, or else an exported file, which is not imported."""
    path = Path(os.path.expanduser(reference))  # noqa: PTH111 (pathlib's raises for an unknown user)
    try:
        session_id = database.resolve(reference)
    except UsageError:
        if not (path.suffix or len(path.parts) > 1 or os.access(path, os.F_OK)):
            raise
    else:
        return recording_of(database, session_id)
    first, *others = read_recordings(path)
    if others:
        raise UsageError(f"{path} holds {count_of(len(others) + 1, 'session')}. Name one, with --db {path}")
    return first


def write_database(recording: StoredRecording, path: Path) -> None:
    """Make a database of this one session, in a new or empty file that needs no other beside it."""
    with opening(path), closing(connect(path)) as connection:
        migrate(connection, path)
        with transaction(connection):
            recordings.write(connection, recording.id, recording)
            about = {"session": recording.id, "holds": holdings(recording.state)}
            utils_database(connection).table("export").insert(about)


@dataclass(frozen=True)
class Imported:
    # It differs from the recording's when that was taken by another session.
    id: str
    events: int
    annotations: int
    # The library held the session, or its beginning.
    known: bool


def import_recording(database: Database, recording: StoredRecording, *, own: bool = False) -> Imported:
    """Add the events and annotations that the library lacks, in one transaction.

    The session is marked as someone else's, unless `own` says that the user's own run made the log.
    """
    for number in count(1):
        id = recording.id if number == 1 else f"{recording.id[:72]}-{number}"
        held = recording_of(database, id) if database.holds(id) else None
        known = _shared_events(held, recording) if held else 0
        if known is not None:
            break
    assert known is not None
    missing = len(recording.stored) - known
    if not missing:
        with database.transaction() as connection:
            added = recordings.write(connection, id, recording, known)
            connection.execute(
                "UPDATE session_rows SET written_at = (SELECT max(written_at) + 0.001 FROM session_rows) "
                "WHERE session = ?",
                [id],
            )
        return Imported(id, 0, added, known=True)
    with SessionLock(database.path, id), database.transaction() as connection:
        if len(read_stored(connection, id)) != known:
            raise UsageError(f"Session {id} changed while it was being imported. Import it again.")
        before = provenance.read(database, id)
        provenance.write(connection, id, provenance.OWN if own else before.extended_after(known))
        return Imported(id, missing, recordings.write(connection, id, recording, known), known=bool(known))


def _shared_events(held: StoredRecording, offered: StoredRecording) -> int | None:
    """How many of the offered events need no storing. None if the two are different sessions."""
    ours, theirs = held.history.log, offered.history.log
    if set(offered.state.withheld) - set(held.state.withheld):
        # A withheld copy of a session that the library holds whole adds only its annotations.
        outlines = [
            [event[:4] for event in each.stored if event.kind != Withheld.KIND] for each in (held, offered)
        ]
        return len(theirs) if outlines[0][: len(outlines[1])] == outlines[1] else None
    # Another tool's files are dated when they are read, so their times cannot be compared.
    timed = not offered.state.start.imported_from
    same = all(a == b if timed else a.event == b.event for a, b in zip(ours, theirs, strict=False))
    return min(len(ours), len(theirs)) if same else None
