"""Estimates and their 95% intervals. Every figure is a fraction.

SciPy takes about a second to import, so each function imports it when called.
"""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate, product

Z = 1.96
TAIL = 0.025
RESAMPLES = 5_000
_BLOCK = 64


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float


def wilson(successes: int, trials: int) -> Estimate:
    """A proportion with Wilson's score interval, at z = 1.96 exactly."""
    return _proportion(successes, trials, "wilson", math.erf(Z / math.sqrt(2)))


def clopper_pearson(successes: int, trials: int) -> Estimate:
    """A proportion with the exact binomial interval, which covers at least 95% however small the sample."""
    return _proportion(successes, trials, "exact", 1 - 2 * TAIL)


def _proportion(successes: int, trials: int, method: str, level: float) -> Estimate:
    from scipy.stats import binomtest

    if trials < 1 or not 0 <= successes <= trials:
        raise ValueError(f"{successes} of {trials} is not a proportion.")
    low, high = binomtest(successes, trials).proportion_ci(level, method)
    return Estimate(successes / trials, float(low), float(high))


def youden(sensitivity: tuple[int, int], specificity: tuple[int, int]) -> Estimate:
    """Youden's J from two (right, total) counts.

    J is a difference of independent proportions, so its interval is Newcombe's square-and-add of their
    own. Those are the exact ones, so that J never reads surer than the two figures it is made of.
    """
    first, second = clopper_pearson(*sensitivity), clopper_pearson(*specificity)
    j = first.value + second.value - 1
    return Estimate(
        j,
        j - math.hypot(first.value - first.low, second.value - second.low),
        j + math.hypot(first.high - first.value, second.high - second.value),
    )


def auc(positives: Sequence[float], negatives: Sequence[float]) -> Estimate | None:
    """The chance that a positive scores above a negative, ties counting half. None without both kinds.

    The interval is Newcombe's score interval (2006, method 5). Unlike DeLong's or a bootstrap's, it keeps
    a width when a handful of cases happen to separate perfectly.
    """
    if not positives or not negatives:
        return None
    from scipy.optimize import brentq
    from scipy.stats import mannwhitneyu

    pairs = len(positives) * len(negatives)
    area = float(mannwhitneyu(positives, negatives, method="asymptotic").statistic) / pairs
    others = (len(positives) + len(negatives)) / 2 - 1

    def distance(true: float) -> float:
        shape = 1 + others * ((1 - true) / (2 - true) + true / (1 + true))
        return (true - area) / math.sqrt(true * (1 - true) * shape / pairs)

    # The distance is undefined at 0 and at 1.
    least, most = 1e-15, 1 - 1e-15
    low = 0.0 if area == 0 else brentq(lambda true: distance(true) + Z, least, min(area, most))
    high = 1.0 if area == 1 else brentq(lambda true: distance(true) - Z, max(area, least), most)
    return Estimate(area, low, high)


def pearson(xs: Sequence[float], ys: Sequence[float]) -> float | None:
    """Pearson's r. None where it is undefined: fewer than two pairs, or a side that never varies."""
    _same_length(xs, ys)
    if len(set(xs)) < 2 or len(set(ys)) < 2:
        return None
    from scipy.stats import pearsonr

    return float(pearsonr(xs, ys).statistic)


def paired_bootstrap(
    a: Sequence[float], b: Sequence[float], *, seed: int = 0, resamples: int = RESAMPLES
) -> Estimate:
    """The mean of a minus b over pairs, with a percentile interval.

    The same pairs and seed give the same interval in any order, and swapping a and b mirrors it exactly.
    SciPy's bootstrap draws other resamples from a seed, which would move intervals that users have published.
    """
    _same_length(a, b)
    if not a:
        raise ValueError("A bootstrap needs at least one pair.")
    differences = sorted(x - y for x, y in zip(a, b, strict=True))
    mirrored = [-each for each in reversed(differences)]
    if mirrored > differences:
        flipped = paired_bootstrap(b, a, seed=seed, resamples=resamples)
        return Estimate(0.0 - flipped.value, 0.0 - flipped.high, 0.0 - flipped.low)
    count, resample = len(differences), _resampler(differences, random.Random(seed))
    means = sorted(resample() / count for _ in range(resamples))
    edge = int(TAIL * resamples)
    return Estimate(sum(differences) / count, means[edge], means[-1 - edge])


def _resampler(values: Sequence[float], source: random.Random) -> Callable[[], float]:
    """Return a function that draws one resample and gives its sum.

    Right-or-wrong pairs differ by -1, 0 or 1, so the sum of a block of draws takes few values, with
    chances that can be worked out. Drawing whole blocks gives the same distribution many times faster.
    """
    blocks, rest = divmod(len(values), _BLOCK) if set(values) <= {-1, 0, 1} else (0, len(values))
    counts, sums = Counter(values), {0.0: 1.0}
    for _ in range(_BLOCK if blocks else 0):
        grown: dict[float, float] = defaultdict(float)
        for (total, chance), (value, count) in product(sums.items(), counts.items()):
            grown[total + value] += chance * count / len(values)
        sums = grown
    totals, chances = list(sums), list(accumulate(sums.values()))
    draw = source.choices
    return lambda: sum(draw(totals, cum_weights=chances, k=blocks)) + sum(draw(values, k=rest))


def _same_length(first: Sequence[float], second: Sequence[float]) -> None:
    if len(first) != len(second):
        raise ValueError(f"{len(first)} values cannot be paired with {len(second)}.")
