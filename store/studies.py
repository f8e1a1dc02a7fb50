"""Studies' frozen plans, and the grades of their runs. The runs themselves are ordinary sessions."""

import time

from naysay.errors import UsageError, suggest
from naysay.store.database import Database
from naysay.text import one_line, storable


def freeze(database: Database, study: str, plan: str) -> None:
    """A later sitting's copy takes its place, and differs only in the budget and the pace."""
    with database.transaction() as connection:
        connection.execute(
            "INSERT INTO study_plans VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET plan = excluded.plan",
            [study, time.time(), plan],
        )


def from_file(database: Database, file: str) -> list[str]:
    """The studies that were made from it, newest first."""
    query = "SELECT id FROM study_plans WHERE json_extract(plan, '$.file') = ? ORDER BY created_at DESC"
    return [row[0] for row in database.query(query, [file])]


def ids(database: Database) -> list[str]:
    """Newest first."""
    return [row[0] for row in database.query("SELECT id FROM study_plans ORDER BY created_at DESC")]


def resolve(database: Database, reference: str) -> str:
    """An id, a unique prefix of one, or `last`."""
    known, wanted = ids(database), storable(reference.strip().casefold())
    if not known:
        raise UsageError(f"{database.path} holds no study yet. Start one with: naysay study run FILE")
    matches = known[:1] if wanted == "last" else [id for id in known if wanted and id.startswith(wanted)]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise UsageError(f"'{reference}' begins {len(matches)} studies' ids. {suggest('', matches)}")
    raise UsageError(
        f"There is no study '{one_line(reference, 60)}' in {database.path}. "
        f"{suggest(wanted, ['last', *known])}"
    )


def plan_of(database: Database, study: str) -> str:
    return str(database.query("SELECT plan FROM study_plans WHERE id = ?", [study])[0][0])


def runs_of(database: Database, study: str) -> dict[str, str]:
    """The status of each run that has begun, by session."""
    rows = database.query("SELECT session, status FROM session_rows WHERE study = ?", [study])
    return {row["session"]: row["status"] for row in rows}


def grades_of(database: Database, study: str, grader: int) -> dict[str, str]:
    """Only those that this version of the graders gave."""
    rows = database.query(
        "SELECT session, outcome FROM study_grades WHERE study = ? AND grader = ?", [study, grader]
    )
    return {row["session"]: row["outcome"] for row in rows}


def keep_grade(database: Database, study: str, session: str, grader: int, outcome: str) -> None:
    with database.transaction() as connection:
        connection.execute(
            "INSERT OR REPLACE INTO study_grades VALUES (?, ?, ?, ?)", [session, study, grader, outcome]
        )
