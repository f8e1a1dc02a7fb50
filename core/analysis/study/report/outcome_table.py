"""Outcomes as a table with the columns `task`, `condition` and `correct`, read and written."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import cast, get_args

from naysay.analysis.reports.as_csv import inert_cell
from naysay.analysis.study.config.plan import STANDARD_CONDITIONS
from naysay.analysis.study.run.outcomes import Outcome, RunVerdict
from naysay.analysis.study.tasks.task_file import refuse
from naysay.errors import UsageError
from naysay.formats.text_file import read_bytes
from naysay.formats.toml_lines import spelling
from naysay.limits import MAX_SOURCE_BYTES
from naysay.sources.notes import OnNote, decode_with_notes, report_notes
from naysay.sources.tables import read_table
from naysay.text import one_line

_COLUMNS = {"task": ("task", "task_id", "id"), "condition": ("condition", "arm"), "correct": ("correct",)}
# With the words that spreadsheets in other languages write for TRUE and FALSE.
_RIGHT = re.compile(
    r"1([.,]0+)?(e\+?0+)?|t(rue)?|y(es)?|right|correct|pass(ed)?|wahr|vrai|verdadero|vero|waar|[✓✔]"
)
_WRONG = re.compile(
    r"0([.,]0+)?(e\+?0+)?|f(alse)?|no?|wrong|incorrect|fail(ed)?|falsch|faux|falso|onwaar|[✗✘]"
)


def read_outcomes(path: Path, on_note: OnNote | None = None) -> list[Outcome]:
    """Read a table of outcomes. Every task must have one row under every condition."""
    if path.suffix.casefold() == ".toml":
        raise UsageError(
            f"{path} is a study file. Give the study's id, or 'last'; naysay study list shows them."
        )
    text, notes = decode_with_notes(read_bytes(path, MAX_SOURCE_BYTES), path)
    table = read_table(text, str(path))
    columns = [spelling(column) for column in table.columns]
    task_at, arm_at, correct_at = (_column(name, columns, path) for name in _COLUMNS)
    tasks: dict[str, str] = {}
    arms: dict[str, str] = {name: name for name in STANDARD_CONDITIONS}
    lines: dict[tuple[str, str], int] = {}
    outcomes, problems = [], []
    for line, cells in zip(table.lines, table.rows, strict=True):
        row = [unicodedata.normalize("NFKC", cell) for cell in cells]
        if not (row[task_at] and row[arm_at]):
            problems.append(f"line {line}: it names no {'condition' if row[task_at] else 'task'}.")
            continue
        task = tasks.setdefault(row[task_at].casefold(), row[task_at])
        arm = arms.setdefault(spelling(row[arm_at]), row[arm_at])
        others = dict(zip(columns, row, strict=True))
        verdict = _verdict(row[correct_at], others.get("verdict", ""))
        if lines.setdefault((task, arm), line) != line:
            problems.append(
                f"lines {lines[task, arm]} and {line} both give task '{task}' under '{arm}'. Keep one."
            )
        elif verdict is None:
            problems.append(f"line {line}: 'correct' is '{one_line(row[correct_at], 30)}'. Write 1 or 0.")
        else:
            outcomes.append(
                Outcome(task=task, arm=arm, verdict=verdict, type=others.get("type", "").casefold())
            )
    used = list(dict.fromkeys(arm for _, arm in lines))
    for task in tasks.values():
        if missing := [arm for arm in used if (task, arm) not in lines]:
            problems.append(f"task '{task}' is unpaired: it has no row for {', '.join(missing[:6])}.")
    refuse(path, problems)
    if not outcomes:
        raise UsageError(f"{path} has a header, but no rows.")
    report_notes(path, [*notes, *table.notes], on_note)
    return outcomes


def _column(name: str, columns: list[str], path: Path) -> int:
    found = next((each for each in _COLUMNS[name] if each in columns), None)
    if found is None or columns.count(found) > 1:
        raise UsageError(
            f"{path} has {'more than one' if found else 'no'} column '{name}'. It needs task, condition and "
            f"correct, and has: {one_line(', '.join(columns), 200)}."
        )
    return columns.index(found)


def _verdict(correct: str, detail: str) -> RunVerdict | None:
    if _RIGHT.fullmatch(correct.casefold()):
        return "right"
    if not _WRONG.fullmatch(correct.casefold()):
        return None
    return cast(RunVerdict, spelling(detail)) if spelling(detail) in get_args(RunVerdict)[1:] else "wrong"


def write_outcomes(outcomes: Iterable[Outcome]) -> str:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(
        [*_COLUMNS, "verdict", "type", "given", "flagged", "tokens", "cost_usd", "seconds", "session"]
    )
    for each in outcomes:
        spend = (each.spend.tokens, each.spend.cost_usd, each.spend.seconds) if each.spend else (None,) * 3
        graded = (int(each.right), each.verdict, each.type, each.given, int(each.flagged))
        writer.writerow(map(inert_cell, (each.task, each.arm, *graded, *spend, each.session)))
    return out.getvalue()
