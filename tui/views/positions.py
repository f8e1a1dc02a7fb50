"""The positions and the moves between them, for the human to trace, merge and split."""

from collections.abc import Awaitable, Callable, Iterator
from typing import ClassVar

from rich.text import Text

from naysay.commands import MergePositions, NoteOwnAnswer, SplitPosition
from naysay.documents.model import Block, Fields, Heading, Paragraph, Prose
from naysay.errors import UsageError
from naysay.health.positions import describe_grounds, describe_split
from naysay.health.positions_report import describe_ruler
from naysay.session.state import Holding, State, positions
from naysay.tui.feed import Feed
from naysay.tui.framework.actions import Action, handles
from naysay.tui.framework.ask import Ask
from naysay.tui.framework.row_list import Row
from naysay.tui.framework.text_view import Page
from naysay.tui.labels import brief, brief_statement, seat_name
from naysay.tui.views.list_detail import ListDetailView
from naysay.tui.widgets.positions import grounds_label, holders, move_line

_TURN = Action("positions.turn", "enter", "go to its turn", "Go to the turn that took the position")
_MERGE = Action("positions.merge", "m", "merge", "Merge it with another position", live=True)
_SPLIT = Action("positions.split", "s", "split", "Split off a seat's answer", live=True)
_OWN = Action("positions.own", "i", "your answer", "Note your own answer, unseen by the seats", live=True)


async def ask_own_answer(ask: Ask, feed: Feed) -> None:
    about = "It is kept with the session, and the seats never see it."
    await ask.text("Your own answer", about=about, accept=lambda text: feed.submit(NoteOwnAnswer(text)))


class PositionsView(ListDetailView):
    """A row's id is a position's, or that of the turn that made a move."""

    TITLE = "Positions"
    EMPTY = "No seat has taken a position. Seats take them in a blind opening, except in a review."
    ACTIONS: ClassVar[tuple[Action, ...]] = (_TURN, _MERGE, _SPLIT, _OWN)

    def __init__(
        self, feed: Feed, go_to: Callable[[str, str], Awaitable[None]], select: str | None = None
    ) -> None:
        super().__init__(feed, select)
        self._go_to = go_to

    def rows(self, state: State) -> list[Row]:
        if opening := positions.opening_camps(state):
            self.retitle(f"Positions: the seats began {describe_split(opening)}")
        now = positions.camps(state)
        return [
            *(
                Row(
                    p.id,
                    Text.assemble((f"{brief(p.id)} ", "bold"), brief_statement(p.text)),
                    holders(now[p.id]) if p.id in now else Text("given up", "muted"),
                )
                for p in positions.live(state)
            ),
            *(
                Row(
                    m.turn, Text.assemble(move_line(m), f" in exchange {m.exchange}"), grounds_label(state, m)
                )
                for m in positions.moves(state)
            ),
        ]

    def detail(self, state: State, id: str) -> Page:
        if id in state.holdings:
            return list(_move_page(state, state.holdings[id]))
        return list(_position_page(state, id))

    def actions(self) -> list[Action]:
        is_position = self.selected in self.feed.state.positions
        absent = () if is_position else (_MERGE, _SPLIT) if self.selected else (_MERGE, _SPLIT, _TURN)
        return [action for action in super().actions() if action not in absent]

    @handles(_TURN)
    async def action_turn(self) -> None:
        holdings = self.feed.state.holdings.values()
        if turn := next((h.turn for h in holdings if self.selected in (h.turn, h.position)), None):
            self.close()
            await self._go_to("turn", turn)

    @handles(_MERGE)
    async def action_merge(self) -> None:
        id = self.selected or ""
        others = [(p.id, f"{p.id} {p.text}") for p in positions.live(self.feed.state) if p.id != id]
        if not others:
            raise UsageError("There is no other position.")
        if into := await self.ask.choice(f"{id} is the same answer as", others):
            self.feed.submit(MergePositions(id, into))

    @handles(_SPLIT)
    async def action_split(self) -> None:
        id, state = self.selected or "", self.feed.state
        said = {h.seat: h.words or id for h in state.holdings.values() if h.position == id}
        options = [(seat, f"{seat}: {words}") for seat, words in sorted(said.items()) if len(said) > 1]
        if any(p.merged_into == id for p in state.positions.values()):
            options.append((id, f"Undo every merge into {id}"))
        if not options:
            raise UsageError(f"Only one seat has held {id}, and nothing was merged into it.")
        if chosen := await self.ask.choice(f"Whose answer is not {id}?", options):
            self.feed.submit(SplitPosition(id, None if chosen == id else chosen))

    @handles(_OWN)
    async def action_own(self) -> None:
        await ask_own_answer(self.ask, self.feed)


def _position_page(state: State, id: str) -> Iterator[Block]:
    yield Paragraph(state.positions[id].text, strong=True)
    doubts = [p.id for p in positions.live(state) if positions.may_be_one(state, id, p.id)]
    fields = {
        "Held at first by": ", ".join(positions.opening_camps(state).get(id, ["nobody"])),
        "Held now by": ", ".join(positions.camps(state).get(id, ["nobody"])),
        "May be the same as": ", ".join(doubts),
        "Also worded": "\n".join(
            f"“{p.text}” (merged by {describe_ruler(p.merged_by)})"
            for p in state.positions.values()
            if p.merged_into == id
        ),
        "Your own answer": state.own_answer.text if state.own_answer else "",
    }
    yield Fields([(label, value) for label, value in fields.items() if value])
    for holding in state.holdings.values():
        if holding.position == id:
            when = "answering alone" if holding.opening else f"in exchange {holding.exchange}"
            sure = f", with {holding.confidence} confidence" if holding.confidence else ""
            yield Heading(f"{seat_name(state, holding.seat)}, {when}{sure}", 3)
            yield Prose(state.turns[holding.turn].text)


def _move_page(state: State, move: Holding) -> Iterator[Block]:
    yield Paragraph(f"{move.seat} moved {describe_grounds(state, move)}.", strong=True)
    ends = {"From": move.previous or move.position, "To": move.position}
    fields = [(label, f"{id}: {state.positions[id].text}") for label, id in ends.items()]
    for id in move.moved_by:
        if challenge := state.challenges.get(id):
            fields.append((id, challenge.problem))
        elif (check := state.checks.get(id)) and check.result:
            fields.append((id, check.result.detail))
    yield Fields(fields)
    yield Heading(f"{seat_name(state, move.seat)}, in {move.turn}", 3)
    yield Prose(state.turns[move.turn].text)
