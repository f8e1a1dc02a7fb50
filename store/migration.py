"""Creating the schema, and bringing a database of an earlier format up to this release's."""

import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from importlib.resources import files

from naysay.session.state import fold
from naysay.store.codec import UnreadableEventError, decode, upgraded
from naysay.store.event_rows import insert_contents, read_stored
from naysay.store.projection import Changes

# Format N is made by the files schema/00N_*.sql, in the order of their names.
FORMAT = 2


def upgrade_database(connection: sqlite3.Connection, version: int) -> None:
    """Go from format `version`, 0 for an empty file, to `FORMAT`. The caller holds the transaction."""
    if version == FORMAT:
        return
    for script in sorted((files("naysay.store") / "schema").iterdir(), key=lambda script: script.name):
        if script.name.endswith(".sql") and version < int(script.name[:3]) <= FORMAT:
            for statement in _statements(script.read_text("utf-8")):
                connection.execute(statement)
    for (session_id,) in connection.execute("SELECT DISTINCT session FROM events").fetchall():
        _upgrade_session(connection, session_id)


def _statements(script: str) -> Iterator[str]:
    """Split a script, because `executescript` would commit the open transaction."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""


def _upgrade_session(connection: sqlite3.Connection, session_id: str) -> None:
    """Rewrite a session's events in their current versions, and fill the views' rows again."""
    old = read_stored(connection, session_id)
    # A damaged session is left as it is, so that the others still open. Opening it names the fault.
    with suppress(UnreadableEventError, LookupError, ValueError, TypeError, AttributeError, ArithmeticError):
        new = list(map(upgraded, old))
        log = list(map(decode, new))
        changes = Changes()
        changes.take(log, fold(session_id, log))
        changes.keep_times()
        changed = [event for event, before in zip(new, old, strict=True) if event is not before]
        insert_contents(connection, session_id, changed)
        connection.executemany(
            "UPDATE events SET v = ?, data = ? WHERE session = ? AND seq = ?",
            ((event.version, event.data, session_id, event.seq) for event in changed),
        )
        changes.write(connection, session_id)
