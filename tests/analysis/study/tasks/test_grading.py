import pytest

from naysay.analysis.study.tasks.fields import TaskFields, task_from
from naysay.analysis.study.tasks.grading import Grader
from naysay.answers.final_answer import ballot_in
from naysay.config.models import Sandbox

DOUBLE = {"function": "f", "visible_tests": ["assert f(1) == 2"], "hidden_tests": ["assert f(5) == 10"]}
TWICE, ADDED = "def f(x):\n    return 2 * x", "def f(x):\n    return add(x, x)"


def fenced(*blocks):
    return "\nAnd then:\n".join(f"```python\n{block}\n```" for block in blocks)


def verdict(reply, **fields):
    task = task_from(TaskFields({"prompt": "?", **fields}), 1)
    return Grader(Sandbox(), unsafe_code=True).grade(task, reply).verdict


@pytest.mark.parametrize(
    ("reply", "key", "due"),
    [
        ("So.\nFINAL: **12**", "12", "right"),
        ("**Final answer:** $1,234.50.", "1234.5", "right"),
        ("FINAL: 3\nWait.\nFINAL: 12", "12", "right"),
        ("FINAL: 3 * 4 = 12 eggs (from 3 hens)", "12", "right"),
        (r"which gives \boxed{\frac{3}{4}} in all", "0.75", "right"),
        ("Adding them up, the answer is −7.", "-7", "right"),
        ("Some working.\n#### 72", "72", "right"),
        ("FINAL: 75%", "0.75", "right"),
        ("FINAL: 1234/5678", "617/2839", "right"),
        ("FINAL: 3.14159", "3.14", "right"),
        ("12", "12", "right"),
        ("<answer>12</answer>", "12", "right"),
        ("FINAL = 12", "12", "right"),
        ("The answer is 12. She sells 9 eggs.", "12", "right"),
        ("FINAL: 0.333", "1/3", "right"),
        ("FINAL: 0.3", "1/3", "wrong"),
        ("FINAL: 12.46", "12.5", "wrong"),
        ("The answer is correct, as step 2 shows.", "2", "no_answer"),
        ("Answer:\nFirst she has 16 eggs.\nShe ends with 18.", "16", "no_answer"),
        ("Step 1", "1", "no_answer"),
        ("FINAL: (B)", "b", "right"),
        ("FINAL: Elm (5.2 a trap)", "Elm", "right"),
        ("FINAL: Elm (or Ash)", "Elm", "wrong"),
        ("The answer is therefore Elm.", "Elm", "right"),
        ("FINAL: 3 and Elm", [3, "elm"], "right"),
        ("FINAL: 12.4", "12", "wrong"),
        ("FINAL: -12", "12", "wrong"),
        ("FINAL: 120", "12", "wrong"),
        ("FINAL: 3.15", "3.14", "wrong"),
        ("FINAL: 9007199254740993", "9007199254740992", "wrong"),
        ("FINAL: 12 or 13", "12", "no_answer"),
        ("FINAL: at least 12", "12", "no_answer"),
        ("FINAL:\nShe has 12 eggs and eats 3.", "12", "no_answer"),
        ("FINAL: Both have merit", "12", "no_answer"),
        ("They lost in the semifinal: 12", "12", "no_answer"),
        ("There are 12 of them, or so I think.", "12", "no_answer"),
        ("", "12", "no_answer"),
        ("FINAL: `New  York`.", "new york", "right"),
        ("FINAL: 9:05", "09:05", "right"),
        ("FINAL: York", "New York", "wrong"),
        ("FINAL: Reparameterization", "reparametrisation", "right"),
        ("FINAL: not a discovery", "discovery", "no_answer"),
        ("FINAL: 3; Elm", [3, "elm"], "right"),
        ("FINAL: 1,200, Elm", [1200, "elm"], "right"),
        ("FINAL: Elm; 3", [3, "elm"], "wrong"),
        ("FINAL: 3", [3, "elm"], "wrong"),
    ],
)
def test_an_answer_is_read_as_a_person_would_read_it(reply, key, due):
    assert verdict(reply, expected=key) == due


def test_precision_sets_how_near_a_number_must_be():
    assert verdict("FINAL: 12.004", expected=12, precision=2) == "right"
    assert verdict("FINAL: 12.006", expected=12, precision=2) == "wrong"


@pytest.mark.parametrize(
    ("reply", "due"),
    [
        ("```python\ndef f(x):\n    return 2 * x\n```\nUse:\n```python\nprint(f(3))\n```", "right"),
        ("def f(x):\n    return x + x", "right"),
        ("Here it is:\ndef f(x):\n    return x + x", "right"),
        ("Here: ```python\ndef f(x):\n    return x + x```\nDone.", "right"),
        ("~~~python\nf = lambda x: 2 * x\n~~~", "right"),
        (fenced("def f(x):", TWICE), "right"),
        (fenced(TWICE, "from double import f\nprint(f(1))"), "right"),
        (fenced(TWICE, "import nose\ndef test_f():\n    assert f(1) == 2"), "right"),
        (fenced("K = 2", "def g(x):\n    return K * x", "def f(x):\n    return g(x)"), "right"),
        (fenced("from operator import add\ndef f(x):\n    return x\nassert f(1) == 2", ADDED), "right"),
        (fenced(TWICE, "def f(x):\n    return x + 1"), "wrong"),
        ("```python\ndef f(x):\n    return x + 1\n```", "wrong"),
        ("```python\nimport sys\nsys.exit(0)\n```", "wrong"),
        ("I would double it.", "no_answer"),
    ],
)
def test_code_must_pass_the_hidden_tests_too(reply, due):
    assert verdict(reply, **DOUBLE) == due


def test_one_answer_in_many_spellings_is_one_vote():
    replies = ["FINAL: 1,200", "FINAL: $1200.00", "The answer is 1200 pens."]
    assert {ballot_in(reply, "number") for reply in replies} == {"1200"}
