"""Comparisons between arms, on the tasks that both have finished."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from naysay.analysis.statistics import Estimate, paired_bootstrap
from naysay.analysis.study.config.plan import ArmName, Unit
from naysay.analysis.study.report.measures import ArmResults
from naysay.analysis.study.run import matched_budget

HypothesisResult = Literal["shown", "refuted", "not_shown", "not_testable"]

# A difference is the richer condition minus the plainer one.
_PLAIN_TO_RICH = ("people", "single", "audit", "matched", "a2acw", "panel_no_hub", "panel")


@dataclass(frozen=True)
class Difference:
    a: ArmResults
    b: ArmResults
    tasks: list[str]
    estimate: Estimate
    # Tasks that only `a` got right, and that only `b` did.
    better: int
    worse: int

    def is_panel_against(self, condition: str) -> bool:
        a, b = ArmName.parse(self.a.name), ArmName.parse(self.b.name)
        return (a.condition, b.condition) == ("panel", condition) and a.fits(b)


@dataclass(frozen=True)
class Readout:
    """The result of one of the two tests that could falsify the panel's design."""

    tests: Literal["panel", "hub"]
    difference: Difference
    finding: HypothesisResult


@dataclass(frozen=True)
class Match:
    """How near a matched arm came to its panel's spend."""

    arm: str
    panel: str
    unit: Unit
    # None if the panel's spend was not reported.
    ratio: float | None
    # k, by task type.
    samples: dict[str, int]


def differences(arms: Sequence[ArmResults], seed: int, resamples: int) -> list[Difference]:
    found = []
    for a, b in combinations(sorted(arms, key=_richness)[::-1], 2):
        if tasks := [task for task in a.outcomes if task in b.outcomes]:
            ours, theirs = ([arm.outcomes[task].right for task in tasks] for arm in (a, b))
            pairs = list(zip(ours, theirs, strict=True))
            estimate = paired_bootstrap(ours, theirs, seed=seed, resamples=resamples)
            found.append(
                Difference(a, b, tasks, estimate, pairs.count((True, False)), pairs.count((False, True)))
            )
    return found


def _richness(arm: ArmResults) -> int:
    condition = ArmName.parse(arm.name).condition
    return _PLAIN_TO_RICH.index(condition) if condition in _PLAIN_TO_RICH else len(_PLAIN_TO_RICH)


def readouts(found: Sequence[Difference]) -> list[Readout]:
    # In the order of the sweep.
    found = found[::-1]
    panel = [Readout("panel", each, _finding(each)) for each in found if each.is_panel_against("matched")]
    hub = [
        Readout("hub", each, _finding(each) if _hub_saw_a_wrong_answer(each) else "not_testable")
        for each in found
        if each.is_panel_against("panel_no_hub")
    ]
    return panel + hub


def _finding(difference: Difference) -> HypothesisResult:
    estimate = difference.estimate
    return "shown" if estimate.low > 0 else "refuted" if estimate.high < 0 else "not_shown"


def _hub_saw_a_wrong_answer(difference: Difference) -> bool:
    """Whether any wrong answer reached the hub.

    A table of outcomes does not record that, so the no-hub arm's wrong answers are used instead.
    """
    if rates := difference.a.panel:
        return rates.catch.n > 0
    return not all(difference.b.outcomes[task].right for task in difference.tasks)


def matches(found: Sequence[Difference], asked: Unit | None) -> list[Match]:
    reached = []
    for each in found:
        panel, matched = each.a.spends(each.tasks), each.b.spends(each.tasks)
        if each.is_panel_against("matched") and panel and matched:
            unit = matched_budget.unit_of(asked, panel, matched)
            budget = matched_budget.mean_spend(panel, unit)
            ratio = matched_budget.mean_spend(matched, unit) / budget if budget else None
            samples = {run.type: run.samples for run in each.b.outcomes.values() if run.samples}
            reached.append(Match(each.b.name, each.a.name, unit, ratio, samples))
    return reached
