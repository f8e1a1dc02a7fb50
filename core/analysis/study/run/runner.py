"""Run a study's remaining runs, many at once, within one budget."""

import asyncio
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol

from naysay.analysis.study.config.plan import Arm, Plan, Run
from naysay.analysis.study.run import matched_budget
from naysay.analysis.study.run.cost_estimate import ArmEstimate, estimate, seat_key
from naysay.analysis.study.run.job import Job, StudyBudget, drive
from naysay.analysis.study.run.outcomes import Outcome, RunCost, keep, outcome_of, recorded_outcomes
from naysay.analysis.study.tasks.maths import missing_extra_warning
from naysay.checks import sandbox
from naysay.config.models import SeatSpec
from naysay.engine import budget
from naysay.errors import UsageError
from naysay.providers.base import Host, Models
from naysay.session.state import State
from naysay.store import studies
from naysay.store.database import Database
from naysay.store.locks import SessionLock

_AT_ONCE = 8


class RunEnvironment(Protocol):
    """Somewhere else to run the sessions."""

    # How many it can take at once.
    places: int

    async def run(self, job: Job) -> State:
        """Take the run as far as it can go, and leave its log in the database."""
        ...


@dataclass(frozen=True)
class StudyProgress:
    done: int
    total: int
    spent_usd: float
    # Some calls' cost is unknown.
    unpriced: bool
    seconds_left: float | None


