"""The link between a screen and a session: state comes in, and commands go out."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from naysay.errors import UsageError
from naysay.session.events import Logged, TextStreamed

if TYPE_CHECKING:
    from naysay.commands import Command
    from naysay.engine import Engine
    from naysay.protocols.kit.protocol import Protocol
    from naysay.session.state import State

# Its argument is True if only the text of open turns changed.
Listener = Callable[[bool], None]


class Feed:
    """A read-only state that listeners can follow. A replay sets `state` and calls `changed`."""

    live = False
    # A live session's seats are still being checked, so its engine has not started.
    preparing = False

    def __init__(self, state: State, protocol: Protocol | None) -> None:
        self.state = state
        # None for a recording whose protocol is not installed.
        self.protocol = protocol
        self.problem: str | None = None
        self.hold_rounds = False
        self._listeners: list[Listener] = []

    def now(self) -> float:
        return self.state.at

    def submit(self, command: Command) -> None:
        raise UsageError("This is a recording, and cannot be changed. Fork it to go on from here.")

    def subscribe(self, listener: Listener) -> None:
        self._listeners.append(listener)

    def unsubscribe(self, listener: Listener) -> None:
        self._listeners.remove(listener)

    def changed(self, streamed_only: bool = False) -> None:
        for listener in self._listeners:
            listener(streamed_only)


class EngineFeed(Feed):
    """The feed of a live session, whose engine runs in this process."""

    live = True
    preparing = True
    _engine: Engine

    def __init__(self, state: State) -> None:
        super().__init__(state, None)
        # Commands given while it was preparing. Whoever attaches the engine submits them.
        self.held: list[Command] = []

    def attach(self, engine: Engine) -> None:
        self._engine, self.protocol, self.preparing = engine, engine.protocol, False
        engine.subscribe(self._follow)
        self._follow(())

    def now(self) -> float:
        return time.time()

    def submit(self, command: Command) -> None:
        if self.preparing:
            self.held.append(command)
        else:
            self._engine.submit(command)
            self._follow(())

    def _follow(self, commit: Sequence[Logged]) -> None:
        engine = self._engine
        self.state, self.problem, self.hold_rounds = engine.state, engine.problem, engine.hold_rounds
        self.changed(bool(commit) and all(isinstance(logged.event, TextStreamed) for logged in commit))
