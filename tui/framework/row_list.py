"""A list of one-line rows for use over streaming panes. It draws only the rows in view, with no layout."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message

from naysay.tui.framework.canvas import Canvas
from naysay.tui.framework.lines import left_and_right


class Row(NamedTuple):
    id: str
    text: Text
    # Shown at the right edge, and never cut.
    aside: Text | None = None


class RowList(Canvas, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)"),
        Binding("down", "move(1)"),
        Binding("home", "move(-1_000_000)"),
        Binding("end", "move(1_000_000)"),
    ]

    class Moved(Message):
        pass

    @dataclass
    class Clicked(Message):
        id: str

    def __init__(self, empty: str = "") -> None:
        super().__init__()
        self.rows: Sequence[Row] = ()
        self.index = 0
        self._first = 0
        self._empty = empty

    @property
    def selected(self) -> str | None:
        return self.rows[self.index].id if self.rows else None

    def show(self, rows: Sequence[Row], select: str | None = None) -> None:
        """Replace the rows. The cursor goes to `select`, or else stays on the row that it was on."""
        wanted, self.rows = select or self.selected, rows
        nearest = max(0, min(self.index, len(rows) - 1))
        self.index = next((index for index, row in enumerate(rows) if row.id == wanted), nearest)
        self.redraw()

    def draw(self, width: int, height: int) -> list[Text]:
        if not self.rows:
            return [
                Text.assemble(" ", row)
                for row in Text(self._empty, "muted").wrap(self.app.console, width - 2)
            ]
        self._first = max(0, self.index - height + 1, min(self._first, self.index, len(self.rows) - height))
        last = min(len(self.rows), self._first + height) - 1
        lines = []
        for index in range(self._first, last + 1):
            row, chosen = self.rows[index], index == self.index
            more = "↑" if index == self._first > 0 else "↓" if index == last < len(self.rows) - 1 else " "
            words = left_and_right(row.text, row.aside or Text(), width - 4)
            line = Text.assemble(("▸ " if chosen else "  ", "key"), words, (f" {more}", "muted"))
            line.stylize_before("selected" if chosen else "none")
            lines.append(line)
        return lines

    def action_move(self, rows: int) -> None:
        self.index = max(0, min(self.index + rows, len(self.rows) - 1))
        self.redraw()
        self.post_message(self.Moved())

    def on_click(self, event: events.Click) -> None:
        if self._first + event.y < len(self.rows):
            self.action_move(self._first + event.y - self.index)
            self.post_message(self.Clicked(self.rows[self.index].id))

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-1)

    def on_mouse_scroll_down(self) -> None:
        self.action_move(1)
