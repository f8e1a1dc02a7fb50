"""The actions that scroll, select and open views. They change nothing, so a replay has them too.

A view is imported when it opens, so that the panes are drawn sooner.
"""

from collections.abc import Sequence
from itertools import chain

from naysay.errors import UsageError
from naysay.session.state import Turn, positions
from naysay.tui.feed import Feed
from naysay.tui.framework.actions import ActionOwner, handles
from naysay.tui.framework.overlay import Overlay
from naysay.tui.framework.screen import ActionScreen
from naysay.tui.framework.scroll_view import LinePosition
from naysay.tui.ids import look_up
from naysay.tui.looks import Looks
from naysay.tui.session.decisions import Decisions
from naysay.tui.session.next_steps import NextSteps
from naysay.tui.widgets.id_links import Mention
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
        self._card: Overlay | None = None
        self.looks = Looks(feed)

    async def go_to(self, kind: str, id: str) -> None:
        """Show what a clicked link refers to. The kind "id" gets a card, and "open" whatever its id is."""
        from naysay.tui.views.checks import ChecksView
        from naysay.tui.views.positions import PositionsView
        from naysay.tui.views.prompt import PromptView
        from naysay.tui.views.queue import QueueView
        from naysay.tui.views.runs import RunsView
        from naysay.tui.views.thread import ThreadView

        feed, grid = self._feed, self._grid
        if kind == "open" and (found := look_up(feed.state, id)):
            kind, id = ("turn", feed.state.forks[id].turn) if found.kind == "ambiguity" else (found.kind, id)
        match kind:
            case "id" if grid.current.clicked:
                await self._show_card(grid.current.clicked)
            case "seat":
                grid.pick(id)
            case "turn" if id in feed.state.turns:
                for overlay in reversed(self._screen.overlays):
                    overlay.close()
                if not grid.transcript.display:
                    grid.pick(feed.state.turns[id].seat)
                # A seat that has left has no pane, and is only in the transcript.
                grid.transcript.display |= feed.state.turns[id].seat not in grid.panes
                grid.fit(redraw=True)
                grid.current.go_to(id)
            case "claim" | "challenge":
                await self._screen.open(ThreadView(feed, id))
            case "position":
                await self._screen.open(PositionsView(feed, self.go_to, positions.resolve(feed.state, id)))
            case "check":
                await self._screen.open(ChecksView(feed, id))
            case "run":
                await self._screen.open(RunsView(feed, id))
            case "question":
                await self._screen.open(QueueView(feed, id))
            case "prompt":
                await self._screen.open(PromptView(feed, id))

    async def _show_card(self, mention: Mention) -> None:
        from naysay.tui.views.id_card import IdCard

        self._card = IdCard(self._grid.current, mention, self.go_to)
        await self._screen.open(self._card)

    def close_card(self) -> None:
        if self._card:
            self._card.close()

    @handles("select_id")
    async def action_select_id(self) -> None:
        if not (mention := self._grid.current.last_mention()):
            raise UsageError("This pane has no id yet, such as C1 or X2. Select another seat with tab.")
        await self._show_card(mention)

    @handles("thread")
    async def action_thread(self) -> None:
        state, turn = self._feed.state, self._grid.current.turn_in_view()
        taken_up = [*turn.challenges, *turn.claims, *(reply.id for reply in turn.replies)] if turn else []
        latest = (each.claim.id for each in reversed(state.developments) if each.claim)
        ids = (
            state.challenges[id].target if id in state.challenges else id for id in chain(taken_up, latest)
        )
        if not (claim := next((id for id in ids if id in state.claims), None)):
            raise UsageError("No claim has been made yet.")
        await self.go_to("claim", claim)

    @handles("news")
    async def action_news(self) -> None:
        from naysay.tui.views.news import NewsView

        await self._screen.open(NewsView(self._feed, self.looks))

    def _turn(self) -> Turn:
        if turn := self._grid.current.turn_in_view():
            return turn
        raise UsageError("This seat has not been asked yet. Select another with tab.")

    @handles("claims")
    async def action_claims(self) -> None:
        from naysay.tui.views.ledger import LedgerView

        turn = self._grid.current.turn_in_view()
        await self._screen.open(
            LedgerView(self._feed, next(iter(turn.challenges + turn.claims), None) if turn else None)
        )

    @handles("checks")
    async def action_checks(self) -> None:
        from naysay.tui.views.checks import ChecksView

        turn = self._grid.current.turn_in_view()
        latest = turn.checks if turn and turn.checks else self._feed.state.checks
        await self._screen.open(ChecksView(self._feed, next(reversed(latest), None)))

    @handles("runs")
    async def action_runs(self) -> None:
        from naysay.tui.views.runs import RunsView

        turn = self._grid.current.turn_in_view()
        latest = turn.tool_calls if turn and turn.tool_calls else self._feed.state.tool_calls
        await self._screen.open(RunsView(self._feed, next(reversed(latest), None)))

    @handles("queue")
    async def action_queue(self) -> None:
        from naysay.tui.views.queue import QueueView

        await self._screen.open(QueueView(self._feed))

    @handles("gauge")
    async def action_gauge(self) -> None:
        from naysay.tui.views.gauge import GaugeView

        await self._screen.open(GaugeView(self._feed))

    @handles("positions")
    async def action_positions(self) -> None:
        from naysay.tui.views.positions import PositionsView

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
        from naysay.tui.protocols.lookup import view_for

        await self._screen.open(view_for(self._feed))

    @handles("result")
    async def action_result(self) -> None:
        from naysay.tui.views.result import ResultView

        await self._screen.open(ResultView(self._feed, self._next_steps.actions))

    @handles("costs")
    async def action_costs(self) -> None:
        from naysay.tui.views.costs import CostsView

        await self._screen.open(CostsView(self._feed, self._briefing))

    @handles("details")
    async def action_details(self) -> None:
        from naysay.tui.views.escalation import EscalationView

        await self._screen.open(EscalationView(self._feed, self._decisions.actions))

    @handles("prompt")
    async def action_prompt(self) -> None:
        from naysay.tui.views.prompt import PromptView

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
            grid.follow_speaker()
        grid.fit(redraw=True)
