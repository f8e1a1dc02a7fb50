"""The transcript: every turn, note and escalation in one pane, in order."""

from collections.abc import Sequence

from rich.text import Text

from naysay.session.state import Challenge, Claim, Escalation, Note, State, ToolCall, Turn
from naysay.session.values import HUMAN
from naysay.tui.feed import Feed
from naysay.tui.framework.blocks import GAP, Block
from naysay.tui.widgets import chips
from naysay.tui.widgets.pane import Pane
from naysay.tui.widgets.tool_lines import ToolLine


class TranscriptPane(Pane):
    NAMES_SEATS = True

    def __init__(self, feed: Feed) -> None:
        super().__init__(feed)
        self._listed: list[Turn | Note | Escalation | Claim | Challenge | ToolCall] = []
        self._listed_for: tuple[int, State | None] = (-1, None)

    @property
    def _items(self) -> list[Turn | Note | Escalation | Claim | Challenge | ToolCall]:
        state = self.feed.state
        if self._listed_for[0] != self._revision or self._listed_for[1] is not state:
            self._listed_for = (self._revision, state)
            self._listed = [*state.turns.values(), *state.notes.values(), *state.escalations.values()]
            self._listed += [claim for claim in state.claims.values() if claim.seat == HUMAN]
            self._listed += [challenge for challenge in state.challenges.values() if challenge.seat == HUMAN]
            self._listed += [call for call in state.tool_calls.values() if call.seat == HUMAN]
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
            case ToolCall():
                return [GAP, ToolLine(item)]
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
