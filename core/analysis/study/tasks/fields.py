"""One task, from the fields that a file gives it, however they are spelled."""

import json
import re
from collections.abc import Iterable
from decimal import Decimal
from difflib import get_close_matches
from pathlib import Path
from typing import Any, cast, get_args

from naysay.analysis.study.tasks.task import AnswerKey, Task
from naysay.answers.final_answer import AnswerType, Label, label_in
from naysay.checks.code import flaw_in_tests
from naysay.errors import UsageError, suggest
from naysay.formats.toml_lines import spelling
from naysay.limits import MAX_QUESTION_CHARS
from naysay.text import one_line, storable

_NAMES = {
    "id": ("id", "task_id", "task", "item"),
    "prompt": ("prompt", "question", "problem", "claim", "text"),
    "expected": ("expected", "answer", "key", "target", "label"),
    "people": ("people", "human", "people_verdict", "people's_verdict", "human_verdict"),
}
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?")
_RATIO = re.compile(r"-?\d+/[1-9]\d*")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_DECIMAL_COMMA = re.compile(r"[-+]?(\d+|[1-9]\d{0,2}(\.\d{3})+),\d+")
_AROUND_NUMBERS = re.compile(r"[$€£¥%\s'’]")
# What spreadsheets and data frames write where a value is missing.
_MISSING = re.compile(r"nan|n/a|null|-?inf(inity)?|#[A-Z/0]+[!?]|#N/A|[-–—?]", re.IGNORECASE)
# An accountant's negative, or a string: the file must say which.
_ACCOUNTING_NEGATIVE = re.compile(r"\([$€£¥]?\d[\d.,]*\)|\d[\d.,]*-")
_MOST_DIGITS = 1000


class TaskFields:
    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = {spelling(name): value for name, value in fields.items()}

    @staticmethod
    def check_columns(columns: Iterable[str], path: Path) -> None:
        names = [spelling(column) for column in columns if column]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise UsageError(f"{path} has two columns called '{twice}'. Remove or rename one.")
        if {"draft", "faults"} <= set(names):
            return
        for name, others in (("prompt", ()), ("expected", ("hidden_tests",))):
            if not {*_NAMES[name], *others} & set(names):
                raise UsageError(f"{path} has no column '{name}'. Its columns are: {', '.join(names)}.")

    def has(self, name: str) -> bool:
        return name in self._fields

    def value(self, name: str) -> Any:
        given = (self._fields.get(each) for each in _NAMES.get(name, (name,)))
        return next((value for value in given if value is not None and value not in ("", [])), None)

    def text(self, name: str) -> str:
        value = self.value(name)
        if isinstance(value, list | dict):
            raise UsageError(f"'{name}' must be one value, not a list or an object.")
        return "" if value is None else storable(str(value)).strip()

    def items(self, name: str, separators: str = "") -> list[Any]:
        """Read a list, given as a list, as JSON in a cell, or as text with separators."""
        value = self.value(name)
        if isinstance(value, str) and value.lstrip().startswith("["):
            try:
                value = json.loads(value, parse_float=str, parse_int=str)
            except (ValueError, RecursionError):
                raise UsageError(f"'{name}' starts like a JSON list, but is not one.") from None
        if value is None or isinstance(value, list):
            return value or []
        parts = re.split(f"[{separators}]", str(value)) if separators else [str(value)]
        return [part.strip() for part in parts if part.strip()]

    def texts(self, name: str, separators: str = "") -> tuple[str, ...]:
        return tuple(storable(str(item)) for item in self.items(name, separators))


def task_from(entry: TaskFields, number: int) -> Task:
    """Build a task from its fields. One without an id takes its number in the file."""
    id = entry.text("id") or str(number)
    try:
        return _task(entry, id)
    except UsageError as error:
        raise UsageError(f"{error} (id '{one_line(id, 40)}')") from None


def _task(entry: TaskFields, id: str) -> Task:
    if not entry.text("prompt"):
        raise UsageError("it has no 'prompt'.")
    answer_type = _answer_type(entry)
    task = Task(
        id=id,
        type=entry.text("type").casefold()
        or {"number": "math", "label": "audit"}.get(answer_type, answer_type),
        prompt=entry.text("prompt"),
        answer_type=answer_type,
        tags=entry.texts("tags", ",;|"),
        keys=_keys(entry, answer_type),
        people=_label(entry, "people") if answer_type == "label" and entry.text("people") else None,
    )
    if answer_type == "code":
        tests = {name: _tests(entry, name) for name in ("visible_tests", "hidden_tests")}
        if not tests["hidden_tests"]:
            raise UsageError("it has no 'hidden_tests' to grade its code by.")
        task = task.model_copy(update=tests | {name: entry.text(name) for name in ("function", "prelude")})
    if len(task.question) > MAX_QUESTION_CHARS:
        raise UsageError(f"its prompt is past the limit of {MAX_QUESTION_CHARS:,} characters.")
    return task


