"""Reading and writing the `events` table, with the contents that its rows refer to."""

import json
import sqlite3
from collections.abc import Iterable, Sequence

from naysay.store.codec import Stored, contents_of
from naysay.store.contents import KINDS_WITH_CONTENTS, references_in


def read_stored(connection: sqlite3.Connection, session_id: str, after: int = 0) -> list[Stored]:
    """A session's events past `after`, in order."""
    contents: dict[str, str] = {}
    rows = connection.execute(
        "SELECT seq, commit_no, at, kind, v, data FROM events WHERE session = ? AND seq > ? ORDER BY seq",
        [session_id, after],
    )
    stored = [Stored._make((*row, contents)) for row in rows]
    # In a damaged file, any column can hold any type.
    referring = [
        event.data for event in stored if event.kind in KINDS_WITH_CONTENTS and isinstance(event.data, str)
    ]
    # The second pass finds what the groups of parts refer to.
    for _ in range(2):
        if hashes := {hash for data in referring for hash in references_in(data, contents)} - contents.keys():
            contents.update(
                connection.execute(
                    "SELECT hash, text FROM contents WHERE hash IN (SELECT value FROM json_each(?))",
                    [json.dumps(list(hashes))],
                )
            )
    return stored


def insert_events(connection: sqlite3.Connection, session_id: str, events: Sequence[Stored]) -> None:
    connection.executemany(
        "INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?)", ((session_id, *event[:6]) for event in events)
    )
    insert_contents(connection, session_id, events)


def insert_contents(connection: sqlite3.Connection, session_id: str, events: Iterable[Stored]) -> None:
    """Store what these events refer to, unless it is stored already, and note that the session uses it."""
    if not (contents := contents_of(events)):
        return
    new = connection.execute(
        "SELECT value FROM json_each(?) WHERE NOT EXISTS "
        "(SELECT 1 FROM content_uses WHERE session = ? AND hash = value)",
        [json.dumps(list(contents)), session_id],
    ).fetchall()
    for (hash,) in new:
        connection.execute("INSERT INTO content_uses VALUES (?, ?)", [session_id, hash])
        connection.execute("INSERT OR IGNORE INTO contents VALUES (?, ?)", [hash, contents[hash]])
