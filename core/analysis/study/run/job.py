"""Driving one run to its end with nobody at the screen, or to a pause that costs it nothing."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, replace
from typing import Any

from naysay.analysis.study.config.plan import OPERATIONAL
from naysay.commands import Command, Decide, End
from naysay.config.models import SeatSpec, SessionSpec
from naysay.engine import launch
from naysay.engine.budget import SharedBudget
from naysay.engine.headless_policy import policy
from naysay.providers.base import Host, Models, OnText, Prepared, Request
from naysay.providers.catalog.seat_validation import complete
from naysay.session.actions import CommonAction
from naysay.session.state import State
from naysay.session.values import Choice, Fault, Prompt, Reply
from naysay.store.database import Database

# No other task would fare better, so these never count against one.
_OUTAGES = ("key", "quota", "model", "network", "rate")
# These may be an outage or the task's own doing. They count against it once it has paused the study twice.
_DOUBTFUL, _PAUSES = ("server", "timeout"), 2

BeforeCall = Callable[[], Awaitable[None]]


@dataclass(frozen=True)
class Job:
    """All that it takes to run a session of a study, on this machine or another."""

    study: str
    session: str
    spec: SessionSpec
    memory: dict[str, Any]
    unsafe_code: bool


class StudyBudget(SharedBudget):
    """Once paused it turns every call down. Replies under way finish, and each run parks where it is."""

    def __init__(self, limit: float | None, spent: float = 0.0) -> None:
        super().__init__(limit, spent)
        self.paused: str | None = None

    def pause(self, cause: str) -> None:
        self.paused = self.paused or cause
        self.reason = "the study paused"

    async def hold(self, worst: float | None) -> bool:
        if self.paused or not await super().hold(worst):
            return False
        if self.paused:
            self.release(worst, 0)
        return not self.paused


class _Watched:
    """One run's models. A call that meets an outage is logged as interrupted, so its turn stays open."""

    def __init__(self, models: Models, study_budget: StudyBudget, before_call: BeforeCall | None) -> None:
        self._models, self._budget, self._before_call = models, study_budget, before_call
        self.state = State()
        # For a run that is resumed, the seats as the study has them now.
        self.planned: list[SeatSpec] = []

    async def call(self, request: Request, on_text: OnText) -> Reply:
        if self._before_call:
            await self._before_call()
        reply = await self._models.call(request, on_text)
        if reply.fault and reply.ending == "error" and self._is_outage(request, reply.fault):
            self._budget.pause(f"{request.seat.model}: {reply.fault.message}")
            return replace(reply, ending="interrupted")
        return reply

    def _is_outage(self, request: Request, fault: Fault) -> bool:
        if fault.kind not in (*_OUTAGES, *_DOUBTFUL):
            return False
        state, cue = self.state, request.cue
        turn = [t for t in state.turns.values() if (t.seat, t.phase) == (cue.seat, cue.phase)][cue.ordinal()]
        faulty = [reply for id in turn.calls if (reply := state.calls[id].reply) and reply.fault]
        pauses = sum(reply.ending == "interrupted" for reply in faulty)
        retries = request.seat.retries * (2 if fault.kind == "rate" else 1) if fault.retryable else 0
        return len(faulty) - pauses >= retries and (fault.kind in _OUTAGES or pauses < _PAUSES)

    async def prepare(self, seats: Sequence[SeatSpec], host: Host) -> Prepared:
        return await self._models.prepare(list(map(self._as_planned, seats)), host)

    def _as_planned(self, seat: SeatSpec) -> SeatSpec:
        """A longer timeout or another key must reach the very run that paused for want of it."""
        for planned in self.planned:
            if (planned.model, planned.base_url) == (seat.model, seat.base_url):
                return seat.model_copy(update=planned.model_dump(include=OPERATIONAL))
        return seat

    def slot(self, seat: SeatSpec) -> AbstractAsyncContextManager[None]:
        return self._models.slot(seat)

    async def embed(self, seat: SeatSpec, text: str) -> Reply:
        return await self._models.embed(seat, text)

    def worst_case(self, seat: SeatSpec, prompt: Prompt) -> float | None:
        return self._models.worst_case(seat, prompt)

    async def aclose(self) -> None:
        """The models are shared, and are their owner's to close."""


async def drive(
    database: Database,
    job: Job,
    models: Models,
    host: Host,
    study_budget: StudyBudget,
    before_call: BeforeCall | None = None,
) -> State:
    """Start the run or resume it. It is over afterwards, unless the budget is paused or spent."""
    watched = _Watched(models, study_budget, before_call)
    if database.holds(job.session):
        watched.planned = [complete(seat) for seat in (*job.spec.seats, job.spec.hub) if seat]
        launched = await launch.resume(database, job.session, watched, host)
    else:
        launched = await launch.start(
            database, job.spec, watched, host, study=job.study, session_id=job.session, memory=job.memory
        )
    watched.state = launched.engine.state
    if job.unsafe_code:
        launched.engine.allow_unsafe_code()
    return await launched.engine.run(decide=_decide, shared_budget=study_budget)


async def _decide(state: State) -> Command:
    """The `approve` policy. Where that would wait for a person, the run ends as it stands."""
    if any(escalation.trigger == "code" for escalation in state.waiting_on):
        return Decide(Choice(CommonAction.SKIP_CODE), by="policy")
    return await policy("approve")(state) or End(by="policy")
