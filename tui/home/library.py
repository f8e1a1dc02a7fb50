"""The library: every recorded session, searched as you type."""

import asyncio
from dataclasses import replace
from functools import partial
from pathlib import Path

from textual import events
from textual.app import ComposeResult
from textual.containers import Container

from naysay.commands import Extend
from naysay.demo import shipped
from naysay.errors import NaysayError
from naysay.store import library
from naysay.store.import_export import open_recording
from naysay.store.library import SessionSummary
from naysay.store.recording import StoredRecording
from naysay.store.search import search
from naysay.text import count_of
from naysay.tui import launch
from naysay.tui.archive import Archive
from naysay.tui.dialogs.comparison import compare
from naysay.tui.dialogs.export import export
from naysay.tui.dialogs.file_picker import choose_file
from naysay.tui.dialogs.session_ask import SessionAsk
from naysay.tui.framework.actions import BACK, Action, handles
from naysay.tui.framework.line_input import LineInput
from naysay.tui.framework.page_overlay import PageOverlay
from naysay.tui.framework.row_list import RowList
from naysay.tui.framework.screen import ActionScreen
from naysay.tui.framework.text_view import TextView
from naysay.tui.home import library_rows
from naysay.tui.home.library_rows import Listed, MoreMatches, Sample, SearchMatch, Study
from naysay.tui.home.tabs import NEW, HomeTabs
from naysay.tui.labels import brief

_SIDE_BY_SIDE_FROM = 140
_FIGURES_FROM = 110
_MOST_MATCHES = 2000
_PAGE_ROWS = 10

_OPEN = Action("library.open", "enter", "open", "Resume an unfinished session, or replay a finished one")
_SEARCH = Action("library.search", "/", "search", "Search questions, turns, claims, notes and annotations")
_ON_A_SESSION = (
    Action("library.replay", "r", "replay", "Replay it, with no model"),
    Action("library.report", "O", "report", "Read its report"),
    Action("library.export", "s", "export", "Save its report, or export the recording"),
    Action("library.compare", "C", "compare", "Compare it with another session, side by side"),
)
_FURTHER = Action("library.further", "+", "go further", "Raise its limit or its budget, and go on with it")
# Not a letter: a word typed before `/`, and then Enter, would delete a session.
_DELETE = Action("library.delete", "ctrl+d delete", "delete", "Delete it, for good")
_ANY_TIME = (
    Action("library.file", "o", "open a file", "Replay an exported file"),
    Action("library.catalogue", "k", "catalogue", "Open the panel's catalogue of each model's failures"),
    NEW,
)


def _can_go_further(entry: SessionSummary) -> bool:
    return entry.over and not (entry.study or entry.imported_from)


