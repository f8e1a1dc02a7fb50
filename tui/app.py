"""The app: it wears the user's theme and keys, and drives at most one live session."""

from __future__ import annotations

import asyncio
import gc
import os
import signal
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from textual import events
from textual.app import App
from textual.filter import LineFilter, NoColor

from naysay.errors import NaysayError
from naysay.paths import config_path
from naysay.tui.dialogs.progress import with_host
from naysay.tui.framework.screen import ActionScreen
from naysay.tui.preferences import Preferences, config_problem
from naysay.tui.session.preparing import PreparingScreen

if TYPE_CHECKING:
    from naysay.engine import Engine
    from naysay.engine.launch import Launch
    from naysay.providers.base import Host, Models
    from naysay.session.state import State

Opener = Callable[["Host"], Awaitable["Launch"]]


class NaysayApp(App[None], inherit_bindings=False):
    TITLE = "naysay"
    ENABLE_COMMAND_PALETTE = False
    CSS = """
    ToastRack { dock: top; align: right top; margin: 1 0 0 0; }
    Toast { width: 56; max-width: 90%; padding: 0 1; }
    """

    def __init__(self, first: Callable[[], ActionScreen], models: Models | None = None) -> None:
        """`first` makes the first screen. With no `models`, nothing can be called."""
        super().__init__()
        self.models = models
        self.engine: Engine | None = None
        self.look = Preferences.of_user()
        self.animation_level = "none"
        self._first = first
        self._driving: asyncio.Task[State] | None = None
        self._failure: BaseException | None = None
        self.console.push_theme(self.look.palette.for_text())
        for palette in self.look.palettes.values():
            self.register_theme(palette.for_widgets())
        self.theme = self.look.palette.name

    def get_default_screen(self) -> ActionScreen:
        return self._first()

    def on_mount(self) -> None:
        for problem in self.look.problems:
            self.stage.complain(problem)
        if config_path().exists():
            self.call_after_refresh(self.run_worker, self._check_config)

    async def _check_config(self) -> None:
        if problem := await asyncio.to_thread(config_problem):
            self.look.problems.append(problem)
            self.stage.complain(problem)

    @property
    def stage(self) -> ActionScreen:
        assert isinstance(self.screen, ActionScreen)
        return self.screen

    def wear(self, name: str) -> None:
        self.console.pop_theme()
        self.console.push_theme(self.look.palettes[name].for_text())
        self.theme = name
        for screen in self.screen_stack:
            if isinstance(screen, ActionScreen):
                screen.restyle()

    def get_line_filters(self) -> Sequence[LineFilter]:
        """Textual's own answer to NO_COLOR is shades of grey."""
        return [NoColor()] if self.no_color else super().get_line_filters()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded:
            # The composer loses the focus with the window, and must have it back before this key is read.
            self.app_focus = True
            if await self.stage.take_key(event):
                return
        await super().on_event(event)

    async def open_session(self, opener: Opener) -> bool:
        """Get a session ready over the present screen, and go to it. Call it from a worker or an action.

        False if the human went back. The opener's errors pass to the caller.
        """
        if (launch := await with_host(self.stage, opener)) is None:
            return False
        from naysay.tui.session.feed import EngineFeed
        from naysay.tui.session.preparing import agrees_to_start, check_keys
        from naysay.tui.session.screen import SessionScreen

        self.engine, self._driving = launch.engine, None
        if not await agrees_to_start(self.stage, launch):
            await self.park()
            return False
        await self.push_screen(SessionScreen(EngineFeed(launch.engine), launch.briefing))
        check_keys(self.stage)
        self._drive(launch.engine)
        # What is loaded by now lives as long as the app, and a full collection of it would stall the keys.
        if not self.is_headless:
            gc.freeze()
        return True

    def _drive(self, engine: Engine) -> asyncio.Task[State]:
        self._driving = asyncio.create_task(engine.run(stay=True))
        self._driving.add_done_callback(self._driven)
        return self._driving

    def _driven(self, task: asyncio.Task[State]) -> None:
        if not task.cancelled() and (error := task.exception()):
            self.fail(error)

    async def park(self) -> None:
        """Stop driving the session, with nothing lost."""
        if self.engine:
            self.engine.park()
            # An engine releases its session as `run` returns, so one that never ran must run too.
            await asyncio.wait([self._driving or self._drive(self.engine)])

    @property
    def can_leave(self) -> bool:
        """A session that the command line opened has no screen to go back to."""
        return not isinstance(self.screen_stack[0], PreparingScreen) and len(self.screen_stack) > 1

    async def leave(self) -> None:
        await self.park()
        if engine := self.engine:
            self.engine = None
            self.pop_screen()
            self.stage.tell(f"Session {engine.state.id} is in the library, {engine.state.status}.")

    def fail(self, error: BaseException) -> None:
        """Leave the screen, and have `serve` raise this."""
        self._failure = self._failure or error
        self.exit()

    def _fatal_error(self) -> None:
        """In place of Textual's traceback. `serve` raises the error, for the CLI to word."""
        self._close_messages_no_wait()

    def serve(self) -> State | None:
        """Run until the human quits or the terminal goes. Gives the state of the session driven, if any."""
        gc.set_threshold(20_000, 20, 50)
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
        """Writing to a terminal that is gone would fail before the session was parked."""
        nowhere = os.open(os.devnull, os.O_WRONLY)
        for stream in (1, 2):
            os.dup2(nowhere, stream)
        self.exit()


def session_app(opener: Opener, models: Callable[[], Models]) -> NaysayApp:
    """An app that goes straight to one session. It calls `models` only after the first frame."""

    def open_with_models(host: Host) -> Awaitable[Launch]:
        app.models = models()
        return opener(host)

    async def begin() -> None:
        try:
            if not await app.open_session(open_with_models):
                app.exit()
        except NaysayError as error:
            app.fail(error)

    app = NaysayApp(lambda: PreparingScreen(begin))
    return app


def run_session(opener: Opener, models: Callable[[], Models]) -> State | None:
    """Moderate one session on screen, and close the models after it. None if it never started."""
    return session_app(opener, models).serve()
