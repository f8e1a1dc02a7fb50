"""Runs on Dask. A worker takes a job and returns its recording; only the driver writes the database.

Before each call a worker leaves its log with the scheduler, so that a lost one's work is kept and counted.
"""

import asyncio
import json
import tempfile
import uuid
from collections.abc import Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

from naysay.analysis.study.run.job import Job, StudyBudget, drive
from naysay.analysis.study.run.runner import StudyRun
from naysay.config.models import SeatSpec
from naysay.engine import budget
from naysay.errors import NaysayError, UsageError, install_advice
from naysay.providers.base import Host
from naysay.providers.gateway import Gateway
from naysay.session.state import State
from naysay.store.codec import Stored, contents_of
from naysay.store.database import Database
from naysay.store.event_rows import read_stored
from naysay.store.import_export import import_recording
from naysay.store.recording import checked, recording_of

_PATIENCE_SECONDS = 15
_NO_CHECKPOINT = '{"events": []}'


@dataclass(frozen=True)
class WorkerJob:
    job: Job
    # The run's log so far, if it has begun.
    log: Sequence[Stored]
    allowance_usd: float | None
    release: str
    # Where the scheduler keeps its log meanwhile.
    checkpoint_key: str = field(default_factory=lambda: f"naysay-{uuid.uuid4().hex}")


@dataclass(frozen=True)
class WorkerResult:
    log: Sequence[Stored]
    spent_usd: float
    paused: str | None
    exhausted: bool


class Cluster:
    def __init__(self, address: str, database: Database, study_run: StudyRun) -> None:
        self._address, self._database, self._study_run = address, database, study_run
        self._lent: list[float] = []
        self._repaid = asyncio.Condition()
        self._release = version("naysay")
        self._workers = self.places = 1

    async def __aenter__(self) -> Self:
        try:
            import distributed
        except ImportError:
            raise UsageError(f"--scheduler needs Dask. {install_advice('cluster')}") from None
        dask: Any = distributed
        self._lost = dask.KilledWorker
        try:
            self._client = await dask.Client(self._address, asynchronous=True, timeout=_PATIENCE_SECONDS)
        except (OSError, ValueError, TypeError) as error:
            raise UsageError(
                f"No Dask scheduler answers at {self._address} ({error}). Check the address."
            ) from None
        try:
            await self._client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
        except TimeoutError:
            await self._client.close()
            raise UsageError(f"The scheduler has no worker. Start one: dask worker {self._address}") from None
        threads = await self._client.nthreads()
        self._workers, self.places = len(threads), sum(threads.values())
        return self

    async def __aexit__(self, *error: object) -> None:
        await self._client.close()

    async def run(self, job: Job) -> State:
        """Each run is lent a share of the budget, and a larger one if that proves too small."""
        study_budget = self._study_run.budget
        share = study_budget.limit and (study_budget.limit - study_budget.spent) / (
            self._study_run.plan.parallel or self.places
        )
        while True:
            allowance = None if share is None else await self._reserve(share)
            try:
                returned = await self._send(job, allowance)
                study_budget.spent += returned.spent_usd
            finally:
                await self._free(allowance)
            recording = checked(job.session, returned.log)
            await asyncio.to_thread(import_recording, self._database, recording, own=True)
            if returned.paused:
                study_budget.pause(returned.paused)
            if recording.state.over or study_budget.paused or not returned.exhausted:
                return recording.state
            if not share or allowance is None or allowance < share or allowance <= 0:
                study_budget.exhausted = True
                return recording.state
            share *= 2

    async def _reserve(self, share: float) -> float:
        """Reserve `share` of the budget for a run, or all that is left if that is less."""
        study_budget = self._study_run.budget

        def free() -> float:
            return (study_budget.limit or 0) - study_budget.spent - sum(self._lent)

        async with self._repaid:
            await self._repaid.wait_for(lambda: not self._lent or free() >= share)
            self._lent.append(max(0, min(share, free())))
            return self._lent[-1]

    async def _free(self, allowance: float | None) -> None:
        if allowance is not None:
            async with self._repaid:
                self._lent.remove(allowance)
                self._repaid.notify_all()

    async def _send(self, job: Job, allowance: float | None) -> WorkerResult:
        spec = job.spec
        paced = {"seats": list(map(self._paced, spec.seats)), "hub": spec.hub and self._paced(spec.hub)}
        log = recording_of(self._database, job.session).stored if self._database.holds(job.session) else ()
        worker_job = WorkerJob(
            replace(job, spec=spec.model_copy(update=paced)), log, allowance, self._release
        )
        try:
            # Dask gives the job to another worker if its first one dies.
            returned: WorkerResult = await self._client.submit(run_on_worker, worker_job, pure=False)
        except (self._lost, OSError, CancelledError) as error:
            # A resumed study continues from the calls already paid for.
            with suppress(OSError):
                log = await asyncio.wait_for(
                    _left_in(self._client, worker_job.checkpoint_key), _PATIENCE_SECONDS
                )
                if log:
                    await asyncio.to_thread(
                        import_recording, self._database, checked(job.session, log), own=True
                    )
            raise NaysayError(
                f"The cluster lost run {job.session}: {error}. Run the study again to go on."
            ) from None
        with suppress(OSError):
            await self._client.set_metadata(worker_job.checkpoint_key, _NO_CHECKPOINT)
        return returned

    def _paced(self, seat: SeatSpec) -> SeatSpec:
        """Each worker has a limiter of its own, so each gets its part of a rate limit."""
        limit = seat.requests_per_minute
        return seat.model_copy(update={"requests_per_minute": limit and limit / self._workers})


