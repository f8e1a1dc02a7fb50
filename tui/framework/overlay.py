"""What opens over a screen and takes its keys until it is closed."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING, ClassVar

from textual.content import Content
from textual.widget import Widget

from naysay.text import one_line, printable
from naysay.tui.framework.actions import Action

if TYPE_CHECKING:
    from naysay.tui.dialogs.ask import Ask
    from naysay.tui.framework.screen import ActionScreen


class Overlay(Widget):
    """A subclass has `compose`, lists `ACTIONS`, and has a method for each, which may be async."""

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
    ACTIONS: ClassVar[tuple[Action, ...]] = ()
    # Set as it opens. `screen` would fail while the app shuts down and the session still draws.
    stage: ActionScreen

    def __init__(self, title: str = "") -> None:
        super().__init__()
        self.closed = asyncio.Event()
        self.focus_before: Widget | None = None
        self.retitle(title or self.TITLE)

    @property
    def ask(self) -> Ask:
        return self.stage.ask

    def retitle(self, title: str) -> None:
        if title != getattr(self, "_title", None):
            self._title = title
            self.border_title = Content(printable(one_line(title, 150)))

    def actions(self) -> list[Action]:
        """Those that apply now."""
        return list(self.ACTIONS)

    def take_focus(self) -> None:
        self.stage.set_focus(next((child for child in self.query("*") if child.focusable), None))

    def restyle(self) -> None:
        """The theme has changed."""

    def close(self) -> None:
        if not self.closed.is_set():
            self.stage.close(self)
