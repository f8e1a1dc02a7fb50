"""A feed that plays a recording. It stops only at states that the live screen showed."""

import time
from collections.abc import Sequence

from naysay.errors import UsageError
from naysay.protocols import registry
from naysay.session.events import Logged, TextStreamed
from naysay.session.state import apply
from naysay.store.history import CHECKPOINT_EVENTS, History
from naysay.tui.feed import Feed
from naysay.tui.replay.playback_index import PlaybackIndex

SPEEDS = (0.5, 1, 2, 4, 8, 16)


class Player(Feed):
    def __init__(
        self, history: History, at: int | None = None, speed: float = 1, follow: bool = False
    ) -> None:
        """Start paused at event `at`. Without `at`, play from the start, or from the end with `follow`."""
        self.history, self.playback = history, PlaybackIndex(history)
        first = at or (history.last_seq if follow else 1)
        try:
            protocol = registry.load(history.state.protocol)
        except UsageError:
            protocol = None
        super().__init__(history.state_at(history.commit_end(first)), protocol)
        self.speed = speed
        self.follows = follow
        # Another process is writing the session now.
        self.driven = False
        self.playing = at is None and (follow or not self.at_end)
        # The playhead, in seconds at 1×.
        self.time = self.playback.times[self.seq]

    @property
    def seq(self) -> int:
        return self.state.seq

    @property
    def at_end(self) -> bool:
        return self.seq == self.history.last_seq

    def now(self) -> float:
        """Return the recorded time at the playhead. It runs faster through a shortened wait."""
        if self.at_end:
            return time.time() if self.driven and self.playing else self.state.at
        shown, due = self.playback.times[self.seq : self.seq + 2]
        waited = max(0.0, self.history.log[self.seq].at - self.state.at)
        return self.state.at + waited * (self.time - shown) / (due - shown)

    def play(self, playing: bool) -> None:
        if playing and self.at_end and not self.follows:
            self.seek(1)
        self.playing = playing
        self.changed(streamed_only=True)

    def shift_speed(self, notches: int) -> None:
        faster = [speed for speed in SPEEDS if speed > self.speed]
        slower = [speed for speed in reversed(SPEEDS) if speed < self.speed]
        self.speed = next(iter(faster if notches > 0 else slower), self.speed)
        self.changed(streamed_only=True)

    def advance(self, seconds: float) -> None:
        """Move on by this much real time, if playing."""
        if self.playing:
            self._move(self.playback.seq_at(later := self.time + seconds * self.speed), later)

    def seek(self, seq: int) -> None:
        seq = self.history.commit_end(max(1, seq))
        self._move(seq, self.playback.times[seq])

    def extend(self, more: Sequence[Logged]) -> None:
        """Add a running session's new events, and jump to them if playback was at the end."""
        keeps_up = self.playing and self.at_end
        self.history.extend(more)
        self.playback.catch_up()
        if keeps_up:
            self.seek(self.history.last_seq)
        else:
            self.changed(streamed_only=True)

    def _move(self, seq: int, time: float) -> None:
        streamed_only = False
        if 0 <= seq - self.seq <= CHECKPOINT_EVENTS:
            passed = self.history.log[self.seq : seq]
            streamed_only = all(isinstance(logged.event, TextStreamed) for logged in passed)
            for logged in passed:
                apply(self.state, logged)
        else:
            self.state = self.history.state_at(seq)
        self.time = min(time, self.playback.length)
        self.playing &= self.follows or not self.at_end
        self.changed(streamed_only)
