"""A study's findings, computed once and shared by every format of its report."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from naysay.analysis.statistics import RESAMPLES
from naysay.analysis.study.config.plan import PEOPLE, Plan
from naysay.analysis.study.report import comparisons
from naysay.analysis.study.report.comparisons import Difference, Match, Readout
from naysay.analysis.study.report.measures import ArmResults, Detection
from naysay.analysis.study.report.outcome_table import read_outcomes
from naysay.analysis.study.run.outcomes import Outcome, recorded_outcomes
from naysay.analysis.study.tasks.maths import missing_extra_warning
from naysay.paths import default_database
from naysay.sources.notes import OnNote
from naysay.store.database import Database
from naysay.text import count_of, one_line

_CEILING, _FLOOR = 0.9, 0.1
_NEAR_ENOUGH = (0.75, 1.33)
# With fewer tasks that differ, an exact sign test cannot reach 5% however they fall.
_FEWEST_APART = 6
_NAMED = 8


@dataclass(frozen=True)
class StudyFindings:
    # The study's id, or the table's name.
    name: str
    plan: Plan | None
    arms: list[ArmResults]
    differences: list[Difference]
    readouts: list[Readout]
    matches: list[Match]
    detections: dict[str, Detection]
    # The database, unless it is the usual one.
    database: Path | None = None

    @property
    def outcomes(self) -> list[Outcome]:
        return [each for arm in self.arms for each in arm.outcomes.values()]

    @property
    def runs_left(self) -> int:
        done = sum(each.session is not None for each in self.outcomes)
        return len(self.plan.tasks) * len(self.plan.arms) - done if self.plan else 0

    @property
    def suspect_keys(self) -> list[str]:
        """Tasks on which every condition gave the same "wrong" answer."""
        arms = [arm for arm in self.arms if arm.name != PEOPLE]
        suspect = []
        for task in arms[0].outcomes if len(arms) > 1 else ():
            given = {
                each and (each.verdict, each.ballot) for each in (arm.outcomes.get(task) for arm in arms)
            }
            if len(given) == 1 and (same := given.pop()) and same[0] == "wrong" and same[1]:
                suspect.append(task)
        return suspect

    @property
    def warnings(self) -> list[str]:
        return list(_warnings(self))


def findings_of_study(database: Database, study: str, unsafe_code: bool = False) -> StudyFindings:
    plan = Plan.load(database, study)
    outcomes = list(recorded_outcomes(database, plan, plan.grader(unsafe_code)).values())
    outcomes += [
        Outcome(
            task=task.id,
            arm=PEOPLE,
            type=task.type,
            verdict="right" if task.people == task.expected else "wrong",
        )
        for task in plan.tasks
        if task.people
    ]
    arms = _by_arm([*(arm.name for arm in plan.arms), PEOPLE], outcomes)
    differences = comparisons.differences(arms, plan.seed, plan.resamples)
    labels = {task.id: task.expected for task in plan.tasks if task.answer_type == "label"}
    return StudyFindings(
        name=study,
        plan=plan,
        arms=arms,
        differences=differences,
        readouts=comparisons.readouts(differences),
        matches=comparisons.matches(differences, plan.match),
        detections={arm.name: arm.detection(labels) for arm in arms if labels},
        database=None if database.path == default_database() else database.path,
    )


def findings_of_table(path: Path, on_note: OnNote | None = None) -> StudyFindings:
    outcomes = read_outcomes(path, on_note)
    arms = _by_arm([each.arm for each in outcomes], outcomes)
    differences = comparisons.differences(arms, 0, RESAMPLES)
    return StudyFindings(path.name, None, arms, differences, comparisons.readouts(differences), [], {})


def _by_arm(order: Sequence[str], outcomes: Sequence[Outcome]) -> list[ArmResults]:
    arms: dict[str, dict[str, Outcome]] = {name: {} for name in order}
    for each in outcomes:
        arms[each.arm][each.task] = each
    return [ArmResults(name, own) for name, own in arms.items() if own]


def _warnings(findings: StudyFindings) -> Iterator[str]:
    if findings.plan and findings.plan.scripted:
        yield "Scripted seats: their replies come from a file, so this says nothing about any model."
    if findings.plan and (no_maths := missing_extra_warning(findings.plan.tasks)):
        yield no_maths
    if findings.runs_left:
        yield (
            f"Unfinished, with {count_of(findings.runs_left, 'run')} left. Stopping when the figures "
            f"look good voids their intervals. To go on: naysay study run {findings.name}"
        )
    arms = findings.arms
    graded = [arm for arm in arms if not arm.review]
    high = [arm.name for arm in graded if arm.accuracy.value >= _CEILING]
    low = [arm.name for arm in graded if arm.accuracy.value <= _FLOOR]
    for edge, names, reached, remedy in (
        ("Ceiling", high, f"{_CEILING:.0%} or more", "harder"),
        ("Floor", low, f"{_FLOOR:.0%} or less", "easier"),
    ):
        if names and len(names) >= min(2, len(arms)):
            yield f"{edge}: {_some(names)} got {reached}, which hides differences. Use {remedy} tasks."
    if suspect := findings.suspect_keys:
        yield f"Check the key: every condition gave the same “wrong” answer to task {_some(suspect)}."
    for readout in findings.readouts:
        pair = readout.difference
        if readout.finding in ("shown", "refuted") and (apart := pair.better + pair.worse) < _FEWEST_APART:
            yield (
                f"{pair.a.name} and {pair.b.name} differ on only {count_of(apart, 'task')}, too few for a "
                "bootstrap to be trusted. Use more tasks."
            )
    for match in findings.matches:
        if match.ratio is None:
            yield f"{match.panel} reported no usage, so {match.arm} could not be matched to it."
        elif not _NEAR_ENOUGH[0] <= match.ratio <= _NEAR_ENOUGH[1]:
            capped = findings.plan and findings.plan.max_samples in match.samples.values()
            yield (
                f"{match.arm} spent {match.ratio:.2f} times the {match.unit} of {match.panel}"
                f"{', as max_samples held it back' if capped else ''}, which favours "
                f"{match.panel if match.ratio < 1 else match.arm}."
            )
    for arm in arms:
        if (cut := arm.verdicts["truncated"]) * 10 >= len(arm.outcomes):
            yield f"{arm.name} lost {count_of(cut, 'task')} to replies cut short. Raise max_tokens."
        if short := sum(not each.spend.counted for each in arm.outcomes.values() if each.spend):
            yield (
                f"A server reported no tokens in {count_of(short, 'run')} of {arm.name}, so its spend is "
                "understated, and so is any budget that was matched to it."
            )


def _some(names: Sequence[str]) -> str:
    shown = ", ".join(one_line(name, 60) for name in names[:_NAMED])
    return f"{shown} and {len(names) - _NAMED:,} more" if len(names) > _NAMED else shown
