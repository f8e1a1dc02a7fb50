"""A whole, validated session in memory, for replay, export, import and forking."""

import gc
import hashlib
import math
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from naysay.errors import UsageError
from naysay.limits import MAX_JSON_DEPTH
from naysay.session.events import Logged, SessionStarted
from naysay.session.state import State, fold
from naysay.store.annotations import Annotation, annotations_of, merge
from naysay.store.codec import Stored, UnreadableEventError, contents_of, data_of, decode, encode, upgraded
from naysay.store.contents import MissingContentError, hash_of
from naysay.store.database import Database, id_from_number
from naysay.store.event_rows import read_stored
from naysay.store.history import History
from naysay.store.locks import SESSION_ID
from naysay.store.projection import Changes
from naysay.text import storable

_YEAR_3000 = 32_503_680_000


@dataclass(frozen=True)
class StoredRecording:
    stored: Sequence[Stored]
    history: History
    annotations: Sequence[Annotation] = ()
    # The file that it was read from. None when it is in the database.
    path: Path | None = None

    @property
    def id(self) -> str:
        return self.history.session_id

    @property
    def state(self) -> State:
        """The state after the last event."""
        return self.history.state


@contextmanager
def _gc_paused() -> Iterator[None]:
    """Pause garbage collection. A log has no cycles, and looking for them doubles the time to open it."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


@_gc_paused()
def checked(
    session_id: str,
    stored: Sequence[Stored],
    annotations: Sequence[Annotation] = (),
    path: Path | None = None,
) -> StoredRecording:
    """Fold the events into a recording. Raises `UsageError` unless they are one whole session."""
    name = str(path) if path else f"Session {session_id}"
    if not SESSION_ID.fullmatch(session_id):
        raise UsageError(f"{name} is damaged: its session has no valid id.")
    if not stored or stored[0].kind != SessionStarted.KIND:
        raise UsageError(f"{name} is damaged: it does not begin with the start of a session.")
    history = History(session_id)
    try:
        history.extend(map(decode, _in_order(map(_within_limits, stored) if path else stored)))
    except UnreadableEventError as error:
        raise UsageError(f"{name} {error}") from None
    except (LookupError, ValueError, TypeError, ArithmeticError):
        seq, _, _, kind, *_ = stored[history.last_seq]
        raise UsageError(
            f"{name} is damaged at event {seq} ({kind}): it does not follow from the events before it."
        ) from None
    if path:
        # Other sessions in the library may come to share this content, so a false hash must not get in.
        if not all(_has_hash(text, hash) for hash, text in contents_of(stored).items()):
            raise UsageError(f"{name} is damaged: a stored text does not match its hash.")
        stored = list(map(upgraded, stored))
    for annotation in annotations:
        if not (0 <= annotation.seq < 2**63 and 0 <= annotation.at < _YEAR_3000):
            raise UsageError(f"{name} is damaged: an annotation has no valid place or time.")
    if path and history.state.status == "running":
        history.state.status = "interrupted"
    return StoredRecording(stored, history, annotations, path)


def _has_hash(text: object, hash: str) -> bool:
    return isinstance(text, str) and hash_of(storable(text)) == hash


def _within_limits(event: Stored) -> Stored:
    """Refuse an event from a file unless its data is JSON with finite numbers and limited nesting."""
    try:
        level = [data_of(event)]
    except MissingContentError:
        # Decoding it names the fault.
        return event
    except RecursionError:
        raise _too_deep(event) from None
    except (ValueError, TypeError):
        raise UnreadableEventError(f"is damaged at event {event.seq}: its data is not JSON.") from None
    # An event puts a level or two around what it records.
    for _ in range(MAX_JSON_DEPTH + 3):
        if any(isinstance(value, float) and not math.isfinite(value) for value in level):
            raise UnreadableEventError(
                f"is damaged at event {event.seq} ({event.kind}): a number is not finite."
            )
        containers = (
            value.values() if isinstance(value, dict) else value
            for value in level
            if isinstance(value, dict | list)
        )
        if not (level := list(chain.from_iterable(containers))):
            return event
    raise _too_deep(event)


def _too_deep(event: Stored) -> UnreadableEventError:
    return UnreadableEventError(f"is nested past the limit of {MAX_JSON_DEPTH} at event {event.seq}.")


def _in_order(stored: Iterable[Stored]) -> Iterable[Stored]:
    commit = 0
    for seq, event in enumerate(stored, 1):
        if event.seq != seq:
            raise UnreadableEventError(f"is damaged: event {seq} is missing or out of place.")
        if not (commit <= event.commit <= seq and 0 <= event.at < _YEAR_3000 and 0 < event.version < 2**31):
            raise UnreadableEventError(
                f"is damaged at event {seq}: its commit, time or version is not valid."
            )
        commit = event.commit
        yield event


@_gc_paused()
def recording_of(database: Database, session_id: str) -> StoredRecording:
    driven = database.driven(session_id)
    with database.reading() as connection:
        stored = read_stored(connection, session_id)
    recording = checked(session_id, stored, annotations_of(database, session_id))
    if recording.state.status == "running" and not (driven or database.driven(session_id)):
        recording.state.status = "interrupted"
    return recording


def converted(log: Iterable[Logged], path: Path) -> StoredRecording:
    """Make a recording of a log converted from another tool. The same events always get the same id."""
    stored = list(map(encode, log))
    content = hashlib.sha256("\n".join(event.data for event in stored).encode())
    return checked(id_from_number(int.from_bytes(content.digest())), stored, path=path)


def write(connection: sqlite3.Connection, session_id: str, recording: StoredRecording, after: int = 0) -> int:
    """Store the events past `after`, with the views' rows. Returns the number of new annotations."""
    if after < len(recording.stored):
        changes = Changes()
        changes.take(recording.history.log, fold(session_id, recording.history.log))
        changes.add(("session_rows", {"driven_at": None}))
        changes.write(connection, session_id, list(map(upgraded, recording.stored[after:])))
    return merge(connection, session_id, recording.annotations)
