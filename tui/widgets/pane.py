"""A seat's pane, and the transcript of all seats in order."""

from collections.abc import Sequence
from itertools import takewhile

from rich.segment import Segment
from rich.text import Text
from textual.cache import LRUCache
from textual.strip import Strip

from naysay.session.state import Challenge, Claim, Escalation, Note, State, Turn
from naysay.session.values import HUMAN
from naysay.tui.framework.blocks import GAP, Block
from naysay.tui.framework.canvas import Followed, clipped, edge, first_fitting, strip_of
from naysay.tui.framework.scroll_view import Place, ScrollingText
from naysay.tui.labels import brief, dotted, seat_name, seat_style, who
from naysay.tui.session.feed import Feed
from naysay.tui.widgets import chips
from naysay.tui.widgets.turns import TurnBlocks, activity, figures

_LIGHT = ("╭─╮", "│", "╰─╯")
_HEAVY = ("┏━┓", "┃", "┗━┛")


class Pane(ScrollingText):
    """Turns in a frame. `changed` says that there is something to draw, and `flush` draws it."""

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
        """More than streamed text has changed."""
        self._revision += 1

    def turn_at(self, index: int) -> Turn | None:
        raise NotImplementedError

    def labels(self, width: int) -> tuple[Text, Text, str]:
        """The title, the words under the text, and the frame's style."""
        raise NotImplementedError

    def turn_in_view(self) -> Turn | None:
        """The latest turn, or once scrolled up, the one at the top."""
        start = self.top.entry if self.top else self.entry_count() - 1
        turns = (self.turn_at(index) for index in range(min(start, self.entry_count() - 1), -1, -1))
        return next((turn for turn in turns if turn), None)

    def go_to(self, turn_id: str) -> None:
        for index in reversed(range(self.entry_count())):
            if (turn := self.turn_at(index)) and turn.id == turn_id:
                self.pin(Place(index, 1 if index else 0))
                return

    def turn_blocks(self, index: int, turn: Turn) -> list[Block]:
        if (known := self._turns.get(turn.id)) is None:
            known = self._turns[turn.id] = TurnBlocks(self.NAMES_SEATS)
        blocks = known.blocks(self.feed.state, turn, self._revision, self.unfolded)
        return [GAP, *blocks] if index else blocks

    def draw(self, width: int, height: int) -> list[Strip]:
        top, side, bottom = _HEAVY if self.selected else _LIGHT
        title, footer, style = self.labels(width - 4)
        ink = self.app.console.get_style(style)
        body = self.body(Segment(f"{side} ", ink), Segment(f" {side}", ink), Segment(" █", ink))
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


class SeatPane(Pane):
    def __init__(self, feed: Feed, letter: str) -> None:
        super().__init__(feed)
        self.letter = letter
        self._ids: list[str] = []
        self._last_read = 0
        self._session = feed.state.id

    def changed(self) -> None:
        """Reads only the turns that came or went, so a long history costs nothing."""
        super().changed()
        turns = self.feed.state.turns
        if self._session != self.feed.state.id:
            self._session, self._ids, self._last_read = self.feed.state.id, [], 0
        while self._ids and self._ids[-1] not in turns:
            self._ids.pop()
        fresh = list(takewhile(lambda turn: turn.seq > self._last_read, turns.newest_first()))
        self._ids += [turn.id for turn in reversed(fresh) if turn.seat == self.letter]
        self._last_read = next((turn.seq for turn in turns.newest_first()), 0)

    def entry_count(self) -> int:
        # A replay may have gone back since `changed`.
        if self._ids and self._ids[-1] not in self.feed.state.turns:
            self.changed()
        return len(self._ids)

    def turn_at(self, index: int) -> Turn:
        return self.feed.state.turns[self._ids[index]]

    def entry(self, index: int) -> Sequence[Block]:
        return self.turn_blocks(index, self.turn_at(index))

    def labels(self, width: int) -> tuple[Text, Text, str]:
        state, now = self.feed.state, self.feed.now()
        if (seat := state.seats.get(self.letter)) is None:
            return Text(self.letter), Text(), "border"
        ink, doing = seat_style(self.letter), activity(state, seat, now)
        role = Text(brief(seat.role), "bold")
        room = max(len(who(self.letter)), width - (role.cell_len + 3 if role else 0))
        name = Text(seat_name(state, self.letter) if room > 4 else who(self.letter), ink)
        name.stylize("bold", 0, len(who(self.letter)))
        status = Text(f"{doing.mark} {doing.words}" if doing.mark != "○" else doing.words, doing.tone)
        marked = Text("⚑ no challenges", "warning") if seat.marked else None
        numbers = [Text(figure, "muted") for figure in figures(state, seat, now)]
        footers = (dotted(status, marked, *numbers[skip:]) for skip in range(len(numbers) + 1))
        style = ink if doing.speaking or self.selected else "border"
        return dotted(clipped(name, room), role), first_fitting(footers, width), style

    def on_mouse_down(self) -> None:
        self.post_message(Followed("seat", self.letter))


class TranscriptPane(Pane):
    NAMES_SEATS = True

    def __init__(self, feed: Feed) -> None:
        super().__init__(feed)
        self._listed: list[Turn | Note | Escalation | Claim | Challenge] = []
        self._listed_for: tuple[int, State | None] = (-1, None)

    @property
    def _items(self) -> list[Turn | Note | Escalation | Claim | Challenge]:
        state = self.feed.state
        if self._listed_for[0] != self._revision or self._listed_for[1] is not state:
            self._listed_for = (self._revision, state)
            self._listed = [*state.turns.values(), *state.notes.values(), *state.escalations.values()]
            self._listed += [claim for claim in state.claims.values() if claim.seat == HUMAN]
            self._listed += [challenge for challenge in state.challenges.values() if challenge.seat == HUMAN]
            self._listed.sort(key=lambda item: item.seq)
        return self._listed

    def entry_count(self) -> int:
        return len(self._items)

    def turn_at(self, index: int) -> Turn | None:
        item = self._items[index]
        return self.feed.state.turns[item.id] if isinstance(item, Turn) else None

    def entry(self, index: int) -> Sequence[Block]:
        match item := self._items[index]:
            case Turn():
                return self.turn_blocks(index, self.feed.state.turns[item.id])
            case Note():
                chip = chips.note_chip(item)
            case Escalation():
                chip = chips.escalation_chip(item)
            case Claim():
                chip = chips.claim_chip(item)
            case Challenge():
                chip = chips.challenge_chip(self.feed.state, item)
        return [GAP, chip] if index else [chip]

    def labels(self, width: int) -> tuple[Text, Text, str]:
        return Text("Transcript", "bold"), Text(), "border"
