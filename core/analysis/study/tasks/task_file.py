"""Reading tasks from JSON, JSON Lines or a table, and naming everything wrong with them at once."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from naysay.analysis.study.tasks.drafts import draft_task
from naysay.analysis.study.tasks.fields import TaskFields, task_from
from naysay.analysis.study.tasks.task import Task
from naysay.errors import UsageError
from naysay.formats.fences import without_fence
from naysay.formats.text_file import read_bytes
from naysay.formats.toml_lines import spelling
from naysay.limits import MAX_JSON_DEPTH, MAX_SOURCE_BYTES
from naysay.sources.notes import OnNote, decode_with_notes, report_notes
from naysay.sources.tables import read_table
from naysay.text import count_of

_LISTED = 10


def load_tasks(path: Path, on_note: OnNote | None = None) -> list[Task]:
    """`on_note` is told what had to be decided in reading the file. Raises `UsageError`."""
    text, notes = decode_with_notes(read_bytes(path, MAX_SOURCE_BYTES), path)
    tasks, problems = [], []
    places: dict[str, list[str]] = defaultdict(list)
    for number, (place, entry) in enumerate(_entries(without_fence(text), path, notes), 1):
        try:
            is_draft = entry.value("draft") and not (entry.value("expected") or entry.value("hidden_tests"))
            task = draft_task(entry, number, path.parent) if is_draft else task_from(entry, number)
        except UsageError as error:
            problems.append(f"{place}: {error}")
        else:
            tasks.append(task)
            places[task.id].append(place)
    problems += [
        f"{' and '.join(where[:4])} have the same id, '{id}'. Give each task its own."
        for id, where in places.items()
        if len(where) > 1
    ]
    refuse(path, problems)
    if not tasks:
        raise UsageError(f"{path} holds no task. Make some with: naysay study tasks --count 20")
    report_notes(path, notes, on_note)
    return tasks


def refuse(path: Path, problems: Sequence[str]) -> None:
    """Raise one `UsageError` that lists a file's problems, if it has any."""
    if len(problems) == 1:
        raise UsageError(f"{path}, {problems[0]}")
    if problems:
        more = [f"and {len(problems) - _LISTED:,} more"] if len(problems) > _LISTED else []
        lines = "\n  ".join([*problems[:_LISTED], *more])
        raise UsageError(f"{path} has {count_of(len(problems), 'problem')}:\n  {lines}")


def _entries(text: str, path: Path, notes: list[str]) -> Iterator[tuple[str, TaskFields]]:
    """Yield each task's place and fields, and add a table's notes to `notes`."""
    if path.suffix.casefold() in (".json", ".jsonl", ".ndjson") or text.lstrip().startswith(("{", "[")):
        yield from _json_entries(text, path)
        return
    table = read_table(text, str(path))
    notes += table.notes
    TaskFields.check_columns(table.columns, path)
    for line, cells in zip(table.lines, table.rows, strict=True):
        yield f"line {line}", TaskFields(dict(zip(table.columns, cells, strict=True)))


def _json_entries(text: str, path: Path) -> Iterator[tuple[str, TaskFields]]:
    documents = list(_documents(text, path))
    placed = [(f"line {line}", document) for line, document in documents]
    prelude = ""
    if len(documents) == 1:
        whole = documents[0][1]
        if isinstance(whole, dict):
            named = {spelling(key): value for key, value in whole.items()}
            prelude = next((str(value) for key, value in named.items() if key.endswith("prelude")), "")
            whole = named.get("tasks", named.get("items", whole))
        if isinstance(whole, list):
            placed = [(f"task {number}", item) for number, item in enumerate(whole, 1)]
    for place, item in placed:
        if not isinstance(item, dict):
            raise UsageError(f'{path}, {place}: a task is an object, such as {{"prompt": …, "expected": …}}.')
        yield place, TaskFields({"prelude": prelude} | item)


def _documents(text: str, path: Path) -> Iterator[tuple[int, Any]]:
    """Yield each JSON document in the text with its first line. Numbers stay as they are written."""
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)
    gap, line, start, end = re.compile(r"[\s,]*"), 1, 0, 0
    while (found := gap.match(text, end)) and found.end() < len(text):
        line, start = line + text.count("\n", start, found.end()), found.end()
        try:
            document, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise UsageError(
                f"{path}, line {error.lineno}: this is not valid JSON ({error.msg}, column {error.colno})."
            ) from None
        except RecursionError:
            raise UsageError(f"{path} is nested past the limit of {MAX_JSON_DEPTH}. Flatten it.") from None
        yield line, document
