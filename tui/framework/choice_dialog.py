"""A dialog for choosing from a list that narrows as you type."""

from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Input

from naysay.tui.framework.actions import LIST_DOWN, LIST_UP, handles
from naysay.tui.framework.dialogs import Dialog
from naysay.tui.framework.line_input import LineInput
from naysay.tui.framework.row_list import Row, RowList


class ChoiceDialog(Dialog):
    """A list that narrows as you type."""

    ACTIONS = (LIST_UP, LIST_DOWN)

    def __init__(self, title: str, about: str, rows: Sequence[Row], default: str | None) -> None:
        super().__init__(title, about)
        self._rows = rows
        self._list = RowList("Nothing matches.")
        self._list.can_focus = False
        self._list.BASE_STYLE = "bar"
        self._list.styles.height = max(1, min(len(rows), 12))
        self._list.show(rows, default)

    def compose(self) -> ComposeResult:
        yield from self.about()
        yield LineInput(placeholder="type to narrow the list", hint="↑↓ select  enter to take it")
        yield self._list

    @handles(LIST_UP)
    def action_up(self) -> None:
        self._list.action_move(-1)

    @handles(LIST_DOWN)
    def action_down(self) -> None:
        self._list.action_move(1)

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        if event.value or len(self._list.rows) != len(self._rows):
            rows = matching(self._rows, event.value)
            self._list.show(rows, rows[0].id if rows else None)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        if self._list.selected is not None:
            self.give(self._list.selected)

    def on_row_list_clicked(self, event: RowList.Clicked) -> None:
        self.give(event.id)


def matching(rows: Sequence[Row], typed: str) -> list[Row]:
    """Return the rows that contain every typed word: an exact id first, then those that start with it."""
    wanted = typed.casefold().strip()

    def words(row: Row) -> str:
        return f"{row.text.plain} {(row.aside or Text()).plain} {row.id}".casefold()

    found = [row for row in rows if all(word in words(row) for word in wanted.split())]
    return sorted(found, key=lambda row: (row.id.casefold() != wanted, not words(row).startswith(wanted)))
