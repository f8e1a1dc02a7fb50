import math
import random

import pytest
from scipy import stats

from naysay.analysis.statistics import (
    Estimate,
    auc,
    clopper_pearson,
    paired_bootstrap,
    pearson,
    wilson,
    youden,
)


def percent(estimate):
    return tuple(round(100 * each, 1) for each in (estimate.value, estimate.low, estimate.high))


def exact(successes, trials):
    return stats.binomtest(successes, trials).proportion_ci(method="exact")


@pytest.mark.parametrize(
    ("right", "published"), [(56, (87.5, 77.2, 93.5)), (62, (96.9, 89.3, 99.1)), (64, (100, 94.3, 100))]
)
def test_the_pilots_accuracies_come_out(right, published):
    assert percent(wilson(right, 64)) == published


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("better", "low", "high"), [(8, 3, 14), (2, 0, 5)])
def test_the_pilots_differences_come_out_within_one_pair(seed, better, low, high):
    found = paired_bootstrap([1] * 64, [0] * better + [1] * (64 - better), seed=seed)
    assert found.value == better / 64
    assert abs(found.low * 64 - low) <= 1 and abs(found.high * 64 - high) <= 1


def test_the_figures_are_those_of_the_first_release():
    a, b = [1, 1, 0, 1, 1], [0, 1, 1, 0, 1]
    for now, then in [
        (wilson(3, 7), (3 / 7, 0.15821692226263, 0.74954576959097)),
        (clopper_pearson(3, 7), (3 / 7, 0.09898827844253, 0.81594843235993)),
        (auc([3, 5, 4, 2], [1, 2, 3]), (5 / 6, 0.38532628512556, 0.97282331790177)),
        (paired_bootstrap(a * 4, b * 4, seed=7), (0.2, -0.15, 0.5)),
        (paired_bootstrap(a * 30, b * 30, seed=7), (0.2, 0.08, 0.32)),
    ]:
        assert (now.value, now.low, now.high) == pytest.approx(then, abs=1e-9)


@pytest.mark.parametrize("interval", [wilson, clopper_pearson])
def test_an_interval_reaches_the_end_that_the_estimate_is_at(interval):
    assert (interval(0, 9).low, interval(9, 9).high) == (0, 1)


def test_none_of_nine_reads_as_small():
    assert round(clopper_pearson(0, 9).high, 2) == 0.34


@pytest.mark.parametrize("interval", [wilson, clopper_pearson])
@pytest.mark.parametrize("counts", [(0, 0), (3, 2), (-1, 4)])
def test_impossible_counts_are_refused(interval, counts):
    with pytest.raises(ValueError, match="not a proportion"):
        interval(*counts)


@pytest.mark.parametrize(("found", "cleared"), [((0, 9), (9, 9)), ((7, 10), (12, 20)), ((5, 5), (4, 4))])
def test_youdens_j_squares_and_adds_scipys_exact_intervals(found, cleared):
    shares = [right / total for right, total in (found, cleared)]
    lows, highs = zip(exact(*found), exact(*cleared), strict=True)
    j = sum(shares) - 1
    ours = youden(found, cleared)
    assert (ours.value, ours.low, ours.high) == pytest.approx(
        (j, j - math.dist(shares, lows), j + math.dist(shares, highs))
    )
    assert -1 <= ours.low <= ours.value <= ours.high <= 1


@pytest.mark.parametrize("seed", range(5))
def test_auc_is_the_mann_whitney_share_with_ties_halved(seed):
    draw = random.Random(seed)
    positives = [draw.randint(1, 6) for _ in range(17)]
    negatives = [draw.randint(0, 5) for _ in range(40)]
    expected = sum((p > n) + (p == n) / 2 for p in positives for n in negatives) / (17 * 40)
    assert auc(positives, negatives).value == pytest.approx(expected)


def test_the_auc_interval_covers_the_truth_about_95_times_in_100():
    draw, truth = random.Random(1), stats.norm.cdf(1 / math.sqrt(2))
    found = [
        auc([draw.gauss(1, 1) for _ in range(20)], [draw.gauss(0, 1) for _ in range(25)]) for _ in range(500)
    ]
    assert 0.93 <= sum(each.low <= truth <= each.high for each in found) / 500 <= 0.985


def test_a_few_perfectly_separated_cases_do_not_read_as_certain():
    found = auc([2], [1, 1])
    assert found.value == found.high == 1 and found.low < 0.5
    assert auc([1, 1], [2]).high == pytest.approx(1 - found.low)
    assert auc([], [1]) is None and auc([1], []) is None


def test_pearson_is_undefined_for_a_constant():
    assert pearson([1, 2, 3], [1, 3, 2]) == pytest.approx(0.5)
    assert pearson([0.1] * 3, [1, 2, 3]) is None and pearson([], []) is None


@pytest.mark.parametrize("pairs", [50, 400])
def test_the_bootstrap_agrees_with_scipy_and_ignores_order(pairs):
    draw = random.Random(3)
    a, b = ([int(draw.random() < chance) for _ in range(pairs)] for chance in (0.7, 0.5))
    ours = paired_bootstrap(a, b)
    differences = [x - y for x, y in zip(a, b, strict=True)]
    theirs = stats.bootstrap(
        (differences,), lambda sample, axis: sample.mean(axis), method="percentile", random_state=0
    )
    assert (ours.low, ours.high) == pytest.approx(theirs.confidence_interval, abs=2.01 / pairs)
    assert paired_bootstrap(a[::-1], b[::-1]) == ours
    assert paired_bootstrap(b, a) == Estimate(-ours.value, -ours.high, -ours.low)
