"""Scrolling text of any length, which costs only as much as the part in view.

Text is a list of entries, made of blocks, made of lines. The view is pinned to one `LinePosition`, or
follows the end, so nothing out of view is ever measured.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.cache import LRUCache
from textual.selection import Selection
from textual.strip import Strip

from naysay.tui.framework.blocks import Block
from naysay.tui.framework.canvas import EMPTY_LINE, Canvas

_SPAN = 1 << 21
_WHEEL_LINES = 3


class LinePosition(NamedTuple):
    entry: int = 0
    block: int = 0
    line: int = 0

    @property
    def number(self) -> int:
        """A line number for Textual's selection: in order, though not consecutive."""
        return (self.entry * _SPAN + self.block) * _SPAN + self.line

    @classmethod
    def numbered(cls, number: int) -> "LinePosition":
        return cls(number // _SPAN**2, number // _SPAN % _SPAN, number % _SPAN)


PlacedStrip = tuple[LinePosition, Strip]


class ScrollingText(Canvas):
    ALLOW_SELECT = True
    # Columns on either side of the text, and rows above and below it.
    MARGIN = (2, 0)
    # At the end, it stays with the end as more comes.
    FOLLOWS = False

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        # None while it follows the end.
        self.top: LinePosition | None = None if self.FOLLOWS else LinePosition()
        # It stays at `top` even where that shows the end.
        self.held = False
        self._rows: list[PlacedStrip] = []
        self._lines: LRUCache[tuple[Block, int], list[Strip]] = LRUCache(160)
        self._margined: dict[int, tuple[Strip, Strip]] = {}
        self._margined_by: tuple[Segment, int] | None = None

    def entry_count(self) -> int:
        raise NotImplementedError

    def entry(self, index: int) -> Sequence[Block]:
        raise NotImplementedError

    @property
    def room(self) -> int:
        return max(1, self.size.height - 2 * self.MARGIN[1])

    @property
    def text_width(self) -> int:
        return max(4, self.size.width - 2 * self.MARGIN[0])

    def _lines_of(self, block: Block) -> list[Strip]:
        key = (block, self.text_width)
        if (lines := self._lines.get(key)) is None:
            lines = self._lines[key] = block.lines(self.app.console, key[1])
        return lines

    def _down_from(self, start: LinePosition) -> Iterator[PlacedStrip]:
        for entry in range(start.entry, self.entry_count()):
            blocks = self.entry(entry)
            for block in range(start.block if entry == start.entry else 0, len(blocks)):
                lines = self._lines_of(blocks[block])
                for line in range(start.line if (entry, block) == start[:2] else 0, len(lines)):
                    yield LinePosition(entry, block, line), lines[line]

    def _up_from(self, below: LinePosition | None) -> Iterator[PlacedStrip]:
        """Yield the lines above a position, or above the end, nearest first."""
        below = below or LinePosition(self.entry_count())
        for entry in reversed(range(min(below.entry + 1, self.entry_count()))):
            blocks = self.entry(entry)
            for block in reversed(range(len(blocks[: below.block + 1] if entry == below.entry else blocks))):
                lines = self._lines_of(blocks[block])
                for line in reversed(
                    range(len(lines[: below.line] if (entry, block) == below[:2] else lines))
                ):
                    yield LinePosition(entry, block, line), lines[line]

    def _in_view(self) -> list[PlacedStrip]:
        if self.top is not None:
            rows = list(islice(self._down_from(self.top), self.room + 1))
            if len(rows) > self.room or (self.held and rows):
                return rows[: self.room]
        rows = list(islice(self._up_from(None), self.room))[::-1]
        if self.top is not None:
            self.top = None if self.FOLLOWS else rows[0][0] if rows else LinePosition()
        return rows

    def body(self, left: Segment, right: Segment, thumb: Segment) -> list[Strip]:
        """Return the rows in view between two margins, with the scroll position marked on the right."""
        self._rows = self._in_view()
        selection, width, marked = self.text_selection, self.text_width, self._thumb_row()
        lines = [self._highlighted(*row, selection) if selection else row[1] for row in self._rows]
        self.mark_lines(lines)
        lines += [EMPTY_LINE] * (self.room - len(lines))
        before = self._margined if self._margined_by == (left, width) else {}
        self._margined, self._margined_by = {}, (left, width)

        def margined(line: Strip, end: Segment) -> Strip:
            return Strip(
                [left, *Segment.adjust_line_length(list(line), width), end], width + 2 * self.MARGIN[0]
            )

        for line in lines:
            # The line is kept with it, so that its id stays its own.
            self._margined[id(line)] = before.get(id(line)) or (line, margined(line, right))
        return [
            margined(line, thumb) if y == marked else self._margined[id(line)][1]
            for y, line in enumerate(lines)
        ]

    def mark_lines(self, lines: list[Strip]) -> None:
        """A subclass may replace some of the lines in view."""

    def _thumb_row(self) -> int | None:
        if self.top is None or not self._rows:
            return None
        first, last = self._rows[0][0], self._rows[-1][0]
        above = next(self._up_from(first), None)
        if not any(islice(self._down_from(last), 1, 2)):
            return self.room - 1 if above else None
        blocks = self.entry(first.entry)
        within = (first.block + first.line / len(self._lines_of(blocks[first.block]))) / len(blocks)
        return int((first.entry + within) / self.entry_count() * (self.room - 1))

    def scroll_lines(self, count: int) -> None:
        if not (rows := self._in_view()):
            return
        first = rows[0][0]
        passed = (
            islice(self._down_from(first), count + 1) if count > 0 else islice(self._up_from(first), -count)
        )
        if moved := list(passed):
            self.pin(moved[-1][0])

    def scroll_pages(self, count: int) -> None:
        self.scroll_lines(count * max(1, self.room - 1))

    def pin(self, top: LinePosition | None) -> None:
        """Put that line at the top, or with None go to the end."""
        self.top = top if top or self.FOLLOWS else LinePosition(self.entry_count())
        self.redraw()

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.scroll_lines(-_WHEEL_LINES)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.scroll_lines(_WHEEL_LINES)

    def restyle(self) -> None:
        self._lines.clear()
        super().restyle()

    def render_line(self, y: int) -> Strip:
        """Return a line with selection offsets.

        Textual calls this only to find the character under the mouse.
        """
        if not self._rows:
            return EMPTY_LINE
        place, line = self._rows[max(0, min(y - self.MARGIN[1], len(self._rows) - 1))]
        margin = Strip([Segment(" ")]).apply_offsets(0, place.number)
        padded = Strip([*line, Segment(" ")]).apply_offsets(0, place.number)
        return Strip.join([margin] * self.MARGIN[0] + [padded])

    def selection_updated(self, selection: Selection | None) -> None:
        self.redraw()

    def get_selection(self, selection: Selection) -> tuple[str, str]:
        picked = []
        for place, line in self._down_from(
            LinePosition.numbered(selection.start.y if selection.start else 0)
        ):
            if (span := selection.get_span(place.number)) is None:
                break
            picked.append(line.text[span[0] : None if span[1] < 0 else span[1]].rstrip())
        return "\n".join(picked), "\n"

    def _highlighted(self, place: LinePosition, line: Strip, selection: Selection) -> Strip:
        if (span := selection.get_span(place.number)) is None:
            return line
        start = cell_len(line.text[: span[0]])
        end = line.cell_length if span[1] < 0 else cell_len(line.text[: span[1]])
        style = self.app.console.get_style("reverse" if self.app.no_color else "selected")
        picked = Segment.apply_style(line.crop(start, end), post_style=style)
        return Strip([*line.crop(0, start), *picked, *line.crop(end, line.cell_length)])
