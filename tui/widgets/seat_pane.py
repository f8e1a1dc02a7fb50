"""One seat's pane: its turns, with its name above and its activity below."""

from bisect import bisect
from collections.abc import Sequence
from itertools import takewhile

from rich.text import Text

from naysay.session.state import Turn
from naysay.tui.feed import Feed
from naysay.tui.framework.blocks import GAP, Block
from naysay.tui.framework.canvas import LinkClicked
from naysay.tui.framework.lines import clipped, first_fitting
from naysay.tui.labels import brief, dotted, seat_name, seat_style, who
from naysay.tui.widgets.moderator_blocks import Intervention, interventions, lands_on, moderator_block
from naysay.tui.widgets.pane import Pane
from naysay.tui.widgets.seat_activity import activity, figures


class SeatPane(Pane):
    def __init__(self, feed: Feed, letter: str) -> None:
        super().__init__(feed)
        self.letter = letter
        self._ids: list[str] = []
        self._last_read = 0
        self._session = feed.state.id
        self._said: dict[int, list[Intervention]] = {}
        self._said_blocks: dict[int, list[Block]] = {}
        self._said_for = -1

    def changed(self) -> None:
        """Update the list of turns. Only added or removed ones are read, so a long history costs nothing."""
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
        return len(self._ids) or len(self._interventions())

    def turn_at(self, index: int) -> Turn | None:
        return self.feed.state.turns[self._ids[index]] if self._ids else None

    def _interventions(self) -> dict[int, list[Intervention]]:
        """Return what the moderator said to this seat, by how many of its turns came before."""
        if self._said_for != self._revision:
            state, self._said_for = self.feed.state, self._revision
            self._said, self._said_blocks = {}, {}
            landed = (item for item in interventions(state) if lands_on(state, item, self.letter))
            for item in sorted(landed, key=lambda item: item.seq):
                before = bisect(self._ids, item.seq, key=lambda id: state.turns[id].seq)
                self._said.setdefault(before, []).append(item)
        return self._said

    def _said_after(self, turns: int) -> list[Block]:
        items = self._interventions().get(turns, ())
        if turns not in self._said_blocks:
            self._said_blocks[turns] = [block for item in items for block in (GAP, moderator_block(item))]
        return self._said_blocks[turns]

    def entry(self, index: int) -> Sequence[Block]:
        """A turn, and what the moderator said after it. The first has what was said before it, too."""
        above = [] if index else self._said_after(0)[1:]
        if (turn := self.turn_at(index)) is None:
            return above
        return [
            *above,
            *([GAP] if above else []),
            *self.turn_blocks(index, turn),
            *self._said_after(index + 1),
        ]

    def labels(self, width: int) -> tuple[Text, Text, str]:
        state, now = self.feed.state, self.feed.now()
        if (seat := state.seats.get(self.letter)) is None:
            return Text(self.letter), Text(), "border"
        colour, doing = seat_style(self.letter), activity(state, seat, now)
        role = Text(brief(seat.role), "bold")
        room = max(len(who(self.letter)), width - (role.cell_len + 3 if role else 0))
        name = Text(seat_name(state, self.letter) if room > 4 else who(self.letter), colour)
        name.stylize("bold", 0, len(who(self.letter)))
        status = Text(f"{doing.mark} {doing.words}" if doing.mark != "○" else doing.words, doing.tone)
        marked = Text("⚑ no challenges", "warning") if seat.marked else None
        numbers = [Text(figure, "muted") for figure in figures(state, seat, now)]
        footers = (dotted(status, marked, *numbers[skip:]) for skip in range(len(numbers) + 1))
        style = colour if doing.speaking or self.selected else "border"
        return dotted(clipped(name, room), role), first_fitting(footers, width), style

    def on_mouse_down(self) -> None:
        self.post_message(LinkClicked("seat", self.letter))
