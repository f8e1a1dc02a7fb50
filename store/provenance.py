"""Which sessions came from a file, and what the user has agreed that each may use.

This is kept beside the log, is written only by the library that receives a session, and is never
exported. So nothing in a log can make it pass for the user's own.
"""

import json
import sqlite3
from dataclasses import dataclass
from itertools import takewhile

from naysay.store.database import Database
from naysay.store.event_rows import read_stored

_TABLE = "CREATE TABLE IF NOT EXISTS provenance (session TEXT PRIMARY KEY, own_events INTEGER, agreed TEXT)"


@dataclass(frozen=True)
class Provenance:
    # How many of its first events were written in this library. None if all were.
    own_events: int | None = None
    # The keys of the resources that the user has agreed to.
    agreed: frozenset[str] = frozenset()

    @property
    def foreign(self) -> bool:
        return self.own_events is not None

    def up_to(self, seq: int) -> "Provenance":
        """The provenance of a copy of the first `seq` events."""
        return self if self.own_events is not None and self.own_events < seq else OWN

    def extended_after(self, seq: int) -> "Provenance":
        """Its provenance once a file has added events after `seq`. Earlier agreements lapse."""
        return Provenance(seq if self.own_events is None else min(seq, self.own_events))


OWN, FOREIGN = Provenance(), Provenance(0)


def write(connection: sqlite3.Connection, session_id: str, provenance: Provenance) -> None:
    connection.execute(_TABLE)
    connection.execute(
        "INSERT OR REPLACE INTO provenance VALUES (?, ?, ?)",
        [session_id, provenance.own_events, json.dumps(sorted(provenance.agreed))],
    )


def save(database: Database, session_id: str, provenance: Provenance) -> None:
    with database.transaction() as connection:
        write(connection, session_id, provenance)


def read(database: Database, session_id: str, children: tuple[str, ...] = ()) -> Provenance:
    """`children` are the forks that led here, since logs may name each other as parents."""
    tables = {row[0] for row in database.query("SELECT name FROM sqlite_master")}
    if "export" in tables or session_id in children:
        # An export opened with --db is someone else's file, and so are its tables.
        return FOREIGN
    if "provenance" in tables:
        for own, agreed in database.query(
            "SELECT own_events, agreed FROM provenance WHERE session = ?", [session_id]
        ):
            return Provenance(own, frozenset(json.loads(agreed)))
    return _inferred(database, session_id, children)


def _inferred(database: Database, session_id: str, children: tuple[str, ...]) -> Provenance:
    """Judge a session with no row. Format 1 left only one sign of an import or a fork: no `driven_at`."""
    rows = database.query(
        "SELECT driven_at IS NOT NULL OR coalesce(study IN (SELECT id FROM study_plans), 0), parent "
        "FROM session_rows WHERE session = ?",
        [session_id],
    )
    ran_here, parent = rows[0] if rows else (False, None)
    if not (parent and database.holds(parent)):
        return OWN if ran_here else FOREIGN
    with database.reading() as connection:
        pairs = zip(read_stored(connection, session_id), read_stored(connection, parent), strict=False)
    same = ((ours.kind, ours.data) == (theirs.kind, theirs.data) for ours, theirs in pairs)
    shared = sum(takewhile(bool, same))
    inherited = read(database, parent, (*children, session_id)).up_to(shared)
    return inherited if ran_here else inherited.extended_after(shared)


def pin(database: Database, session_id: str) -> None:
    """Save what was inferred of a foreign session. Call it before driving one, which erases the sign."""
    if database.holds(session_id) and (found := read(database, session_id)).foreign:
        save(database, session_id, found)
