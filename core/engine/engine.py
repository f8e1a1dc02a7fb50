"""The loop that drives a session: dispatch what is open, and otherwise take the next step."""

import asyncio
from contextlib import suppress

from naysay.commands import Command, Pause, SetPace, StepOnce
from naysay.engine.budget import SharedBudget
from naysay.engine.dispatch import Dispatcher
from naysay.engine.headless_policy import Decider
from naysay.engine.session import Listener, Session
from naysay.engine.turns import stop_turn
from naysay.errors import NaysayError, StoreError, UsageError
from naysay.protocols.kit import Protocol
from naysay.providers.base import Host, Models
from naysay.session import events as e
from naysay.session.state import Seat, State
from naysay.tools.toolbox import Toolbox

_STEPS_WITHOUT_A_REQUEST = 500


class Engine:
    """Drives one session. Get one from `launch.start` or `launch.resume`, and use it on its loop's thread."""

    def __init__(self, session: Session, models: Models, host: Host, toolbox: Toolbox) -> None:
        self.state: State = session.state
        self.protocol: Protocol = session.protocol
        self.hold_rounds = False
        self._session, self._models, self._host = session, models, host
        self._toolbox = toolbox
        self._changed = asyncio.Event()
        self._dispatcher = Dispatcher(session, models, toolbox, self._may_send, self._changed.set)
        # A session that was opened after its end has had no seat prepared.
        seats = {} if self.state.done else self.state.seats
        self._prepared = {letter: seat.spec for letter, seat in seats.items() if seat.active}
        self._stepping = self._leaving = False
        self._idle_steps = 0
        self._loop: asyncio.Task[None] | None = None

    @property
    def problem(self) -> str | None:
        """Why the log cannot be written. Nothing is sent until it can."""
        return self._dispatcher.problem

    def subscribe(self, listener: Listener) -> None:
        """Call `listener` with each commit after it is folded, and with none when `problem` changes."""
        self._session.listeners.append(listener)

    def submit(self, command: Command) -> None:
        """Carry out a command. If it cannot be, raise `UsageError` and change nothing."""
        if isinstance(command, SetPace):
            self.hold_rounds = command.hold_rounds
            return
        self._dispatcher.log_text()
        self._session.submit(command)
        if isinstance(command, StepOnce | Pause):
            self._stepping = isinstance(command, StepOnce)
        self._dispatcher.cancel_unwanted()
        self._changed.set()

    def park(self) -> None:
        """Make `run` return. The calls in flight are given up, and repeated on resume."""
        self._leaving = True
        if self._loop:
            self._loop.cancel()
        else:
            self._session.close()
            self._toolbox.close_soon()

    async def saved(self) -> None:
        """Wait until all that has happened is in the database. Raises `StoreError`."""
        await asyncio.wrap_future(self._session.writer.flush())

    def allow_unsafe_code(self) -> None:
        """Let code checks run without asking, even where there is no sandbox."""
        self._dispatcher.unsafe_code = True

    async def run(
        self, *, stay: bool = False, decide: Decider | None = None, shared_budget: SharedBudget | None = None
    ) -> State:
        """Drive the session until it ends or parks, and then release it.

        Where it needs the human it asks `decide`, or else parks. With `stay` it waits for commands
        instead, even after the end, until `park`. Raises `StoreError` if the log could not be written.
        """
        if self._leaving:
            return self.state
        self._dispatcher.shared_budget = shared_budget or self._dispatcher.shared_budget
        self._loop = asyncio.create_task(self._drive(stay, decide))
        try:
            await asyncio.wait([self._loop])
            if not self._loop.cancelled():
                self._loop.result()
        finally:
            self._loop.cancel()
            await self._dispatcher.aclose()
            self._session.park(self._why_parked())
            with suppress(StoreError):
                # So that closing, which blocks, has nothing left to write.
                await asyncio.wrap_future(self._session.writer.flush())
            self._session.close()
            await self._toolbox.aclose()
        return self.state

    async def _drive(self, stay: bool, decide: Decider | None) -> None:
        state, dispatcher = self.state, self._dispatcher
        while not self._leaving:
            self._changed.clear()
            if dispatcher.crash:
                raise dispatcher.crash
            if dispatcher.problem or self._session.writer.error:
                if not stay:
                    raise StoreError(dispatcher.problem or str(self._session.writer.error))
                await dispatcher.until_logged()
            if not state.over and state.status != "running":
                self._session.record(e.StatusChanged(status="running"))
            if not state.done:
                await self._prepare_new_seats()
            if not self._toolbox.opened and (state.open_tool_calls or not state.over):
                # The session had ended when it was opened.
                await self._toolbox.open(strict=False)
            dispatcher.dispatch()
            if not state.busy and self._step():
                await asyncio.sleep(0)
            elif stay or dispatcher.working or (state.paused and not state.blocking and not state.over):
                await self._changed.wait()
            elif state.done or dispatcher.budget_exhausted or not (decide and await self._ask(decide)):
                return

    async def _ask(self, decide: Decider) -> bool:
        """Ask the policy for a command and submit it. Return whether the state changed."""
        seq = self.state.seq
        if command := await decide(self.state):
            self.submit(command)
        return command is not None and self.state.seq > seq

    def _step(self) -> bool:
        """Take the next step, when no request is open. Return False if only the moderator can go on."""
        state, round_before = self.state, self.state.round
        if state.unread:
            self._stepping, self._idle_steps = False, 0
        self._session.settle()
        if state.busy:
            return True
        if state.over or not self._may_send():
            return False
        self._idle_steps += 1
        if self._idle_steps > _STEPS_WITHOUT_A_REQUEST:
            raise NaysayError(f"The {state.protocol} protocol is stuck in phase '{state.phase}'. Report it.")
        self._session.advance()
        if self.hold_rounds and 0 < round_before < state.round and not (state.paused or state.over):
            self._session.record(e.PauseChanged(paused=True))
        return True

    def _may_send(self) -> bool:
        return not self.state.blocking and (self._stepping or not self.state.paused)

    async def _prepare_new_seats(self) -> None:
        """Give each seat that was replaced or brought back the checks that seats get at the start."""
        seats = self.state.seats
        self._prepared = {letter: spec for letter, spec in self._prepared.items() if seats[letter].active}
        # The human may change a seat while another is checked, so look again after each.
        while seat := next(filter(self._unprepared, seats.values()), None):
            try:
                (spec,) = (await self._models.prepare([seat.spec], self._host)).seats
            except UsageError as error:
                if seats[seat.letter].spec is seat.spec:
                    self._bench_unusable(seat.letter, str(error))
                continue
            if seats[seat.letter].spec is seat.spec:
                if spec != seat.spec:
                    self._session.record(e.SeatTaken(letter=seat.letter, spec=spec))
                self._prepared[seat.letter] = seats[seat.letter].spec

    def _unprepared(self, seat: Seat) -> bool:
        return seat.active and self._prepared.get(seat.letter) is not seat.spec

    def _bench_unusable(self, letter: str, reason: str) -> None:
        """Bench a seat that failed its checks, and stop the turn that it was to take over."""
        state = self.state
        with self._session.step() as step:
            step.emit(e.SeatBenched(letter=letter, reason=reason))
            for turn in [state.turns[id] for id in state.streams if state.turns[id].seat == letter]:
                stop_turn(step, turn, reason)
        self._dispatcher.cancel_unwanted()

    def _why_parked(self) -> str:
        state = self.state
        if state.blocking:
            return ", ".join(escalation.trigger for escalation in state.waiting_on)
        if state.awaiting_paste:
            return f"a reply from {', '.join(call.seat for call in state.awaiting_paste)}"
        return self._dispatcher.shared_budget.reason if self._dispatcher.budget_exhausted else "stopped"
