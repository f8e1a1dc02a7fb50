"""Overlays that show a session, and follow it while it runs or replays."""

from typing import ClassVar

from textual.app import ComposeResult

from naysay.session.state import State
from naysay.tui.dialogs.session_ask import SessionAsk
from naysay.tui.feed import Feed
from naysay.tui.framework.actions import COPY, Action, handles
from naysay.tui.framework.overlay import Overlay
from naysay.tui.framework.text_view import Page, TextView


class View(Overlay):
    """An overlay on a feed. A subclass defines `compose` and `show`."""

    def __init__(self, feed: Feed, title: str = "") -> None:
        super().__init__(title)
        self.feed = feed

    @property
    def ask(self) -> SessionAsk:
        return SessionAsk(self.host)

    def show(self, state: State) -> None:
        """Update from the state. Called on opening, and after each change to more than streamed text."""
        raise NotImplementedError

    def actions(self) -> list[Action]:
        return [action for action in super().actions() if self.feed.live or not action.live]

    def on_mount(self) -> None:
        self.update()

    def update(self) -> None:
        """Show the feed's state. A plugin's view that fails is closed, so that the session goes on."""
        try:
            self.show(self.feed.state)
        except Exception as error:
            if type(self).__module__.startswith("naysay."):
                raise
            self.host.show_error(f"The view {type(self).__name__} failed: {error!r}")
            self.close()


class PageView(View):
    """A view of one scrolling page. A subclass defines `page`."""

    ACTIONS: ClassVar[tuple[Action, ...]] = (COPY,)

    def __init__(self, feed: Feed, title: str = "") -> None:
        super().__init__(feed, title)
        self.text_view = TextView()

    def page(self, state: State) -> Page:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield self.text_view

    def show(self, state: State) -> None:
        self.text_view.show(self.page(state))

    @handles("copy")
    def action_copy(self) -> None:
        self.host.copy(self.host.get_selected_text() or self.text_view.text)
