"""Moving through a recording by key."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from rich.text import Text

from naysay.errors import UsageError
from naysay.tui.framework.actions import ActionOwner, handles
from naysay.tui.framework.row_list import Row
from naysay.tui.labels import brief
from naysay.tui.replay.playback_index import MarkKind, StepSpan, TimelineMark
from naysay.tui.replay.player import Player
from naysay.tui.replay.timeline import mark_line
from naysay.tui.session.screen import SessionScreen

_SKIPS = 20


class SeekActions(ActionOwner):
    def __init__(self, screen: SessionScreen, player: Player) -> None:
        self._screen, self._player, self._playback = screen, player, player.playback
        # The seat that a seek selected. It is deselected again, unlike one that the reader chose.
        self._auto_selected: str | None = None

    def seek(self, seq: int, turn: str | None = None) -> None:
        """Go to an event, and select the turn's seat so that its pane is in view."""
        grid = self._screen.grid
        self._player.seek(seq)
        self._clear_auto_selection()
        for pane in (*grid.panes.values(), grid.transcript):
            pane.top = None
        self._screen.draw_now()
        if (shown := self._player.state.turns.get(turn or "")) and not (
            grid.picked or grid.transcript.display
        ):
            grid.pick(shown.seat)
            self._auto_selected = shown.seat

    def stop_at(self, seq: int, turn: str | None = None) -> None:
        self._player.play(False)
        self.seek(seq, turn)

    @property
    def chose_the_pane(self) -> bool:
        """Whether the pane that is picked was picked by a seek, and not by the user."""
        return self._auto_selected == self._screen.grid.letter

    def _clear_auto_selection(self) -> None:
        grid = self._screen.grid
        if self.chose_the_pane:
            grid.picked = False
            grid.fit(redraw=True)
        self._auto_selected = None

    def _neighbour(
        self, places: Sequence[TimelineMark | StepSpan], direction: int
    ) -> TimelineMark | StepSpan | None:
        find = bisect_right if direction > 0 else bisect_left
        index = find(places, self._player.seq, key=lambda place: place.seq) - (direction < 0)
        return places[index] if 0 <= index < len(places) else None

    def jump(self, kind: MarkKind | None, direction: int) -> None:
        if mark := self._neighbour([m for m in self._playback.marks if kind in (None, m.kind)], direction):
            self.stop_at(mark.seq, mark.turn)
        else:
            self._screen.app.clear_notifications()
            self._screen.show_message(
                f"There is no {'later' if direction > 0 else 'earlier'} {kind or 'mark'}."
            )

    @handles("replay.play")
    def action_play(self) -> None:
        self._clear_auto_selection()
        self._player.play(not self._player.playing)
        self._screen.draw_now()

    @handles("replay.step")
    def action_step(self) -> None:
        step = self._neighbour(self._playback.steps, 1) or StepSpan(self._player.history.last_seq)
        self.stop_at(step.seq, step.turn)

    @handles("replay.step_back")
    def action_step_back(self) -> None:
        step = self._neighbour(self._playback.steps, -1) or StepSpan(1)
        self.stop_at(step.seq, step.turn)

    @handles("replay.next_mark")
    def action_next_mark(self) -> None:
        self.jump(None, 1)

    @handles("replay.previous_mark")
    def action_previous_mark(self) -> None:
        self.jump(None, -1)

    @handles("replay.faster")
    def action_faster(self) -> None:
        self._player.shift_speed(1)

    @handles("replay.slower")
    def action_slower(self) -> None:
        self._player.shift_speed(-1)

    @handles("replay.frame")
    def action_frame(self) -> None:
        self.stop_at(self._player.seq + 1)

    @handles("replay.frame_back")
    def action_frame_back(self) -> None:
        times = self._playback.times
        # The events of one commit share a time.
        self.stop_at(bisect_left(times, times[self._player.seq]) - 1)

    @handles("replay.skip")
    def action_skip(self) -> None:
        self.seek(
            max(
                self._player.seq + 1,
                self._playback.seq_at(self._player.time + self._playback.length / _SKIPS),
            )
        )

    @handles("replay.skip_back")
    def action_skip_back(self) -> None:
        self.seek(self._playback.seq_at(self._player.time - self._playback.length / _SKIPS))

    @handles("replay.first")
    def action_first(self) -> None:
        self.seek(1)

    @handles("replay.last")
    def action_last(self) -> None:
        self.seek(self._player.history.last_seq)
        if self._player.follows:
            self._player.play(True)

    @handles("replay.go")
    async def action_go(self) -> None:
        last = self._player.history.last_seq

        def go(typed: str) -> None:
            digits = typed.replace(",", "")
            if not (digits.isdecimal() and len(digits) < 12 and 1 <= int(digits) <= last):
                raise UsageError(f"There is no event '{brief(typed, 20)}'. Give a number from 1 to {last}.")
            self.stop_at(int(digits))

        await self._screen.ask.text("Go to an event", about=f"Its number, from 1 to {last}", accept=go)

    @handles("replay.marks")
    async def action_marks(self) -> None:
        if not (marks := self._playback.marks):
            raise UsageError("This recording has no challenge, escalation, rotation, note or annotation.")
        self._player.play(False)
        rows = [Row(f"mark {n}", mark_line(m), Text(f" {m.seq}", "muted")) for n, m in enumerate(marks)]
        here = max(0, bisect_right(marks, self._player.seq, key=lambda mark: mark.seq) - 1)
        if chosen := await self._screen.ask.choice("Go to a mark", rows, default=rows[here].id):
            mark = marks[int(chosen.split()[1])]
            self.stop_at(mark.seq, mark.turn)
