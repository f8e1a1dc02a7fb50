"""The actions that scroll, select and open views. They change nothing, so a replay has them too."""

from collections.abc import Sequence

from naysay.errors import UsageError
from naysay.session.state import Turn, positions
from naysay.tui.feed import Feed
from naysay.tui.framework.actions import ActionOwner, handles
from naysay.tui.framework.screen import ActionScreen
from naysay.tui.framework.scroll_view import LinePosition
from naysay.tui.protocols.lookup import view_for
from naysay.tui.session.decisions import Decisions
from naysay.tui.session.next_steps import NextSteps
from naysay.tui.views.checks import ChecksView
from naysay.tui.views.costs import CostsView
from naysay.tui.views.escalation import EscalationView
from naysay.tui.views.gauge import GaugeView
from naysay.tui.views.ledger import LedgerView
from naysay.tui.views.positions import PositionsView
from naysay.tui.views.prompt import PromptView
from naysay.tui.views.queue import QueueView
from naysay.tui.views.result import ResultView
from naysay.tui.views.runs import RunsView
from naysay.tui.widgets.pane_grid import PaneGrid


class ViewActions(ActionOwner):
    def __init__(
        self,
        screen: ActionScreen,
        feed: Feed,
        grid: PaneGrid,
        briefing: Sequence[str],
        decisions: Decisions,
        next_steps: NextSteps,
    ) -> None:
        self._screen, self._feed, self._grid = screen, feed, grid
        self._briefing, self._decisions = briefing, decisions
        self._next_steps = next_steps
        self._move_shown = ""

    async def go_to(self, kind: str, id: str) -> None:
        """Show what a clicked link refers to: a seat, turn, claim, check, run, question or prompt."""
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
                await self._screen.open(LedgerView(feed, id))
            case "check":
                await self._screen.open(ChecksView(feed, id))
            case "run":
                await self._screen.open(RunsView(feed, id))
            case "question":
                await self._screen.open(QueueView(feed, id))
            case "prompt":
                await self._screen.open(PromptView(feed, id))

    def _turn(self) -> Turn:
        if turn := self._grid.current.turn_in_view():
            return turn
        raise UsageError("This seat has not been asked yet. Select another with tab.")

    @handles("claims")
    async def action_claims(self) -> None:
        turn = self._grid.current.turn_in_view()
        await self._screen.open(
            LedgerView(self._feed, next(iter(turn.challenges + turn.claims), None) if turn else None)
        )

    @handles("checks")
    async def action_checks(self) -> None:
        turn = self._grid.current.turn_in_view()
        latest = turn.checks if turn and turn.checks else self._feed.state.checks
        await self._screen.open(ChecksView(self._feed, next(reversed(latest), None)))

    @handles("runs")
    async def action_runs(self) -> None:
        turn = self._grid.current.turn_in_view()
        latest = turn.tool_calls if turn and turn.tool_calls else self._feed.state.tool_calls
        await self._screen.open(RunsView(self._feed, next(reversed(latest), None)))

    @handles("queue")
    async def action_queue(self) -> None:
        await self._screen.open(QueueView(self._feed))

    @handles("gauge")
    async def action_gauge(self) -> None:
        await self._screen.open(GaugeView(self._feed))

    @handles("positions")
    async def action_positions(self) -> None:
        await self._screen.open(PositionsView(self._feed, self.go_to))

    @handles("move")
    async def action_move(self) -> None:
        turns = [move.turn for move in positions.moves(self._feed.state)]
        if not turns:
            raise UsageError("No seat has changed its position.")
        self._move_shown = turns[turns.index(self._move_shown) - 1 if self._move_shown in turns else -1]
        await self.go_to("turn", self._move_shown)

    @handles("view")
    async def action_view(self) -> None:
        await self._screen.open(view_for(self._feed))

    @handles("result")
    async def action_result(self) -> None:
        await self._screen.open(ResultView(self._feed, self._next_steps.actions))

    @handles("costs")
    async def action_costs(self) -> None:
        await self._screen.open(CostsView(self._feed, self._briefing))

    @handles("details")
    async def action_details(self) -> None:
        await self._screen.open(EscalationView(self._feed, self._decisions.actions))

    @handles("prompt")
    async def action_prompt(self) -> None:
        await self._screen.open(PromptView(self._feed, self._turn().id))

    @handles("copy")
    def action_copy(self) -> None:
        if not (text := self._screen.get_selected_text()):
            turn = self._turn()
            text = self._feed.state.streams[turn.id].text if turn.outcome is None else turn.text
        self._screen.copy(text)

    @handles("zoom")
    def action_zoom(self) -> None:
        self._grid.zoomed = not self._grid.zoomed or self._grid.transcript.display
        self._grid.transcript.display = False
        self._grid.fit(redraw=True)

    @handles("transcript")
    def action_transcript(self) -> None:
        self._grid.transcript.display = not self._grid.transcript.display
        self._grid.fit(redraw=True)

    @handles("fold")
    def action_fold(self) -> None:
        self._grid.unfolded = not self._grid.unfolded
        self._grid.fit(redraw=True)

    @handles("next_seat")
    def action_next_seat(self) -> None:
        self._grid.pick_next(1)

    @handles("previous_seat")
    def action_previous_seat(self) -> None:
        self._grid.pick_next(-1)

    def _scroll(self, lines: int) -> None:
        self._hold()
        self._grid.current.scroll_lines(lines)

    def _hold(self) -> None:
        """Select the current pane, so that the view stops following the speaker."""
        if not self._grid.transcript.display:
            self._grid.pick(self._grid.letter)

    @handles("line_up")
    def action_line_up(self) -> None:
        self._scroll(-1)

    @handles("line_down")
    def action_line_down(self) -> None:
        self._scroll(1)

    @handles("page_up")
    def action_page_up(self) -> None:
        self._scroll(-max(1, self._grid.current.room - 1))

    @handles("page_down")
    def action_page_down(self) -> None:
        self._scroll(max(1, self._grid.current.room - 1))

    @handles("top")
    def action_top(self) -> None:
        self._hold()
        self._grid.current.pin(LinePosition())

    @handles("follow")
    def action_follow(self) -> None:
        self._grid.current.pin(None)

    def step_back(self) -> None:
        """Leave the zoom or the transcript. If in neither, follow the speaker again."""
        self._move_shown = ""
        grid = self._grid
        if grid.zoomed or grid.transcript.display:
            grid.zoomed = grid.transcript.display = False
        else:
            grid.picked = False
            for pane in grid.panes.values():
                pane.pin(None)
        grid.fit(redraw=True)
