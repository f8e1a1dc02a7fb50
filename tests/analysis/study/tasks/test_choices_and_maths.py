import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from naysay.analysis.study.config.saved_plan import settled
from naysay.analysis.study.config.study_file import load_study_file
from naysay.analysis.study.run.outcomes import recorded_outcomes
from naysay.analysis.study.run.runner import StudyRun
from naysay.analysis.study.tasks import maths
from naysay.analysis.study.tasks.fields import TaskFields, task_from
from naysay.analysis.study.tasks.grading import Grader
from naysay.answers.final_answer import ballot_in
from naysay.config.models import Sandbox
from naysay.providers.base import Host
from support.seats import Seats
from support.shared import shared_data
from support.studies import write_study

CELL = "Which makes ATP?\nA) Nucleus\nB) Mitochondria\nC) E. coli\nD) Both A and B"


def is_right(answer, key, prompt="?"):
    task = task_from(TaskFields({"prompt": prompt, "expected": key}), 1)
    return Grader(Sandbox()).grade(task, f"So.\nFINAL: {answer}").verdict == "right"


@pytest.mark.parametrize(
    ("key", "prompt", "right", "not_right"),
    [
        (
            "B",
            "?",
            ["B) Mitochondria", "**(B)** Golgi", "B: 12", "Golgi (B)"],
            ["AB", "B or C", "B) x or C) y"],
        ),
        ("D", "?", ["Option D", "choice (d)", "D - Both A and B"], ["Don't know", "Option D is wrong"]),
        (
            "C",
            "?",
            ["C. The pressure doubles", "C (it doubles)"],
            ["A or C", "C, D", "C. elegans", "C (or D)"],
        ),
        ("A", "?", ["A) Vitamin C"], ["A or C", "A cat", "A and B", "A) and B)", "Not A"]),
        ("B", CELL, ["Mitochondria", "B Mitochondria", "b) mitochondria."], ["B) Nucleus", "Both A and B"]),
        ("C", CELL, ["E. coli", "C) E. coli"], ["A) E. coli"]),
        ("Mitochondria", CELL, ["B", "B) Mitochondria"], ["A", "A) Mitochondria"]),
        ("5", "?", ["x = 5", "5 a day", "5kg", "$5/h"], ["5x", "5 y", "x + 5", "5i", "ln 5", "x = 2, y = 5"]),
        (
            "12",
            "?",
            ["12 km", "3 x 4 = 12", "12 km/h", "12 eggs!"],
            ["12!", "12 factorial", "2x = 12", "1**2"],
        ),
        ("0", "?", ["f(2) = 0"], ["3x + 4y + 14 = 0", "x + y = 0", "x^2 - 1 = 0"]),
        ("3", "?", ["3 Boote"], ["3 Millionen", "3 millones", "3 Mio.", "3万", "3 million", "3 dozen"]),
        ("1.2", "How many, in millions?", ["1.2 million"], ["1.2 thirds"]),
        ("n", "?", ["n"], ["n!"]),
    ],
)
def test_choices_and_numbers(key, prompt, right, not_right):
    assert [answer for answer in right + not_right if is_right(answer, key, prompt)] == right


def test_a_choice_in_many_spellings_is_one_vote():
    replies = ["FINAL: B", "FINAL: B) Mitochondria", "FINAL: Option B", "FINAL: mitochondria"]
    assert {ballot_in(reply, "string", CELL) for reply in replies} == {"b"}


