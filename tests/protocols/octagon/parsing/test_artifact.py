import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from naysay.protocols.octagon.parsing.artifact import read_artifact
from naysay.protocols.octagon.parsing.ballot import Candidate, read_ballot
from naysay.protocols.octagon.parsing.registration import read_registration
from support.octagon import ARTIFACT_END, ARTIFACT_HEAD

WHOLE = ARTIFACT_HEAD.format(filename="loans.py") + ARTIFACT_END


@pytest.mark.parametrize(
    "head",
    [
        "Module Name: sorter.py\nLines: 350\nDependencies: numpy, scipy",
        "**File name:** `sorter.py`\n**Line count:** ~350 (with tests)\n"
        "**Dependencies**: `numpy>=1.24`, `scipy`",
        "## Module Name\n`sorter.py`\n## Estimated lines\n300-350\n## Dependencies\n"
        "- numpy (arrays)\n- scipy: stats",
        "1. Filename — sorter.py\n2. LOC: ≤350\n3. Dependencies: numpy and scipy only",
        "| Field | Value |\n|--|--|\n| File name | sorter.py |\n| Lines | 350 |\n"
        "| Dependencies | numpy, scipy |",
        "Module: sorter.py | Lines: 350 | Dependencies: numpy, scipy",
        "### sorter.py (350 lines)\nDependencies:\n```\nnumpy==2.0  # arrays\nscipy\n```",
        "Module Name: sorter.py\nLines: 350\nDependencies:\n\npython\nCopy\nimport numpy as np\n"
        "from scipy import stats",
        "Module Name: sorter.py\nLines: 350\nDependencies: Python 3.11+, numpy (arrays, means), scipy\nCore:",
        "Module Name: sorter.py\nLines: 350\nDependencies:\n\nnumpy (for sums)\nscipy (for tests)\n"
        "Core Functions",
        '```python\n"""\nFile name: sorter.py\nLines: 350\nDependencies: numpy, scipy\n"""\n```',
        "Module Name: draft.py\nLines: 900\nDependencies: torch\nNo, smaller.\n"
        "Module Name: sorter.py\nLines: 350\nDependencies: numpy, scipy",
        "Module Name: sorter.py\nLines: 900\nDependencies: torch\n\nLines: 350\nDependencies: numpy, scipy",
        "File name: sorter.py\nLines: 350\nDependencies: numpy, scipy\n"
        "```python\n# File name: other.py\n# Lines: 9\n# Dependencies: none\n```",
        "Module Name: sorter.py Lines: 350 Dependencies: numpy, scipy",
        'module_name: "sorter.py"\nlines: 350\ndependencies: ["numpy", "scipy"]\ntest_cases:',
        "I commit to one file, sorter.py, of about 350 lines. It depends only on numpy and scipy.",
        "**Filename** — `sorter.py`\n**Size** — 1 file, 350 lines\n**Requires** — numpy, scipy",
        "File name: sorter.py\nLines: 350\nDependencies: none beyond numpy and scipy",
        "File name: sorter.py\nLines: 350\nDependencies: numpy, scipy\n\nLine budget:\nLines 1-50: imports\n"
        "\nRequirements: must run offline\nLength: 30 days\nThe file name is config.json for its settings.",
        "File name: sorter.py\nLines: 350\nDependencies:\n\nnumpy>=2\n\nscipy (stats)\n\npython\nCopy",
        "```markdown\nFile name: sorter.py\nLines: 350\nDependencies: numpy, scipy\n```",
    ],
)
def test_the_fields_are_read_however_they_are_laid_out(head):
    artifact = read_artifact(f"Happy to commit.\n\n{head}\n\nThat is all.")
    assert (artifact.filename, artifact.lines, artifact.dependencies) == (
        "sorter.py",
        350,
        ["numpy", "scipy"],
    )


@pytest.mark.parametrize(
    ("said", "names"),
    [
        ("None (standard library only)", []),
        ("Python standard library only", []),
        ("stdlib only (math, json)", ["math", "json"]),
        ("Standard library only: math, json", ["math", "json"]),
        ("scikit-learn, python-Levenshtein, PyYAML", ["scikit-learn", "python-Levenshtein", "PyYAML"]),
        ("\n- Standard library: math, re\n- Third-party: numpy", ["math", "re", "numpy"]),
        ("\n\nNone. It needs no package.", []),
        ("\nTests: three", None),
    ],
)
def test_no_dependencies_differs_from_not_saying(said, names):
    assert read_artifact(f"Dependencies: {said}").dependencies == names


