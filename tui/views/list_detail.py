"""A list of a session's things, with the whole of the selected one beside it."""

from collections.abc import Sequence
from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.containers import Container

from naysay.session.state import State
from naysay.tui.feed import Feed
from naysay.tui.framework.actions import COPY, Action, handles
from naysay.tui.framework.row_list import Row, RowList
from naysay.tui.framework.text_view import Page, TextView
from naysay.tui.views.base import View

_SIDE_BY_SIDE_FROM = 140


class ListDetailView(View):
    """A subclass has `rows` and `detail`. Its actions act on `selected`."""

    DEFAULT_CSS = """
    ListDetailView > RowList { max-height: 45%; }
    ListDetailView > .detail { height: 1fr; border-top: solid $border-blurred; }
    ListDetailView.-wide { layout: horizontal; }
    ListDetailView.-wide > RowList { width: 3fr; min-height: 100%; max-height: 100%; }
    ListDetailView.-wide > .detail {
        width: 2fr; height: 100%; border-top: none; border-left: solid $border-blurred;
    }
    """
    # Shown while there are no rows.
    EMPTY = "Nothing yet."

    def __init__(self, feed: Feed, select: str | None = None) -> None:
        super().__init__(feed)
        self.list, self.text_view = RowList(self.EMPTY), TextView()
        self._select = select
        self._detailed: str | None = None

    def rows(self, state: State) -> Sequence[Row]:
        raise NotImplementedError

    def detail(self, state: State, id: str) -> Page:
        raise NotImplementedError

    @property
    def selected(self) -> str | None:
        return self.list.selected

    def compose(self) -> ComposeResult:
        yield self.list
        yield Container(self.text_view, classes="detail")

    def actions(self) -> list[Action]:
        return [
            *super().actions(),
            Action("list.up", "up", "", "Select the row above", run=partial(self._move, -1)),
            Action("list.down", "down", "", "Select the row below", run=partial(self._move, 1)),
            Action(
                "detail.down", "pagedown", "read on", "Scroll the detail down", run=partial(self._page, 1)
            ),
            Action("detail.up", "pageup", "", "Scroll the detail up", run=partial(self._page, -1)),
            COPY,
        ]

    def show(self, state: State) -> None:
        self.list.show(self.rows(state), self._select)
        self.list.styles.height = max(2, len(self.list.rows))
        self._select = None
        self.on_row_list_moved()

    def on_row_list_moved(self) -> None:
        id = self.selected
        self.text_view.show(self.detail(self.feed.state, id) if id else (), from_top=id != self._detailed)
        self._detailed = id
        self.host.show_hints()

    def on_resize(self, event: events.Resize) -> None:
        self.set_class(event.size.width >= _SIDE_BY_SIDE_FROM, "-wide")

    def _move(self, rows: int) -> None:
        self.list.action_move(rows)

    def _page(self, pages: int) -> None:
        self.text_view.scroll_pages(pages)

    @handles("copy")
    def action_copy(self) -> None:
        self.host.copy(self.host.get_selected_text() or self.text_view.text)
