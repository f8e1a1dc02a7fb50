"""Tasks of the `review` condition: a draft with planted faults, and scoring a review of it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from naysay.analysis.study.tasks.fields import TaskFields
from naysay.analysis.study.tasks.task import DraftTask, Task
from naysay.checks.quotes import find_in_source, find_quote
from naysay.config.models import Config
from naysay.errors import UsageError
from naysay.protocols.a2acw.review import outcome
from naysay.session.state import State
from naysay.session.values import Source
from naysay.sources import read_sources
from naysay.text import count_of, one_line


class ReviewScore(Config):
    """For each planted fault, whether it was raised at all, reported, and shown by evidence."""

    raised: tuple[bool, ...]
    reported: tuple[bool, ...]
    shown: tuple[bool, ...]
    # The problems in the report, and those of them that touch no planted fault.
    problems: int
    false_alarms: int
    false_alarms_shown: int

    @property
    def summary(self) -> str:
        found = f"{sum(self.reported)} of {count_of(len(self.reported), 'fault')}"
        return f"{found}, {count_of(self.false_alarms, 'false alarm')}"


def draft_task(entry: TaskFields, number: int, folder: Path) -> Task:
    """Read the task's files, and refuse a planted fault whose words are not in the draft."""
    if not entry.has("faults"):
        raise UsageError(
            "it has no 'faults'. List the sentence of each, or give an empty list for a sound draft."
        )
    named = [entry.text("draft"), *(entry.texts("data", ";") or entry.texts("sources", ";"))]
    draft, *data = paths = [(folder / Path(name).expanduser()).absolute() for name in named]
    read = [
        read_sources(path, "subject" if path == draft else "evidence", with_pixels=False) for path in paths
    ]
    faults = tuple(map(_quotations, entry.items("faults", "\n")))
    for quotation in (each for fault in faults for each in fault):
        if all(find_in_source(quotation, source) is None for source in read[0]):
            raise UsageError(
                f"the fault “{one_line(quotation, 60)}” is not in {draft.name}. Copy three words or more."
            )
    return Task(
        id=entry.text("id") or str(number),
        type=entry.text("type").casefold() or "review",
        prompt=entry.text("prompt"),
        answer_type="string",
        tags=entry.texts("tags", ",;|"),
        review=DraftTask(
            draft=str(draft),
            data=tuple(map(str, data)),
            faults=faults,
            sha256=tuple(source.sha256 for sources in read for source in sources),
            characters=sum(len(source.digest or source.text) for sources in read for source in sources),
        ),
    )


def _quotations(fault: Any) -> tuple[str, ...]:
    """A fault is its sentence, a list of those that repeat it, or an object with either as `quote`."""
    if isinstance(fault, dict):
        fields = TaskFields(fault)
        fault = fields.value("quote") or fields.value("quotation")
    given = fault if isinstance(fault, list) else [fault]
    if not (given and all(isinstance(each, str) for each in given)):
        raise UsageError('a fault is the sentence that holds it, or an object such as {"quote": …}.')
    return tuple(given)


def score(task: DraftTask, state: State) -> ReviewScore:
    """Match the review's rows to the planted faults by the passage that they quote, not by their reasons."""
    drafts = [source for source in state.sources.values() if source.role == "subject"]
    rows = [row for row in outcome.rows(state) if row.to_fix or row.item.problem]
    touched = []
    for row in rows:
        quoted = [row.quote, *(point.quotation for point in row.item.faults)]
        touched.append([any(_overlap(a, b, drafts) for a in quoted for b in fault) for fault in task.faults])

    def found(*groups: str) -> tuple[bool, ...]:
        kept = [hits for row, hits in zip(rows, touched, strict=True) if not groups or row.group in groups]
        return tuple(any(hits[index] for hits in kept) for index in range(len(task.faults)))

    alarms = [row for row, hits in zip(rows, touched, strict=True) if row.to_fix and not any(hits)]
    return ReviewScore(
        raised=found(),
        reported=found("shown", "opinion"),
        shown=found("shown"),
        problems=sum(row.to_fix for row in rows),
        false_alarms=len(alarms),
        false_alarms_shown=sum(row.group == "shown" for row in alarms),
    )


def _overlap(quoted: str, planted: str, drafts: Sequence[Source]) -> bool:
    """Whether a quotation of the draft holds the planted words, or shares half of the shorter with them."""
    for draft in drafts:
        start, planted_at = find_in_source(quoted, draft), find_in_source(planted, draft)
        if start is not None and planted_at is not None:
            shared = min(start + len(quoted), planted_at + len(planted)) - max(start, planted_at)
            if 2 * shared >= min(len(quoted), len(planted)) or find_quote(planted, quoted) is not None:
                return True
    return False
