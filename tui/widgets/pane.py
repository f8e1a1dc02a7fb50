"""The base class of a seat's pane and of the transcript."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from rich.segment import Segment
from rich.text import Text
from textual import events
from textual.cache import LRUCache
from textual.geometry import Offset
from textual.strip import Strip

from naysay.session.state import Turn
from naysay.tui.feed import Feed
from naysay.tui.framework.blocks import GAP, Block, Plain, Rule
from naysay.tui.framework.lines import edge, strip_of
from naysay.tui.framework.scroll_view import LinePosition, PlacedStrip, ScrollingText
from naysay.tui.ids import look_up
from naysay.tui.labels import dotted
from naysay.tui.widgets.id_links import LinkedLines, Mention, ids_in, restyled
from naysay.tui.widgets.moderator_blocks import ModeratorBlock
from naysay.tui.widgets.turn_blocks import TurnBlocks

_LIGHT = ("╭─╮", "│", "╰─╯")
_HEAVY = ("┏━┓", "┃", "┗━┛")
_LINES_SEARCHED = 2000
# A pane with fewer rows has none to spare for a heading.
_HEADING_KEPT_FROM = 6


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
        self._linked: LRUCache[tuple[Block, int], LinkedLines] = LRUCache(160)
        # The id that is selected, and the last that was clicked.
        self._mention: Mention | None = None
        self.clicked: Mention | None = None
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

    # Ids

    def _lines_of(self, block: Block) -> list[Strip]:
        if block is GAP or isinstance(block, Rule) or (isinstance(block, Plain) and block.growing):
            return super()._lines_of(block)
        key, console = (block, self.text_width), self.app.console
        if (linked := self._linked.get(key)) is None:
            _, own = getattr(block, "target", None) or ("", "")
            linked = self._linked[key] = LinkedLines(block.lines(console, key[1]), own)
        return linked.lines(self.feed.state, self._revision, console)

    def _mentions(self, rows: Iterable[PlacedStrip], forwards: bool = True) -> Iterator[Mention]:
        for place, line in islice(rows, _LINES_SEARCHED):
            found = [
                Mention(place, column, id) for column, id in ids_in(line) if look_up(self.feed.state, id)
            ]
            if found and not isinstance(self.entry(place.entry)[place.block], Rule):
                yield from found if forwards else reversed(found)

    def last_mention(self) -> Mention | None:
        """Return the last id in view, or else the nearest one above."""
        if not (rows := self._in_view()):
            return None
        return next(self._mentions(chain(reversed(rows), self._up_from(rows[0][0])), forwards=False), None)

    def mention_beside(self, mention: Mention, forwards: bool) -> Mention | None:
        if forwards:
            return next((m for m in self._mentions(self._down_from(mention.place)) if m > mention), None)
        rows = chain(islice(self._down_from(mention.place), 1), self._up_from(mention.place))
        return next((m for m in self._mentions(rows, forwards=False) if m < mention), None)

    def select(self, mention: Mention) -> None:
        """Highlight an id, scroll it into view, and hold still until `unselect`."""
        places = [place for place, _ in self._in_view()]
        top = places[0]
        if mention.place < top:
            top = mention.place
        elif mention.place > places[-1]:
            top = [
                mention.place,
                *(place for place, _ in islice(self._up_from(mention.place), self.room - 1)),
            ][-1]
        self._mention, self.held = mention, True
        self.pin(top)

    def unselect(self, follow: bool) -> None:
        self._mention, self.held = None, False
        self.pin(None if follow else self.top)

    def offset_of(self, mention: Mention) -> Offset:
        """Return where on the screen an id is."""
        row = next((y for y, (place, _) in enumerate(self._in_view()) if place == mention.place), 0)
        return self.region.offset + Offset(mention.column, row) + Offset(*self.MARGIN)

    def mark_lines(self, lines: list[Strip]) -> None:
        if lines and not self.text_selection:
            self._keep_heading(lines)
        if mention := self._mention:
            style = self.app.console.get_style("reverse bold")
            for y, (place, line) in enumerate(self._rows):
                if place == mention.place and (mention.column, mention.id) in ids_in(line):
                    lines[y] = restyled(line, mention.column, mention.column + len(mention.id), style)

    def _keep_heading(self, lines: list[Strip]) -> None:
        """Keep a turn's heading on the top row while the rest of the turn scrolls under it."""
        place = self._rows[0][0]
        if len(lines) < _HEADING_KEPT_FROM or (self._mention and self._mention.place == place):
            return
        if self._rows[1][0].entry != place.entry:
            return
        for block in reversed(self.entry(place.entry)[: place.block + 1]):
            if isinstance(block, Rule):
                lines[0] = self._lines_of(block)[0]
            if isinstance(block, Rule | ModeratorBlock):
                return

    def on_click(self, event: events.Click) -> None:
        x, y = event.x - self.MARGIN[0], event.y - self.MARGIN[1]
        in_row = self._mentions(self._rows[y : y + 1] if y >= 0 else ())
        self.clicked = next((m for m in in_row if m.column <= x < m.column + len(m.id)), None)

    # Drawing

    def draw(self, width: int, height: int) -> list[Strip]:
        top, side, bottom = _HEAVY if self.selected else _LIGHT
        title, footer, style = self.labels(width - 4)
        colour = self.app.console.get_style(style)
        body = self.body(Segment(f"{side} ", colour), Segment(f" {side}", colour), Segment(" █", colour))
        if self.top is not None and not self.held:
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
        self._linked.clear()
        super().restyle()
