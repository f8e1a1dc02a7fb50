"""The screen that the others extend. It runs declared actions by key, and has the help and the palette."""

from __future__ import annotations

import asyncio
import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual import events

from naysay.errors import NaysayError
from naysay.tui.framework.actions import (
    BACK,
    COPY,
    HELP,
    PALETTE,
    QUIT,
    THEME,
    Action,
    ActionOwner,
    handles,
    rebound,
)
from naysay.tui.framework.canvas import LinkClicked
from naysay.tui.framework.hint_line import HintLine
from naysay.tui.framework.overlay import Overlay, OverlayScreen
from naysay.tui.framework.text_entry import TextEntry

if TYPE_CHECKING:
    from naysay.tui.framework.ask import Ask

# How long later keys wait for an action to finish or to open its overlay.
_SETTLE_SECONDS = 2.0


class ActionScreen(OverlayScreen):
    """A subclass declares its `ACTIONS`, and ends its `compose` by yielding `hint_line`."""

    # Marks and what they mean, for the help.
    LEGEND: ClassVar[tuple[tuple[str, str], ...]] = ()

    def __init__(self) -> None:
        super().__init__()
        self.hint_line = HintLine(self._hints)
        # Other objects whose methods run some of this screen's actions.
        self.delegates: list[ActionOwner] = []
        self._settled = asyncio.Event()

    @property
    def ask(self) -> Ask:
        # Late, since the first paint does not need it.
        from naysay.tui.framework.ask import Ask

        return Ask(self)

    def actions(self) -> list[Action]:
        """Return the screen's own actions that are available now."""
        return list(self.ACTIONS)

    def offered(self) -> list[Action]:
        """Return every action available now, with the user's keys. If two share a key, the first has it."""
        own = [*self.overlays[-1].actions(), BACK] if self.overlays else self.actions()
        return rebound([*own, HELP, PALETTE, THEME, QUIT], self.app.key_bindings)

    def is_typing_key(self, key: str) -> bool:
        """Return whether a text field has the focus and needs this key."""
        return isinstance(self.focused, TextEntry) and self.focused.needs_key(key)

    async def take_key(self, event: events.Key) -> bool:
        """Run the key's action before the next key is read, so that fast typing stays in order."""
        named = not event.is_printable or event.key == "space" or event.key.startswith("alt+")
        key = event.key if named else event.character or ""
        if self.overlays and not self.overlays[-1].has_focus_within:
            self.overlays[-1].take_focus()
        if self.is_typing_key(key):
            return False
        if key == "ctrl+c" and (selected := self._selected_text()):
            self.copy(selected)
            return True
        return await self.run_key(event, next((a for a in self.offered() if key in a.keys.split()), None))

    async def run_key(self, event: events.Key, action: Action | None) -> bool:
        """Run the action that a key is bound to, if any. Return whether the key was used up."""
        if action:
            await self.perform(action)
        return action is not None

    def _selected_text(self) -> str:
        typed = self.focused.selected_text if isinstance(self.focused, TextEntry) else ""
        return self.get_selected_text() or typed

    def handler_of(self, action: Action) -> Callable[[], object]:
        """Return what runs the action: its own `run`, or a method of the top overlay or the screen."""
        owners: list[ActionOwner] = [*self.overlays[-1:], self, *self.delegates]
        for handler in (action.run, *(owner.handler_for(action.id) for owner in owners)):
            if handler:
                return handler
        raise LookupError(f"Nothing on {type(self).__name__} handles the action {action.id!r}.")

    async def perform(self, action: Action) -> None:
        """Start the action, and return once it has finished or has opened an overlay."""
        self._settled = settled = asyncio.Event()
        handler = self.handler_of(action)

        async def run() -> None:
            try:
                if inspect.isawaitable(result := handler()):
                    await result
            except NaysayError as error:
                self.show_error(str(error))
            finally:
                settled.set()
                self.show_hints()

        self.run_worker(run())
        await asyncio.wait([waiting := asyncio.ensure_future(settled.wait())], timeout=_SETTLE_SECONDS)
        waiting.cancel()

    async def open(self, overlay: Overlay) -> None:
        await super().open(overlay)
        self._settled.set()

    def show_hints(self) -> None:
        self.hint_line.redraw()

    def _hints(self) -> tuple[list[Text], list[Action]]:
        by_key: dict[str, Action] = {}
        for action in self.offered():
            if action.keys and not self.is_typing_key(action.keys.split()[0]):
                by_key.setdefault(action.key, action)
        notes = []
        if isinstance(self.focused, TextEntry) and self.focused.hint:
            notes.append(Text(self.focused.hint, "muted"))
        if self.selections and COPY.id in (action.id for action in by_key.values()):
            notes.append(Text.assemble((self.key_for(COPY), "key"), " copy the selection"))
        return notes, [action for action in by_key.values() if action.hint]

    def on_descendant_focus(self) -> None:
        self.show_hints()

    def on_text_selected(self) -> None:
        self.show_hints()

    def on_descendant_blur(self) -> None:
        self.show_hints()

    def on_link_clicked(self, clicked: LinkClicked) -> None:
        for action in self.offered():
            if (clicked.kind, clicked.id) == ("action", action.id):
                self.run_worker(self.perform(action))
                break

    @handles("back")
    def action_back(self) -> None:
        if self.overlays:
            self.overlays[-1].close()

    def help_page(self) -> list[tuple[str, list[Action]]]:
        """Return the help's sections, each a heading with its actions."""
        return [("Keys", self.offered())]

    @handles("help")
    async def action_help(self) -> None:
        from naysay.tui.framework.help import Help

        if not any(isinstance(overlay, Help) for overlay in self.overlays):
            await self.open(Help(self.help_page(), self.LEGEND))

    @handles("palette")
    async def action_palette(self) -> None:
        from naysay.tui.framework.help import choose_action

        if action := await choose_action(self, self.offered()):
            await self.perform(action)

    @handles("theme")
    async def action_theme(self) -> None:
        names = [(name, name) for name in self.app.palettes]
        if name := await self.ask.choice("Theme", names, default=self.app.theme):
            self.app.use_theme(name)
            self.app.save_theme(name)

    @handles("quit")
    def action_quit(self) -> None:
        self.app.exit()