@pytest.mark.parametrize(
    "form",
    [
        "Input: i{n}\nExpected: e{n}\nProves: p{n}\n",
        "Input: i{n}. Expected: e{n}. Proves: p{n}.\n",
        "{n}. **Input:** i{n} → **Expected output:** e{n} → **What it proves:** p{n}\n",
        "#### Test Case {n}: a title\n- Input:\n  i{n}\n- Expected:\n  e{n}\n- Proves:\n  p{n}\n\n",
        "Test {n} (a title)\n\nInput\ni{n}\nExpected\ne{n}\nProves\np{n}\n",
        "Test {n}: i{n}\nExpected: e{n}\nProves: p{n}\n",
        "# Test {n}: a title\n# Input: i{n}\n# Expected: e{n}\n# Proves: p{n}\nrun({n})\n\n",
        'def test_{n}():\n    """\n    Input: i{n}\n    Expected: e{n}\n    Proves: p{n}\n    """\n'
        "    run()\n\n",
        "def test_{n}():\n    # p{n}\n    x = i{n}\n    assert f(x) == e{n}\n\n",
        '{{"input": "i{n}", "expected": "e{n}", "proves": "p{n}"}},\n',
        "# Test {n}: p{n}\nx = i{n}\nassert f(x) == e{n}\n\n",
        "- i{n} -> e{n} -> p{n}\n",
        "Test {n}: Input: i{n}; expected: e{n} (proves: p{n})\n",
        "Test {n}: input i{n}; expected e{n}; proves p{n}\n",
        "Input {n}: i{n}\nExpected {n}: e{n}\nWhy it matters: p{n}\n",
        "[Input: i{n}] -> [Expected: e{n}] -> [Proves: p{n}]\n",
        "**T{n} – A title**\nGiven i{n} → returns e{n} → proves p{n}\n\n",
        "- `f(i{n})` returns `e{n}`, which proves p{n}\n",
        "# {n}) i{n} -> e{n} (proves p{n})\nx = run({n})\n",
        "TC-0{n}\tInput: i{n}\tExpected: e{n}\tProves: p{n}\n",
        'dict(input=i{n}, expected=e{n}, proves="p{n}"),\n',
        "Input: i{n}. Expected: e{n}. This proves p{n}.\n",
        "Input i{n} → Expected e{n} → Proves p{n}\n",
    ],
)
def test_tests_are_read_as_lines_comments_or_code(form):
    body = "".join(form.format(n=n) for n in (1, 2, 3))
    tests = read_artifact(f"Test Cases:\n{body}CONVERGENCE STATEMENT\nNot viable if it rains.").tests
    assert len(tests) == 3
    for n, case in enumerate(tests, 1):
        assert (f"i{n}" in case.input, f"e{n}" in case.expected, f"p{n}" in case.proves) == (True, True, True)
        assert "rains" not in case.proves


@pytest.mark.parametrize(
    "table",
    [
        "| # | Input | Expected output | What it proves |\n|:-|--|--|--|\n| 1 | a | b | c |\n"
        "| 2 | d | e | f |",
        "Test\tInput (traces)\tExpected\tProves\n1. One\ta\tb\tc\n2. Two\td\te\tf",
        "Input\tExpected\tProves\na\tb\tc\nd\te\tf",
    ],
)
def test_tests_are_read_from_a_table(table):
    tests = read_artifact(f"{table}\n\nThe end.").tests
    assert [(case.input, case.expected, case.proves) for case in tests] == [("a", "b", "c"), ("d", "e", "f")]


def test_a_function_s_input_and_output_are_no_test():
    assert (
        read_artifact("def f(x: int) -> int\nInput: a number\nOutput: its double\nPurpose: to double").tests
        == []
    )


def test_tests_drafted_twice_are_counted_once():
    tests = read_artifact(WHOLE + "\nTest 2. Input: two late loans. Expected: 2. Proves: it counts.").tests
    assert [case.expected for case in tests] == ["0.", "2.", "7."]


def test_a_reply_copied_with_a_margin_reads_the_same():
    assert read_artifact(textwrap.indent(WHOLE, "    ").strip()) == read_artifact(WHOLE)


def test_a_comment_that_looks_like_a_heading_ends_nothing():
    code = "python\nCopy\n# Test Cases\ndef helper(a, b):\n    pass\n\n# CONVERGENCE STATEMENT\nlimit = 3\n"
    artifact = read_artifact(WHOLE + code)
    assert (artifact.gaps, len(artifact.tests), len(artifact.criteria)) == ([], 3, 2)


def test_signatures_are_whole_even_across_lines():
    text = (
        "class Loan:\n    pass\ndef fine(\n    days: int,\n) -> Dict[str, float]:\n"
        "- `waive(loan)`: forgives\nSee f(x)."
    )
    assert read_artifact(text).signatures == [
        "class Loan",
        "def fine(days: int) -> Dict[str, float]",
        "waive(loan)",
    ]


def test_a_signature_may_follow_the_label_that_asked_for_it():
    assert read_artifact("Classes and functions: `fit(xs: list) -> Fit`").signatures == [
        "fit(xs: list) -> Fit"
    ]


@pytest.mark.parametrize(
    ("old", "new", "gap"),
    [
        ("File name: loans.py", "", "a file name"),
        ("120", "1,200", "a line count of at most 500"),
        ("Dependencies: none", "", "dependencies"),
        ("def overdue(loans: list) -> int", "", "classes and functions with signatures"),
        (" Proves: it scales.", "", "3 or more tests (input, expected, proves)"),
        ("Viable if: recall is above 0.9.", "", "what would prove it viable"),
        (ARTIFACT_END, "", "what would prove it not viable"),
    ],
)
def test_each_missing_part_is_named(old, new, gap):
    assert read_artifact(WHOLE.replace(old, new)).gaps == [gap]


@pytest.mark.parametrize(
    ("text", "flagged"),
    [
        ("It runs on 500 synthetic traces.", True),
        ("It runs on simulated users. Real user data would need consent.", True),
        ("It runs on synthetic traces. Then it runs on the public loans dataset.", False),
        ("It runs on three examples.", False),
    ],
)
def test_an_artifact_tested_only_on_its_own_data_is_flagged(text, flagged):
    assert read_artifact(text).self_tested is flagged


PIECES = [
    *WHOLE.split(" "),
    *"\n|\t#*`:()>%𝑅",
    "```",
    "\n\n",
    "---",
    "1/0",
    "IDENTIFICATION",
    "NOMINATION",
    "class A",
]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=60), st.sampled_from(["", " "]))
def test_any_text_is_read_and_nothing_is_invented(pieces, gap):
    text = gap.join(pieces)
    assert all(section != "" for _, section in read_registration(text))
    assert all(criterion.quotation for criterion in read_artifact(text).criteria)
    nomination = read_ballot(text, "A", {"A": Candidate("alpha", "loans.py")}).nomination
    assert nomination is None or nomination.seat in ("A", None)