FORMULAS = [
    (r"\begin{pmatrix} 1 \\ 2 \end{pmatrix}", [r"\begin{pmatrix}1\\4/2\end{pmatrix}"], ["1", "2"]),
    (r"(-\infty, 0]", ["(-∞, 0]"], [r"(-\infty, 0)"]),
    (r"\frac{3}{4}", ["0.75", "3/4", r"\dfrac{6}{8}"], ["0.7", r"\frac{4}{3}", r"\frac{3}{4}x"]),
    ("x^2+1", [r"\(x^2 + 1\)", "1 + x²", "y = x**2 + 1"], ["x^{2+1}", "x^2 - 1", "x^2 + 1 = 0"]),
    (r"2\pi", ["2π", r"\pi \cdot 2", "2*pi"], ["2", r"2\pi h", r"2\pi or 3\pi", r"not 2\pi"]),
    (r"\left( 3, \frac{\pi}{2} \right)", [r"$(3, \frac{\pi}{2})$", "(3, π/2)"], [r"(\frac{\pi}{2}, 3)"]),
    (r"90^\circ", ["90", "90°", "90 degrees"], ["9", "90!"]),
    (r"\sqrt{x+1}", ["√(x+1)", "(1+x)^{1/2}"], [r"\sqrt{x}+1"]),
    (r"3\sqrt{2}", [r"\sqrt{18}", "3√2 cm"], [r"x + y = 3\sqrt{2}", "3", "2"]),
    ("3x + 4y + 14 = 0", ["3x+4y = -14"], ["0", "14"]),
]


@pytest.mark.parametrize(("key", "right", "not_right"), FORMULAS)
def test_math_verify_grades_a_formula_from_any_thread(key, right, not_right):
    with ThreadPoolExecutor(2) as threads:
        verdicts = list(threads.map(lambda answer: is_right(answer, key), right + not_right))
    assert [answer for answer, ok in zip(right + not_right, verdicts, strict=True) if ok] == right


@pytest.mark.parametrize(("key", "right", "not_right"), FORMULAS)
def test_without_math_verify_there_is_no_false_credit(monkeypatch, key, right, not_right):
    monkeypatch.setattr(maths, "installed", lambda: False)
    assert [answer for answer in [key, *not_right] if is_right(answer, key)] == [key]


def test_an_answer_that_takes_too_long_is_wrong_and_the_next_is_graded(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(maths, "_MOST_SECONDS", 0.2)
        assert not is_right("9^{9^{9^{9}}}", r"2\pi")
    assert is_right(r"\pi + \pi", r"2\pi")


@pytest.mark.parametrize(
    "key", ["New York", "2020-01-05", "09:05", "[1, 2, 3]", "C++", "km/h", "x-ray", r"\text{east}", "B12"]
)
def test_other_keys_are_not_mathematical(key):
    assert not maths.is_mathematical(key)


async def test_a_study_warns_before_it_spends_and_is_graded_again_with_the_extra(
    database, monkeypatch, tmp_path
):
    monkeypatch.chdir(tmp_path)
    tasks = [{"id": id, "prompt": "?", "expected": key} for id, key in (("surd", r"3\sqrt{2}"), ("sum", 4))]
    plan = settled(database, load_study_file(write_study(tasks, ["single"])))
    seats = Seats(lambda asked: r"FINAL: \sqrt{18}")
    with monkeypatch.context() as patch:
        patch.setattr(maths, "installed", lambda: False)
        study = StudyRun(database, plan, seats, Host(), unsafe_code=True)
        assert any("1 task (surd)" in line and "naysay[maths]" in line for line in await study.prepare())
        assert not seats.asked
        await study.run(lambda outcome: None)
    assert not any(outcome.right for outcome in study.outcomes.values())
    assert sum(each.right for each in recorded_outcomes(database, plan, plan.grader(True)).values()) == 1


def test_gsm8k_solutions_are_right_against_their_own_key_only():
    lines = shared_data("gsm8k/test-first-200.jsonl").read_text("utf-8").splitlines()
    grader = Grader(Sandbox())
    for row in map(json.loads, lines):
        task = task_from(TaskFields(row), 1)
        assert grader.grade(task, row["answer"]).verdict == "right"
        for answer in (f"{task.expected}x", f"{task.expected}1", f"{task.expected} Millionen"):
            assert task.expected == "0" or not is_right(answer, task.expected, task.prompt)
