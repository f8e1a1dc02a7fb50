"""The app. It loads the user's preferences, and runs the engine of at most one live session."""

from __future__ import annotations

import asyncio
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from naysay.paths import config_path
from naysay.tui.framework.app import BaseApp, BaseScreen
from naysay.tui.framework.screen import ActionScreen
from naysay.tui.preferences import Preferences, config_problem

if TYPE_CHECKING:
    from naysay.engine import Engine
    from naysay.providers.base import Models
    from naysay.session.state import State
    from naysay.tui.archive import Archive


class NaysayApp(BaseApp, inherit_bindings=False):
    TITLE = "naysay"

    def __init__(self, first: Callable[[], ActionScreen], models: Models | None = None) -> None:
        """`first` makes the first screen. With no `models`, nothing can be called."""
        self.preferences = chosen = Preferences.of_user()
        super().__init__(chosen.palettes, chosen.palette.name, chosen.keys)
        self.models = models
        self.engine: Engine | None = None
        # Where the live session is recorded.
        self.archive: Archive | None = None
        # False if the command line opened the session, which leaves no screen to go back to.
        self.has_home = True
        self._first = first
        self._engine_task: asyncio.Task[State] | None = None
        self._failure: BaseException | None = None

    def get_default_screen(self) -> ActionScreen:
        return self._first()

    def on_mount(self) -> None:
        for problem in self.preferences.problems:
            self.current_screen.show_error(problem)
        if config_path().exists():
            self.call_after_refresh(self.run_worker, self._check_config)

    async def _check_config(self) -> None:
        if problem := await asyncio.to_thread(config_problem):
            self.preferences.problems.append(problem)
            self.current_screen.show_error(problem)

    def save_theme(self, name: str) -> None:
        from naysay.config.user_config_edits import save_theme

        save_theme(name)
        self.current_screen.show_message(f"The theme is saved in {config_path()}.")

    def adopt(self, engine: Engine) -> None:
        """Take charge of an engine that has not run yet, so that quitting parks its session."""
        self.engine, self._engine_task = engine, None

    def run_engine(self, engine: Engine) -> asyncio.Task[State]:
        """Run the engine in the background. If it raises, the app exits with that error."""
        self._engine_task = asyncio.create_task(engine.run(stay=True))
        self._engine_task.add_done_callback(self._engine_stopped)
        return self._engine_task

    def _engine_stopped(self, task: asyncio.Task[State]) -> None:
        if not task.cancelled() and (error := task.exception()):
            self.fail(error)

    async def park(self) -> None:
        """Stop the engine and wait until it has saved and released the session."""
        if self.engine:
            self.engine.park()
            # An engine releases its session as `run` returns, so one that never ran must run too.
            await asyncio.wait([self._engine_task or self.run_engine(self.engine)])

    @property
    def can_leave(self) -> bool:
        return self.has_home and len(self.screen_stack) > 1

    async def leave(self) -> None:
        """Park the session, and go back to the screen that opened it."""
        await self.park()
        if engine := self.engine:
            self.engine = None
            self.pop_screen()
            self.current_screen.show_message(
                f"Session {engine.state.id} is in the library, {engine.state.status}."
            )

    def fail(self, error: BaseException) -> None:
        """Exit the app, and make `serve` raise this error."""
        self._failure = self._failure or error
        self.exit()

    def _fatal_error(self) -> None:
        """Skip Textual's traceback: `serve` raises the error, and the CLI prints it."""
        self._close_messages_no_wait()

    def serve(self) -> State | None:
        """Run until the user quits or the terminal closes. Return the live session's state, if any."""
        # Keys are read and frames are written by threads, which would wait 5 ms for their turn.
        sys.setswitchinterval(0.001)
        asyncio.run(self._serve())
        if failure := self._failure or self._exception:
            raise getattr(failure, "error", failure)
        return self.engine.state if self.engine else None

    async def _serve(self) -> None:
        for name, handler in (("SIGHUP", self._hang_up), ("SIGTERM", self.exit), ("SIGINT", self.exit)):
            with suppress(AttributeError, NotImplementedError):  # Windows
                asyncio.get_running_loop().add_signal_handler(getattr(signal, name), handler)
        try:
            await self.run_async()
        finally:
            await self.park()
            if self.models:
                await self.models.aclose()

    def _hang_up(self) -> None:
        """Exit when the terminal closes. Output is discarded, or a write would fail before parking."""
        nowhere = os.open(os.devnull, os.O_WRONLY)
        for stream in (1, 2):
            os.dup2(nowhere, stream)
        self.exit()


def app_of(screen: BaseScreen) -> NaysayApp:
    assert isinstance(screen.app, NaysayApp)
    return screen.app
