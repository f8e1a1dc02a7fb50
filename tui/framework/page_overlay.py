"""An overlay that shows one fixed page, such as a report."""

from textual.app import ComposeResult

from naysay.tui.framework.actions import COPY, handles
from naysay.tui.framework.overlay import Overlay
from naysay.tui.framework.text_view import Page, TextView


class PageOverlay(Overlay):
    ACTIONS = (COPY,)

    def __init__(self, title: str, page: Page) -> None:
        super().__init__(title)
        self._view = TextView(page)

    def compose(self) -> ComposeResult:
        yield self._view

    @handles("copy")
    def action_copy(self) -> None:
        self.host.copy(self.host.get_selected_text() or self._view.text)
