"""The timeline: the CCH over the whole recording, its marks, and where the player is."""

from bisect import bisect_right
from collections.abc import Callable

from rich.text import Text
from textual import events

from naysay.session.values import GaugeReading
from naysay.tui.framework.canvas import Canvas
from naysay.tui.framework.lines import left_and_right, link
from naysay.tui.labels import BAND_TONES, brief, dotted
from naysay.tui.replay.playback_index import MarkKind, TimelineMark
from naysay.tui.replay.player import Player

# Where several fall in one cell, the first of these is drawn.
_SIGNS: dict[MarkKind, tuple[str, str]] = {
    "escalation": ("!", "bad"),
    "move": ("⇄", "accent"),
    "annotation": ("★", "caution"),
    "note": ("✎", "accent"),
    "challenge": ("▲", "warning"),
    "rotation": ("↻", "good"),
}
_EIGHTHS = " ▁▂▃▄▅▆▇█"
_LEFT, _RIGHT = 5, 1
_TALL_FROM = 34


def _sign(mark: TimelineMark) -> tuple[str, str]:
    return ("△", "muted") if mark.rejected else _SIGNS[mark.kind]


def mark_line(mark: TimelineMark) -> Text:
    kind = "" if mark.kind == "annotation" else f"{mark.kind} "
    sign, tone = _sign(mark)
    return Text.assemble((f"{sign} {kind}", tone), brief(mark.words, 300))


def bar(reading: GaugeReading | None, row: int = 0, rows: int = 1, banded: bool = True) -> tuple[str, str]:
    """Return the character and style of one cell of a CCH bar. Row 0 is the lowest."""
    if reading is None or reading.cch is None:
        return " ", "muted"
    eighths = max(1, round(reading.cch * 8 * rows)) - 8 * row
    band = reading.band if banded and not reading.warming_up else None
    return _EIGHTHS[max(0, min(8, eighths))], BAND_TONES.get(band or "", "muted")


class Timeline(Canvas):
    DEFAULT_CSS = "Timeline { height: 3; }"

    def __init__(self, player: Player, seek: Callable[[int], None]) -> None:
        super().__init__()
        self._player, self._seek = player, seek
        self._readings: list[GaugeReading | None] = []
        self._marks: dict[int, TimelineMark] = {}
        self._laid_out: tuple[int, list[TimelineMark]] = (0, [])

    @property
    def _cells(self) -> int:
        return max(2, self.size.width - _LEFT - _RIGHT)

    def fit(self, screen_height: int) -> None:
        self.styles.height = 4 if screen_height >= _TALL_FROM else 3

    def _cell(self, time: float) -> int:
        length = self._player.playback.length
        return min(self._cells - 1, int(time / length * self._cells)) if length else self._cells - 1

    def _lay_out(self) -> None:
        """Place readings and marks in cells, if the width or the marks have changed."""
        playback, cells = self._player.playback, self._cells
        if self._laid_out[0] == cells and self._laid_out[1] is playback.marks:
            return
        self._laid_out = (cells, playback.marks)
        ends = (playback.seq_at(playback.length * ((cell + 1) / cells)) for cell in range(cells))
        counts = (bisect_right(playback.readings, seq, key=lambda pair: pair[0]) for seq in ends)
        self._readings = [playback.readings[count - 1][1] if count else None for count in counts]
        self._marks = {
            self._cell(playback.times[mark.seq]): mark
            for kind in reversed(_SIGNS)
            for mark in sorted(playback.marks, key=lambda mark: not mark.rejected)
            if mark.kind == kind
        }

    def draw(self, width: int, height: int) -> list[Text]:
        self._lay_out()
        head, rows = self._cell(self._player.time), max(1, height - 2)
        measured = any(reading and reading.cch is not None for reading in self._readings)
        lines = []
        for row in reversed(range(rows)):
            line = Text.assemble((f" {'' if row else 'CCH':<{_LEFT - 1}}", "muted"))
            if not (row or measured):
                line.append("not measured", "muted")
            for cell, reading in enumerate(self._readings if measured else ()):
                block, tone = bar(reading, row, rows, self._player.state.has_bands)
                line.append(block, tone if cell <= head else "border")
            lines.append(line)
        track = link(Text(f" {'▶' if self._player.playing else '‖':^3} ", "key"), "action", "replay.play")
        for cell in range(self._cells):
            if cell == head:
                track.append("●", "key")
            elif mark := self._marks.get(cell):
                track.append(*_sign(mark))
            else:
                track.append(*(("━", "accent") if cell < head else ("─", "border")))
        return [*lines, track, self._status(width)]

    def _status(self, width: int) -> Text:
        player, marks = self._player, self._player.playback.marks
        if not player.at_end:
            doing = "playing" if player.playing else "paused"
        elif player.playing and not player.state.over:
            doing = "following" if player.driven else "waiting for it to go on"
        else:
            doing = "the end"
        place = Text.assemble(("event ", "muted"), (str(player.seq), "bold"), f"/{player.history.last_seq}")
        left = dotted(doing, f"{player.speed:g}×", link(place, "action", "replay.go"))
        passed = bisect_right(marks, player.seq, key=lambda mark: mark.seq)
        if passed:
            latest = marks[passed - 1]
            caption = (
                mark_line(latest) if latest.seq == player.seq else Text(mark_line(latest).plain, "muted")
            )
            left = dotted(left, link(caption, "action", "replay.marks"))
        return left_and_right(Text.assemble(" ", left), Text(" "), width)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.x >= _LEFT and event.y < self.size.height - 1:
            self.capture_mouse()
            mark = self._marks.get(event.x - _LEFT)
            self._seek(mark.seq if mark else self._seq_under(event.x))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is self and event.delta_x:
            self._seek(self._seq_under(event.x))

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def _seq_under(self, x: int) -> int:
        playback = self._player.playback
        return playback.seq_at(playback.length * ((x - _LEFT) / (self._cells - 1)))
