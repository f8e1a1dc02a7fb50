import pytest
from hypothesis import given
from hypothesis import strategies as st

from naysay.checks.arithmetic import check_arithmetic


@pytest.mark.parametrize(
    ("body", "claim"),
    [
        ("90/120 = 0.75", "Three in four, or 75%, were cleared."),
        ("90 / 120 × 100", "The share is 0.75."),
        ("(90 − 120) ÷ 120", "Crashes fell by 25 percent."),
        ("25% of 120", "That makes 30 crashes."),
        ("1,200 * 3 = 3,600", "The total is $3,600."),
        ("2/3", "About 66.7% agreed."),
        ("2/3", "Two thirds agreed."),
        ("6/8", "The share is 3/4."),
        ("sqrt(2)", "The diagonal is 1.414 m."),
        ("√144 + 2^3", "It comes to 20."),
        ("rate = 17 x 23", "17 × 23 = 391"),
        ("0.75 = 90/120", "The ratio is 0.75"),
        (r"\frac{90}{120} \times 100", "It is 75%."),
        ("(16 eggs - 3 - 4) * $2", "FINAL: **18**"),
        ("2(3 + 4)", "It is 14."),
        ("5! / 10 % 7", "The remainder is 5."),
        ("100 - 50", "In 3 days, 50 are left."),
        ("1.2 million * 2", "2.4 million people"),
        ("397 * 3", "roughly 1,200 people"),
        ("3/100", "The effect has p < 0.05."),
        ("75/100", "75 of 100 is 75%."),
        ("mean([1, 2, 6])", "The mean is 3."),
        ("123456789 * 987654321", "It is 121932631112635269."),
        ("The total is 1000 * 50 = 50,000", "It costs $50k."),
        ("print(600000 * 2)", "It costs $1.2M."),
        ("90/120", "比例是75%"),
    ],
)
def test_a_recomputed_figure_verifies_the_claim(body, claim):
    result = check_arithmetic(body, claim)
    assert (result.outcome, result.decisive) == ("passed", True), result


@pytest.mark.parametrize(
    ("body", "claim"),
    [
        ("90/120", "90 of 120 is 80%."),
        ("90/120 = 0.8", "The share was 80%."),
        ("(120 - 90)/120", "Crashes fell from 120 to 90, by 33%."),
        ("(120 - 90)/120 * 100", "From 120 to 90 is a fall of 40% over 3 years."),
        ("17*23", "17 × 23 = 381"),
        ("2/3", "2 of 3 is 66.6%."),
        ("20% * 100", "20% of 100 is 25."),
        ("90/120", "90 of 120 is 1%."),
        ("123456789 * 987654321", "123456789 times 987654321 is 121932631112635270."),
    ],
)
def test_a_wrong_figure_is_refuted(body, claim):
    result = check_arithmetic(body, claim)
    assert (result.outcome, result.decisive) == ("failed", True), result


@pytest.mark.parametrize(
    ("body", "claim"),
    [
        ("2 + 2 = 4", "Crashes fell by 25%."),
        ("120 - 90", "90 of 120 is 75%."),
        ("90/120", "In 2019, 90 of 120 were cleared."),
        ("(120 - 90)/120", "From 120 to 90 is a change of -25%."),
    ],
)
def test_a_sum_about_something_else_refutes_nothing(body, claim):
    result = check_arithmetic(body, claim)
    assert (result.outcome, result.decisive) == ("failed", False), result


@pytest.mark.parametrize(
    "body",
    [
        *("75", "75%", "75 = 75", "75 * 1", "0.75 * 100", "75/100", "75 + 5 - 5", "sqrt(75^2)", ""),
        *("1/0", "9^9^9^9", "999999!", "sqrt(-1)", "1+" * 600 + "1", "(" * 300 + "1+1" + ")" * 300),
        *("__import__('os').getcwd()", "(1).real + 74", "x + 1", "'a' * 75", "see above"),
    ],
)
def test_what_computes_nothing_is_invalid(body):
    assert check_arithmetic(body, "The share is 75%.").outcome == "invalid"


@pytest.mark.parametrize("claim", ["Most were cleared.", "C4 is about CO2.", "90 of 120 were cleared."])
def test_a_claim_with_no_result_cannot_be_checked(claim):
    assert check_arithmetic("90/120", claim).outcome == "invalid"


def test_meeting_a_bound_does_not_vouch_for_another_figure():
    assert not check_arithmetic("6/200", "Crashes fell by 40% (p < 0.05).").decisive


def test_the_detail_shows_the_true_value_and_the_claimed_one():
    assert check_arithmetic("90/120 = 0.8", "It was 80%.").detail == "90/120 = 0.75, not 80%"


@given(st.text("0123456789+-*/^()%!.,e√= x", max_size=30), st.text("0123456789 %.,/e<-", max_size=12))
def test_any_text_gets_an_outcome(body, claim):
    assert check_arithmetic(body, claim).outcome in ("passed", "failed", "invalid")


@pytest.mark.parametrize(
    ("expression", "stated"),
    [
        ("1700 * 23", r"$\boxed{39{,}100}$"),
        ("1700 * 23", r"\$39,\!100"),
        ("1700 * 23", r"39\,100"),
        ("(1/2) * (3/4)", r"$\frac{3}{8}$"),
        ("1/8 - 1/2", r"-\dfrac{3}{8}"),
        ("10 - 15", "–5"),
        ("1200 * 1000", "1.2 × 10⁶"),
        ("1200 * 1000", r"1.2 \times 10^{6}"),
    ],
)
def test_a_right_figure_passes_however_it_is_typeset(expression, stated):
    assert check_arithmetic(expression, f"FINAL: {stated}").outcome == "passed"
    assert check_arithmetic(f"{expression} + 700000", f"FINAL: {stated}").outcome == "failed"
