"""The session screen. It shows only what is in its feed, so the replay reuses it."""

import asyncio
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widget import Widget
from textual.widgets import Input, Static

from naysay.errors import NaysayError
from naysay.session.state import positions
from naysay.tui.app import app_of
from naysay.tui.feed import Feed
from naysay.tui.framework.actions import (
    BACK,
    HELP,
    PALETTE,
    QUIT,
    THEME,
    Action,
    handles,
    rebound,
)
from naysay.tui.framework.canvas import Canvas, LinkClicked
from naysay.tui.framework.screen import ActionScreen
from naysay.tui.labels import LEGEND
from naysay.tui.session import keys
from naysay.tui.session.alerts import Alerts
from naysay.tui.session.decisions import Decisions
from naysay.tui.session.keys import NOTE
from naysay.tui.session.moderator_actions import ModeratorActions
from naysay.tui.session.next_steps import NextSteps
from naysay.tui.session.view_actions import ViewActions
from naysay.tui.views.base import View
from naysay.tui.widgets.composer import Composer, read_composed
from naysay.tui.widgets.docket import DocketLine
from naysay.tui.widgets.escalation_dock import EscalationDock
from naysay.tui.widgets.gauge import FoldedSide, Gauge
from naysay.tui.widgets.header import Header, QuestionLine
from naysay.tui.widgets.notices import notice
from naysay.tui.widgets.pane_grid import PaneGrid
from naysay.tui.widgets.phase_line import PhaseLine
from naysay.tui.widgets.positions import PositionsBox, PositionsLine
from naysay.tui.widgets.protocol_board import ProtocolBoard
from naysay.tui.widgets.question_queue import QuestionQueue

_FRAME_SECONDS = 0.04
# Drawing that takes longer than the first is followed by the second, in which it is painted.
_SLICE_SECONDS, _REST_SECONDS = 0.0002, 0.002
_SIDE_FROM = (110, 22)
_ROOMY_FROM = 34
_MOST_POSITION_ROWS = 12
# A key this soon after a stray one is part of a sentence that was meant for the composer.
_TYPING_SECONDS = 0.7


