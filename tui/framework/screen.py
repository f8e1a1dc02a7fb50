"""A screen whose keys come from a table of actions, with overlays that stack on it.

Overlays are widgets and not modal screens, since a modal screen repaints all the panes beneath it.
"""

from __future__ import annotations

import asyncio
import inspect
import time
from typing import TYPE_CHECKING, ClassVar

from textual import events, getters
from textual.screen import Screen

from naysay.errors import NaysayError
from naysay.paths import config_path
from naysay.text import count_of, printable
from naysay.tui.framework.actions import BACK, HELP, NOTE, PALETTE, QUIT, THEME, Action, rebound
from naysay.tui.framework.canvas import Canvas, Followed
from naysay.tui.framework.clipboard import copy_on_desktop
from naysay.tui.framework.hint_line import HintLine
from naysay.tui.framework.overlay import Overlay

if TYPE_CHECKING:
    from naysay.tui.app import NaysayApp
    from naysay.tui.dialogs.ask import Ask

_EDITING = {"left", "right", "home", "end", "backspace", "delete", "enter"}
_MOVING = {"up", "down", "pageup", "pagedown"}
_LAYERS = 6
# A key this soon after a stray one is part of a sentence that was meant for the composer.
_TYPING_SECONDS = 0.7
# How long later keys wait for an action to finish or to open its overlay.
_SETTLE_SECONDS = 2.0


