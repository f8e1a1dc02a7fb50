"""A user's sessions, in one SQLite file that several processes can share."""

import secrets
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, Self

from naysay.errors import UsageError, suggest
from naysay.session.events import Logged
from naysay.session.state import State, fold
from naysay.store.codec import UnreadableEventError, decode
from naysay.store.connection import failure, open_database, transaction
from naysay.store.event_rows import read_stored
from naysay.store.locks import SessionLock
from naysay.store.projection import forget_changes
from naysay.store.writer import Writer, WriterThread
from naysay.text import one_line, storable

__all__ = ["Database", "Writer"]

# No vowels, so that an id spells nothing, and nothing that is mistaken for 0 or 1.
_LETTERS = "bcdfghjkmnpqrstvwxz"
_DIGITS = "23456789"


class Database:
    def __init__(self, path: Path, *, create: bool = True) -> None:
        """Without `create`, a file that does not exist reads as empty and is not made."""
        self.path = path
        self._connection = open_database(path, create)
        self._guard = threading.RLock()
        self._scribe: WriterThread | None = None
        self._issued: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """Closes its open writers too."""
        scribe, self._scribe = self._scribe, None
        try:
            if scribe:
                scribe.close()
        finally:
            with self._guard:
                self._connection.close()

    @contextmanager
    def _using(self, verb: str) -> Iterator[sqlite3.Connection]:
        try:
            with self._guard:
                yield self._connection
        except sqlite3.Error as error:
            raise failure(error, self.path, verb) from error

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        return self._using("read")

    def query(self, sql: str, parameters: Sequence[Any] = ()) -> list[sqlite3.Row]:
        """Rows that can be read by position or by column name."""
        with self.reading() as connection:
            cursor = connection.cursor()
            cursor.row_factory = sqlite3.Row
            return cursor.execute(sql, parameters).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All of what the block writes is on disk when it ends, or none of it."""
        with self._using("written") as connection, transaction(connection):
            yield connection

    def holds(self, session_id: str) -> bool:
        return bool(self.query("SELECT 1 FROM events WHERE session = ? LIMIT 1", [storable(session_id)]))

    def new_id(self) -> str:
        while True:
            id = spell_id(secrets.randbits(64))
            if id not in self._issued and not self.holds(id):
                self._issued.add(id)
                return id

    def resolve(self, reference: str) -> str:
        """An id, a unique prefix of one, or `last`: the session written most recently, study runs apart."""
        reference = storable(reference.strip())
        if self.holds(reference):
            return reference
        rows = self.query("SELECT session, study FROM session_rows ORDER BY written_at DESC")
        own = [id for id, study in rows if study is None]
        if not rows or (reference == "last" and not own):
            raise UsageError(f"{self.path} holds no session yet. Start one with: naysay run")
        if reference == "last":
            return str(own[0])
        matches = [id for id, _ in rows if reference and id.casefold().startswith(reference.casefold())]
        if len(matches) == 1:
            return str(matches[0])
        if matches:
            raise UsageError(f"'{reference}' begins {len(matches)} sessions' ids. {suggest('', matches)}")
        raise UsageError(
            f"There is no session '{one_line(reference, 60)}' in {self.path}. "
            f"{suggest(reference, ['last', *own])} To see them all: naysay list"
        )

    def read(self, session_id: str, after: int = 0) -> list[Logged]:
        with self.reading() as connection:
            stored = read_stored(connection, session_id, after)
        try:
            return list(map(decode, stored))
        except UnreadableEventError as error:
            raise UsageError(f"Session {session_id} {error}") from None

    def load(self, session_id: str) -> State:
        """The state after the last event. It is `interrupted` if it says running and nobody drives it."""
        # Asked on both sides of the read, since a driver may start or finish meanwhile.
        driven = self.driven(session_id)
        state = fold(session_id, self.read(session_id))
        forget_changes(state)
        if state.status == "running" and not (driven or self.driven(session_id)):
            state.status = "interrupted"
        return state

    def driven(self, session_id: str) -> bool:
        """Some process, this one included, holds the session's claim."""
        return SessionLock(self.path, session_id).held

    def claim(self, session_id: str) -> Writer:
        """Become the one driver of a new or recorded session. Claim it before loading it."""
        lock = SessionLock(self.path, session_id)
        with self._guard:
            scribe = self._scribe = self._scribe or WriterThread(self.path)
        return scribe.admit(session_id, lock)


def spell_id(number: int) -> str:
    id = ""
    for alphabet in (_LETTERS, *[_LETTERS + _DIGITS] * 5):
        number, place = divmod(number, len(alphabet))
        id += alphabet[place]
    return id