class SessionScreen(ActionScreen):
    """A subclass can replace the composer by overriding `compose_footer`."""

    DEFAULT_CSS = """
    /* Containers are wholly covered. Hidden, they are left out of every repaint. */
    SessionScreen #main, SessionScreen #composing { visibility: hidden; }
    SessionScreen #main Canvas, SessionScreen #composing > * { visibility: visible; }
    SessionScreen #main { height: 1fr; }
    SessionScreen #panes { width: 1fr; }
    SessionScreen #side { width: 32; }
    SessionScreen #composing { height: 1; }
    SessionScreen #caret { width: 1; margin: 0 1; color: $text-muted; }
    SessionScreen #composing:focus-within #caret { color: $accent; text-style: bold reverse; }
    """
    AUTO_FOCUS = ""
    LEGEND = LEGEND

    def __init__(self, feed: Feed, briefing: Sequence[str] = ()) -> None:
        super().__init__()
        self.feed = feed
        self.grid = PaneGrid(feed)
        self.decisions, self.next_steps = Decisions(self, feed), NextSteps(self, feed)
        self.view_actions = ViewActions(self, feed, self.grid, briefing, self.decisions, self.next_steps)
        self._moderator_actions = ModeratorActions(self, feed, self.grid)
        self._header, self._dock = Header(feed), EscalationDock(feed, self._dock_keys)
        self._gauge, self._board, self._folded = Gauge(feed), ProtocolBoard(feed), FoldedSide(feed)
        self._positions, self._positions_line = PositionsBox(feed), PositionsLine(feed)
        self._footer: list[Widget] = []
        self._docket_line = DocketLine(feed)
        self._side = Vertical(self._positions, self._board, self._gauge, QuestionQueue(feed), id="side")
        self.delegates += [self._moderator_actions, self.view_actions]
        # When a character was last typed that no action took.
        self._stray_at = float("-inf")
        self._stale = asyncio.Event()
        self._state_changed = True
        self._rest_of_frame: deque[Canvas] = deque()
        self._alerts = Alerts(self, feed)

    def compose(self) -> ComposeResult:
        yield self._header
        yield QuestionLine(self.feed)
        yield Horizontal(Vertical(self.grid, self._dock, id="panes"), self._side, id="main")
        yield self._positions_line
        yield self._docket_line
        yield self._folded
        yield PhaseLine(self.feed)
        self._footer = list(self.compose_footer())
        yield from self._footer
        yield self.hint_line

    def compose_footer(self) -> ComposeResult:
        yield Horizontal(Static(">", id="caret"), Composer(), id="composing")

    # Following the feed

    def on_mount(self) -> None:
        self.feed.subscribe(self._changed)
        self._fit(*self.app.size)
        self.watch(self.app, "app_focus", self.view_actions.looks.focus_changed, init=False)
        self.show_hints()
        self.run_worker(self._draw_frames())

    def on_unmount(self) -> None:
        self.feed.unsubscribe(self._changed)
        self._alerts.restore_title()

    def on_resize(self, event: events.Resize) -> None:
        self._fit(*event.size)

    def _fit(self, width: int, height: int) -> None:
        self._side.display = width >= _SIDE_FROM[0] and height >= _SIDE_FROM[1]
        self._folded.display = not self._side.display
        self._gauge.roomy = height >= _ROOMY_FROM
        self._changed(False)

    def _changed(self, streamed_only: bool) -> None:
        self._state_changed |= not streamed_only
        self._stale.set()

    def draw_now(self) -> None:
        """Finish the frame that is being drawn, and draw what has changed since."""
        self._rest_of_frame.extend(self._to_draw())
        while self._rest_of_frame:
            self._rest_of_frame.popleft().redraw()

    async def _draw_frames(self) -> None:
        """Redraw whenever the feed changes, in short slices with rests between, so that keys get a turn."""
        while True:
            try:
                async with asyncio.timeout(
                    1 if self.feed.live and self.feed.state.status == "running" else None
                ):
                    await self._stale.wait()
            except TimeoutError:
                if not self.feed.state.busy:
                    self._header.redraw()
                    continue
            await self.app.let_keys_pass()
            self._stale.clear()
            self._rest_of_frame.extend(self._to_draw())
            while self._rest_of_frame:
                started = time.perf_counter()
                self._rest_of_frame.popleft().redraw()
                if time.perf_counter() - started > _SLICE_SECONDS:
                    await asyncio.sleep(_REST_SECONDS)
                    await self.app.let_keys_pass()
            await asyncio.sleep(_FRAME_SECONDS)

    def _to_draw(self) -> list[Canvas]:
        if not self._state_changed:
            if self.grid.tabs.display and self.grid.follow_speaker():
                self.grid.fit()
            return [*self.grid.in_view, self.grid.tabs, self._header]
        self._state_changed = False
        self.show()
        return [*self.grid.in_view, *self.query("Tabs, FeedCanvas, HintLine").results(Canvas)]

    def show(self) -> None:
        """Update every widget and open view, after a change to more than streamed text."""
        state = self.feed.state
        self.grid.changed()
        self._positions_line.display = self._folded.display and bool(state.holdings)
        self._board.changed()
        self._docket_line.docket = docket = self._board.docket
        self._docket_line.display = self._folded.display and bool(docket)
        if self._side.display:
            # The verdicts get room before the gauge's explanation does.
            self._gauge.roomy = self.size.height >= _ROOMY_FROM + (2 * len(docket.claims) if docket else 0)
            footer = sum(int(height.value) for part in self._footer if (height := part.styles.height))
            room = self.size.height - 4 - footer - max(11, self._gauge.size.height) - 4
            self._board.fit(room - self._positions.changed(min(room, _MOST_POSITION_ROWS)))
        self._dock.show(notice(self.feed, [action.id for action in self.decisions.actions()]))
        for overlay in list(self.overlays):
            if isinstance(overlay, View) and overlay.is_mounted and overlay.is_attached:
                overlay.update()
        if self.feed.live:
            self._alerts.update()
            if self._alerts.has_just_ended() and not self.overlays and not self._composing():
                self.run_worker(self.view_actions.action_result())
            if not (self.overlays or self._composing()) and self.decisions.has_new_docket():
                self.run_worker(self.decisions.open_docket())
            for row in self.query("#composing"):
                row.display = not state.over or self._composing()

    # Keys

    async def run_key(self, event: events.Key, action: Action | None) -> bool:
        """Refuse a key that changes the session if it comes in the middle of stray typing."""
        typing = time.monotonic() - self._stray_at < _TYPING_SECONDS
        if action and action.live and action.id != NOTE.id and typing:
            self._stray_at = time.monotonic()
            self.app.clear_notifications()
            self.show_error(
                f"That looked like typing, so nothing was done. {self.key_for(NOTE)} starts a note."
            )
            return True
        if action is None and event.is_printable:
            self._stray_at = time.monotonic()
        return await super().run_key(event, action)

    def actions(self) -> list[Action]:
        if isinstance(self.focused, Composer):
            return [replace(BACK, hint="leave")]
        decisions = [
            replace(action, hint="") for action in (*self.next_steps.actions(), *self.decisions.actions())
        ]
        shared = [self._with_hint(action) for action in (*keys.MODERATE, *keys.SEAT, *keys.OPEN, *keys.READ)]
        own = [*decisions, *self.ACTIONS, *shared, *self.decisions.protocol_actions(), replace(BACK, hint="")]
        return [action for action in own if self._applies(action)]

    def _with_hint(self, action: Action) -> Action:
        state = self.feed.state
        hints = {"pause": "go on"} if state.paused else {"step": ""}
        if action.id in ("positions", "move"):
            hints |= {"positions": ""} if not state.holdings else {}
            hints |= {"move": ""} if not positions.moves(state) else {}
        hints |= {} if state.claims else {"thread": ""}
        hints |= {} if state.tool_calls else {"runs": ""}
        hint = "" if action in keys.DOCKED else hints.get(action.id, action.hint)
        return replace(action, hint=hint)

    def _applies(self, action: Action) -> bool:
        state = self.feed.state
        if action.live and (
            not self.feed.live
            or (state.over and action.id in ("pause", "step", "note"))
            or (state.done and action.id == "end")
        ):
            return False
        if action.id == keys.LEAVE.id:
            return app_of(self).can_leave
        return action.id not in (keys.DETAILS.id, keys.SHRINK.id) or bool(state.blocking)

    def _dock_keys(self, ids: Sequence[str]) -> list[Action] | str:
        if isinstance(self.focused, Composer):
            return f"Keys go to the composer. Press {self.key_for(BACK)} to leave it."
        hinted = [*keys.DOCKED, QUIT, *self.next_steps.actions(), *self.decisions.actions()]
        by_id = {action.id: action for action in rebound(hinted, self.app.key_bindings)}
        return [by_id[id] for id in dict.fromkeys(ids) if id in by_id and self._applies(by_id[id])]

    def show_hints(self) -> None:
        super().show_hints()
        self._dock.redraw()
        for composer in self.query(Composer):
            composer.set_placeholder(None if self._composing() else self.key_for(NOTE))

    def help_page(self) -> list[tuple[str, list[Action]]]:
        def sections(groups: dict[str, Sequence[Action]]) -> list[tuple[str, list[Action]]]:
            return [
                (
                    heading,
                    rebound([a for a in actions if self.feed.live or not a.live], self.app.key_bindings),
                )
                for heading, actions in groups.items()
            ]

        own = [
            a
            for a in (*self.decisions.actions(), *self.decisions.protocol_actions())
            if a.id not in keys.BY_ID
        ]
        here = self.overlays[-1].actions() if self.overlays else self.ACTIONS
        anywhere = [BACK, PALETTE, HELP, THEME, QUIT]
        return sections(
            {
                "Here": here,
                "Anywhere": anywhere,
                **keys.GROUPS,
                "After the end": keys.AFTER_THE_END,
                "This protocol": own,
            }
        )

    def _composing(self) -> bool:
        return isinstance(self.focused, Composer)

    @handles("note")
    def action_note(self) -> None:
        self.set_focus(self.query_one(Composer))

    @handles("shrink")
    def action_shrink(self) -> None:
        self._dock.toggle_shrunk()

    @handles("leave")
    def action_leave(self) -> None:
        # Run on the app, since a screen's workers are cancelled when it closes.
        self.app.run_worker(app_of(self).leave(), group="leave", exclusive=True)

    @handles("back")
    def action_back(self) -> None:
        if self.overlays:
            super().action_back()
        elif self.focused:
            self.set_focus(None)
        else:
            self.clear_selection()
            self.view_actions.step_back()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if isinstance(event.input, Composer) and event.value.strip():
            try:
                self.feed.submit(read_composed(event.value, self.feed.state))
            except NaysayError as error:
                self.show_error(str(error))
            else:
                # Whatever was typed ahead of this message stays.
                event.input.value = event.input.value.removeprefix(event.value)

    def on_link_clicked(self, clicked: LinkClicked) -> None:
        if clicked.kind == "action":
            return
        self.view_actions.close_card()
        if self.overlays and clicked.kind != "open":
            return
        if not self.overlays:
            self.set_focus(None)
        self.run_worker(
            self.perform(
                Action("follow", "", "", "", run=lambda: self.view_actions.go_to(clicked.kind, clicked.id))
            )
        )

    def on_paste(self, event: events.Paste) -> None:
        if self._applies(NOTE) and not self.overlays and not self.focused:
            self.action_note()
            self.query_one(Composer).post_message(events.Paste(event.text))
