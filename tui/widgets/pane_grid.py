"""Laying out the seats' panes: a grid if they fit, and otherwise pages under tabs."""

import math
from itertools import islice

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Grid
from textual.widget import Widget

from naysay.session.state import State, Turn
from naysay.tui.feed import Feed
from naysay.tui.framework.canvas import Canvas
from naysay.tui.framework.lines import first_fitting, left_and_right, link
from naysay.tui.labels import brief, seat_style, who
from naysay.tui.widgets.pane import Pane
from naysay.tui.widgets.seat_activity import activity
from naysay.tui.widgets.seat_pane import SeatPane
from naysay.tui.widgets.transcript import TranscriptPane

_NARROWEST, _LOWEST = 34, 8
# Up to this width, panes never stand side by side, and need more rows to stand one above another.
_ONE_COLUMN_WIDTH, _LOWEST_STACKED = 80, 14
# A pane gains nothing from being wider or taller than this.
_IDEAL_SIZE = (40, 18)
# Up to this many stand side by side if they can, so that an escalation does not rearrange them.
_MAX_IN_ONE_ROW = 3


def arrange(count: int, width: int, height: int) -> tuple[int, int]:
    """Return the columns and rows for that many panes, or for one page if they do not all fit."""
    if width <= _ONE_COLUMN_WIDTH:
        return 1, count if height // count >= _LOWEST_STACKED else 1
    shapes = [(columns, math.ceil(count / columns)) for columns in range(1, count + 1)]
    fitting = [(c, r) for c, r in shapes if width // c >= _NARROWEST and (r == 1 or height // r >= _LOWEST)]
    if not fitting:
        return max(1, min(count, width // 38)), max(1, (height - 1) // 12)

    if count <= _MAX_IN_ONE_ROW and (count, 1) in fitting:
        return count, 1

    def readability(shape: tuple[int, int]) -> tuple[float, int]:
        columns, rows = shape
        wide, high = min(1, width / columns / _IDEAL_SIZE[0]), min(1, height / rows / _IDEAL_SIZE[1])
        return round(wide * high * count / (columns * rows), 2), -rows

    return max(fitting, key=readability)


def _speakers(state: State, paged: bool) -> list[str]:
    """Return the seats whose turns are open.

    If the panes are `paged`, only turns with something to read count, or else the latest that has.
    """
    if not paged:
        return [state.turns[id].seat for id in state.streams]

    def readable(turn: Turn) -> bool:
        return bool(turn.outcome or turn.tool_calls or state.streams[turn.id].text)

    speaking = [turn.seat for id in state.streams if readable(turn := state.turns[id])]
    latest = (turn.seat for turn in state.turns.newest_first() if readable(turn))
    return [call.seat for call in state.awaiting_paste] + speaking or list(islice(latest, 1))


class Tabs(Canvas):
    DEFAULT_CSS = "Tabs { height: 1; }"

    def __init__(self, grid: "PaneGrid") -> None:
        super().__init__()
        self._grid = grid

    def draw(self, width: int, height: int) -> list[Text]:
        tabs = first_fitting((self._tabs(chars) for chars in (40, 18, 12, 8, 5, 0)), width)
        grid = self._grid
        words = "" if grid.transcript.display else "your choice" if grid.picked else "follows the speaker"
        fits = tabs.cell_len + len(words) + 3 <= width
        return [left_and_right(tabs, Text(f"{words} " if fits else "", "aside"), width)]

    def _tabs(self, name_chars: int) -> Text:
        grid, state = self._grid, self._grid.feed.state
        line = Text(" ")
        for letter, pane in grid.panes.items():
            if seat := state.seats.get(letter):
                doing = activity(state, seat, grid.feed.now())
                name = f" {brief(seat.spec.label, name_chars)}" if name_chars else ""
                shown = pane.display and not grid.transcript.display
                left, right = "[]" if shown else "  "
                tab = Text.assemble(
                    (left, "muted"),
                    (who(letter) + name, seat_style(letter)),
                    (f" {doing.mark}", doing.tone),
                    (right, "muted"),
                    style="selected" if shown else "",
                )
                line.append_text(link(tab, "seat", letter))
        return line


class PaneGrid(Widget):
    DEFAULT_CSS = """
    PaneGrid { height: 1fr; visibility: visible; }
    PaneGrid > Grid { visibility: hidden; }
    PaneGrid > Grid, PaneGrid > TranscriptPane { height: 1fr; }
    PaneGrid SeatPane { width: 100%; height: 100%; }
    """
    BLANK = True

    def __init__(self, feed: Feed) -> None:
        super().__init__()
        self.feed = feed
        self.panes: dict[str, SeatPane] = {}
        self.transcript = TranscriptPane(feed)
        self.transcript.display = False
        self.tabs = Tabs(self)
        self.zoomed = False
        self.unfolded = False
        # Until the human picks a seat, the view goes with whoever speaks.
        self.picked = False
        self._letter = ""
        self._grid = Grid()
        self._shape: tuple[int, int, tuple[str, ...]] | None = None

    def compose(self) -> ComposeResult:
        yield self.tabs
        yield self._grid
        yield self.transcript

    @property
    def letter(self) -> str:
        """The seat that keys act on."""
        return self._letter

    @property
    def current(self) -> Pane:
        return self.transcript if self.transcript.display or not self.panes else self.panes[self._letter]

    @property
    def in_view(self) -> list[Pane]:
        return [self.transcript] if self.transcript.display else [p for p in self.panes.values() if p.display]

    def changed(self) -> None:
        state = self.feed.state
        letters = [seat.letter for seat in (*state.roster, state.hub) if seat]
        if letters != list(self.panes):
            self._grid.remove_children()
            self.panes = {letter: SeatPane(self.feed, letter) for letter in letters}
            self._grid.mount_all(self.panes.values())
            self._shape = None
        for pane in (*self.panes.values(), self.transcript):
            pane.changed()
        if self._letter not in self.panes:
            self._letter = next(iter(self.panes), "")
        self.follow_speaker()
        self.fit()

    def follow_speaker(self) -> bool:
        """Return whether another seat became the current one.

        Under tabs, the last reply stays in view while the next seat is still thinking.
        """
        if self.picked or self.current.top is not None:
            return False
        paged = bool(self.size) and len(self.panes) > math.prod(self._page_shape())
        speaking = [letter for letter in _speakers(self.feed.state, paged) if letter in self.panes]
        if not speaking or self._letter in speaking:
            return False
        self._letter = speaking[0]
        return True

    def _page_shape(self) -> tuple[int, int]:
        return (1, 1) if self.zoomed else arrange(max(1, len(self.panes)), *self.size)

    def pick(self, letter: str) -> None:
        if letter in self.panes:
            self._letter, self.picked = letter, True
            self.transcript.display = False
            self.fit(redraw=True)

    def pick_next(self, step: int) -> None:
        if letters := list(self.panes):
            # With every pane in view and none marked, the first press marks the present one.
            step *= self.picked or self.tabs.display
            self.pick(letters[(letters.index(self._letter) + step) % len(letters)])

    def fit(self, redraw: bool = False) -> None:
        letters = list(self.panes)
        if letters and self.size:
            columns, rows = self._page_shape()
            size = columns * rows
            first = max(0, min(letters.index(self._letter) // size * size, len(letters) - size))
            shown = tuple(letters[first : first + size])
            self._lay_out(columns, rows, shown)
            self.tabs.display = len(shown) < len(letters) or self.transcript.display
        self._grid.display = not self.transcript.display
        for letter, pane in self.panes.items():
            pane.selected = self.picked and letter == self._letter
        for each in (*self.panes.values(), self.transcript):
            each.unfolded = self.unfolded
        if redraw:
            for canvas in (self.tabs, *self.in_view):
                canvas.redraw()

    def _lay_out(self, columns: int, rows: int, shown: tuple[str, ...]) -> None:
        if self._shape == (columns, rows, shown):
            return
        self._shape = (columns, rows, shown)
        self._grid.styles.grid_size_columns, self._grid.styles.grid_size_rows = columns, rows
        for letter, pane in self.panes.items():
            pane.display = letter in shown
            pane.styles.column_span = 1 + (-len(shown) % columns if letter == shown[-1] else 0)

    def on_resize(self, event: events.Resize) -> None:
        self.follow_speaker()
        self.fit(redraw=True)