class LibraryScreen(ActionScreen):
    DEFAULT_CSS = """
    LibraryScreen > #body { height: 1fr; }
    LibraryScreen #sessions, LibraryScreen #detail {
        border: round $border-blurred; border-title-color: $foreground; border-title-style: bold;
        border-subtitle-color: $text-muted;
    }
    LibraryScreen #sessions { height: 1fr; border: round $accent; }
    LibraryScreen #sessions > RowList { height: 1fr; }
    LibraryScreen #sessions > LineInput { margin: 0 1; }
    LibraryScreen #detail { height: 30%; min-height: 8; max-height: 13; }
    LibraryScreen.-wide > #body { layout: horizontal; }
    LibraryScreen.-wide #sessions { width: 2fr; height: 100%; }
    LibraryScreen.-wide #detail { width: 1fr; height: 100%; max-height: 100%; }
    """
    AUTO_FOCUS = "RowList"
    LEGEND = (("‖ ! ●", "parked, interrupted, and running in another process"), ("✓ ✗", "finished, failed"))

    def __init__(self, archive: Archive) -> None:
        super().__init__()
        self._archive = archive
        self._tabs, self._list, self._text_view = HomeTabs(NEW), RowList("Nothing to list."), TextView()
        self._text_view.can_focus = False
        self._line = LineInput(
            placeholder="/ to search every word of every session", hint="↑↓ select  enter opens"
        )
        self._frame = Container(self._line, self._list, id="sessions")
        self._entries: list[SessionSummary] = []
        self._listed: dict[str, Listed] = {}
        # Studies by name, and sessions' matches by id.
        self._unfolded: set[str] = set()
        self._shown_for = ""
        self._too_many = False
        # One search at a time: those typed past meanwhile are never run.
        self._searching = asyncio.Lock()

    def compose(self) -> ComposeResult:
        yield self._tabs
        yield Container(self._frame, Container(self._text_view, id="detail"), id="body")
        yield self.hint_line

    def on_resize(self, event: events.Resize) -> None:
        self.set_class(event.size.width >= _SIDE_BY_SIDE_FROM, "-wide")
        if self._listed:
            self._show(self._shown_for, list(self._listed.values()))

    def on_screen_resume(self) -> None:
        self.run_worker(self._list_again(reload=True))

    def on_input_changed(self) -> None:
        self.run_worker(self._list_again())

    async def _list_again(self, reload: bool = False) -> None:
        async with self._searching:
            typed = self._line.value.strip()
            if reload or typed != self._shown_for:
                try:
                    self._show(typed, await asyncio.to_thread(self._find, typed, reload))
                except NaysayError as error:
                    self.show_error(str(error))

    def _find(self, typed: str, reload: bool) -> list[Listed]:
        database = self._archive.database()
        if reload:
            self._entries = library.sessions(database, unfinished_first=True, study_runs=True)
        if typed:
            hits = search(database, typed, limit=_MOST_MATCHES)
            self._too_many = len(hits) == _MOST_MATCHES
            return library_rows.matched(self._entries, hits, typed, self._unfolded)
        newcomer = all(entry.scripted for entry in self._entries) and shipped.SAMPLE.exists()
        return [*library_rows.grouped(self._entries, self._unfolded), *([Sample()] if newcomer else [])]

    def _show(self, typed: str, listed: list[Listed]) -> None:
        rows = [library_rows.row_of(each, self.size.width >= _FIGURES_FROM) for each in listed]
        self._listed = {row.id: each for row, each in zip(rows, listed, strict=True)}
        self._list.show(rows, rows[0].id if rows and typed != self._shown_for else None)
        self._shown_for = typed
        own = [entry for entry in self._entries if entry.study is None]
        sessions = count_of(
            sum(isinstance(each, SessionSummary) for each in listed) if typed else len(own), "session"
        )
        self._frame.border_title = f"Found in {sessions}" if typed else sessions
        self._frame.border_subtitle = (
            "the latest matches; add a word to narrow them" if typed and self._too_many else ""
        )
        self._tabs.count(sum(not entry.over for entry in own))
        self.on_row_list_moved()

    @property
    def _selected(self) -> Listed | None:
        return self._listed.get(self._list.selected or "")

    @property
    def _entry(self) -> SessionSummary | None:
        selected = self._selected
        return (
            selected.entry
            if isinstance(selected, SearchMatch)
            else selected
            if isinstance(selected, SessionSummary)
            else None
        )

    def on_row_list_moved(self) -> None:
        self._text_view.show(
            library_rows.page_of(self._selected, self.size.height >= 30) if self._selected else (),
            from_top=True,
        )
        self.show_hints()

    def on_click(self, event: events.Click) -> None:
        if event.chain == 2 and event.widget is self._list and not self.overlays:
            self.run_worker(self.perform(_OPEN))

    async def on_input_submitted(self) -> None:
        await self._list_again()
        self.set_focus(self._list)
        self.run_worker(self.perform(_OPEN))

    # Keys

    def _opening(self) -> str:
        """What Enter does."""
        match self._selected:
            case Study(unfolded=unfolded):
                return "fold" if unfolded else "unfold"
            case MoreMatches():
                return "unfold"
            case SessionSummary(status="running"):
                return "follow"
            case SessionSummary(over=False, study=None, imported_from=None):
                return "resume"
        return "replay"

    def actions(self) -> list[Action]:
        moves = {"up": -1, "down": 1, "pageup": -_PAGE_ROWS, "pagedown": _PAGE_ROWS}
        moving = [
            Action(f"list.{key}", key, "", f"Move the selection {key.replace('page', 'a page ')}", run=run)
            for key, run in ((key, partial(self._list.action_move, rows)) for key, rows in moves.items())
        ]
        if self.focused is self._line:
            return [*moving, NEW, replace(BACK, hint="to the list")]
        opening = [replace(_OPEN, hint=self._opening())] if self._selected else []
        on_it = _ON_A_SESSION if self._entry or isinstance(self._selected, Sample) else ()
        return [
            *opening,
            _SEARCH,
            *(replace(action, hint="") if action.hint == self._opening() else action for action in on_it),
            *([_FURTHER] if self._entry and _can_go_further(self._entry) else []),
            *([_DELETE] if self._entry else []),
            *_ANY_TIME,
            *moving,
            replace(
                BACK, hint="clear the search" if self._line.value else "", help="Clear the search, or leave"
            ),
        ]

    @handles("library.search")
    def action_search(self) -> None:
        self.set_focus(self._line)

    @handles("library.new")
    def action_new(self) -> None:
        self.app.pop_screen()

    @handles("back")
    def action_back(self) -> None:
        if self.overlays:
            super().action_back()
        elif self.focused is self._line:
            self.set_focus(self._list)
        elif self._line.value:
            self._line.clear()
        else:
            self.action_new()

    async def _recording(self) -> StoredRecording:
        if entry := self._entry:
            return await asyncio.to_thread(self._archive.recording, entry.id)
        return await self._read(shipped.SAMPLE)

    async def _read(self, path: Path) -> StoredRecording:
        return await asyncio.to_thread(lambda: open_recording(str(path.absolute()), self._archive.database()))

    @handles("library.open")
    async def action_open(self) -> None:
        if isinstance(folded := self._selected, Study | MoreMatches):
            self._unfolded ^= {folded.name if isinstance(folded, Study) else folded.entry.id}
            await self._list_again(reload=True)
        elif self._entry and self._opening() == "resume":
            await launch.resume(self, self._archive, self._entry.id)
        elif self._selected:
            await self.action_replay()

    @handles("library.further")
    async def action_further(self) -> None:
        recording = await self._recording()
        wanted: list[Extend] = []
        await SessionAsk(self).further(recording.state, wanted.append)
        if wanted:
            await launch.resume(self, self._archive, recording.id, *wanted)

    @handles("library.replay")
    async def action_replay(self) -> None:
        hit = self._selected.hit if isinstance(self._selected, SearchMatch) else None
        follow = self._opening() == "follow"
        await self._replay(await self._recording(), follow, hit.seq if hit else None, hit.id if hit else "")

    async def _replay(
        self, recording: StoredRecording, follow: bool, at: int | None = None, turn: str = ""
    ) -> None:
        from naysay.tui.replay.player import Player
        from naysay.tui.replay.screen import ReplayScreen

        player = await asyncio.to_thread(Player, recording.history, at, follow=follow)
        if self.is_active:
            await self.app.push_screen(screen := ReplayScreen(self._archive, recording, player))
            if at:
                screen.seek_actions.stop_at(player.playback.place_of_turn(turn, at), turn)

    @handles("library.file")
    async def action_file(self) -> None:
        read: list[StoredRecording] = []

        async def accept(path: Path) -> None:
            read.append(await self._read(path))

        if await choose_file(self, "Replay which file?", "A jsonl or db export. It is only read.", accept):
            await self._replay(read[-1], follow=False)

    @handles("library.report")
    async def action_report(self) -> None:
        recording = await self._recording()
        report = await asyncio.to_thread(self._archive.reports.report, recording)
        await self.open(PageOverlay(f"Report of {recording.id}", report))

    @handles("library.export")
    async def action_export(self) -> None:
        await export(self, self._archive, await self._recording())

    @handles("library.compare")
    async def action_compare(self) -> None:
        await compare(self, self._archive, await self._recording())

    @handles("library.delete")
    async def action_delete(self) -> None:
        entry = self._entry
        assert entry
        about = (
            f"“{brief(entry.question)}”\n\n{count_of(entry.exchanges, 'exchange')}, {entry.cost_label}. "
            "Its text and annotations are erased from the database. This cannot be undone."
        )
        if await self.ask.confirm(f"Delete session {entry.id}?", about, "delete it"):
            try:
                await asyncio.to_thread(library.delete, self._archive.database(), entry.id)
                self.show_message(f"Deleted {entry.id}.")
            finally:
                await self._list_again(reload=True)

    @handles("library.catalogue")
    async def action_catalogue(self) -> None:
        from naysay.tui.home.catalogue import Catalogue

        async def replay(session_id: str, seq: int, turn: str) -> None:
            await self._replay(await asyncio.to_thread(self._archive.recording, session_id), False, seq, turn)

        await self.open(Catalogue(self._archive.database(), replay=replay))
