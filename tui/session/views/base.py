"""Overlays that show a session, and follow it while it runs or replays."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult

from naysay.session.state import State
from naysay.tui.framework.actions import COPY, Action
from naysay.tui.framework.overlay import Overlay
from naysay.tui.framework.text_view import Page, Reader
from naysay.tui.session.feed import Feed


class View(Overlay):
    def __init__(self, feed: Feed, title: str = "") -> None:
        super().__init__(title)
        self.feed = feed

    def show(self, state: State) -> None:
        """Called when it opens, and whenever more than streamed text has changed."""
        raise NotImplementedError

    def actions(self) -> list[Action]:
        return [action for action in super().actions() if self.feed.live or not action.live]

    def on_mount(self) -> None:
        self.show(self.feed.state)


class PageView(View):
    """One page that scrolls. Give it `page`, or override that method."""

    ACTIONS: ClassVar[tuple[Action, ...]] = (COPY,)

    def __init__(self, feed: Feed, title: str = "", page: Callable[[State], Page] = lambda state: ()) -> None:
        super().__init__(feed, title)
        self._page = page
        self.reader = Reader()

    def page(self, state: State) -> Page:
        return self._page(state)

    def compose(self) -> ComposeResult:
        yield self.reader

    def show(self, state: State) -> None:
        self.reader.show(self.page(state))

    def action_copy(self) -> None:
        self.stage.copy(self.screen.get_selected_text() or self.reader.text)
