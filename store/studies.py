"""Studies' saved plans, and the grades of their runs. The runs themselves are ordinary sessions."""

import time

from naysay.errors import UsageError, suggest
from naysay.store.database import Database
from naysay.text import one_line, storable


def save_plan(database: Database, study: str, plan: str) -> None:
    """Store a study's plan. When the study is resumed, only its budget and pace can have changed."""
    with database.tables(write=True) as tables:
        plans = tables.table("study_plans")
        plans.insert({"id": study, "created_at": time.time(), "plan": plan}, ignore=True)
        plans.update(study, {"plan": plan})


def from_file(database: Database, file: str) -> list[str]:
    """The ids of the studies that were made from a study file, newest first."""
    return _ids_where(database, "json_extract(plan, '$.file') = ?", [file])


def ids(database: Database) -> list[str]:
    """The ids of all studies, newest first."""
    return _ids_where(database, None, [])


def _ids_where(database: Database, where: str | None, arguments: list[str]) -> list[str]:
    with database.tables() as tables:
        rows = tables.table("study_plans").rows_where(where, arguments, "created_at DESC", select="id")
        return [row["id"] for row in rows]


def resolve(database: Database, reference: str) -> str:
    """Find a study by id, unique prefix or `last`."""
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
    with database.tables() as tables:
        return str(tables.table("study_plans").get(study)["plan"])


def runs_of(database: Database, study: str) -> dict[str, str]:
    """The status of each run that has begun, by session."""
    with database.tables() as tables:
        rows = tables.table("session_rows").rows_where("study = ?", [study], select="session, status")
        return {row["session"]: row["status"] for row in rows}


def grades_of(database: Database, study: str, grader: int) -> dict[str, str]:
    """The outcomes that this version of the graders gave, by session."""
    with database.tables() as tables:
        rows = tables.table("study_grades").rows_where("study = ? AND grader = ?", [study, grader])
        return {row["session"]: row["outcome"] for row in rows}


def keep_grade(database: Database, study: str, session: str, grader: int, outcome: str) -> None:
    with database.tables(write=True) as tables:
        grade = {"session": session, "study": study, "grader": grader, "outcome": outcome}
        tables.table("study_grades").insert(grade, replace=True)
