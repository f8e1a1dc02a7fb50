"""A session that this process has claimed. It takes commands and steps, and calls no model."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Self

from naysay.commands import Command
from naysay.engine import command_handlers, steps
from naysay.engine.turns import break_off
from naysay.protocols import registry
from naysay.protocols.kit import Protocol, Step
from naysay.session import events as e
from naysay.session.state import State
from naysay.store import provenance
from naysay.store.database import Database

Listener = Callable[[Sequence[e.Logged]], None]


class Session:
    def __init__(self, database: Database, session_id: str, protocol: Protocol | None = None) -> None:
        """Claim a recorded session, or a new one if a `protocol` is given."""
        self.database = database
        self.listeners: list[Listener] = []
        if protocol is None:
            provenance.pin(database, session_id)
        self.writer = database.claim(session_id)
        try:
            self.state = State(id=session_id) if protocol else database.load(session_id)
            self.protocol = protocol or registry.load(self.state.protocol)
            if self.state.status == "running" or (self.state.over and self.state.open_calls):
                # Its process died, and the time since then is not the session's.
                self.park("interrupted", self.state.at)
        except BaseException:
            self.writer.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self.writer.close()

    @contextmanager
    def step(self, at: float | None = None) -> Iterator[Step]:
        """Open a step, whose events are one commit. If the block raises, the state is restored."""
        step = Step(self.protocol, self.state, at or time.time())
        try:
            yield step
        except BaseException:
            if step.commit:
                self._reload()
            raise
        if step.commit:
            self.writer.append(step.commit, self.state)
            for listener in self.listeners:
                listener(step.commit)

    def record(self, *events: e.Event) -> None:
        with self.step() as step:
            for event in events:
                step.emit(event)

    def submit(self, command: Command) -> None:
        """Carry out a command. If it cannot be, raise `UsageError` and change nothing."""
        with self.step() as step:
            command_handlers.carry_out(step, command)
            if step.commit:
                step.measure()
            steps.refresh_result(step)
        self.writer.flush()

    def settle(self) -> None:
        """Hand what has ended to the protocol, and raise what is due. No request may be open."""
        with self.step() as step:
            steps.read_results(step)
            steps.refresh_result(step)
            steps.apply_rules(step)

    def advance(self) -> None:
        with self.step() as step:
            steps.advance(step)

    def park(self, reason: str, at: float | None = None) -> None:
        """Mark the session as parked. Running calls are given up, and their turns stay open."""
        state = self.state
        with self.step(at) as step:
            for call in [state.calls[id] for id in state.open_calls if not state.calls[id].manual]:
                break_off(step, call, "interrupted")
            if not state.over and (state.status, state.status_reason) != ("parked", reason):
                for id in [id for id in state.open_tool_calls if state.tool_calls[id].running]:
                    step.emit(e.ToolCallInterrupted(id=id))
                step.emit(e.StatusChanged(status="parked", reason=reason))

    def _reload(self) -> None:
        # Rare enough that reading the log again is cheaper than copying the state before every step.
        self.writer.flush().result()
        vars(self.state).update(vars(self.database.load(self.state.id)))
