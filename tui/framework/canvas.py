"""A widget that draws its own lines and repaints only those that changed.

It bypasses Textual's style cache and never asks for a layout, which keeps keys quick while text streams.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.segment import Segment
from rich.text import Text
from textual import events
from textual.color import Color
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from naysay.tui.framework.lines import clipped, edge, left_and_right, strip_of

EMPTY_LINE = Strip([])


@dataclass
class LinkClicked(Message):
    """Posted when a link is clicked. `kind` is "action", or a kind that the screen defines."""

    kind: str
    id: str


class Canvas(Widget):
    ALLOW_SELECT = False
    # The name of the style under every line.
    BASE_STYLE = "page"
    # The link for a click on anything that has no link of its own.
    LINK: tuple[str, str] | None = None

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.auto_links = False
        self._drawn: Sequence[Strip] = []
        self._painted: list[Strip] = []
        self._painted_width = 0
        # It was asked to redraw while it had no place on screen.
        self._redraw_pending = False

    def draw(self, width: int, height: int) -> Sequence[Text | Strip]:
        raise NotImplementedError

    def redraw(self) -> None:
        """Call `draw`, and repaint the lines that changed."""
        width, height = self.size
        self._redraw_pending = not (width and height and self.is_attached)
        if self._redraw_pending:
            return
        if width != self._painted_width:
            self._drawn, self._painted_width = [], width
        console = self.app.console
        lines = [*self.draw(width, height)[:height]]
        lines += [EMPTY_LINE] * (height - len(lines))
        drawn = [
            strip_of(clipped(line, width), console) if isinstance(line, Text) else line for line in lines
        ]
        before = self._drawn
        changed = [y for y, line in enumerate(drawn) if y >= len(before) or line != before[y]]
        # Lines that only moved, as when text scrolls, are not painted again.
        known = {id(line): painted for line, painted in zip(before, self._painted, strict=False)}
        self._drawn, self._painted = drawn, self._painted[:height] + drawn[len(self._painted) :]
        if not changed:
            return
        base, filters = console.get_style(self.BASE_STYLE), self.get_line_filters()
        for y in changed:
            if (strip := known.get(id(drawn[y]))) is None:
                strip = Strip(Segment.apply_style(drawn[y].adjust_cell_length(width), base), width)
                for line_filter in filters:
                    strip = strip.apply_filter(line_filter, Color.from_rich_color(base.bgcolor))
            self._painted[y] = strip
        self.refresh(Region(0, changed[0], width, changed[-1] - changed[0] + 1))

    def restyle(self) -> None:
        """Redraw after a change of theme."""
        self._drawn = []
        self.redraw()

    def framed(self, title: Text, body: Sequence[Text], style: str = "border") -> list[Text]:
        width, height = self.size
        rows = [*body[: height - 2], *[Text()] * (height - 2 - len(body))]
        side = Text("│", style)
        return [
            edge("╭─╮", title, width, style),
            *(Text.assemble(side, " ", left_and_right(row, Text(), width - 4), " ", side) for row in rows),
            edge("╰─╯", Text(), width, style),
        ]

    def render_lines(self, crop: Region) -> list[Strip]:
        width, height = self.size
        if self._redraw_pending or (self._painted_width, len(self._painted)) != (width, height):
            self.redraw()
        lines = self._painted[crop.y : crop.bottom]
        if crop.x or crop.width != width:
            return [line.crop(crop.x, crop.right) for line in lines]
        return lines

    def render_line(self, y: int) -> Strip:
        return self._painted[y] if y < len(self._painted) else EMPTY_LINE

    def on_click(self, event: events.Click) -> None:
        if target := event.style.meta.get("link", self.LINK):
            self.post_message(LinkClicked(*target))
