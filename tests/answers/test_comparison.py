import pytest

from naysay.answers.comparison import compare

QUESTION = "Which city is the capital? (A) Lyon (B) Paris (C) Nice"

SAME = [
    ("37,5 %", "37.5%"),
    ("1.200,50", "1200.5"),
    ("„Paris“", "Paris"),
    ("「是」", "是。"),
    ("Yes", "**yes.**"),
    ("No", "false"),
    ("Regression to the mean", "“regression to the mean”"),
    ("18", "$18.00"),
    ("18 dollars", "$18 per day"),
    ("twelve", "x = 12"),
    ("1,000", "1000"),
    ("1/2", r"$\frac{1}{2}$"),
    ("0.5", r"\boxed{\dfrac12}"),
    ("75%", "0.75"),
    ("The answer is 42", "42"),
    ("x^2 + 1", "x^2+1"),
    ("B", "(b)"),
    ("B) Paris", "Paris"),
    ("Option B", "b."),
    ("是", "是。"),
]
DIFFERENT = [
    ("37,5 %", "12,5 %"),
    ("Ja", "Nein."),
    ("是的，有效", "不是"),
    ("yes", "No."),
    ("Yes, the cameras did", "No: regression to the mean"),
    ("18", "20"),
    ("-5", "5"),
    ("$18", "20 dollars"),
    ("1 1/2", "11/2"),
    ("0.33", "0.3"),
    ("She makes $18 a day", "She makes $20 a day"),
    ("A", "(B)"),
    ("Lyon", "B"),
]
UNCLEAR = [
    ("1.200", "1200"),
    ("1,500", "1,5"),
    ("(1,5)", "1.5"),
    ("rose by 5%", "fell by 5%"),
    ("5 km", "5 m"),
    ("5 km", "5000 m"),
    ("0.33", "1/3"),
    ("2", "2 million"),
    ("Yes", "Yes, but only in part"),
    ("Yes", "No effect can be ruled out"),
    ("Yes", "No-one can tell"),
    ("18", "not 18"),
    ("2x", "2"),
    ("The cameras did it", "It was the cameras"),
]


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        (*pair, expected)
        for expected, pairs in (("same", SAME), ("different", DIFFERENT), ("unclear", UNCLEAR))
        for pair in pairs
    ],
)
def test_two_answers_are_compared_alike_in_either_order(one, other, expected):
    assert (compare(one, [other], QUESTION), compare(other, [one], QUESTION)) == (expected, expected)


def test_a_bare_number_does_not_join_two_units():
    assert compare("5 m", ["5", "5 km"]) == "unclear"
