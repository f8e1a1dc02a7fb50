"""The base app and screen: themes, notifications, and handing each key to the screen in the order typed."""

import asyncio
import time
from collections.abc import Mapping, Sequence

from textual import events, getters
from textual.app import App
from textual.filter import LineFilter, NoColor
from textual.screen import Screen

from naysay.text import count_of, printable
from naysay.themes import Palette
from naysay.tui.framework.actions import Action, ActionOwner, rebound
from naysay.tui.framework.canvas import Canvas
from naysay.tui.framework.clipboard import copy_on_desktop
from naysay.tui.framework.text_entry import TextEntry

# Long enough for a key to be painted.
_KEY_SECONDS = 0.012
# With no key for this long, the user is not typing.
_PAUSE_SECONDS = 2.0


class BaseApp(App[None], inherit_bindings=False):
    ENABLE_COMMAND_PALETTE = False
    CSS = """
    ToastRack { dock: top; align: right top; margin: 1 0 0 0; }
    Toast { width: 56; max-width: 90%; padding: 0 1; }
    """

    def __init__(self, palettes: Mapping[str, Palette], theme: str, key_bindings: Mapping[str, str]) -> None:
        """`key_bindings` holds the user's own keys, by action id."""
        super().__init__()
        self.palettes, self.key_bindings = palettes, key_bindings
        self._key_at = float("-inf")
        self.animation_level = "none"
        self.console.push_theme(palettes[theme].for_text())
        for palette in palettes.values():
            self.register_theme(palette.for_widgets())
        self.theme = theme

    @property
    def current_screen(self) -> "BaseScreen":
        assert isinstance(self.screen, BaseScreen)
        return self.screen

    def use_theme(self, name: str) -> None:
        """Switch to another theme, and redraw every screen in it."""
        self.console.pop_theme()
        self.console.push_theme(self.palettes[name].for_text())
        self.theme = name
        for screen in self.screen_stack:
            if isinstance(screen, BaseScreen):
                screen.restyle()

    def save_theme(self, name: str) -> None:
        """Keep the theme for later runs."""

    def get_line_filters(self) -> Sequence[LineFilter]:
        """Under NO_COLOR, drop colour altogether. Textual would use shades of grey."""
        return [NoColor()] if self.no_color else super().get_line_filters()

    async def let_keys_pass(self) -> None:
        """Wait before a piece of drawing, if a key is on its way to being painted."""
        if time.monotonic() - self._key_at < _KEY_SECONDS:
            await asyncio.sleep(_KEY_SECONDS)

    async def wait_for_pause(self) -> None:
        """Wait until the user is not typing, so that no key meant for something else answers a dialog."""
        while isinstance(self.focused, TextEntry) and time.monotonic() - self._key_at < _PAUSE_SECONDS:
            await asyncio.sleep(0.1)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded:
            # A text field loses the focus with the window, and must have it back before this key is read.
            self.app_focus = True
            self._key_at = time.monotonic()
            if await self.current_screen.take_key(event):
                return
        await super().on_event(event)


class BaseScreen(ActionOwner, Screen[None]):
    app = getters.app(BaseApp)

    async def take_key(self, event: events.Key) -> bool:
        """Handle a key before any widget sees it. Return whether it was used up."""
        return False

    def on_idle(self) -> None:
        """Paint changed widgets at once. Textual would wait for its next frame, and a key with them."""
        if self._dirty_widgets and not (self._layout_required or self._scroll_required):
            self._on_timer_update()

    def key_for(self, action: Action) -> str:
        """Return the action's first key as it is shown, after the user's rebinding."""
        return rebound([action], self.app.key_bindings)[0].key

    def show_hints(self) -> None:
        """Redraw whatever says what the keys do now."""

    def show_message(self, message: str) -> None:
        self.notify(printable(message), markup=False, timeout=3 + len(message) / 40)

    def show_error(self, message: str) -> None:
        self.notify(printable(message), markup=False, severity="error", timeout=6 + len(message) / 30)

    def copy(self, text: str) -> None:
        self.app.copy_to_clipboard(printable(text))
        if not self.app.is_headless:
            self.run_worker(asyncio.to_thread(copy_on_desktop, printable(text)))
        self.show_message(f"Copied {count_of(len(text), 'character')}.")

    def restyle(self) -> None:
        """Redraw after a change of theme."""
        for canvas in self.query(Canvas):
            canvas.restyle()