class ActionScreen(Screen[None]):
    """A subclass lists `ACTIONS`, has a method for each, and ends its `compose` with a `HintLine`."""

    DEFAULT_CSS = f"""
    ActionScreen {{
        layers: default {" ".join(f"overlay{depth}" for depth in range(_LAYERS))};
        align: center middle;
        overflow: hidden hidden;
    }}
    """
    ACTIONS: ClassVar[tuple[Action, ...]] = ()
    # Marks and what they mean, for the help.
    LEGEND: ClassVar[tuple[tuple[str, str], ...]] = ()

    if TYPE_CHECKING:
        app = getters.app(NaysayApp)

    def __init__(self) -> None:
        super().__init__()
        self.overlays: list[Overlay] = []
        # When a character was last typed that nothing took.
        self._stray_at = float("-inf")
        self._settled = asyncio.Event()

    @property
    def ask(self) -> Ask:
        from naysay.tui.dialogs.ask import Ask

        return Ask(self)

    def actions(self) -> list[Action]:
        """Its own actions that apply now."""
        return list(self.ACTIONS)

    def offered(self, under: Overlay | None = None) -> list[Action]:
        """What keys do now, or would do if that overlay were closed. The first with a key has it."""
        overlays = self.overlays[: self.overlays.index(under)] if under else self.overlays
        own = [*overlays[-1].actions(), BACK] if overlays else self.actions()
        return rebound([*own, HELP, PALETTE, THEME, QUIT], self.app.look.keys)

    def key_for(self, action: Action) -> str:
        return rebound([action], self.app.look.keys)[0].key

    def edits(self, key: str) -> bool:
        """The key belongs to the text that is being typed."""
        if not (self.focused and self.focused.check_consume_key("a", "a")):
            return False
        # An area of many lines, known without the slow import of its class.
        moving = hasattr(self.focused, "document") and key in _MOVING
        return len(key) == 1 or key == "space" or key in _EDITING or moving

    async def take_key(self, event: events.Key) -> bool:
        """Keys are taken in the order typed, so those after `i` reach the composer however fast they come."""
        named = not event.is_printable or event.key == "space" or event.key.startswith("alt+")
        key = event.key if named else event.character or ""
        if self.overlays and not self.overlays[-1].has_focus_within:
            self.overlays[-1].take_focus()
        if self.edits(key):
            return False
        if key == "ctrl+c" and (
            selected := self.get_selected_text() or getattr(self.focused, "selected_text", "")
        ):
            self.copy(selected)
            return True
        if action := next((action for action in self.offered() if key in action.keys.split()), None):
            if action.live and action.id != NOTE.id and time.monotonic() - self._stray_at < _TYPING_SECONDS:
                self._stray_at = time.monotonic()
                self.app.clear_notifications()
                self.complain(
                    f"That looked like typing, so nothing was done. {self.key_for(NOTE)} starts a note."
                )
            else:
                await self.perform(action)
            return True
        if event.is_printable:
            self._stray_at = time.monotonic()
        return False

    async def perform(self, action: Action) -> None:
        """Start the action, and return once it has finished or has opened an overlay."""
        self._settled = settled = asyncio.Event()

        async def run() -> None:
            owner = next((o for o in [*self.overlays[-1:], self] if hasattr(o, action.method)), self)
            try:
                if inspect.isawaitable(result := (action.run or getattr(owner, action.method))()):
                    await result
            except NaysayError as error:
                self.complain(str(error))
            finally:
                settled.set()
                self.show_hints()

        self.run_worker(run())
        await asyncio.wait([waiting := asyncio.ensure_future(settled.wait())], timeout=_SETTLE_SECONDS)
        waiting.cancel()

    async def open(self, overlay: Overlay) -> None:
        overlay.styles.layer = f"overlay{min(len(self.overlays), _LAYERS - 1)}"
        overlay.stage, overlay.focus_before = self, self.focused
        self.overlays.append(overlay)
        await self.mount(overlay)
        if self.overlays[-1:] == [overlay]:
            overlay.take_focus()
        self.show_hints()
        self._settled.set()

    def close(self, overlay: Overlay) -> None:
        if overlay not in self.overlays:
            return
        self.overlays.remove(overlay)
        overlay.closed.set()
        before = overlay.focus_before
        self.set_focus(before if before and before.is_attached else None)
        overlay.display = False
        overlay.remove()
        self.show_hints()

    def tell(self, message: str) -> None:
        self.notify(printable(message), markup=False, timeout=3 + len(message) / 40)

    def complain(self, message: str) -> None:
        self.notify(printable(message), markup=False, severity="error", timeout=6 + len(message) / 30)

    def copy(self, text: str) -> None:
        self.app.copy_to_clipboard(printable(text))
        if not self.app.is_headless:
            self.run_worker(asyncio.to_thread(copy_on_desktop, printable(text)))
        self.tell(f"Copied {count_of(len(text), 'character')}.")

    def show_hints(self) -> None:
        for line in self.query_children(HintLine):
            line.redraw()

    def restyle(self) -> None:
        for canvas in self.query(Canvas):
            canvas.restyle()
        for overlay in self.overlays:
            overlay.restyle()

    def on_descendant_focus(self) -> None:
        self.show_hints()

    def on_text_selected(self) -> None:
        self.show_hints()

    def on_descendant_blur(self) -> None:
        self.show_hints()

    def on_followed(self, followed: Followed) -> None:
        for action in self.offered():
            if (followed.kind, followed.id) == ("action", action.id):
                self.run_worker(self.perform(action))
                break

    def action_back(self) -> None:
        if self.overlays:
            self.close(self.overlays[-1])

    async def action_help(self) -> None:
        from naysay.tui.dialogs.help import Help

        if not any(isinstance(overlay, Help) for overlay in self.overlays):
            await self.open(Help(self.help_page(), self.LEGEND))

    def help_page(self) -> list[tuple[str, list[Action]]]:
        """Headings, and the actions under each."""
        return [("Keys", self.offered())]

    async def action_palette(self) -> None:
        from naysay.tui.dialogs.help import choose_action

        if action := await choose_action(self):
            await self.perform(action)

    async def action_theme(self) -> None:
        names = [(name, name) for name in self.app.look.palettes]
        if name := await self.ask.choice("Theme", names, default=self.app.theme):
            self.app.wear(name)
            self.tell(f'To keep it, put theme = "{name}" at the top of {config_path()}')

    def action_quit(self) -> None:
        self.app.exit()
