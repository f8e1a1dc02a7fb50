"""The base class of a seat's pane and of the transcript."""

from rich.segment import Segment
from rich.text import Text
from textual.cache import LRUCache
from textual.strip import Strip

from naysay.session.state import Turn
from naysay.tui.feed import Feed
from naysay.tui.framework.blocks import GAP, Block
from naysay.tui.framework.lines import edge, strip_of
from naysay.tui.framework.scroll_view import LinePosition, ScrollingText
from naysay.tui.labels import dotted
from naysay.tui.widgets.turn_blocks import TurnBlocks

_LIGHT = ("╭─╮", "│", "╰─╯")
_HEAVY = ("┏━┓", "┃", "┗━┛")


class Pane(ScrollingText):
    """A framed, scrolling list of turns."""

    MARGIN = (2, 1)
    FOLLOWS = True
    NAMES_SEATS = False

    def __init__(self, feed: Feed) -> None:
        super().__init__()
        self.feed = feed
        self.selected = False
        self.unfolded = False
        self._revision = 0
        self._turns: LRUCache[str, TurnBlocks] = LRUCache(48)
        self._edges: dict[str, tuple[Text, Strip]] = {}

    def changed(self) -> None:
        """Note that more than streamed text has changed, so that the next redraw rebuilds the chips."""
        self._revision += 1

    def turn_at(self, index: int) -> Turn | None:
        raise NotImplementedError

    def labels(self, width: int) -> tuple[Text, Text, str]:
        """Return the frame's title, footer and style."""
        raise NotImplementedError

    def turn_in_view(self) -> Turn | None:
        """Return the latest turn, or the one at the top if the pane is scrolled up."""
        start = self.top.entry if self.top else self.entry_count() - 1
        turns = (self.turn_at(index) for index in range(min(start, self.entry_count() - 1), -1, -1))
        return next((turn for turn in turns if turn), None)

    def go_to(self, turn_id: str) -> None:
        for index in reversed(range(self.entry_count())):
            if (turn := self.turn_at(index)) and turn.id == turn_id:
                self.pin(LinePosition(index, 1 if index else 0))
                return

    def turn_blocks(self, index: int, turn: Turn) -> list[Block]:
        if (known := self._turns.get(turn.id)) is None:
            known = self._turns[turn.id] = TurnBlocks(self.NAMES_SEATS)
        blocks = known.blocks(self.feed.state, turn, self._revision, self.unfolded)
        return [GAP, *blocks] if index else blocks

    def draw(self, width: int, height: int) -> list[Strip]:
        top, side, bottom = _HEAVY if self.selected else _LIGHT
        title, footer, style = self.labels(width - 4)
        colour = self.app.console.get_style(style)
        body = self.body(Segment(f"{side} ", colour), Segment(f" {side}", colour), Segment(" █", colour))
        if self.top is not None:
            footer = dotted(Text("↓ more", "key"), footer)
        return [
            self._edge(edge(top, title, width, style)),
            *body,
            self._edge(edge(bottom, footer, width, style)),
        ]

    def _edge(self, text: Text) -> Strip:
        known = self._edges.get(text.plain[:1])
        if known is None or known[0] != text:
            known = self._edges[text.plain[:1]] = (text, strip_of(text, self.app.console))
        return known[1]

    def restyle(self) -> None:
        self._edges.clear()
        super().restyle()
