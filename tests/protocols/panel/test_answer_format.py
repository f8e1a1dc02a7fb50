from fractions import Fraction

import pytest

from naysay.answers.code_blocks import code_of
from naysay.answers.final_marker import final_of
from naysay.answers.numbers import number_in
from naysay.protocols.panel.answer_format import has_form, same_result


@pytest.mark.parametrize(
    ("text", "final"),
    [
        ("FINAL: **12**", "12"),
        ("**Final answer:** `12`.", "12"),
        ("## FINAL:\n\n$\\boxed{12}$", "12"),
        ("So it is twelve. FINAL: 12", "12"),
        ("FINAL: 11\nOr rather:\nFINAL: 12\n\nThank you.", "12"),
        ("FINAL: Both have merit", "Both have merit"),
        ("FINAL: -3", "-3"),
        ("### ✅ Final Answer: **12**", "12"),
        ("### Final Answer\n\n12", "12"),
        ("### Final Answer:\n$$\n12\n$$", "12"),
        ("FINAL:\n```\n12\n```", "12"),
        ("FINAL: 12<|im_end|>", "12"),
        ("Final Answer: The final answer is $\\boxed{Elm}$. I hope it is correct.", "Elm"),
        ("**Final Answer:**\nAfter 3 days she has:\n\\[\\boxed{12}\\]", "12"),
        ('FINAL: 12\n\nThe "FINAL:" line gives the number alone.', "12"),
        ("**Final Answer:**\n1. She sells nine.\n2. She makes 18.", None),
        ("semifinal: 3", None),
        ("SEMI-FINAL: 3", None),
        ("They lost the final: 3 to 1", None),
        ("FINAL:", None),
        ("FINAL: <answer>", None),
    ],
)
def test_only_a_whole_marker_gives_a_result(text, final):
    assert final_of(text) == final


@pytest.mark.parametrize(
    ("final", "number"),
    [
        ("$13,078.46", Fraction("13078.46")),
        ("−3 degrees", -3),
        ("3/4", Fraction(3, 4)),
        ("1.5e3", 1500),
        ("17 × 23 = 391", 391),
        ("18 = 9 × 2", 18),
        (r"\boxed{1{,}200}", 1200),
        (r"70\,000", 70000),
        ("1 200", 1200),
        ("1.2 × 10⁶", 1_200_000),
        (r"1.2 \times 10^{6}", 1_200_000),
        (r"48\,\text{cm}^{2}", 48),
        ("48 m²", 48),
        (r"90^\circ", 90),
        (r"2\frac{1}{2}", Fraction(5, 2)),
        ("2½", Fraction(5, 2)),
        ("−1/2", Fraction(-1, 2)),
        ("–5", -5),
        ("minus 5", -5),
        ("three", 3),
        *((unclear, None) for unclear in ("√2", r"2\pi", "2^2", "twenty-five", "2 and a half", "0,125")),
        *((hedged, None) for hedged in ("not 18", "18 or more", "12 (or 13)", "x >= 3", "5 ± 5")),
        ("12 or 13", None),
        ("Both have merit", None),
    ],
)
def test_a_result_is_a_number_only_if_it_has_just_one(final, number):
    assert getattr(number_in(final), "value", None) == number
    assert has_form(f"FINAL: {final}", "number") is (number is not None)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("1,000", "1000.0 pens", True),
        ("3", "-3", False),
        ("Yes", "yes.", True),
        ("x > 3", "x < 3", False),
        ("3 million", "3,000,000", True),
        ("25%", "25", False),
        ("3 million", "3 billion", False),
    ],
)
def test_results_are_compared_by_what_they_say(one, other, same):
    assert same_result(f"FINAL: {one}", f"FINAL: {other}", "final") is same


def test_the_code_is_what_defines_something_and_not_its_example():
    text = "Run:\n```sh\npip list\n```\n```python\ndef f():\n    return 1\n```\nUse:\n```\n>>> f()\n```"
    assert code_of(text) == "def f():\n    return 1"
    assert code_of("No code.") is None
    assert code_of("```python\nx = 1\n") == "x = 1"
    assert code_of("````py\ns = '''\n```\n'''\n````") == "s = '''\n```\n'''"
