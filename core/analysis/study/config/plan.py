"""A study's plan: its tasks, arms and tests. It is stored, so these models only ever gain fields."""

import re
import zlib
from collections import Counter
from typing import Any, Literal, NamedTuple

from naysay.analysis.statistics import RESAMPLES
from naysay.analysis.study.tasks.grading import Grader
from naysay.analysis.study.tasks.task import Task
from naysay.config.models import Config, Sandbox, SeatSpec, SessionSpec
from naysay.protocols import registry
from naysay.store import studies
from naysay.store.database import Database

Unit = Literal["dollars", "tokens"]

# Conditions that run the study's `single` seat alone.
ONE_SEAT = ("single", "matched", "audit")
# Any other protocol that gives an answer is a condition too, under its own name.
STANDARD_CONDITIONS = (*ONE_SEAT, "panel", "panel_no_hub", "a2acw", "review")
# The arm that a task file's column of people's verdicts makes.
PEOPLE = "people"
# How a seat is reached and paced. These leave its answers alone, and may change when the study is resumed.
OPERATIONAL = {"api_key_env", "requests_per_minute", "retries", "timeout"}


class ArmName(NamedTuple):
    """A condition with its swept settings, written as in `panel[hub_budget=3]`."""

    condition: str
    swept: dict[str, str]

    @classmethod
    def parse(cls, name: str) -> "ArmName":
        condition, _, rest = name.partition("[")
        return cls(condition, dict(re.findall(r"([\w.]+)=(.*?)(?=,[\w.]+=|\]$)", rest)))

    def __str__(self) -> str:
        swept = ",".join(f"{key}={value}" for key, value in self.swept.items())
        return f"{self.condition}[{swept}]" if swept else self.condition

    def fits(self, other: "ArmName") -> bool:
        """They agree on every swept setting that both have."""
        return all(other.swept.get(key, value) == value for key, value in self.swept.items())


class Arm(Config):
    """One condition at one point of the sweep."""

    name: str
    condition: str
    # Every run's session, but for its question.
    spec: SessionSpec
    # What earlier sessions hand to each run, such as the catalogue, as it stood before the first call.
    memory: dict[str, Any] = {}

    @property
    def models(self) -> str:
        seats = Counter(seat.label for seat in self.spec.seats)
        named = ", ".join(label if count == 1 else f"{count} × {label}" for label, count in seats.items())
        return f"{named}; hub {self.spec.hub.label}" if self.spec.hub else named


class Run(NamedTuple):
    """One task under one arm. Its session's id follows from the plan, so it is never recorded twice."""

    session: str
    arm: Arm
    task: Task


class Plan(Config):
    # A digest of the rest, so that the same file finds its study again.
    id: str = ""
    file: str
    tasks: tuple[Task, ...]
    arms: tuple[Arm, ...]
    seed: int
    match: Unit | None = None
    max_samples: int
    sandbox: Sandbox = Sandbox()
    resamples: int = RESAMPLES
    # These two may change when the study is resumed.
    budget_usd: float | None = None
    parallel: int | None = None

    @classmethod
    def load(cls, database: Database, study: str) -> "Plan":
        return cls.model_validate_json(studies.plan_of(database, study))

    @property
    def runs(self) -> list[Run]:
        """Task by task, so that a study stopped early still has pairs."""
        conditions = [arm.condition for arm in self.arms]
        labels = [
            condition
            + (str(conditions[: index + 1].count(condition)) if conditions.count(condition) > 1 else "")
            for index, condition in enumerate(conditions)
        ]
        return [
            Run(f"{self.id}-{label}-{number}", arm, task)
            for number, task in enumerate(self.tasks, 1)
            for label, arm in zip(labels, self.arms, strict=True)
        ]

    @property
    def seats(self) -> list[SeatSpec]:
        seats = [seat for arm in self.arms for seat in (*arm.spec.seats, arm.spec.hub) if seat]
        return [seat for index, seat in enumerate(seats) if seat not in seats[:index]]

    @property
    def scripted(self) -> bool:
        return any(seat.backend.scripted for seat in self.seats)

    def partner(self, arm: Arm, condition: str) -> Arm:
        """The arm of that condition at the same point of the sweep."""
        name = ArmName.parse(arm.name)
        return next(
            each for each in self.arms if each.condition == condition and name.fits(ArmName.parse(each.name))
        )

    def grader(self, unsafe_code: bool) -> Grader:
        return Grader(self.sandbox, unsafe_code)

    def session_spec(self, run: Run, samples: int | None = None) -> SessionSpec:
        """Nothing of the key is in it. Arms share a task's seed, so that only the condition differs."""
        arm, task = run.arm, run.task
        fitted = registry.load(arm.spec.protocol).task_settings(task.answer_type, task.examples)
        settings = arm.spec.settings | fitted | ({"samples": samples} if samples else {})
        seed = self.seed if arm.spec.seed is None else arm.spec.seed
        files = {"subject": [task.review.draft], "sources": list(task.review.data)} if task.review else {}
        return arm.spec.model_copy(
            update={
                **files,
                "question": task.prompt if arm.condition == "audit" else task.question,
                "tags": list(dict.fromkeys([task.type, *task.tags])),
                "seed": zlib.crc32(f"{seed}:{task.id}".encode()) >> 1,
                "settings": settings,
            }
        )