class StudyRun:
    """Call `prepare`, show `estimates`, and then `run`. Only `run` writes or spends."""

    def __init__(self, database: Database, plan: Plan, models: Models, host: Host, unsafe_code: bool) -> None:
        self.plan, self.unsafe_code = plan, unsafe_code
        self.ready: dict[str, SeatSpec] = {}
        self.estimates: dict[str, ArmEstimate] = {}
        self._database, self._models, self._host = database, models, host
        self._grader = plan.grader(unsafe_code)
        self._runs = plan.runs
        self._samples: dict[tuple[str, str], int] = {}
        self._began, self._turns_done, self._turns_left, self._unpriced = time.monotonic(), 0, 0, False
        self._read_standing()

    def _read_standing(self) -> None:
        database = self._database
        self.outcomes = recorded_outcomes(database, self.plan, self._grader)
        spent = sum(outcome.spend.charged_usd for outcome in self.outcomes.values() if outcome.spend)
        for state in map(
            database.load, studies.runs_of(database, self.plan.id).keys() - self.outcomes.keys()
        ):
            spent += budget.spent(state) + budget.in_flight(state)
        self.budget = StudyBudget(self.plan.budget_usd, spent)

    @property
    def left(self) -> list[Run]:
        return [run for run in self._runs if run.session not in self.outcomes]

    @property
    def progress(self) -> StudyProgress:
        pace = (time.monotonic() - self._began) / self._turns_done if self._turns_done else None
        left = pace and pace * self._turns_left
        return StudyProgress(len(self.outcomes), len(self._runs), self.budget.spent, self._unpriced, left)

    async def prepare(self) -> list[str]:
        """Check keys, models and the sandbox, with no paid call. Returns warnings."""
        plan = self.plan
        if any(run.task.answer_type == "code" for run in self.left) and not (
            self.unsafe_code or sandbox.available()
        ):
            raise UsageError(
                f"Code tasks are graded in the sandbox. {sandbox.advice()} Or let the models' code run "
                "with your own rights: --unsafe-code"
            )
        prepared = await self._models.prepare(plan.seats, self._host)
        self.ready = dict(zip(map(seat_key, plan.seats), prepared.seats, strict=True))
        self.estimates = estimate(plan, self.left, list(self.outcomes.values()), self.ready)
        unpriced = ", ".join(dict.fromkeys(seat.model for seat in prepared.seats if seat.price is None))
        if unpriced and plan.match == "dollars":
            raise UsageError(f'No price is known for {unpriced}. Give each a price, or set match = "tokens".')
        self._unpriced = bool(unpriced)
        warnings = list(prepared.warnings)
        if (earlier := studies.from_file(self._database, plan.file)) and plan.id not in earlier:
            warnings.append(
                f"The file or its tasks have changed since study {earlier[0]} was frozen, so this is a new "
                f"study. To go on with that one: naysay study run {earlier[0]}"
            )
        if no_maths := missing_extra_warning(plan.tasks):
            warnings.append(no_maths)
        if unpriced:
            effect = "The budget cannot hold it" if plan.budget_usd else "Its cost will be unknown"
            warnings.append(f"No price is known for {unpriced}. {effect}: give it a price in the study file.")
        if any(arm.condition == "matched" and arm.spec.seats[0].temperature == 0 for arm in plan.arms):
            warnings.append(
                "At temperature 0 the samples of 'matched' will be alike, which favours the panel."
            )
        if any(arm.condition == "panel" and arm.spec.hub is None for arm in plan.arms):
            warnings.append("There is no [hub], so 'panel' runs without one.")
        return warnings

    async def run(
        self, finished: Callable[[Outcome], None], environment: RunEnvironment | None = None
    ) -> None:
        """Returns when no run is `left`, or when the budget is paused or spent."""
        local = any(seat.backend.built_in for seat in self.plan.seats)
        at_once = self.plan.parallel or (environment.places if environment else 1 if local else _AT_ONCE)
        with self._locked():
            studies.save_plan(self._database, self.plan.id, self.plan.model_dump_json())
            self._began = time.monotonic()
            self._turns_left = sum(self.estimates[run.arm.name].turns_a_run for run in self.left)
            # The matched arms come last, since their budget is what the panel spent.
            for matched in (False, True):
                queue = iter([run for run in self.left if (run.arm.condition == "matched") == matched])
                workers = [self._work(queue, environment, finished) for _ in range(at_once)]
                for result in await asyncio.gather(*workers, return_exceptions=True):
                    if isinstance(result, BaseException):
                        raise result

    @contextmanager
    def _locked(self) -> Iterator[None]:
        lock = SessionLock(self._database.path, self.plan.id)
        try:
            lock.acquire()
        except UsageError:
            raise UsageError(
                f"Study {self.plan.id} is being run elsewhere. "
                f"See how it stands: naysay study report {self.plan.id}"
            ) from None
        try:
            # Another process may have gone on with it while this one asked for consent.
            self._read_standing()
            yield
        finally:
            lock.release()

    async def _work(
        self, queue: Iterator[Run], environment: RunEnvironment | None, finished: Callable[[Outcome], None]
    ) -> None:
        try:
            while not (self.budget.paused or self.budget.exhausted) and (run := next(queue, None)):
                samples = self._samples_for(run) if run.arm.condition == "matched" else None
                spec = self.plan.session_spec(run, samples)
                job = Job(self.plan.id, run.session, spec, run.arm.memory, self.unsafe_code)
                if environment:
                    state = await environment.run(job)
                else:
                    state = await drive(self._database, job, self._models, self._host, self.budget)
                if state.over:
                    finished(await self._grade(run, state))
                elif not self.budget.exhausted:
                    self.budget.pause(f"Run {run.session} is parked: {state.status_reason}.")
        except Exception as error:
            # The other runs finish the calls that are paid for, and then park.
            self.budget.pause(str(error))
            raise

    async def _grade(self, run: Run, state: State) -> Outcome:
        outcome = await asyncio.to_thread(outcome_of, run, state, self._grader)
        await asyncio.to_thread(keep, self._database, self.plan.id, outcome)
        self.outcomes[run.session] = outcome
        turns = self.estimates[run.arm.name].turns_a_run
        self._turns_done, self._turns_left = self._turns_done + turns, self._turns_left - turns
        return outcome

    def _samples_for(self, run: Run) -> int:
        plan, key = self.plan, (run.arm.name, run.task.type)
        if key not in self._samples:
            panel, single = (plan.partner(run.arm, condition) for condition in ("panel", "single"))
            self._samples[key] = matched_budget.samples_for(
                self._spends(panel, run.task.type),
                self._spends(single, run.task.type),
                matched_budget.unit_of(plan.match, self._spends(panel), self._spends(single)),
                self.ready[seat_key(run.arm.spec.seats[0])].price,
                code=run.task.answer_type == "code",
                most=plan.max_samples,
            )
        return self._samples[key]

    def _spends(self, arm: Arm, type: str | None = None) -> Sequence[RunCost]:
        own = (each for each in self.outcomes.values() if each.arm == arm.name and type in (None, each.type))
        return [each.spend for each in own if each.spend]
