"""A view with a list on one side and the selected row's details on the other."""

from collections.abc import Sequence

from textual import events
from textual.app import ComposeResult
from textual.containers import Container

from naysay.session.state import State
from naysay.tui.feed import Feed
from naysay.tui.framework.actions import COPY, LIST_DOWN, LIST_UP, Action, handles
from naysay.tui.framework.row_list import Row, RowList
from naysay.tui.framework.text_view import Page, TextView
from naysay.tui.views.base import View

_SIDE_BY_SIDE_FROM = 140
_DETAIL_DOWN = Action("detail.down", "pagedown", "read on", "Scroll the detail down")
_DETAIL_UP = Action("detail.up", "pageup", "", "Scroll the detail up")


class ListDetailView(View):
    """A subclass defines `rows` and `detail`. `selected` is the id of the row under the cursor."""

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
        return [*super().actions(), LIST_UP, LIST_DOWN, _DETAIL_DOWN, _DETAIL_UP, COPY]

    def show(self, state: State) -> None:
        self.list.show(self.rows(state), self._select)
        self.list.styles.height = max(2, len(self.list.rows))
        self._select = None
        self.show_detail()

    def on_row_list_moved(self) -> None:
        self.show_detail()

    def show_detail(self) -> None:
        id = self.selected
        self.text_view.show(self.detail(self.feed.state, id) if id else (), from_top=id != self._detailed)
        self._detailed = id
        self.host.show_hints()

    def on_resize(self, event: events.Resize) -> None:
        self.set_class(event.size.width >= _SIDE_BY_SIDE_FROM, "-wide")

    @handles(LIST_UP)
    def action_up(self) -> None:
        self.list.action_move(-1)

    @handles(LIST_DOWN)
    def action_down(self) -> None:
        self.list.action_move(1)

    @handles(_DETAIL_DOWN)
    def action_detail_down(self) -> None:
        self.text_view.scroll_pages(1)

    @handles(_DETAIL_UP)
    def action_detail_up(self) -> None:
        self.text_view.scroll_pages(-1)

    @handles("copy")
    def action_copy(self) -> None:
        self.host.copy(self.host.get_selected_text() or self.text_view.text)
