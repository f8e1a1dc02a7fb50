import pytest

from naysay.protocols.octagon.parsing.artifact import read_artifact
from naysay.protocols.octagon.parsing.criteria import bar_gaps, falsifiability


def bars(text):
    return [f"{c.kind} {c.metric} {c.comparator} {c.value:g}" for c in read_artifact(text).criteria]


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("the error rate exceeds 0.25", "error rate > 0.25"),
        ("it raises alerts with >20% false positive rate", "false positive rate > 0.2"),
        ("the module fails to achieve >70% accuracy", "accuracy <= 0.7"),
        (
            "it fails to achieve at least 70% accuracy on the held-out set",
            "accuracy on the held-out set < 0.7",
        ),
        ("it cannot distinguish between habit and need with >70% accuracy", "accuracy <= 0.7"),
        ("it cannot tell habit from need (accuracy <60%)", "accuracy < 0.6"),
        ("it fails to sort them or flags users with >15% false positives", "false positives > 0.15"),
        ("it cannot keep the false positive rate below 10%", "false positive rate >= 0.1"),
        ("recall does not exceed 0.5", "recall <= 0.5"),
        ("recall does not reach 80%", "recall < 0.8"),
        ("AUC is no better than 0.55", "AUC <= 0.55"),
        ("precision drops below 65 percent", "precision < 0.65"),
        ("latency is over 200ms", "latency > 200"),
        ("`churn_rate` ≥ .4", "churn_rate >= 0.4"),
        ("F1 is 0.6 or lower", "F1 <= 0.6"),
        ("$R^2 < 0.3$", "R^2 < 0.3"),
        (r"\(p \geq 0.05\)", "p >= 0.05"),
        ("the\n𝑅\n2\nR \n2\n  value is too low (<0.3)", "R2 value < 0.3"),
        ("\n𝐹\n1\n<\n0.75\nF1<0.75 on the sample", "F1 < 0.75"),
        ("more than 1,500 alerts fire", "alerts fire > 1500"),
        ("more than 5% of readers are flagged", "share of readers are flagged > 0.05"),
        ("accuracy over 30 days is under 0,6", "accuracy over 30 days < 0.6"),
        ("fewer than 3 of 4 tests pass", "tests pass < 0.75"),
        ("the return rate drops below 85%", "return rate < 0.85"),
        ("it cannot tell habit from need (>30% misclassification)", "misclassification > 0.3"),
        ("it shows an inability to exceed 65% accuracy", "accuracy <= 0.65"),
        ("accuracy can't beat 70%", "accuracy <= 0.7"),
        ("it gives 25% false positives or more", "false positives >= 0.25"),
        ("more than half of the alerts are wrong", "share of the alerts are wrong > 0.5"),
        ("the gain is less than 5 percentage points", "gain < 0.05"),
        ("the correlation is weaker than 0.3", "correlation < 0.3"),
        ("it fails to reduce false positives below 10%", "false positives >= 0.1"),
        ("on at least 1,000 sessions, with n ≥ 200, AUC < 0.6", "AUC < 0.6"),
        ("the cohorts overlap by more than 40%", "cohorts overlap > 0.4"),
        ("Cohen's d < 0.5", "Cohen's d < 0.5"),
        ("false positives are too frequent (e.g., >10%)", "false positives are too frequent > 0.1"),
    ],
)
def test_a_failing_bar_is_read_in_any_of_its_wordings(condition, expected):
    assert bars(f"It is not viable if {condition}.") == [f"fail {expected}"]


@pytest.mark.parametrize(
    "text",
    [
        "It is viable if recall > 0.8 and not viable if recall < 0.5.",
        "Viable if recall > 0.8; falsified if recall < 0.5.",
        "If recall > 0.8 it is viable, but if recall < 0.5 it is not.",
        "If recall > 0.8, the idea is viable. If recall < 0.5, it's not.",
        "Recall > 0.8 proves it viable and recall < 0.5 proves it non-viable.",
        "**Viable if:**\n- recall > 0.8\n\n**NOT viable if:**\n- recall < 0.5",
        "The tool is VIABLE if:\n\n1. recall > 0.8\n\nThe tool is NOT VIABLE if:\n\n1. recall < 0.5",
        "Viable if:\n\nrecall > 0.8\nNot viable if:\n\nrecall < 0.5\n\nLater we might want recall > 0.99.",
        "### Success criteria\nrecall > 0.8\n### Failure criteria\nrecall < 0.5\n### Next\nrecall > 0.99",
        "✅ PASS: recall > 0.8\n❌ FAIL: recall < 0.5",
        "What would prove it viable\nrecall > 0.8\nWhat would prove it is not viable\nrecall < 0.5",
        "Viability proof: recall > 0.8\nFalsification: recall < 0.5",
        "Proof of viability: The run must show the following:\nrecall > 0.8\n"
        "Proof of non-viability:\nrecall < 0.5",
        "| Metric | Viable | Not viable |\n|---|---|---|\n| recall | > 0.8 | < 0.5 |",
        "Outcome\tCondition\nViable\trecall > 0.8\nNot viable\trecall < 0.5",
        "```python\n# Viable if: recall > 0.8\n# Not viable if: recall < 0.5\nx = 1\n```",
        "Draft: viable if recall > 0.7.\n\n"
        "CONVERGENCE STATEMENT\nViable if recall > 0.8. Not viable if recall < 0.5.",
        "Viable if: recall > 0.6\nNot viable if: recall < 0.1\nOn second thoughts:\n"
        "Viable if: recall > 0.8\nNot viable if: recall < 0.5",
        "It is empirically validated if recall > 0.8. It is not currently viable if recall < 0.5.",
        "CONVERGENCE STATEMENT\nIf it gets:\nrecall > 0.8\nthen ship it. If recall < 0.5, think again.",
        "Proves viability: recall > 0.8. Proves non-viability: recall < 0.5.",
        "Viable if: recall > 0.8\nNot viable if:\n- recall < 0.5 at every feasible setting",
        "Recall > 0.8 would prove it viable. Recall < 0.5 would falsify its viability.",
        "Recall above 0.8 proves viability; below 0.5 disproves it.",
        "If recall > 0.8, LOANS is viable. If recall < 0.5, LOANS is not.",
        "It is viable if recall > 0.8; if recall < 0.5, the approach needs rethinking.",
        "Success means recall > 0.8, while anything under 0.5 means failure.",
        "Go if recall > 0.8, no-go if recall < 0.5.",
        "6. What would prove it viable\nrecall > 0.8\n\n7. What would prove it not viable\nrecall < 0.5",
        "The result that would bear it out: recall > 0.8.\nThe result that would sink it: recall < 0.5.",
        "If it gets:\n- recall > 0.8\n\nThen it is viable.\n\n"
        "If it gets:\n- recall < 0.5\n\nIt is not viable.",
        "If recall > 0.8:\nIt is viable.\nIf recall < 0.5:\nIt is not viable.",
        "Viable if:\nrecall > 0.8\nInconclusive if:\nrecall > 0.6\nNot viable if:\nrecall < 0.5\n"
        "Limitations:\nIt needs more than 20 sessions.",
        "CONVERGENCE STATEMENT\nA (viable): recall > 0.8\nB (not viable): recall < 0.5\n"
        "C (inconclusive): recall > 0.6",
        "If recall > 0.8 → viable. If recall < 0.5 → not viable.",
        "CONVERGENCE STATEMENT\nSuccess looks like recall > 0.8.\nFailure would be recall < 0.5.",
    ],
)
def test_each_bar_takes_the_side_that_it_was_written_under(text):
    assert [bar.lower() for bar in bars(text)] == ["pass recall > 0.8", "fail recall < 0.5"]


