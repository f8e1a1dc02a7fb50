"""A user's sessions, in one SQLite file that several processes can share."""

import secrets
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from naysay.errors import UsageError, suggest
from naysay.session.events import Logged
from naysay.session.state import State, fold
from naysay.store.codec import UnreadableEventError, decode
from naysay.store.connection import failure, open_database, transaction, utils_database
from naysay.store.event_rows import read_stored
from naysay.store.locks import SessionLock
from naysay.store.projection import forget_changes
from naysay.store.writer import Writer, WriterThread
from naysay.text import one_line, storable

if TYPE_CHECKING:
    import sqlite_utils

__all__ = ["Database", "Writer"]

# No vowels, so that an id spells nothing, and nothing that is mistaken for 0 or 1.
_LETTERS = "bcdfghjkmnpqrstvwxz"
_DIGITS = "23456789"


class Database:
    def __init__(self, path: Path, *, create: bool = True) -> None:
        """Without `create`, a file that does not exist reads as empty and is not made."""
        self.path = path
        self._connection = open_database(path, create)
        self._mutex = threading.RLock()
        self._writer_thread: WriterThread | None = None
        self._issued: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the database and its open writers."""
        writer_thread, self._writer_thread = self._writer_thread, None
        try:
            if writer_thread:
                writer_thread.close()
        finally:
            with self._mutex:
                self._connection.close()

    @contextmanager
    def _using(self, verb: str) -> Iterator[sqlite3.Connection]:
        try:
            with self._mutex:
                yield self._connection
        except sqlite3.Error as error:
            raise failure(error, self.path, verb) from error

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        return self._using("read")

    def query(self, sql: str, parameters: Sequence[Any] = ()) -> list[sqlite3.Row]:
        """Run a query, and return rows that can be read by position or by column name."""
        with self.reading() as connection:
            cursor = connection.cursor()
            cursor.row_factory = sqlite3.Row
            return cursor.execute(sql, parameters).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Run the block as one transaction, which is on disk when it ends."""
        with self._using("written") as connection, transaction(connection):
            yield connection

    @contextmanager
    def tables(self, *, write: bool = False) -> Iterator["sqlite_utils.Database"]:
        """The database through sqlite-utils. With `write`, the block is one transaction."""
        tables = utils_database(self._connection)
        with self.transaction() if write else self.reading():
            yield tables

    def holds(self, session_id: str) -> bool:
        return bool(self.query("SELECT 1 FROM events WHERE session = ? LIMIT 1", [storable(session_id)]))

    def new_id(self) -> str:
        while True:
            id = id_from_number(secrets.randbits(64))
            if id not in self._issued and not self.holds(id):
                self._issued.add(id)
                return id

    def resolve(self, reference: str) -> str:
        """Find a session by id, unique prefix or `last`: the latest written that is not a study run."""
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
        """Return the final state. A running session that no process has locked is `interrupted`."""
        # Checked before and after the read, since a process may start or finish meanwhile.
        driven = self.driven(session_id)
        state = fold(session_id, self.read(session_id))
        forget_changes(state)
        if state.status == "running" and not (driven or self.driven(session_id)):
            state.status = "interrupted"
        return state

    def driven(self, session_id: str) -> bool:
        """Whether any process, this one included, holds the session's lock."""
        return SessionLock(self.path, session_id).held

    def claim(self, session_id: str) -> Writer:
        """Lock a new or recorded session and return its writer. Claim it before loading it."""
        lock = SessionLock(self.path, session_id)
        with self._mutex:
            writer_thread = self._writer_thread = self._writer_thread or WriterThread(self.path)
        return writer_thread.open_writer(session_id, lock)


def id_from_number(number: int) -> str:
    id = ""
    for alphabet in (_LETTERS, *[_LETTERS + _DIGITS] * 5):
        number, place = divmod(number, len(alphabet))
        id += alphabet[place]
    return id
