"""What can be measured of one arm, from its outcomes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from naysay.analysis.statistics import Estimate, auc, clopper_pearson, wilson, youden
from naysay.analysis.study.run.outcomes import Outcome, RunCost, RunVerdict
from naysay.session.values import PARTS


class Rate(NamedTuple):
    hits: int
    n: int

    @classmethod
    def of(cls, happened: Iterable[bool | None]) -> "Rate":
        flags = list(happened)
        return cls(sum(map(bool, flags)), len(flags))

    @property
    def estimate(self) -> Estimate | None:
        return wilson(*self) if self.n else None

    @property
    def exact(self) -> Estimate | None:
        return clopper_pearson(*self) if self.n else None


@dataclass(frozen=True)
class PerItem:
    tokens: float
    cost_usd: float | None
    seconds: float


@dataclass(frozen=True)
class PanelRates:
    # Of the answers that were wrong when the hub first saw them, and of those that were right.
    catch: Rate
    repair: Rate
    false_alarm: Rate
    harm: Rate
    # Of the first answers that were wrong, and of those that were right.
    fixed: Rate
    broke: Rate
    deadlock: Rate


@dataclass(frozen=True)
class ReviewRates:
    # Of the planted faults: reported, reported as shown by evidence, and raised at all.
    recall: Rate
    recall_by_evidence: Rate
    raised: Rate
    # Of the problems reported, those that touch no planted fault.
    false_alarms: Rate
    # Of the drafts, those with a false alarm, and with one that was reported as shown by evidence.
    drafts_with_false_alarm: Rate
    drafts_with_false_evidence: Rate


@dataclass(frozen=True)
class Signal:
    """How well one reading warns of a wrong answer."""

    name: str
    wrong: int
    right: int
    auc: Estimate | None
    varied: bool


@dataclass(frozen=True)
class Detection:
    """An auditor's sensitivity and specificity at detecting reparametrisations."""

    sensitivity: Rate
    specificity: Rate

    @property
    def j(self) -> Estimate | None:
        return (
            youden(self.sensitivity, self.specificity) if self.sensitivity.n and self.specificity.n else None
        )


@dataclass(frozen=True)
class ArmResults:
    name: str
    # By task. There is at least one.
    outcomes: dict[str, Outcome]

    @property
    def accuracy(self) -> Estimate:
        return wilson(self.verdicts["right"], len(self.outcomes))

    @property
    def verdicts(self) -> Counter[RunVerdict]:
        return Counter(each.verdict for each in self.outcomes.values())

    @property
    def flagged(self) -> int:
        return sum(each.flagged for each in self.outcomes.values())

    @property
    def by_type(self) -> dict[str, Rate]:
        types = dict.fromkeys(each.type for each in self.outcomes.values() if each.type)
        return {
            type: Rate.of(each.right for each in self.outcomes.values() if each.type == type)
            for type in types
        }

    def spends(self, tasks: Iterable[str] | None = None) -> list[RunCost]:
        chosen = (self.outcomes[task] for task in (self.outcomes if tasks is None else tasks))
        return [each.spend for each in chosen if each.spend]

    @property
    def per_item(self) -> PerItem | None:
        if not (spends := self.spends()):
            return None
        costs = [spend.cost_usd for spend in spends if spend.cost_usd is not None]
        return PerItem(
            fmean(spend.tokens for spend in spends),
            fmean(costs) if len(costs) == len(spends) else None,
            fmean(spend.seconds for spend in spends),
        )

    @property
    def panel(self) -> PanelRates | None:
        runs = [(each.panel, each.right) for each in self.outcomes.values() if each.panel]
        if not runs:
            return None
        seen = [(course, right) for course, right in runs if course.sent_back is not None]
        wrong = [(course, right) for course, right in seen if not course.right_before_hub]
        sound = [(course, right) for course, right in seen if course.right_before_hub]
        critiqued = [
            course for course, _ in runs if None not in (course.right_at_first, course.right_before_hub)
        ]
        return PanelRates(
            catch=Rate.of(course.sent_back for course, _ in wrong),
            repair=Rate.of(right for _, right in wrong),
            false_alarm=Rate.of(course.sent_back for course, _ in sound),
            harm=Rate.of(not right for _, right in sound),
            fixed=Rate.of(course.right_before_hub for course in critiqued if not course.right_at_first),
            broke=Rate.of(not course.right_before_hub for course in critiqued if course.right_at_first),
            deadlock=Rate.of(course.deadlock for course, _ in runs),
        )

    @property
    def review(self) -> ReviewRates | None:
        if not (scores := [each.review for each in self.outcomes.values() if each.review]):
            return None
        return ReviewRates(
            recall=Rate.of(hit for score in scores for hit in score.reported),
            recall_by_evidence=Rate.of(hit for score in scores for hit in score.shown),
            raised=Rate.of(hit for score in scores for hit in score.raised),
            false_alarms=Rate(sum(s.false_alarms for s in scores), sum(s.problems for s in scores)),
            drafts_with_false_alarm=Rate.of(score.false_alarms > 0 for score in scores),
            drafts_with_false_evidence=Rate.of(score.false_alarms_shown > 0 for score in scores),
        )

    @property
    def signals(self) -> list[Signal]:
        """Score each gauge reading as a warning of a wrong answer, over the runs that gave an answer."""
        answered = [each for each in self._answered if not each.review]
        alarms = {
            name: [(value, each.right) for each in answered if (value := getattr(each, name)) is not None]
            for name in ("split", "unexplained_moves")
        }
        alarms |= {
            name: [(-each.gauge[name], each.right) for each in answered if name in each.gauge]
            for name in ("cch", *PARTS)
        }
        alarms["deadlock"] = [(each.panel.deadlock, each.right) for each in answered if each.panel]
        if not any(alarms.values()):
            return []
        return [_signal(name, read) for name, read in alarms.items() if read or name in ("cch", *PARTS)]

    @property
    def errors_by_split(self) -> dict[float, Rate]:
        """The share of answers that were wrong, for each opening split, from the lowest."""
        splits = sorted({each.split for each in self._answered if each.split is not None})
        return {
            split: Rate.of(not each.right for each in self._answered if each.split == split)
            for split in splits
        }

    @property
    def _answered(self) -> list[Outcome]:
        return [each for each in self.outcomes.values() if each.verdict in ("right", "wrong")]

    def detection(self, labels: dict[str, str]) -> Detection:
        """Score the arm as an auditor. A run that gave no verdict counts as wrong under either label."""
        sensitivity, specificity = (
            Rate.of(each.right for task, each in self.outcomes.items() if labels.get(task) == label)
            for label in ("reparametrisation", "discovery")
        )
        return Detection(sensitivity, specificity)


def _signal(name: str, alarms: Sequence[tuple[float, bool]]) -> Signal:
    wrong = [alarm for alarm, right in alarms if not right]
    sound = [alarm for alarm, right in alarms if right]
    return Signal(name, len(wrong), len(sound), auc(wrong, sound), len({*wrong, *sound}) > 1)
