import csv
import json
import re
from pathlib import Path

import pytest

from naysay.analysis.study.tasks.generator import generate
from naysay.analysis.study.tasks.grading import Grader
from naysay.analysis.study.tasks.task_file import load_tasks
from naysay.config.models import Sandbox
from naysay.errors import UsageError
from support.studies import study


def tagged(tag, type):
    found = [task for task in generate(90, 3, "hard", [type]) if task["tags"] == [tag]]
    assert len(found) >= 10
    return found


@pytest.mark.parametrize("difficulty", ["easy", "medium", "hard"])
def test_generated_tasks_load_and_their_keys_grade_as_right(difficulty):
    study("tasks", "--count", 120, "--seed", 5, "--difficulty", difficulty, "-o", "tasks.json")
    tasks = load_tasks(Path("tasks.json"))
    assert len({task.prompt for task in tasks}) == 120
    assert {task.type for task in tasks} == {"math", "data", "code"}
    for task in tasks:
        if task.type == "code":
            assert len(task.hidden_tests) >= 10 and not any(
                test in task.question for test in task.hidden_tests
            )
        else:
            assert Grader(Sandbox()).grade(task, f"FINAL: {task.expected}").verdict == "right"


def test_a_seed_gives_the_same_tasks_and_no_seed_gives_fresh_ones():
    assert generate(9, 1) == generate(30, 1)[:9] != generate(9, 2)
    fresh = json.loads(study("tasks", "--count", 3).stdout)
    assert fresh["tasks"] == generate(3, fresh["seed"])


def test_an_existing_file_is_left_alone():
    Path("tasks.json").write_text("mine")
    with pytest.raises(UsageError, match="--force"):
        study("tasks", "-o", "tasks.json")
    assert Path("tasks.json").read_text() == "mine"


def test_a_sequences_key_follows_from_its_prompt_in_closed_form():
    for task in tagged("recurrence", "math"):
        _, first, times, plus, modulus, steps = map(int, re.findall(r"\d+", task["prompt"]))
        assert task["expected"] == (times**steps * first + plus * (times**steps - 1) // (times - 1)) % modulus


def test_a_tables_key_follows_from_its_prompt():
    for task in tagged("share", "data"):
        _, table, question = task["prompt"].split("\n\n")
        rows = [row for row in csv.DictReader(table.splitlines()) if row["valid"] == "yes"]
        own = sum(int(row["moths"]) for row in rows if f"at {row['site']}?" in question)
        assert task["expected"] == pytest.approx(
            100 * own / sum(int(row["moths"]) for row in rows), abs=0.005
        )


def test_hidden_tests_catch_code_that_does_nothing():
    for task in generate(40, 1, "easy", ["code"]):
        with pytest.raises(AssertionError):
            exec("\n".join(task["hidden_tests"]), {"transform": lambda items: items})
