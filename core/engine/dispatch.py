"""Sends a session's open calls, once each is logged and affordable, and runs its checks and tool calls."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from typing import Any

from naysay.engine import budget, code_permission, reply_cap
from naysay.engine.active_call import ActiveCall
from naysay.engine.budget import SharedBudget
from naysay.engine.session import Session
from naysay.engine.tool_runner import ToolRunner
from naysay.engine.turns import next_move
from naysay.errors import StoreError
from naysay.providers.base import Models
from naysay.session import events as e
from naysay.session.state import Check
from naysay.tools.toolbox import Toolbox

# With the store's own batching, a crash loses under 250 ms of text.
STREAM_SECONDS = 0.1
_WRITE_AGAIN_SECONDS = 1.0
_CODE_AT_ONCE = 2


class Dispatcher:
    def __init__(
        self,
        session: Session,
        models: Models,
        toolbox: Toolbox,
        may_send: Callable[[], bool],
        changed: Callable[[], None],
    ) -> None:
        """`changed` is called whenever a request ends, or `problem` or `crash` changes."""
        self._session, self._models = session, models
        self._may_send, self._changed = may_send, changed
        self.shared_budget = SharedBudget(None)
        self.unsafe_code = False
        # Why the log cannot be written.
        self.problem: str | None = None
        # The shared budget turned a call down.
        self.budget_exhausted = False
        # An exception from one of our own tasks, for the engine to raise.
        self.crash: BaseException | None = None
        self._active: dict[str, ActiveCall] = {}
        self._checks: set[str] = set()
        self._tasks: set[asyncio.Task[None]] = set()
        self._logging_text = False
        self._call_ended = asyncio.Event()
        self._code_slots = asyncio.Semaphore(_CODE_AT_ONCE)
        self._tools = ToolRunner(session, toolbox, self._spawn, self.until_logged)

    @property
    def working(self) -> bool:
        """Whether anything goes on by itself. An agent that waits for the moderator holds up its seat."""
        held = {active.turn.seat for active in self._active.values() if active.supervisor.waits}
        calling = any(active.turn.seat not in held for active in self._active.values())
        return bool(calling or self._checks or self._tools.running)

    def dispatch(self) -> None:
        """End the turns that need no further call, and start what is open and not yet under way."""
        state = self._session.state
        self._tools.list_tools()
        in_call = {state.calls[id].turn for id in state.open_calls}
        for id in [id for id in state.streams if id not in self._active and id not in in_call]:
            with self._session.step() as step:
                call = next_move(step, state.turns[id])
            if call and self._sending():
                active = ActiveCall(self._session, state.turns[id], call, self._wake)
                if call.seat.backend.manual:
                    active.start(0)
                else:
                    self._active[id] = active
                    active.task = self._spawn(self._send(active))
        if self._tools.start_open(self._sending):
            # A call that was refused has ended already, so its turn can go on.
            self.dispatch()
        for id in state.open_checks:
            if id not in self._checks and self._may_check(state.checks[id]):
                self._checks.add(id)
                self._spawn(self._check(state.checks[id]))

    def log_text(self) -> None:
        self._session.record(*filter(None, (active.take_text() for active in self._active.values())))

    def cancel_unwanted(self) -> None:
        """Cancel the calls that the moderator has stopped, retried or given to another model."""
        for id, active in list(self._active.items()):
            if active.task and not active.wanted(self._session.state):
                del self._active[id]
                active.task.cancel()
        self._tools.cancel_ended()
        self._call_ended.set()

    async def aclose(self) -> None:
        self.log_text()
        self._active.clear()
        self._checks.clear()
        self._tools.running.clear()
        self._logging_text = False
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def until_logged(self) -> None:
        """Wait for the log to be on disk, for as long as that takes."""
        while True:
            try:
                await asyncio.wrap_future(self._session.writer.flush())
            except StoreError as error:
                self._report(str(error))
                await asyncio.sleep(_WRITE_AGAIN_SECONDS)
            else:
                return self._report(None)

    def _report(self, problem: str | None) -> None:
        if problem != self.problem:
            self.problem = problem
            for listener in self._session.listeners:
                listener(())
            self._changed()

    def _sending(self) -> bool:
        return self._may_send() and not (self.problem or self.budget_exhausted)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._done)
        return task

    def _done(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        self.crash = self.crash or (None if task.cancelled() else task.exception())
        self._wake()

    def _wake(self) -> None:
        self._call_ended.set()
        self._changed()

    async def _send(self, active: ActiveCall) -> None:
        seat, prompt = active.call.seat, active.call.billed_prompt
        try:
            await asyncio.sleep(max(0, (active.turn.retry_at or 0) - time.time()))
            worst = self._models.worst_case(seat, prompt)
            async with self._models.slot(seat):
                if not await self.shared_budget.hold(worst):
                    self.budget_exhausted = True
                    return
                cost: float | None = 0
                try:
                    if await self._within_budget(active, worst):
                        # The budget may have lowered its cap.
                        active.start(worst and self._models.worst_case(active.call.seat, prompt))
                        await self.until_logged()
                        self._keep_logging_text()
                        cost = None
                        reply = await active.send(self._models)
                        cost = reply.most_usd if reply.cost_usd is None else reply.cost_usd
                finally:
                    self.shared_budget.release(worst, cost)
        finally:
            if self._active.get(active.turn.id) is active:
                del self._active[active.turn.id]

    async def _within_budget(self, active: ActiveCall, worst: float | None) -> bool:
        """Return whether the call may be sent, and escalate if the budget cannot cover it.

        Running calls seldom cost their worst case, so this waits for them first.
        """
        state = self._session.state
        while self._sending() and not budget.affordable(state, worst):
            if budget.in_flight(state):
                self._call_ended.clear()
                await self._call_ended.wait()
            elif self._lower_cap(active):
                break
            else:
                self._session.record(budget.exhausted(state, active.turn.seat, worst))
        return self._sending()

    def _lower_cap(self, active: ActiveCall) -> bool:
        """Lower the call's reply cap until the budget covers it. Return whether that was possible."""
        state, seat, prompt = self._session.state, active.call.seat, active.call.billed_prompt

        def affordable(cap: int) -> bool:
            capped = seat.model_copy(update={"max_tokens": cap})
            return budget.affordable(state, self._models.worst_case(capped, prompt))

        if cap := reply_cap.lowered(state, active.turn, seat.max_tokens or 0, affordable):
            active.set_cap(cap)
        return cap is not None

    def _keep_logging_text(self) -> None:
        async def log_while_streaming() -> None:
            while self._active:
                await asyncio.sleep(STREAM_SECONDS)
                self.log_text()
                if error := self._session.writer.error:
                    self._report(str(error))
            self._logging_text = False

        if not self._logging_text:
            self._logging_text = True
            self._spawn(log_while_streaming())

    def _may_check(self, check: Check) -> bool:
        from naysay.checks import sandbox

        state = self._session.state
        if (
            check.kind != "code"
            or check.run
            or self.unsafe_code
            or sandbox.available()
            or code_permission.approved_here(check)
        ):
            return True
        if not state.blocking:
            self._session.record(code_permission.request_approval(state, check, sandbox.advice()))
        return False

    async def _check(self, check: Check) -> None:
        from naysay.checks.code import check_cited_run
        from naysay.checks.run import run_check

        state = self._session.state
        sources, limits = list(state.sources.values()), state.settings.sandbox
        async with self._code_slots:
            if check.run:
                result = check_cited_run(check, state.tool_calls.get(check.run), sources)
            else:
                for_reader = bool(state.settings.second_reader)
                result = await asyncio.to_thread(
                    run_check, check, sources, limits, self.unsafe_code, for_reader
                )
        if check.id in state.open_checks:
            self._session.record(e.CheckEnded(id=check.id, result=result))
        self._checks.discard(check.id)