def _answer_type(entry: TaskFields) -> AnswerType:
    if stated := entry.text("answer_type"):
        if spelling(stated) not in get_args(AnswerType):
            raise UsageError(
                f"'{one_line(stated, 30)}' is no answer_type. {suggest(stated, get_args(AnswerType))}"
            )
        return cast(AnswerType, spelling(stated))
    if entry.value("hidden_tests") or entry.value("function"):
        return "code"
    if isinstance(entry.value("expected"), list):
        return "multi"
    expected = _expected(entry)
    # A misspelt label is a mistake to name, and not a string to match.
    if get_close_matches(expected.casefold(), get_args(Label), cutoff=0.75 if entry.value("label") else 0.9):
        return "label"
    if _MISSING.fullmatch(expected):
        raise UsageError(f"its key is '{expected}'. Give the key, or answer_type = string if that is it.")
    if _ACCOUNTING_NEGATIVE.fullmatch(expected):
        raise UsageError(f"its key is '{expected}'. Put a minus sign first, or give answer_type = string.")
    return "string" if _number(expected) is None else "number"


def _expected(entry: TaskFields) -> str:
    # GSM8K gives its working, and then the key after four hashes.
    return entry.text("expected").rpartition("####")[2].strip()


def _keys(entry: TaskFields, answer_type: AnswerType) -> tuple[AnswerKey, ...]:
    if answer_type == "code":
        return ()
    if answer_type == "label":
        return (AnswerKey(type="string", value=_label(entry, "expected")),)
    if answer_type != "multi":
        return (_key(entry, answer_type),)
    shared = {"precision": entry.value("precision")}
    parts = [
        TaskFields(shared | (part if isinstance(part, dict) else {"expected": part}))
        for part in entry.items("expected", ";") or [""]
    ]
    return tuple(_key(part, _answer_type(part)) for part in parts)


def _key(entry: TaskFields, answer_type: AnswerType) -> AnswerKey:
    expected = _expected(entry)
    if not expected:
        raise UsageError("it has no key. Give it in 'expected'.")
    if answer_type != "number":
        return AnswerKey(type="string", value=expected)
    precision = _precision(entry.text("precision"))
    value = _number(expected, precision)
    if value is None:
        raise UsageError(f"its key '{one_line(expected, 40)}' is not a number. Mend it or its answer_type.")
    return AnswerKey(type="number", value=value, precision=precision)


def _precision(written: str) -> int | None:
    if not written:
        return None
    places = re.fullmatch(r"(-?\d{1,2})(\.0*)?", _number(written) or "")
    if not places:
        raise UsageError(f"'precision' is a count of decimal places, not '{one_line(written, 30)}'.")
    return int(places[1])


def _number(written: str, precision: int | None = None) -> str | None:
    """Read a key as a plain number. 1,234 is 1234, unless three decimal places are asked for."""
    text = _AROUND_NUMBERS.sub("", written).replace("−", "-")
    if len(text) > _MOST_DIGITS:
        return None
    if _DECIMAL_COMMA.fullmatch(text) and (precision == 3 or not _THOUSANDS.fullmatch(text)):
        text = text.replace(".", "").replace(",", ".")
    elif _THOUSANDS.fullmatch(text):
        text = text.replace(",", "")
    if _RATIO.fullmatch(text):
        return text
    return format(Decimal(text), "f") if _NUMBER.fullmatch(text) else None


def _label(entry: TaskFields, name: str) -> Label:
    written = entry.text(name)
    if label := label_in(written):
        return label
    raise UsageError(f"'{name}' cannot be '{one_line(written, 30)}'. {suggest(written, get_args(Label))}")


def _tests(entry: TaskFields, name: str) -> tuple[str, ...]:
    tests = entry.texts(name)
    if flaw := tests and flaw_in_tests("\n".join(tests)):
        raise UsageError(f"its '{name}' {flaw}. Write each as: assert f(1) == 2")
    return tests
