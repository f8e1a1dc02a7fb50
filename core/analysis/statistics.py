"""Estimates and their 95% intervals, in pure Python. Every figure is a fraction."""

import math
import random
from bisect import bisect_left, bisect_right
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
    """A proportion with Wilson's score interval."""
    share = _share(successes, trials)
    spread = Z * Z / trials
    centre = (share + spread / 2) / (1 + spread)
    reach = Z * math.sqrt(share * (1 - share) / trials + spread / (4 * trials)) / (1 + spread)
    # Exact at the ends, where rounding would leave a bound a hair inside the estimate.
    low = 0.0 if successes == 0 else centre - reach
    high = 1.0 if successes == trials else centre + reach
    return Estimate(share, low, high)


def clopper_pearson(successes: int, trials: int) -> Estimate:
    """A proportion with the exact binomial interval, which stays honest at small n."""
    share = _share(successes, trials)
    low = 0.0 if successes == 0 else _solve(lambda p: _at_least(successes, trials, p), TAIL)
    high = 1.0 if successes == trials else _solve(lambda p: _at_least(successes + 1, trials, p), 1 - TAIL)
    return Estimate(share, low, high)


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
    ordered = sorted(negatives)
    pairs = len(positives) * len(negatives)
    area = sum(bisect_left(ordered, each) + bisect_right(ordered, each) for each in positives) / (2 * pairs)
    others = (len(positives) + len(negatives)) / 2 - 1

    def distance(true: float) -> float:
        shape = 1 + others * ((1 - true) / (2 - true) + true / (1 + true))
        return (true - area) / math.sqrt(true * (1 - true) * shape / pairs)

    low = 0.0 if area == 0 else _solve(distance, -Z, high=area)
    high = 1.0 if area == 1 else _solve(distance, Z, low=area)
    return Estimate(area, low, high)


def pearson(xs: Sequence[float], ys: Sequence[float]) -> float | None:
    """Pearson's r. None where it is undefined: fewer than two pairs, or a side that never varies."""
    _same_length(xs, ys)
    if len(set(xs)) < 2 or len(set(ys)) < 2:
        return None
    mean_x, mean_y = math.fsum(xs) / len(xs), math.fsum(ys) / len(ys)
    dxs, dys = [x - mean_x for x in xs], [y - mean_y for y in ys]
    norm_x, norm_y = math.hypot(*dxs), math.hypot(*dys)
    r = math.fsum(dx / norm_x * (dy / norm_y) for dx, dy in zip(dxs, dys, strict=True))
    return max(-1.0, min(1.0, r))


def paired_bootstrap(
    a: Sequence[float], b: Sequence[float], *, seed: int = 0, resamples: int = RESAMPLES
) -> Estimate:
    """The mean of a minus b over pairs, with a percentile interval.

    The same pairs and seed give the same interval in any order, and swapping a and b mirrors it exactly.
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
    """Each call gives the sum of one resample.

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


def _share(successes: int, trials: int) -> float:
    if trials < 1 or not 0 <= successes <= trials:
        raise ValueError(f"{successes} of {trials} is not a proportion.")
    return successes / trials


def _same_length(first: Sequence[float], second: Sequence[float]) -> None:
    if len(first) != len(second):
        raise ValueError(f"{len(first)} values cannot be paired with {len(second)}.")


def _at_least(successes: int, trials: int, chance: float) -> float:
    """The binomial upper tail, summed in logarithms so that large n does not overflow."""
    hit, miss, whole = math.log(chance), math.log1p(-chance), math.lgamma(trials + 1)
    return math.fsum(
        math.exp(whole - math.lgamma(k + 1) - math.lgamma(trials - k + 1) + k * hit + (trials - k) * miss)
        for k in range(successes, trials + 1)
    )


def _solve(rising: Callable[[float], float], target: float, low: float = 0.0, high: float = 1.0) -> float:
    """Where a rising function meets the target, by bisection. It is never called at either end."""
    while high - low > 1e-13:
        middle = (low + high) / 2
        if rising(middle) < target:
            low = middle
        else:
            high = middle
    return (low + high) / 2
