"""Judging a reply against a task's key or hidden tests."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from naysay.analysis.study.tasks.maths import is_mathematical, same_maths
from naysay.analysis.study.tasks.task import AnswerKey, Task
from naysay.answers.choices import choice_in, options_in
from naysay.answers.final_answer import answer_in, ballot_in, normalised
from naysay.answers.numbers import number_in, plain
from naysay.checks.sandbox import run_code
from naysay.config.models import Sandbox
from naysay.errors import UsageError
from naysay.text import one_line

# How a question says that its answer is counted in thousands, millions or more.
_ASKS_FOR_SCALE = re.compile(r"hundred|thousand|illion|['’]000|(?:\d|[$€£]|\bin )(?:k|m|bn)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Grade:
    verdict: Literal["right", "wrong", "no_answer"]
    # The answer that was read, or for code what the tests said.
    given: str = ""
    # The same for replies that are wrong in the same way.
    ballot: str = ""


@dataclass(frozen=True)
class Grader:
    sandbox: Sandbox
    unsafe_code: bool = False

    def grade(self, task: Task, reply: str) -> Grade:
        """Grade a reply, blocking while code runs. Raises `UsageError` if grading itself cannot run."""
        answer = answer_in(reply, task.answer_type)
        if answer is None:
            return Grade("no_answer")
        if task.answer_type == "code":
            return self._run(task, answer)
        parts = _parts(answer, len(task.keys)) if task.answer_type == "multi" else [answer]
        right = len(parts) == len(task.keys) and all(
            _matches(key, part, task.prompt) for key, part in zip(task.keys, parts, strict=True)
        )
        ballot = ballot_in(reply, task.answer_type, task.prompt) or ""
        return Grade("right" if right else "wrong", one_line(answer, 200), ballot[:200])

    def _run(self, task: Task, code: str) -> Grade:
        tests = "\n".join([task.prelude, *task.visible_tests, *task.hidden_tests])
        run = run_code(code, tests, sandbox=self.sandbox, unsafe=self.unsafe_code)
        if run.ending in ("not_run", "untested"):
            raise UsageError(f"The tests of task '{task.id}' could not run. {run.problem}")
        if run.ending == "completed":
            return Grade("right", "the tests passed")
        problem = one_line(run.problem, 200)
        return Grade("wrong", problem, problem)


def _parts(answer: str, due: int) -> list[str]:
    if ";" in answer or due == 1:
        return answer.rstrip("; ").split(";")
    splits = (re.split(separator, answer) for separator in (", (?:and )?", ", (?:and )?| and "))
    return next((parts for parts in splits if len(parts) == due), answer.split(","))


def _matches(key: AnswerKey, answer: str, prompt: str) -> bool:
    if key.type == "number":
        return _same_number(key, answer, prompt)
    # It may be followed by a reason in brackets.
    readings = (answer, re.sub(r" \((?!or\b)[^()]*\)\W*$", "", answer))
    options, due = options_in(prompt), normalised(key.value)
    if re.fullmatch("[a-j]", due):
        return due == normalised(answer) or choice_in(answer.strip(), options) == due.upper()
    if (letter := choice_in(key.value, options)) in options and letter == choice_in(answer.strip(), options):
        return True
    if not is_mathematical(key.value):
        return due in map(normalised, readings)
    number = re.fullmatch(r"-?\d+(/[1-9]\d*)?", plain(key.value).strip("$°"))
    if number and _same_number(AnswerKey(type="number", value=number[0]), answer, prompt):
        return True
    return same_maths(key.value, re.sub(r" \((?!or\b)[a-z]{2,} [^()]*\)\W*$", "", answer))


def _same_number(key: AnswerKey, answer: str, prompt: str) -> bool:
    number, due, tolerance = number_in(answer), Fraction(key.value), key.tolerance
    if number is None:
        return False
    if "/" in key.value and key.precision is None and number.step * 100 <= abs(number.value):
        # A decimal of three figures or more stands for the fraction that rounds to it.
        tolerance = number.step / 2
    readings = [number.value]
    if number.scale == 1 or _ASKS_FOR_SCALE.search(prompt):
        readings.append(number.otherwise)
    return any(abs(reading - due) <= tolerance for reading in readings)