def test_one_sentence_may_hold_several_bars():
    text = "It is viable if it achieves 85% accuracy with a false positive rate under 10%, and 90%+ recall."
    assert bars(text) == ["pass accuracy >= 0.85", "pass false positive rate < 0.1", "pass recall >= 0.9"]


def test_a_list_may_have_lost_its_bullets_and_kept_its_blank_lines():
    text = "Not viable if:\n\nrecall < 0.5\n\nlatency > 200 ms\n\nLater we might want recall > 0.99."
    assert bars(text) == ["fail recall < 0.5", "fail latency > 200"]


def test_one_denial_covers_each_bar_that_was_to_be_reached():
    text = "Not viable if it fails to achieve >70% precision and >60% recall, or >20% false positives."
    assert bars(text) == ["fail precision <= 0.7", "fail recall <= 0.6", "fail false positives > 0.2"]


@pytest.mark.parametrize(
    "condition",
    [
        "it works without exceeding a 10% false positive rate",
        "it does not flag more than 10% of experts",
        "it has a maximum false positive rate of 10%",
    ],
)
def test_a_passing_bar_may_be_a_ceiling(condition):
    (bar,) = read_artifact(f"Viable if {condition}.").criteria
    assert (bar.kind, bar.comparator, bar.value) == ("pass", "<=", 0.1)


@pytest.mark.parametrize(
    "ending",
    [
        "Otherwise it is not viable.",
        "If it misses these thresholds, it is not viable.",
        "It is not viable if it misses either metric.",
        "It is not viable if either threshold cannot be met.",
    ],
)
def test_otherwise_makes_the_passing_bar_the_failing_one(ending):
    assert bars(f"Viable if F1 >= 0.8. {ending}") == ["pass F1 >= 0.8", "fail F1 < 0.8"]


def test_numbers_in_tests_and_code_are_no_criteria():
    text = (
        "Input: viable seeds > 3\nExpected: F1 > 0.9 if viable\nProves: it sorts\n\n"
        "```python\nif score > 0.7: return 'viable'\n```\nNot viable if nobody uses it."
    )
    assert bars(text) == []


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Not viable if recall < 0.5.", "quantitative"),
        ("Not viable if any test fails.", "test_suite"),
        ("If all tests pass, it is viable. If not, it isn't.", "test_suite"),
        ("CONVERGENCE STATEMENT\nIf the suite fails, the signals are too weak.", "test_suite"),
        ("Not viable if Test 1 and Test 2 give the same class.", "test_suite"),
        ("Not viable if <3/4 unit tests pass.", "test_suite"),
        ("Not viable if test 2 fails or accuracy on the tests is < 60%.", "quantitative"),
        ("Viable if recall > 0.9. Not viable if readers find it insulting.", "qualitative"),
        ("Viable if recall > 0.9.", "none"),
        ("Viable if:\nNot viable if:\n", "none"),
        ("I aim to prove or falsify the motion: here is a module.", "none"),
    ],
)
def test_falsifiability_goes_by_what_would_sink_it(text, kind):
    assert falsifiability(read_artifact(text).failing) == kind


@pytest.mark.parametrize(
    ("failing", "notes"),
    [
        ("FPR > 25%", ["false positive rate from 0.1 to 0.25 neither passes nor fails"]),
        ("FPR > 5%", ["false positive rate from 0.05 to 0.1 both passes and fails"]),
        ("FPR >= 10%", []),
        ("recall < 0.5", ["its pass and fail bars are on different metrics"]),
    ],
)
def test_a_gap_between_the_bars_is_noted(failing, notes):
    artifact = read_artifact(f"Viable if false positives < 0.1. Not viable if {failing}.")
    assert bar_gaps(artifact.passing, artifact.failing) == notes
