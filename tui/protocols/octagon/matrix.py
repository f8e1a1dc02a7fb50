"""The position matrix. A cell opens its quotations, and the keys correct the coding."""

from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.widgets import Static

from naysay.commands import Act
from naysay.documents.model import Bullets, Heading
from naysay.protocols.octagon.actions import OctagonAction
from naysay.protocols.octagon.analysis.audit import arrivals, sides
from naysay.protocols.octagon.commitments import MARKS, commitments, judges_text
from naysay.protocols.octagon.facts import POSITIONS, CodedPosition, positions
from naysay.protocols.octagon.report.overview import CODERS
from naysay.protocols.octagon.report.positions import LEGEND, cell, offered, said, titled, verdict
from naysay.protocols.octagon.rounds import PHASES
from naysay.session.state import State
from naysay.tui.feed import Feed
from naysay.tui.framework.actions import Action, handles
from naysay.tui.framework.canvas import LinkClicked
from naysay.tui.framework.row_list import Row
from naysay.tui.framework.text_view import Page
from naysay.tui.labels import brief, seat_name, seat_style
from naysay.tui.protocols.octagon.commitments import CommitmentsView
from naysay.tui.protocols.octagon.corrections import CorrectionDialogs
from naysay.tui.protocols.octagon.shown_material import ShownMaterialView
from naysay.tui.views.list_detail import ListDetailView

_TONES = {"independent": "good", "prompted": "caution"}
_LEAST_LABEL = 24
# What a row keeps free at its right edge.
_MARGIN = 2

_SHOWN = Action("octagon.sight", "s", "who saw what", "The barrier, and what each seat has been shown")
_CRITERIA = Action("octagon.criteria", "f", "criteria", "Each seat's criteria and honesty marks")
_ADD = Action("octagon.add", "i", "add", "Add a position", live=True)
_CODE = Action("octagon.code", "h", "hub codes", "Have the hub code what is not coded yet", live=True)
_CONSENSUS = Action("octagon.consensus", "c", "", "Have a seat draft a consensus artifact", live=True)
_ON_A_CELL = (
    Action("octagon.previous", "left", "", "The seat to the left"),
    Action("octagon.next", "right", "seat", "The seat to the right"),
    Action("octagon.quote", "enter", "quote", "Code this seat as holding or rejecting it", live=True),
    Action("octagon.strike", "x", "strike", "Take this seat's entry out", live=True),
    Action("octagon.merge", "m", "merge", "Merge the position into another", live=True),
    Action("octagon.split", "p", "split", "Split some seats off into a position of their own", live=True),
    Action("octagon.reword", "e", "edit", "Reword the position, or change its kind or dispute", live=True),
    Action("octagon.audit", "a", "audit", "Rule on whether a prompt or a note offered it", live=True),
    Action("octagon.remove", "d", "", "Remove the position", live=True),
    Action("octagon.jump", "g", "", "Go to the reply that is quoted"),
)


