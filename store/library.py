"""Listing and deleting sessions."""

import json
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from naysay.errors import StoreError
from naysay.session.values import HUB, Band, Status
from naysay.store.database import Database
from naysay.store.locks import SessionLock


@dataclass(frozen=True)
class SessionSummary:
    """A session as a list shows it."""

    id: str
    protocol: str
    question: str
    status: Status
    status_reason: str
    # The seats' short names, without the hub.
    seats: tuple[str, ...]
    started_at: float
    written_at: float
    exchanges: int
    calls: int
    cost_usd: float | None
    cost_label: str
    cch: float | None
    band: Band | None
    scripted: bool
    study: str | None
    parent: str | None
    forked_at: int | None
    imported_from: str | None

    @property
    def over(self) -> bool:
        return self.status in ("finished", "failed")

    @property
    def marks(self) -> list[str]:
        """The labels that a list shows before the question."""
        held = {"scripted": self.scripted, "imported": self.imported_from, "fork": self.parent}
        return [mark for mark in held if held[mark]]


def sessions(
    database: Database, *, unfinished_first: bool = False, study_runs: bool = False
) -> list[SessionSummary]:
    """List the sessions, most recently written first."""
    seats = defaultdict(list)
    for session, label in database.query(
        "SELECT session, label FROM seat_rows JOIN session_rows USING (session) "
        "WHERE id != ? AND (? OR study IS NULL) ORDER BY id",
        [HUB, study_runs],
    ):
        seats[session].append(label)
    entries = []
    for row in database.query(
        "SELECT id, s.protocol, question, r.status, s.status_reason, started_at, written_at, s.exchanges, "
        "s.calls, s.cost_usd, cost_label, s.cch, s.band, s.scripted, s.study, s.parent, s.forked_at, "
        "s.imported_from FROM sessions s JOIN session_rows r ON session = id "
        "WHERE ? OR s.study IS NULL ORDER BY written_at DESC",
        [study_runs],
    ):
        values: dict[str, Any] = dict(row, seats=tuple(seats[row["id"]]), scripted=bool(row["scripted"]))
        if row["status"] == "running" and not database.driven(row["id"]):
            values["status"] = "interrupted"
        entries.append(SessionSummary(**values))
    return sorted(entries, key=lambda entry: entry.over) if unfinished_first else entries


def runs_by_study(database: Database) -> dict[str, int]:
    """How many runs `sessions` leaves out, for each study."""
    rows = database.query("SELECT study, count(*) FROM session_rows WHERE study IS NOT NULL GROUP BY study")
    return {row[0]: row[1] for row in rows}


def delete(database: Database, *session_ids: str) -> None:
    """Remove sessions from every table that has a `session` column, and their text from the files."""
    with ExitStack() as stack:
        for session_id in session_ids:
            stack.enter_context(SessionLock(database.path, session_id))
        tables = stack.enter_context(database.tables(write=True))
        for table in tables.tables:
            if table.virtual_table_using is None and "session" in table.columns_dict:
                table.delete_where("session IN (SELECT value FROM json_each(?))", [json.dumps(session_ids)])
        tables.table("contents").delete_where("hash NOT IN (SELECT hash FROM content_uses)")
        # The index only marks what is deleted, until it is built again.
        tables.table("passage_index").rebuild_fts()
    deleted = f"Deleted {', '.join(session_ids)}, but"
    try:
        database.query("VACUUM")
        blocked = database.query("PRAGMA wal_checkpoint(TRUNCATE)")[0][0]
    except StoreError as error:
        raise StoreError(f"{deleted} traces of the text may remain. {error}") from None
    if blocked:
        raise StoreError(
            f"{deleted} another program is reading {database.path}, and the text stays in the files "
            "until every program has closed them."
        )
