import json
from pathlib import Path

import pytest

from naysay.analysis.study.tasks.task_file import load_tasks
from naysay.errors import UsageError
from support.shared import shared_data


def load(name, text, encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return load_tasks(Path(name))


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        (
            "a.json",
            '{"tasks": [{"id": "a", "prompt": "One?", "expected": 1.5},'
            '{"id": "b", "prompt": "Two?", "expected": 2000}]}',
            "utf-8",
        ),
        (
            "a.json",
            '[{"ID": "a", "Question": "One?", "Answer": "1.5"},'
            '{"id": "b", "prompt": "Two?", "expected": 2e3}]',
            "utf-16",
        ),
        (
            "a.jsonl",
            '{"id": "a", "question": "One?", "answer": "So 3/2.\\n#### 1.5"}\r\n\r\n'
            '{"id": "b", "question": "Two?", "answer": "#### 2,000"}',
            "utf-8-sig",
        ),
        ("a.csv", 'id,prompt,expected\na,One?,1.5\nb,Two?,"$2,000"\n', "utf-8"),
        ("a.csv", "My tasks;;\r\n\r\nID;Prompt;Expected\r\na;One?;1,5\r\n;;\r\nb;Two?;2000\r\n", "utf-8-sig"),
        ("a.txt", "Id\tQuestion\tAnswer\tAnswer Type\na\tOne?\t1,5\tNUMBER\nb\tTwo?\t2 000\t\n", "utf-16"),
    ],
)
def test_tasks_load_however_they_were_saved(name, text, encoding):
    found = [(task.id, task.prompt, task.answer_type, task.expected) for task in load(name, text, encoding)]
    assert found == [("a", "One?", "number", "1.5"), ("b", "Two?", "number", "2000")]


def test_the_pilots_form_loads_with_parts_and_shared_test_code():
    parts = [
        {"answer_type": "number", "expected": 2.5, "precision": 2},
        {"answer_type": "string", "expected": "07"},
    ]
    tests = {"visible_tests": ["assert near(f(1), 1)"], "hidden_tests": ["assert f(77) == 77"]}
    tasks = [
        {
            "id": "m",
            "type": "data",
            "prompt": "Two things? FINAL: a; b",
            "answer_type": "multi",
            "expected": parts,
        },
        {"id": "c", "type": "code", "prompt": "Write f.", "answer_type": "code", "function": "f", **tests},
    ]
    multi, code = load(
        "a.json", json.dumps({"test_prelude": "def near(a, b): return a == b", "tasks": tasks})
    )
    assert [(key.type, key.value) for key in multi.keys] == [("number", "2.5"), ("string", "07")]
    assert multi.question == multi.prompt
    assert "def near" in code.question and "near(f(1), 1)" in code.question and "77" not in code.question


def test_gsm8k_loads_as_it_is_and_keeps_its_working_out_of_the_question():
    tasks = load_tasks(shared_data("gsm8k/test-first-200.jsonl"))
    assert len(tasks) == 200 and {task.answer_type for task in tasks} == {"number"}
    assert tasks[0].expected == "18" and not any("<<" in task.question for task in tasks)


def test_every_problem_is_named_at_once():
    with pytest.raises(UsageError) as refusal:
        load(
            "a.csv",
            "id,prompt,expected,answer_type\na,One?,1,\nb,Two?,,\na,Three?,3,\nc,Four?,x,number\nd,Five?,5,numbr\n",
        )
    for part in (
        "4 problems",
        "line 3: it has no key",
        "line 2 and line 4 have the same id, 'a'",
        "'x' is not a number",
        "Did you mean 'number'",
    ):
        assert part in str(refusal.value)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.json", "", "holds no task"),
        ("a.json", '{"tasks": []}', "holds no task"),
        ("a.jsonl", '{"prompt": "a", "expected": 1}\n{"prompt": "b",', "line 2: this is not valid JSON"),
        ("a.json", "[1, 2]", "task 1: a task is an object"),
        ("a.json", "[" * 100_000, "nested past the limit"),
        ("a.json", '[{"prompt": "a", "function": "f"}]', "no 'hidden_tests'"),
        ("a.json", '[{"prompt": "a", "hidden_tests": ["f(1) == 2"]}]', "assert nothing"),
        ("a.json", '[{"prompt": "a", "expected": NaN, "answer_type": "number"}]', "not a number"),
        ("a.csv", "prompt,expected\nOne?,#N/A\n", "line 2: its key is '#N/A'"),
        ("a.csv", "prompt,expected,precision\nOne?,1,0.01\n", "count of decimal places"),
        ("a.csv", "id,prompt\na,One?\n", "no column 'expected'"),
        ("a.csv", "claim,label\nOne,discovery\nTwo,discovry\n", "line 3.*Did you mean 'discovery'"),
        ("a.csv", "claim,label,people\nOne,discovery,maybe\n", "'people' cannot be 'maybe'"),
    ],
    ids=lambda value: value[:30],
)
def test_a_file_that_cannot_be_used_says_why(name, text, cause):
    with pytest.raises(UsageError, match=cause):
        load(name, text)


@pytest.mark.parametrize("key", ["(12.5)", "12.5-"])
def test_an_accountants_negative_is_not_taken_for_a_string(tmp_path, key):
    (path := tmp_path / "tasks.csv").write_text(f"id,prompt,expected\nt1,What was the loss?,{key}\n")
    with pytest.raises(UsageError, match=r"line 2.*minus sign"):
        load_tasks(path)
