"""Opening a database file, bringing it to this release's format, and writing to it in transactions."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from naysay.errors import NaysayError, StoreError, UsageError
from naysay.store.codec import NEWER_RELEASE
from naysay.store.migration import FORMAT, upgrade_database

if TYPE_CHECKING:
    import sqlite_utils

APPLICATION_ID = int.from_bytes(b"nsay")
BUSY_SECONDS = 30
# The first with the trigram index that search uses.
_OLDEST_SQLITE = (3, 34)

_ADVICE = {
    "SQLITE_FULL": "Free some space.",
    "SQLITE_IOERR": "The disk may be full or failing.",
    "SQLITE_READONLY": "It is read-only: make it and its folder writable, or choose another with --db.",
    "SQLITE_CANTOPEN": "Check its permissions and its folder's, or choose another with --db.",
    "SQLITE_BUSY": "Another program is writing to it: close that program.",
    "SQLITE_CORRUPT": "It is damaged or cut short: restore a copy, or try sqlite3's .recover.",
}


def _error_kind(error: Exception) -> str:
    return "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])


def failure(error: Exception, path: Path, verb: str) -> StoreError:
    cause = error.strerror if isinstance(error, OSError) else error
    return StoreError(f"{path} cannot be {verb}: {cause}. {_ADVICE.get(_error_kind(error), '')}".strip())


def connect(path: Path, options: str = "mode=rwc") -> sqlite3.Connection:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise StoreError(
            f"naysay needs SQLite 3.34 or later, and this Python has {sqlite3.sqlite_version}. "
            "Install naysay on a newer Python, as `uv tool install --managed-python` does."
        )
    connection = sqlite3.connect(
        f"{path.resolve().as_uri()}?{options}",
        uri=True,
        timeout=BUSY_SECONDS,
        isolation_level=None,
        check_same_thread=False,
    )
    try:
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA secure_delete = ON")
    except sqlite3.Error:
        connection.close()
        raise
    return connection


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[sqlite3.Connection]:
    # IMMEDIATE waits for other writers. A deferred transaction fails when it goes from reading to writing.
    connection.execute("BEGIN IMMEDIATE")
    try:
        yield connection
        connection.execute("COMMIT")
    except BaseException:
        connection.rollback()
        raise


def open_existing(path: Path) -> sqlite3.Connection:
    """Open a database without changing it or leaving a file beside it."""
    if Path(f"{path.resolve()}-wal").exists():
        # Closing a writable connection would move the write-ahead log into the file.
        return connect(path, "mode=ro")
    return connect(path, "mode=rw" if writable(path) else "immutable=1")


def writable(path: Path) -> bool:
    return os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK)


def format_of(connection: sqlite3.Connection, path: Path) -> int:
    """Return the file's format, or 0 if it is empty. Refuses another program's or a newer release's."""
    owner, version, tables = connection.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if owner != APPLICATION_ID and (owner or version or tables):
        raise UsageError(f"{path} is another program's SQLite database, not naysay's. It was left as it is.")
    if version > FORMAT:
        raise UsageError(f"{path} {NEWER_RELEASE} (format {version}; this release reads up to {FORMAT}).")
    return int(version)


@contextmanager
def opening(path: Path) -> Iterator[None]:
    """Turn the errors of opening a database into messages that name the file and what to do."""
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        if _error_kind(error) == "SQLITE_NOTADB":
            raise UsageError(f"{path} is not a naysay database. It was left as it is.") from None
        raise failure(error, path, "opened") from None


def open_database(path: Path, create: bool) -> sqlite3.Connection:
    with opening(path):
        version = 0
        if path.exists():
            with closing(open_existing(path)) as connection:
                version = format_of(connection, path)
        if not version and not create:
            return _in_memory(None)
        if version and not writable(path):
            return open_existing(path) if version == FORMAT else _in_memory(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        connection = connect(path)
        try:
            if version < FORMAT:
                migrate(connection, path)
            if create:
                _use_write_ahead_log(connection)
        except (sqlite3.Error, NaysayError):
            connection.close()
            raise
        return connection


def _in_memory(path: Path | None) -> sqlite3.Connection:
    """A read-only stand-in for a database that does not exist yet, or is old and cannot be written."""
    connection = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
    if path:
        with closing(open_existing(path)) as original:
            original.backup(connection)
    migrate(connection, path or Path())
    connection.execute("PRAGMA query_only = ON")
    return connection


def migrate(connection: sqlite3.Connection, path: Path) -> None:
    """Bring a database to this release's format in one transaction, so that a kill leaves it as it was."""
    # This applies only to a new file. The usual row of 2 to 3 KB would leave much of a 4 KB page empty.
    connection.execute("PRAGMA page_size = 1024")
    with transaction(connection):
        # The format is read again under the lock: another process may have got here first.
        upgrade_database(connection, format_of(connection, path))
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        connection.execute(f"PRAGMA user_version = {FORMAT}")


def utils_database(connection: sqlite3.Connection) -> "sqlite_utils.Database":
    """The sqlite-utils API over a connection.

    Importing it imports pandas, so it is not used for opening, listing or writing a session's log.
    """
    import sqlite_utils

    return sqlite_utils.Database(connection, recursive_triggers=False, execute_plugins=False)


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    # This pragma does not always wait for other connections, as other statements do.
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if _error_kind(error) != "SQLITE_BUSY" or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
