"""What a session offers once it has ended: a follow-up question, an export, and its replay."""

import asyncio
from dataclasses import replace
from typing import TYPE_CHECKING

from naysay.tui.app import app_of
from naysay.tui.feed import Feed
from naysay.tui.framework.actions import Action
from naysay.tui.framework.screen import ActionScreen
from naysay.tui.session.keys import ASK, EXPORT, REPLAY

if TYPE_CHECKING:
    from naysay.store.recording import StoredRecording
    from naysay.tui.archive import Archive


class NextSteps:
    def __init__(self, screen: ActionScreen, feed: Feed) -> None:
        self._screen, self._feed = screen, feed

    def actions(self) -> list[Action]:
        if not (self._feed.live and self._feed.state.done):
            return []
        actions = [replace(ASK, run=self._ask)]
        if archive := app_of(self._screen).archive:
            actions += [
                replace(EXPORT, run=lambda: self._export(archive)),
                replace(REPLAY, run=lambda: self._replay(archive)),
            ]
        return actions

    async def _ask(self) -> None:
        from naysay.tui.dialogs.follow_up import ask_follow_up

        if await ask_follow_up(self._screen, self._feed.state, self._feed.submit):
            # The answers stream into the panes, which the result may be covering.
            for overlay in reversed(list(self._screen.overlays)):
                overlay.close()

    async def _recording(self, archive: "Archive") -> "StoredRecording":
        if engine := app_of(self._screen).engine:
            await engine.saved()
        return await asyncio.to_thread(archive.recording, self._feed.state.id)

    async def _export(self, archive: "Archive") -> None:
        from naysay.tui.dialogs.export import export

        await export(self._screen, archive, await self._recording(archive))

    async def _replay(self, archive: "Archive") -> None:
        """Release the session, and put its replay in this screen's place."""
        app = app_of(self._screen)
        replay = archive.reports.replay(archive, await self._recording(archive))
        await app.park()
        app.switch_screen(replay)
