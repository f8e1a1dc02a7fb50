"""How the human looks about a session. None of it changes anything, so a replay has it all."""

from collections.abc import Sequence

from naysay.errors import UsageError
from naysay.session.state import Turn
from naysay.tui.framework.screen import ActionScreen
from naysay.tui.framework.scroll_view import Place
from naysay.tui.protocols import view_for
from naysay.tui.session.decisions import Decisions
from naysay.tui.session.feed import Feed
from naysay.tui.session.views.checks import Checks
from naysay.tui.session.views.costs import Costs
from naysay.tui.session.views.escalation import EscalationView
from naysay.tui.session.views.gauge import GaugeView
from naysay.tui.session.views.ledger import LedgerView
from naysay.tui.session.views.prompt import PromptView
from naysay.tui.session.views.queue import QueueView
from naysay.tui.session.views.result import Result
from naysay.tui.widgets.grid import PaneGrid


class ViewActions:
    def __init__(
        self, stage: ActionScreen, feed: Feed, grid: PaneGrid, briefing: Sequence[str], decisions: Decisions
    ) -> None:
        self._stage, self._feed, self._grid = stage, feed, grid
        self._briefing, self._decisions = briefing, decisions

    async def go_to(self, kind: str, id: str) -> None:
        feed, grid = self._feed, self._grid
        match kind:
            case "seat":
                grid.pick(id)
            case "turn" if id in feed.state.turns:
                if not grid.transcript.display:
                    grid.pick(feed.state.turns[id].seat)
                # A seat that has left has no pane, and is only in the transcript.
                grid.transcript.display |= feed.state.turns[id].seat not in grid.panes
                grid.fit(redraw=True)
                grid.current.go_to(id)
            case "claim":
                await self._stage.open(LedgerView(feed, id))
            case "check":
                await self._stage.open(Checks(feed, id))
            case "question":
                await self._stage.open(QueueView(feed, id))
            case "prompt":
                await self._stage.open(PromptView(feed, id))

    def _turn(self) -> Turn:
        if turn := self._grid.current.turn_in_view():
            return turn
        raise UsageError("This seat has not been asked yet. Select another with tab.")

    async def action_claims(self) -> None:
        turn = self._grid.current.turn_in_view()
        await self._stage.open(
            LedgerView(self._feed, next(iter(turn.challenges + turn.claims), None) if turn else None)
        )

    async def action_checks(self) -> None:
        turn = self._grid.current.turn_in_view()
        latest = turn.checks if turn and turn.checks else self._feed.state.checks
        await self._stage.open(Checks(self._feed, next(reversed(latest), None)))

    async def action_queue(self) -> None:
        await self._stage.open(QueueView(self._feed))

    async def action_gauge(self) -> None:
        await self._stage.open(GaugeView(self._feed))

    async def action_view(self) -> None:
        await self._stage.open(view_for(self._feed))

    async def action_result(self) -> None:
        await self._stage.open(Result(self._feed))

    async def action_costs(self) -> None:
        await self._stage.open(Costs(self._feed, self._briefing))

    async def action_details(self) -> None:
        await self._stage.open(EscalationView(self._feed, self._decisions.actions))

    async def action_prompt(self) -> None:
        await self._stage.open(PromptView(self._feed, self._turn().id))

    def action_copy(self) -> None:
        if not (text := self._stage.get_selected_text()):
            turn = self._turn()
            text = self._feed.state.streams[turn.id].text if turn.outcome is None else turn.text
        self._stage.copy(text)

    def action_zoom(self) -> None:
        self._grid.zoomed = not self._grid.zoomed or self._grid.transcript.display
        self._grid.transcript.display = False
        self._grid.fit(redraw=True)

    def action_transcript(self) -> None:
        self._grid.transcript.display = not self._grid.transcript.display
        self._grid.fit(redraw=True)

    def action_fold(self) -> None:
        self._grid.unfolded = not self._grid.unfolded
        self._grid.fit(redraw=True)

    def action_next_seat(self) -> None:
        self._grid.pick_next(1)

    def action_previous_seat(self) -> None:
        self._grid.pick_next(-1)

    def _scroll(self, lines: int) -> None:
        self._hold()
        self._grid.current.scroll_lines(lines)

    def _hold(self) -> None:
        """Keep to the pane that is being read, whoever speaks next."""
        if not self._grid.transcript.display:
            self._grid.pick(self._grid.letter)

    def action_line_up(self) -> None:
        self._scroll(-1)

    def action_line_down(self) -> None:
        self._scroll(1)

    def action_page_up(self) -> None:
        self._scroll(-max(1, self._grid.current.room - 1))

    def action_page_down(self) -> None:
        self._scroll(max(1, self._grid.current.room - 1))

    def action_top(self) -> None:
        self._hold()
        self._grid.current.pin(Place())

    def action_follow(self) -> None:
        self._grid.current.pin(None)

    def step_back(self) -> None:
        """Out of a zoom or the transcript, and then back to following whoever speaks."""
        grid = self._grid
        if grid.zoomed or grid.transcript.display:
            grid.zoomed = grid.transcript.display = False
        else:
            grid.picked = False
            for pane in grid.panes.values():
                pane.pin(None)
        grid.fit(redraw=True)