@cache
def _gateway(loop: asyncio.AbstractEventLoop) -> Gateway:
    """One for all of a worker's runs, so that they share its connections and limiters."""
    return Gateway()


async def _agreed_on_the_driver(question: str) -> bool:
    return True


async def _left_in(client: Any, checkpoint_key: str) -> list[Stored]:
    checkpoint = json.loads(await client.get_metadata(checkpoint_key, _NO_CHECKPOINT))
    return [Stored._make((*row, checkpoint["contents"])) for row in checkpoint["events"]]


def _checkpoint(log: Sequence[Stored]) -> str:
    return json.dumps({"events": [event[:6] for event in log], "contents": contents_of(log)})


def _committed(session: str, log: Sequence[Stored]) -> float:
    if not log:
        return 0.0
    state = checked(session, log).state
    return budget.spent(state) + budget.in_flight(state)


async def run_on_worker(worker_job: WorkerJob) -> WorkerResult:
    """Run one job on a worker, in a temporary database."""
    import distributed

    if version("naysay") != worker_job.release:
        raise UsageError(f"A worker has naysay {version('naysay')}. Install {worker_job.release} there too.")
    dask: Any = distributed
    job, client, in_order = worker_job.job, dask.get_client(), asyncio.Lock()
    log = await _left_in(client, worker_job.checkpoint_key) or worker_job.log
    before = _committed(job.session, worker_job.log)
    study_budget = StudyBudget(worker_job.allowance_usd, _committed(job.session, log) - before)
    with tempfile.TemporaryDirectory() as folder, Database(Path(folder) / "run.db") as database:

        def so_far() -> Sequence[Stored]:
            with database.reading() as connection:
                return read_stored(connection, job.session)

        async def leave_log() -> None:
            async with in_order:
                await client.set_metadata(worker_job.checkpoint_key, _checkpoint(so_far()))

        if log:
            import_recording(database, checked(job.session, log), own=True)
        models, host = _gateway(asyncio.get_running_loop()), Host(_agreed_on_the_driver)
        state = await drive(database, job, models, host, study_budget, leave_log)
        return WorkerResult(
            so_far(), budget.spent(state) - before, study_budget.paused, study_budget.exhausted
        )
