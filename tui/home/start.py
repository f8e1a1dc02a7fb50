"""The start screen. It paints first, and then loads protocols, providers and the engine."""

from __future__ import annotations

import asyncio
import importlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from textual import events
from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.content import Content
from textual.widgets import Static

from naysay.demo.shipped import DEMO
from naysay.errors import NaysayError, UsageError
from naysay.limits import MIN_SEATS
from naysay.text import printable
from naysay.tui import launch
from naysay.tui.app import app_of
from naysay.tui.archive import Archive
from naysay.tui.dialogs.progress import with_host
from naysay.tui.framework.actions import Action, handles
from naysay.tui.framework.option_rows import OptionRows
from naysay.tui.framework.screen import ActionScreen
from naysay.tui.home.question import QuestionInput
from naysay.tui.home.setup import Setup
from naysay.tui.home.tabs import LIBRARY, HomeTabs

if TYPE_CHECKING:
    from naysay.config.models import SessionSpec
    from naysay.tui.home.row_editors import RowEditors

_CHANGE = Action("start.change", "enter space", "change", "Change the selected row")
_REMOVE = Action(
    "start.remove", "delete backspace", "remove", "Remove the selected seat, hub, file or budget"
)
_START = Action("start.start", "ctrl+s", "start", "Start the session")
_KEY = Action("start.key", "", "", "Paste an API key")
_QUESTION_ROWS = 7
_FRAME_ROWS = 2
# The tabs and the hint line.
_BAR_ROWS = 2
_LEAST_ROWS = 14
_VERBS = {
    "protocol": "choose",
    "models": "add",
    "key": "paste a key",
    "add": "add",
    "roster": "choose",
    "sources": "attach",
    "literature": "switch",
    "more": "open",
    "start": "start",
}


def _summaries() -> dict[str, str]:
    from naysay.protocols import registry

    found = {}
    for name in registry.names():
        with suppress(UsageError):
            if summary := registry.load(name).summary:
                found[name] = summary
    return found


