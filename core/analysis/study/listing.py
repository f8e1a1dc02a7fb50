"""The studies in a database, a line each."""

from typing import NamedTuple

from naysay.analysis.study.config.plan import Plan
from naysay.documents.model import Document, Paragraph, Table
from naysay.store import studies
from naysay.store.database import Database


class StudySummary(NamedTuple):
    id: str
    file: str
    conditions: list[str]
    tasks: int
    runs: int
    done: int


def listing(database: Database) -> list[StudySummary]:
    listed = []
    for id in studies.ids(database):
        plan, statuses = Plan.load(database, id), studies.runs_of(database, id)
        done = sum(statuses.get(run.session) in ("finished", "failed") for run in plan.runs)
        listed.append(
            StudySummary(
                id, plan.file, [arm.name for arm in plan.arms], len(plan.tasks), len(plan.runs), done
            )
        )
    return listed


def listing_document(listed: list[StudySummary]) -> Document:
    if not listed:
        return [Paragraph("There is no study yet. Start one with: naysay study run FILE")]
    rows = [(each.id, f"{each.done}/{each.runs}", ", ".join(each.conditions), each.file) for each in listed]
    return [Table(("Study", "Runs done", "Conditions", "File"), rows)]
