"""The library: every recorded session, searched as you type."""

import asyncio
from dataclasses import replace

from textual import events
from textual.app import ComposeResult
from textual.containers import Container

from naysay.demo import shipped
from naysay.errors import NaysayError
from naysay.store import library
from naysay.store.library import SessionSummary
from naysay.store.search import search
from naysay.text import count_of
from naysay.tui import launch
from naysay.tui.archive import Archive
from naysay.tui.framework.actions import BACK, LIST_DOWN, LIST_UP, Action, handles
from naysay.tui.framework.line_input import LineInput
from naysay.tui.framework.option_rows import OptionRows
from naysay.tui.framework.screen import ActionScreen
from naysay.tui.framework.text_view import TextView
from naysay.tui.home import library_rows
from naysay.tui.home.library_actions import LibraryActions
from naysay.tui.home.library_rows import Listed, MoreMatches, Sample, Study
from naysay.tui.home.tabs import NEW, HomeTabs
from naysay.tui.labels import brief

_SIDE_BY_SIDE_FROM = 140
_FIGURES_FROM = 110
_MOST_MATCHES = 2000

_OPEN = Action("library.open", "enter", "open", "Resume an unfinished session, or replay a finished one")
_SEARCH = Action("library.search", "/", "search", "Search questions, turns, claims, notes and annotations")
_ON_A_SESSION = (
    Action("library.replay", "r", "replay", "Replay it, with no model"),
    Action("library.report", "O", "report", "Read its report"),
    Action("library.export", "s", "export", "Save its report, or export the recording"),
    Action("library.compare", "C", "compare", "Compare it with another session, side by side"),
)
_FURTHER = Action("library.further", "+", "go further", "Raise its limit or its budget, and go on with it")
_ASK = Action("library.ask", "A", "ask", "Ask its seats a follow-up question")
# Not a letter: a word typed before `/`, and then Enter, would delete a session.
_DELETE = Action("library.delete", "ctrl+d delete", "delete", "Delete it, for good")
_ANY_TIME = (
    Action("library.file", "o", "open a file", "Replay an exported file"),
    Action("library.catalogue", "k", "catalogue", "Open the panel's catalogue of each model's failures"),
    NEW,
)

_MOVES = (
    LIST_UP,
    LIST_DOWN,
    Action("list.pageup", "pageup", "", "Move the selection a page up"),
    Action("list.pagedown", "pagedown", "", "Move the selection a page down"),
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
    LibraryScreen #sessions > LineInput { margin: 0 1; }
    LibraryScreen #detail { height: 30%; min-height: 8; max-height: 13; }
    LibraryScreen.-wide > #body { layout: horizontal; }
    LibraryScreen.-wide #sessions { width: 2fr; height: 100%; }
    LibraryScreen.-wide #detail { width: 1fr; height: 100%; max-height: 100%; }
    """
    AUTO_FOCUS = "OptionRows"
    LEGEND = (("‖ ! ●", "parked, interrupted, and running in another process"), ("✓ ✗", "finished, failed"))

    def __init__(self, archive: Archive) -> None:
        super().__init__()
        self._archive = archive
        self._tabs, self._list, self._text_view = HomeTabs(NEW), OptionRows("Nothing to list."), TextView()
        self._text_view.can_focus = False
        self._line = LineInput(
            placeholder="/ to search every word of every session", hint="↑↓ select  enter opens"
        )
        self._frame = Container(self._line, self._list, id="sessions")
        self._session_actions = LibraryActions(self, archive, lambda: self._selected)
        self.delegates.append(self._session_actions)
        self._entries: list[SessionSummary] = []
        self._listed: dict[str, Listed] = {}
        # Studies by name, and sessions' matches by id.
        self._unfolded: set[str] = set()
        self._shown_for = ""
        self._too_many = False
        # Searches run one at a time, and skip text that has changed while they waited.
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
        self._show_detail()

    @property
    def _selected(self) -> Listed | None:
        return self._listed.get(self._list.selected or "")

    @property
    def _entry(self) -> SessionSummary | None:
        return library_rows.session_of(self._selected)

    def on_option_list_option_highlighted(self) -> None:
        self._show_detail()

    def _show_detail(self) -> None:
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

    def _enter_hint(self) -> str:
        """Return the word for what Enter does on the selected row."""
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
        if self.focused is self._line:
            return [*_MOVES, NEW, replace(BACK, hint="to the list")]
        opening = [replace(_OPEN, hint=self._enter_hint())] if self._selected else []
        on_it = _ON_A_SESSION if self._entry or isinstance(self._selected, Sample) else ()
        return [
            *opening,
            _SEARCH,
            *(replace(action, hint="") if action.hint == self._enter_hint() else action for action in on_it),
            *([_ASK, _FURTHER] if self._entry and _can_go_further(self._entry) else []),
            *([_DELETE] if self._entry else []),
            *_ANY_TIME,
            *_MOVES,
            replace(
                BACK, hint="clear the search" if self._line.value else "", help="Clear the search, or leave"
            ),
        ]

    # The list's own bindings would not do: these also work from the search line, and can be rebound.

    @handles(LIST_UP)
    def action_up(self) -> None:
        self._list.action_cursor_up()

    @handles(LIST_DOWN)
    def action_down(self) -> None:
        self._list.action_cursor_down()

    @handles("list.pageup")
    def action_previous_page(self) -> None:
        self._list.action_page_up()  # type: ignore[no-untyped-call]

    @handles("list.pagedown")
    def action_next_page(self) -> None:
        self._list.action_page_down()  # type: ignore[no-untyped-call]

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

    @handles("library.open")
    async def action_open(self) -> None:
        if isinstance(folded := self._selected, Study | MoreMatches):
            self._unfolded ^= {folded.name if isinstance(folded, Study) else folded.entry.id}
            await self._list_again(reload=True)
        elif self._entry and self._enter_hint() == "resume":
            await launch.resume(self, self._archive, self._entry.id)
        elif self._selected:
            await self._session_actions.action_replay()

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
