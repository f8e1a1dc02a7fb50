"""Opening a live session: from the command line, the start screen, the library or a fork."""

from __future__ import annotations

import asyncio
import gc
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from naysay.errors import NaysayError
from naysay.tui.app import NaysayApp, app_of
from naysay.tui.dialogs.progress import with_host
from naysay.tui.session.preparing import PreparingScreen, agrees_to_start, check_keys

if TYPE_CHECKING:
    from naysay.commands import Command
    from naysay.config.models import SessionSpec
    from naysay.engine.launch import Launch
    from naysay.providers.base import Host, Models
    from naysay.session.state import State
    from naysay.tui.archive import Archive
    from naysay.tui.feed import EngineFeed
    from naysay.tui.framework.screen import ActionScreen


Opener = Callable[["Host"], Awaitable["Launch"]]


class _Opening:
    """The session screen of a session that is being opened. It is drawn as soon as there is a state."""

    def __init__(self, app: NaysayApp) -> None:
        self._app = app
        self._feed: EngineFeed | None = None
        self._briefing: list[str] = []

    async def show(self, state: State) -> EngineFeed:
        from naysay.tui.feed import EngineFeed
        from naysay.tui.session.screen import SessionScreen

        if self._feed is None:
            self._feed = EngineFeed(state)
            await self._app.push_screen(SessionScreen(self._feed, self._briefing))
        self._feed.state = state
        self._feed.changed()
        return self._feed

    async def preview(self, state: State) -> None:
        await self.show(state)
        # Paint first: slow imports follow.
        await self._app.screen.wait_for_refresh()
        gc.enable()

    async def begin(self, launch: Launch) -> None:
        self._briefing += launch.briefing
        feed, screen = await self.show(launch.engine.state), self._app.current_screen
        feed.attach(launch.engine)
        for command in feed.held:
            try:
                feed.submit(command)
            except NaysayError as error:
                screen.show_error(str(error))
        check_keys(screen)
        self._app.run_engine(launch.engine)


async def open_session(screen: ActionScreen, opener: Opener, early: bool = False) -> bool:
    """Prepare a session over this screen, and switch to it. Return False if the user went back.

    Call it from a worker or an action. The opener's errors pass to the caller. With `early`, the opener
    may draw the panes before the session is ready. They stay if it fails, so the caller then exits.
    """
    app = app_of(screen)
    opening = _Opening(app)
    preview = opening.preview if early else None
    launch = await with_host(screen, lambda host: opener(replace(host, preview=preview)), cover=not early)
    if launch is None:
        return False
    app.adopt(launch.engine)
    if not await agrees_to_start(screen, launch):
        await app.park()
        return False
    await opening.begin(launch)
    # What is loaded by now lives as long as the app, and a full collection of it would stall the keys.
    if not app.is_headless:
        gc.freeze()
        gc.enable()
    return True


def models_of(screen: ActionScreen) -> Models:
    app = app_of(screen)
    if app.models is None:
        from naysay.providers.gateway import Gateway

        app.models = Gateway()
    return app.models


async def start(screen: ActionScreen, archive: Archive, spec: SessionSpec) -> None:
    """Start a new session. If the user goes back before the first call, delete it again."""
    made: list[str] = []
    app_of(screen).archive = archive

    async def opener(host: Host) -> Launch:
        from naysay.engine import launch

        launched = await launch.start(archive.database(create=True), spec, models_of(screen), host)
        made.append(launched.engine.state.id)
        return launched

    if not await open_session(screen, opener) and made:
        from naysay.store.library import delete

        app_of(screen).engine = None
        await asyncio.to_thread(delete, archive.database(), *made)


async def resume(screen: ActionScreen, archive: Archive, session_id: str, *commands: Command) -> bool:
    """Resume a stored session. Return False if the user went back."""

    async def opener(host: Host) -> Launch:
        from naysay.engine import launch

        return await launch.resume(archive.database(), session_id, models_of(screen), host, commands)

    app_of(screen).archive = archive
    return await open_session(screen, opener)


def session_app(opener: Opener, models: Callable[[], Models], archive: Archive | None = None) -> NaysayApp:
    """Return an app that opens one session directly. It calls `models` only after the first paint."""

    def open_with_models(host: Host) -> Awaitable[Launch]:
        app.models = models()
        return opener(host)

    async def begin(screen: ActionScreen) -> None:
        try:
            if not await open_session(screen, open_with_models, early=True):
                app.exit()
        except NaysayError as error:
            app.fail(error)

    app = NaysayApp(lambda: PreparingScreen(begin))
    app.has_home, app.archive = False, archive
    return app


def run_session(opener: Opener, models: Callable[[], Models], archive: Archive) -> State | None:
    """Moderate one session on screen. Return its last state, or None if it never started."""
    return session_app(opener, models, archive).serve()
