"""The failure catalogue: what went wrong for each model and served version, across panel sessions."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from naysay.analysis.statistics import Estimate, wilson
from naysay.config.models import Config
from naysay.session.values import Origin
from naysay.store.database import Database

Kind = Literal["sat", "challenged", "corrected", "overruled", "failed_check", "declined", "wrong"]

FAILURES: dict[Kind, str] = {
    "challenged": "challenged",
    "corrected": "corrected",
    "overruled": "overruled",
    "failed_check": "failed a check",
    "declined": "declined",
    "wrong": "shown wrong",
}
_MERGED = ""
_LAST_SECOND = 2**35


class CatalogueEntry(Config):
    """One thing that happened to a seat in a panel. The kind `sat` means only that it took part."""

    # Both are hashes, the same in every copy and fork of a session. A sitting is one seat in one session.
    id: str = Field(min_length=1)
    sitting: str = Field(min_length=1)
    kind: Kind
    model: str = Field(min_length=1)
    served: str = ""
    tags: tuple[str, ...] = ()
    # The origin of the challenge that caused this entry, if one did.
    origin: Origin = "organic"
    session: str
    seat: str
    turn: str
    seq: int = Field(ge=0, lt=2**63)
    at: float = Field(ge=0, le=_LAST_SECOND)
    text: str = ""
    merged: bool = False


@dataclass(frozen=True)
class Tally:
    """A model's record. Entries of one sitting are not independent, so a rate counts sittings."""

    model: str
    served: str
    entries: Sequence[CatalogueEntry]

    @property
    def sittings(self) -> int:
        return len({entry.sitting for entry in self.entries})

    def count(self, kind: Kind) -> int:
        return len({entry.sitting for entry in self.entries if entry.kind == kind})

    def ordered(self, kind: Kind) -> int:
        """Count the sittings in which this was caused only by an ordered attack, such as the dissenter's."""
        unforced = {e.sitting for e in self.entries if e.kind == kind and e.origin != "adversarial"}
        return self.count(kind) - len(unforced)

    def rate(self, kind: Kind) -> Estimate:
        return wilson(self.count(kind), self.sittings)


def entries(database: Database) -> list[CatalogueEntry]:
    """All entries, oldest first."""
    rows = database.query("SELECT * FROM catalogue ORDER BY at, session, seq, id")
    return [CatalogueEntry.model_validate(dict(row) | {"tags": json.loads(row["tags"])}) for row in rows]


def tallies(found: Iterable[CatalogueEntry]) -> list[Tally]:
    groups = defaultdict(list)
    for entry in found:
        groups[entry.model, entry.served].append(entry)
    return [Tally(*key, group) for key, group in sorted(groups.items())]


def unread_sessions(database: Database) -> list[str]:
    """Panel sessions that are not running, and whose logs have grown since they were last read."""
    rows = database.query(
        "SELECT s.session FROM session_rows s LEFT JOIN catalogue_reads r USING (session) "
        "WHERE protocol = 'panel' AND status != 'running' "
        "AND r.seq IS NOT (SELECT max(seq) FROM events WHERE session = s.session) ORDER BY written_at"
    )
    return [row[0] for row in rows]


def file_session(database: Database, session: str, seq: int, found: Iterable[CatalogueEntry]) -> None:
    """Replace a session's entries with those of its log up to `seq`."""
    with database.transaction() as connection:
        connection.execute("DELETE FROM catalogue_rows WHERE session = ?", [session])
        # Another process may have deleted it since it was read.
        if connection.execute("SELECT 1 FROM session_rows WHERE session = ?", [session]).fetchone():
            connection.execute("INSERT OR REPLACE INTO catalogue_reads VALUES (?, ?)", [session, seq])
            for entry in found:
                _insert(connection, session, entry)


def mark_of(database: Database, session: str) -> str | None:
    """The note with which the session's answer was marked wrong."""
    rows = database.query("SELECT note FROM catalogue_marks WHERE session = ?", [session])
    return rows[0][0] if rows else None


def set_mark(database: Database, session: str, note: str | None) -> None:
    """Mark a session's answer as wrong, with a note. None removes the mark."""
    with database.tables(write=True) as tables:
        for name in ("catalogue_reads", "catalogue_marks"):
            tables.table(name).delete_where("session = ?", [session])
        if note is not None:
            tables.table("catalogue_marks").insert({"session": session, "note": note})


def merge(database: Database, found: Iterable[CatalogueEntry]) -> int:
    """Add the entries that are new, in one transaction, and return their number."""
    added = 0
    with database.transaction() as connection:
        for entry in found:
            if connection.execute("SELECT 1 FROM catalogue_rows WHERE id = ?", [entry.id]).fetchone():
                connection.execute(
                    "UPDATE catalogue_rows SET text = ? WHERE session = ? AND id = ? AND text = ''",
                    [entry.text, _MERGED, entry.id],
                )
            else:
                _insert(connection, _MERGED, entry)
                added += 1
    return added


def _insert(connection: sqlite3.Connection, owner: str, entry: CatalogueEntry) -> None:
    connection.execute(
        "INSERT OR IGNORE INTO catalogue_rows VALUES (:owner, :id, :sitting, :kind, :model, :served, :tags, "
        ":origin, :session, :seat, :turn, :seq, :at, :text)",
        entry.model_dump() | {"owner": owner, "tags": json.dumps(entry.tags)},
    )
