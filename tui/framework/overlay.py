"""Overlays, and the screen that stacks them. The top overlay takes the keys until it is closed.

Overlays are widgets and not modal screens, since a modal screen repaints all the panes beneath it.
"""

from __future__ import annotations

import asyncio

from textual.content import Content
from textual.widget import Widget

from naysay.text import one_line, printable
from naysay.tui.framework.actions import Action, ActionOwner
from naysay.tui.framework.app import BaseScreen

_LAYERS = 6


class Overlay(ActionOwner, Widget):
    """A framed widget on top of a screen. A subclass defines `compose`, and declares its `ACTIONS`."""

    DEFAULT_CSS = """
    Overlay {
        width: 100%;
        max-width: 160;
        height: 1fr;
        margin: 1 0;
        border: round $accent;
        border-title-style: bold;
        border-subtitle-color: $text-muted;
        background: $background;
    }
    """
    TITLE = ""
    # The screen that opened it. Textual's `screen` fails if it is read while the app shuts down.
    host: OverlayScreen

    def __init__(self, title: str = "") -> None:
        super().__init__()
        self.closed = asyncio.Event()
        self.focus_before: Widget | None = None
        self._title: str | None = None
        self.retitle(title or self.TITLE)

    def retitle(self, title: str) -> None:
        if title != self._title:
            self._title = title
            self.border_title = Content(printable(one_line(title, 150)))

    def actions(self) -> list[Action]:
        """Return the actions that are available now."""
        return list(self.ACTIONS)

    def take_focus(self) -> None:
        self.host.set_focus(next((child for child in self.query("*") if child.focusable), None))

    def close(self) -> None:
        if not self.closed.is_set():
            self.host.close(self)


class OverlayScreen(BaseScreen):
    DEFAULT_CSS = f"""
    OverlayScreen {{
        layers: default {" ".join(f"overlay{depth}" for depth in range(_LAYERS))};
        align: center middle;
        overflow: hidden hidden;
    }}
    """

    def __init__(self) -> None:
        super().__init__()
        self.overlays: list[Overlay] = []

    async def open(self, overlay: Overlay) -> None:
        """Put the overlay on top, and give it the focus."""
        overlay.styles.layer = f"overlay{min(len(self.overlays), _LAYERS - 1)}"
        overlay.host, overlay.focus_before = self, self.focused
        self.overlays.append(overlay)
        await self.mount(overlay)
        if self.overlays[-1:] == [overlay]:
            overlay.take_focus()
        self.show_hints()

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
