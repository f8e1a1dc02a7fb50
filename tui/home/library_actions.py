"""What the library does with a recording: replay, report, export, compare, or take it further."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from naysay.commands import AskFollowUp, Extend
from naysay.demo import shipped
from naysay.store.import_export import open_recording
from naysay.store.library import SessionSummary
from naysay.store.recording import StoredRecording
from naysay.tui import launch
from naysay.tui.archive import Archive
from naysay.tui.dialogs.comparison import compare
from naysay.tui.dialogs.export import export
from naysay.tui.dialogs.file_picker import choose_file
from naysay.tui.dialogs.follow_up import ask_follow_up
from naysay.tui.dialogs.session_ask import SessionAsk
from naysay.tui.framework.actions import ActionOwner, handles
from naysay.tui.framework.page_overlay import PageOverlay
from naysay.tui.framework.screen import ActionScreen
from naysay.tui.home.library_rows import Listed, SearchMatch, session_of


class LibraryActions(ActionOwner):
    def __init__(self, screen: ActionScreen, archive: Archive, selected: Callable[[], Listed | None]) -> None:
        self._screen, self._archive, self._selected = screen, archive, selected

    async def _recording(self) -> StoredRecording:
        if entry := session_of(self._selected()):
            return await asyncio.to_thread(self._archive.recording, entry.id)
        return await self._read(shipped.SAMPLE)

    async def _read(self, path: Path) -> StoredRecording:
        return await asyncio.to_thread(lambda: open_recording(str(path.absolute()), self._archive.database()))

    async def _replay(
        self, recording: StoredRecording, follow: bool, at: int | None = None, turn: str = ""
    ) -> None:
        from naysay.tui.replay.player import Player
        from naysay.tui.replay.screen import ReplayScreen

        player = await asyncio.to_thread(Player, recording.history, at, follow=follow)
        if self._screen.is_active:
            await self._screen.app.push_screen(replay := ReplayScreen(self._archive, recording, player))
            if at:
                replay.seek_actions.stop_at(player.playback.place_of_turn(turn, at), turn)

    @handles("library.replay")
    async def action_replay(self) -> None:
        selected = self._selected()
        hit = selected.hit if isinstance(selected, SearchMatch) else None
        follow = isinstance(selected, SessionSummary) and selected.status == "running"
        await self._replay(await self._recording(), follow, hit.seq if hit else None, hit.id if hit else "")

    @handles("library.file")
    async def action_file(self) -> None:
        read: list[StoredRecording] = []

        async def accept(path: Path) -> None:
            read.append(await self._read(path))

        about = "A jsonl or db export. It is only read."
        if await choose_file(self._screen, "Replay which file?", about, accept):
            await self._replay(read[-1], follow=False)

    @handles("library.further")
    async def action_further(self) -> None:
        recording = await self._recording()
        wanted: list[Extend] = []
        await SessionAsk(self._screen).further(recording.state, wanted.append)
        if wanted:
            await launch.resume(self._screen, self._archive, recording.id, *wanted)

    @handles("library.ask")
    async def action_ask(self) -> None:
        recording = await self._recording()
        asked: list[AskFollowUp] = []
        if await ask_follow_up(self._screen, recording.state, asked.append):
            await launch.resume(self._screen, self._archive, recording.id, *asked)

    @handles("library.report")
    async def action_report(self) -> None:
        recording = await self._recording()
        report = await asyncio.to_thread(self._archive.reports.report, recording)
        await self._screen.open(PageOverlay(f"Report of {recording.id}", report))

    @handles("library.export")
    async def action_export(self) -> None:
        await export(self._screen, self._archive, await self._recording())

    @handles("library.compare")
    async def action_compare(self) -> None:
        await compare(self._screen, self._archive, await self._recording())

    @handles("library.catalogue")
    async def action_catalogue(self) -> None:
        from naysay.tui.home.catalogue import Catalogue

        async def replay(session_id: str, seq: int, turn: str) -> None:
            await self._replay(await asyncio.to_thread(self._archive.recording, session_id), False, seq, turn)

        await self._screen.open(Catalogue(self._archive.database(), replay=replay))
