"""The transcript: every turn, note and escalation in one pane, in order."""

from collections.abc import Sequence

from rich.text import Text

from naysay.session.state import Claim, Escalation, State, ToolCall, Turn
from naysay.session.values import HUMAN
from naysay.tui.feed import Feed
from naysay.tui.framework.blocks import GAP, Block
from naysay.tui.widgets import chips
from naysay.tui.widgets.moderator_blocks import Intervention, interventions, moderator_block
from naysay.tui.widgets.pane import Pane
from naysay.tui.widgets.tool_lines import ToolLine

_Item = Turn | Escalation | Claim | Intervention


class TranscriptPane(Pane):
    NAMES_SEATS = True

    def __init__(self, feed: Feed) -> None:
        super().__init__(feed)
        self._listed: list[_Item] = []
        self._listed_for: tuple[int, State | None] = (-1, None)

    @property
    def _items(self) -> list[_Item]:
        state = self.feed.state
        if self._listed_for[0] != self._revision or self._listed_for[1] is not state:
            self._listed_for = (self._revision, state)
            self._listed = [*state.turns.values(), *interventions(state), *state.escalations.values()]
            self._listed += [claim for claim in state.claims.values() if claim.seat == HUMAN]
            self._listed += [
                call for call in state.tool_calls.values() if call.seat == HUMAN and not call.shared
            ]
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
            case ToolCall() if not item.shared:
                return [GAP, ToolLine(item)]
            case Escalation():
                chip = chips.escalation_chip(item)
            case Claim():
                chip = chips.claim_chip(item)
            case _:
                return [GAP, moderator_block(item)][not index :]
        return [GAP, chip] if index else [chip]

    def labels(self, width: int) -> tuple[Text, Text, str]:
        return Text("Transcript", "bold"), Text(), "border"