class StartScreen(ActionScreen):
    DEFAULT_CSS = """
    StartScreen > #form { width: 100%; max-width: 118; height: 1fr; }
    StartScreen #setup { height: 1fr; border: round $border-blurred; border-title-color: $foreground; }
    StartScreen #setup:focus-within { border: round $accent; }
    StartScreen #setup, StartScreen QuestionInput { border-title-style: bold; }
    StartScreen #setup > OptionRows:blur > .option-list--option-highlighted {
        background: transparent; text-style: none;
    }
    StartScreen #note { height: auto; min-height: 3; max-height: 8; padding: 0 2; }
    StartScreen.-tall #note { min-height: 5; }
    """
    ACTIONS = (
        Action("start.switch", "tab shift+tab", "set-up", "Move between the question and the set-up"),
        _START,
        Action("start.demo", "ctrl+t", "try the demo", "Watch the scripted demo, which needs no model"),
        Action("start.review", "ctrl+r", "review a draft", "Review a draft against its data"),
        Action("start.attach", "ctrl+o", "attach", "Attach a source"),
        Action("start.answer", "ctrl+n", "your answer", "Note your own answer first, unseen by the seats"),
        _KEY,
        replace(LIBRARY, hint=""),
    )
    AUTO_FOCUS = "QuestionInput"

    def __init__(self, archive: Archive) -> None:
        super().__init__()
        self.setup = Setup()
        self._archive = archive
        self._tabs, self._question, self._rows = HomeTabs(LIBRARY), QuestionInput(), _SetupRows()
        self._note = Static(id="note")
        frame = Container(self._rows, id="setup")
        frame.border_title = "Set-up"
        self._form = Vertical(self._question, frame, self._note, id="form")
        # The last error, and what the last change did.
        self._fault = self._outcome = ""
        # Set once the slow imports are done.
        self._loaded = asyncio.Event()
        # Set once the search for keys and servers is done.
        self._discovered = asyncio.Event()

    def compose(self) -> ComposeResult:
        yield self._tabs
        yield self._form
        yield self.hint_line

    def on_mount(self) -> None:
        self._show()
        self.run_worker(self._load())

    def on_resize(self, event: events.Resize) -> None:
        self.set_class(event.size.height >= 30, "-tall")
        self._show()

    async def _load(self) -> None:
        await self.wait_for_refresh()
        setup = self.setup
        await asyncio.to_thread(importlib.import_module, "naysay.tui.home.row_editors")
        from naysay.config.models import SessionSpec
        from naysay.providers.catalog.suggestions import AvailableModels, look_around

        config = AvailableModels().config
        setup.protocol, setup.seats, setup.hub = SessionSpec().protocol, list(config.seats), config.hub
        setup.seats_chosen, setup.budget_usd = bool(config.seats), config.budget_usd
        setup.summaries = await asyncio.to_thread(_summaries)
        self._loaded.set()
        self._show()
        # On a loop of its own, since it begins with imports that would hold up typing.
        setup.available = await asyncio.to_thread(lambda: asyncio.run(look_around()))
        if not setup.seats and (roster := next(iter(config.rosters.values()), None)):
            setup.choose_seats(roster.seats)
            setup.hub = setup.hub or roster.hub
        if not setup.seats:
            setup.suggest_seats()
        self._discovered.set()
        self._show(select=None if self.focused is self._rows else "key" if setup.lacks_models else "seat 0")
        await self._count_sessions()
        for module in ("engine.launch", "providers.gateway", "tui.session.screen"):
            await asyncio.to_thread(importlib.import_module, f"naysay.{module}")

    def on_screen_resume(self) -> None:
        if self._discovered.is_set():
            self.run_worker(self._count_sessions())

    async def _count_sessions(self) -> None:
        def unfinished() -> int:
            from naysay.store.library import sessions

            return sum(not entry.over for entry in sessions(self._archive.database()))

        try:
            self._tabs.count(await asyncio.to_thread(unfinished))
        except NaysayError as error:
            self.show_error(str(error))

    def _show(self, select: str | None = None) -> None:
        height = self.app.size.height
        question = max(3, min(_QUESTION_ROWS, height - 25))
        margin = question + _FRAME_ROWS + (5 if self.has_class("-tall") else 3)
        self._rows.show(rows := self.setup.rows(room=height - _BAR_ROWS - margin), select)
        self._question.styles.height = question
        self._form.styles.max_height = margin + max(_LEAST_ROWS, len(rows))
        self._show_note()

    def _show_note(self) -> None:
        """Under the form, show the last error or outcome, or else help on the selected row, or warnings."""
        if self._fault:
            lines = [Content.styled(printable(f"✗ {self._fault}"), "$error")]
        elif self._outcome:
            lines = [Content.styled(printable(self._outcome), "$success")]
        elif self.focused is self._rows:
            lines = [Content.styled(printable(self.setup.about(self._rows.selected or "")), "$text-muted")]
        else:
            problems = [*app_of(self).preferences.problems, *self.setup.cautions()]
            lines = [Content.styled(printable(f"! {words}"), "$warning") for words in problems]
        self._note.update(Content("\n").join(lines))
        self.show_hints()

    def show_error(self, message: str) -> None:
        """Show the error under the form, until something is changed."""
        self._fault = message
        self._show_note()

    def on_option_list_option_highlighted(self) -> None:
        self._show_note()

    def on_descendant_focus(self) -> None:
        self._show_note()

    def on_option_list_option_selected(self) -> None:
        self.run_worker(self.perform(_CHANGE))

    def on_question_input_submitted(self) -> None:
        self.run_worker(self.perform(_START))

    def on_text_area_changed(self) -> None:
        if self._fault:
            self.show_error("")

    def on_question_input_key_pasted(self, pasted: QuestionInput.KeyPasted) -> None:
        self.run_worker(self.perform(replace(_KEY, run=lambda: self._add_key(pasted.text))))

    def on_paste(self, event: events.Paste) -> None:
        """Send a paste to the question, which tells a key from one, even while the set-up has the focus."""
        if self.focused is self._rows and not self.overlays:
            self._question.post_message(events.Paste(event.text).stop())

    async def take_key(self, event: events.Key) -> bool:
        """Send typed characters to the question, even while the set-up has the focus."""
        if self._outcome and event.key in ("up", "down", "tab"):
            self._outcome = ""
        if await super().take_key(event):
            return True
        if event.is_printable and self.focused is self._rows:
            self.set_focus(self._question)
        return False

    def actions(self) -> list[Action]:
        switch, start, *others = self.ACTIONS
        if self.focused is not self._rows:
            return [switch, replace(start, hint=""), *others]
        setup, row = self.setup, self._rows.selected or ""
        kind, _, which = row.partition(" ")
        held = {"hub": setup.hub, "budget": setup.budget_usd, "answer": setup.own_answer}.get(kind, which)
        change = replace(_CHANGE, hint=_VERBS.get(kind, "change" if held else "choose"))
        return [change, *([_REMOVE] if held else []), start, replace(switch, hint="question"), *others]

    @handles("start.switch")
    def action_switch(self) -> None:
        self.set_focus(self._question if self.focused is self._rows else self._rows)

    async def _editing(self) -> RowEditors:
        await self._loaded.wait()
        from naysay.tui.home.row_editors import RowEditors

        self._fault = self._outcome = ""
        return RowEditors(self, self.setup)

    async def _change(self, row: str) -> None:
        editors = await self._editing()
        if row in ("models", "key", "agent", "download"):
            await self._discovered.wait()
        self._changed(await editors.change(row))

    async def _add_key(self, pasted: str) -> None:
        await self._discovered.wait()
        self._changed(await (await self._editing()).model_sources.key(pasted))

    def _changed(self, outcome: str) -> None:
        """Show the set-up. Once a newcomer has models, the question is what comes next."""
        had_none, self._outcome = any(row.id == "key" for row in self._rows.options), outcome
        if had_none and outcome and not self.setup.lacks_models:
            self._outcome += " Now type your question, and press enter."
            self.set_focus(self._question)
        self._show()

    @handles(_KEY)
    async def action_key(self) -> None:
        await self._add_key("")

    @handles("start.change")
    async def action_change(self) -> None:
        row = self._rows.selected or ""
        await (self.action_start() if row == "start" else self._change(row))

    @handles("start.remove")
    async def action_remove(self) -> None:
        row = self._rows.selected or ""
        (await self._editing()).remove(row)
        self._show()

    @handles("start.review")
    async def action_review(self) -> None:
        await self._change("subject")

    @handles("start.attach")
    async def action_attach(self) -> None:
        await self._change("sources")

    @handles("start.answer")
    async def action_answer(self) -> None:
        await self._change("answer")

    @handles("start.library")
    async def action_library(self) -> None:
        await self._loaded.wait()
        from naysay.tui.home.library import LibraryScreen

        if self.is_active:
            await self.app.push_screen(LibraryScreen(self._archive))

    @handles("start.start")
    async def action_start(self) -> None:
        from naysay.providers.auth.pasted_key import is_key

        await self._question.caught_up()
        # Some terminals deliver a paste as typing.
        if is_key(typed := self._question.text):
            self._question.load_text("")
            await self._add_key(typed)
            return
        if not (self._question.text.strip() or self.setup.subject):
            self.set_focus(self._question)
            raise UsageError("Type a question first, or choose a draft to review.")
        if not (self.setup.seats or self._discovered.is_set()):
            await with_host(self, lambda host: self._discovered.wait())
            if not self._discovered.is_set():
                return
        if len(self.setup.seats) < MIN_SEATS:
            raise UsageError(f"A session takes at least {MIN_SEATS} seats. Choose “add a seat”.")
        await self._start(lambda: self.setup.spec(self._question.text))

    @handles("start.demo")
    async def action_demo(self) -> None:
        await self._loaded.wait()
        from naysay.config.session_spec import build_spec

        await self._start(lambda: build_spec(DEMO))

    async def _start(self, spec: Callable[[], SessionSpec]) -> None:
        await self._loaded.wait()
        if not self.overlays:
            self.show_error("")
            await launch.start(self, self._archive, spec())


class _SetupRows(OptionRows):
    """The cursor does not wrap round: above the first row is the question."""

    def action_cursor_up(self) -> None:
        if self.highlighted:
            super().action_cursor_up()
        else:
            self.screen.focus_previous()

    def action_cursor_down(self) -> None:
        if self.highlighted != self.option_count - 1:
            super().action_cursor_down()