class MatrixView(ListDetailView):
    DEFAULT_CSS = """
    MatrixView, MatrixView.-wide { layout: vertical; }
    MatrixView > .grid { height: auto; }
    MatrixView .seats { height: 1; padding-right: 2; text-align: right; text-wrap: nowrap; }
    MatrixView RowList { max-height: 40vh; }
    MatrixView.-wide > .detail {
        width: 100%; height: 1fr; border-left: none; border-top: solid $border-blurred;
    }
    """
    TITLE = "Position matrix"
    EMPTY = "No positions yet. A hub codes the replies after cross, and you can add your own at any time."
    ACTIONS: ClassVar[tuple[Action, ...]] = (_SHOWN, _CRITERIA, _CODE, *_ON_A_CELL, _ADD, _CONSENSUS)

    def __init__(self, feed: Feed) -> None:
        super().__init__(feed)
        self._column = 0
        self._header = Static(classes="seats")

    def compose(self) -> ComposeResult:
        yield Vertical(self._header, self.list, classes="grid")
        yield Container(self.text_view, classes="detail")

    @property
    def _seats(self) -> list[str]:
        return [seat.letter for seat in self.feed.state.roster]

    @property
    def _seat(self) -> str:
        return self._seats[self._column % len(self._seats)]

    @property
    def _cell_width(self) -> int:
        """Wide enough for one mark a phase if there is room, and otherwise for a single mark."""
        wide = len(PHASES) + 1
        return wide if self.size.width - wide * len(self._seats) >= _LEAST_LABEL else 2

    def rows(self, state: State) -> list[Row]:
        heads = (
            (seat.ljust(self._cell_width), "reverse" if seat == self._seat else "bold")
            for seat in self._seats
        )
        self._header.update(Text.assemble(*heads))
        return [Row(p.id, Text(brief(titled(p))), self._cells(state, p)) for p in positions(state)]

    def _cells(self, state: State, position: CodedPosition) -> Text:
        came, row = arrivals(state, position), Text()
        for seat in self._seats:
            marks = cell(position, seat)
            marks = marks if self._cell_width > len(marks) else marks.strip("·")[:1] or "·"
            tone = _TONES.get(came[seat].verdict, "none") if seat in came else "muted"
            row.append(marks, tone)
            if (position.id, seat) == (self.selected or positions(state)[0].id, self._seat):
                row.stylize("reverse", len(row) - len(marks))
            row.append("*" if tone == _TONES["prompted"] else " ", tone)
        return row

    def detail(self, state: State, id: str) -> Page:
        if not (position := POSITIONS.get(state, id)):
            return []
        seat, arrival = self._seat, arrivals(state, position).get(self._seat)
        about = [
            "withheld issue" if position.withheld else position.kind,
            CODERS[position.by],
            position.dispute,
        ]
        standing = verdict(arrival) if arrival else "does not hold it"
        evidence = [said(holding) for holding in sides(position, seat)]
        exposures = [found for found in (arrival.shown_by if arrival else ()) if found.channel != "peer"]
        evidence += [f"offered by {offered(state, exposure)}" for exposure in exposures]
        stated = commitments(state, seat)
        ratings = (
            f"{seat}'s criteria: {stated.falsifiability}, by {judges_text(stated.criteria_by)}. "
            f"Honesty: {len(stated.honesty)} of {len(MARKS)}, by {judges_text(stated.honesty_by)}."
        )
        return [
            Heading(f"{titled(position)} ({', '.join(filter(None, about))})", 3),
            Text.assemble((seat_name(state, seat), seat_style(seat)), f": {brief(standing)}"),
            *([Bullets(evidence)] if evidence else []),
            Text(ratings, "muted"),
            Text(f"{LEGEND} * prompted.", "muted"),
        ]

    def actions(self) -> list[Action]:
        protocol = self.feed.protocol
        on_offer = {offer.choice.action for offer in (protocol.actions(self.feed.state) if protocol else ())}
        needs = {_CODE: OctagonAction.CODE, _CONSENSUS: OctagonAction.CONSENSUS, _ADD: OctagonAction.CORRECT}
        hidden = [action for action, needed in needs.items() if needed not in on_offer]
        hidden += [] if self.selected else _ON_A_CELL
        return [action for action in super().actions() if action not in hidden]

    def on_row_list_moved(self) -> None:
        # The cursor is drawn into the rows.
        self.list.show(self.rows(self.feed.state))
        super().on_row_list_moved()

    def on_resize(self, event: events.Resize) -> None:
        self.show(self.feed.state)

    def on_click(self, event: events.Click) -> None:
        from_right = self.list.region.right - _MARGIN - 1 - event.screen_x
        column = len(self._seats) - 1 - from_right // self._cell_width
        if event.screen_y < self.list.region.bottom and 0 <= column < len(self._seats):
            self._select_column(column)

    def _select_column(self, column: int) -> None:
        self._column = column
        self.show(self.feed.state)

    @handles("octagon.previous")
    def action_previous(self) -> None:
        self._select_column(self._column - 1)

    @handles("octagon.next")
    def action_next(self) -> None:
        self._select_column(self._column + 1)

    @handles("octagon.sight")
    async def action_shown_material(self) -> None:
        await self.host.open(ShownMaterialView(self.feed, self._seat))

    @handles("octagon.criteria")
    async def action_criteria(self) -> None:
        await self.host.open(CommitmentsView(self.feed, self._seat))

    @handles("octagon.jump")
    def action_jump(self) -> None:
        if held := sides(self._position, self._seat):
            self.host.post_message(LinkClicked("turn", held[0].turn))
            self.close()

    @property
    def _position(self) -> CodedPosition:
        return POSITIONS.all(self.feed.state)[self.selected or ""]

    @property
    def _correcting(self) -> CorrectionDialogs:
        return CorrectionDialogs(self.feed, self.ask)

    @handles("octagon.add")
    async def action_add(self) -> None:
        if await self._correcting.add():
            self._select = positions(self.feed.state)[-1].id
            self.show(self.feed.state)

    @handles("octagon.quote")
    async def action_quote(self) -> None:
        await self._correcting.quote(self._position, self._seat)

    @handles("octagon.strike")
    async def action_strike(self) -> None:
        await self._correcting.strike(self._position, self._seat)

    @handles("octagon.merge")
    async def action_merge(self) -> None:
        await self._correcting.merge(self._position)

    @handles("octagon.split")
    async def action_split(self) -> None:
        await self._correcting.split(self._position, self._seat)

    @handles("octagon.reword")
    async def action_reword(self) -> None:
        await self._correcting.reword(self._position)

    @handles("octagon.audit")
    async def action_audit(self) -> None:
        await self._correcting.audit(self._position)

    @handles("octagon.remove")
    async def action_remove(self) -> None:
        await self._correcting.remove(self._position)

    @handles("octagon.code")
    async def action_code(self) -> None:
        await self._take(OctagonAction.CODE)

    @handles("octagon.consensus")
    async def action_consensus(self) -> None:
        await self._take(OctagonAction.CONSENSUS)

    async def _take(self, action: OctagonAction) -> None:
        state, protocol = self.feed.state, self.feed.protocol
        for offer in protocol.actions(state) if protocol else ():
            if offer.choice.action == action:
                await self.ask.needs(offer, state, lambda choice: self.feed.submit(Act(choice)))
