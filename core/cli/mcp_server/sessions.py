"""The sessions that the server runs. They share one budget, and each runs until it ends or parks."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress

from naysay.cli.mcp_server.limits import TAG
from naysay.commands import AddNote
from naysay.config.models import SessionSpec
from naysay.engine import Session, launch
from naysay.engine.budget import SharedBudget
from naysay.engine.engine import Engine
from naysay.errors import UsageError
from naysay.providers.base import Host
from naysay.providers.gateway import Gateway
from naysay.session.state import State
from naysay.store.database import Database
from naysay.store.recording import StoredRecording, recording_of
from naysay.text import one_line, storable

# Hosts often drop a call after a minute.
WAIT_SECONDS = 45
MAX_RUNNING = 8
_POLL_SECONDS = 0.1


class Sessions:
    def __init__(self, database: Database, budget_usd: float | None, yes: bool) -> None:
        self.database, self.budget = database, SharedBudget(budget_usd)
        self._yes, self._models = yes, Gateway()
        self._runs: dict[str, asyncio.Task[None]] = {}
        self._engines: dict[str, Engine] = {}
        self.briefings: dict[str, list[str]] = {}

    async def start(self, spec: SessionSpec) -> str:
        """Start a session. Return its id once it is logged, or after the longest wait."""
        if self.budget.limit is not None and self.budget.spent >= self.budget.limit:
            raise UsageError(
                f"The server's budget of ${self.budget.limit:g} is spent. Only the user can raise it."
            )
        if sum(not run.done() for run in self._runs.values()) >= MAX_RUNNING:
            raise UsageError(f"{MAX_RUNNING} sessions are running. Wait for one to end.")
        id = self.database.new_id()
        run = self._run(
            id, launch.start(self.database, spec, self._models, Host(self._consent), session_id=id)
        )
        with suppress(TimeoutError):
            async with asyncio.timeout(WAIT_SECONDS):
                while id not in self.briefings and not run.done():
                    await asyncio.wait([run], timeout=_POLL_SECONDS)
        if run.done():
            run.result()
        return id

    async def wait(self, id: str, seconds: float) -> State | None:
        """The session's state, once it has ended or parked or the time is up. None while it gets ready."""
        with suppress(TimeoutError):
            async with asyncio.timeout(min(seconds, WAIT_SECONDS)):
                if self._decided(id):
                    self._run(id, launch.resume(self.database, id, self._models, Host(self._consent)))
                if run := self._runs.get(id):
                    await asyncio.wait([run])
                # The person may have opened it.
                while self.state(id) and self.database.driven(id):
                    await asyncio.sleep(1)
        return self.state(id)

    def state(self, id: str) -> State | None:
        if engine := self._engines.get(id):
            return engine.state
        run = self._runs.get(id)
        if run and not run.done() and not self.database.holds(id):
            return None
        if run and run.done() and not run.cancelled() and run.exception():
            # It is reported once. After that the log speaks for the session.
            self._runs.pop(id).result()
        return self.recording(id).state

    def recording(self, id: str) -> StoredRecording:
        """Only a session that was started through this command, by its whole id."""
        recording = recording_of(self.database, id) if self.database.holds(storable(id)) else None
        if not recording or TAG not in recording.state.start.tags:
            raise UsageError(
                f"There is no session '{one_line(id, 60)}'. Give the id that start_session gave."
            )
        return recording

    def add_note(self, id: str, text: str, to: str | None) -> State:
        note, state = AddNote(text, to, by="agent"), self.state(id)
        if state is None or state.over:
            why = "has ended" if state else "is still getting ready"
            raise UsageError(f"Session {id} {why}, so no seat would read the note.")
        if engine := self._engines.get(id):
            engine.submit(note)
            return engine.state
        with Session(self.database, id) as session:
            session.submit(note)
        return session.state

    async def aclose(self) -> None:
        """Park what is running, so that it can be resumed."""
        for run in self._runs.values():
            run.cancel()
        await asyncio.gather(*self._runs.values(), return_exceptions=True)
        await self._models.aclose()

    def _run(self, id: str, opening: Awaitable[launch.Launch]) -> asyncio.Task[None]:
        async def run() -> None:
            launched = await opening
            self.briefings[id], self._engines[id] = launched.briefing, launched.engine
            try:
                await launched.engine.run(shared_budget=self.budget)
            finally:
                del self._engines[id]

        self._runs[id] = asyncio.create_task(run())
        return self._runs[id]

    def _decided(self, id: str) -> bool:
        """Whether this server parked it, and the person has since answered with `naysay decide`."""
        state = self.state(id) if id in self._runs and self._runs[id].done() else None
        return bool(state and (state.status, state.status_reason) == ("parked", "decided"))

    async def _consent(self, question: str) -> bool:
        if not self._yes:
            raise UsageError(
                f"{question}\nNothing was done. Only the user can agree: by running these seats once with "
                "`naysay run`, or by adding --yes to this server's command."
            )
        return True
