"""When the moderator last looked, as places in the log."""

import time

from naysay.tui.feed import Feed

# A shorter time in another window is no absence.
_AWAY_SECONDS = 30


class Looks:
    def __init__(self, feed: Feed) -> None:
        self._feed = feed
        self.seqs: list[int] = []
        self._left: tuple[float, int] | None = None

    def note(self) -> None:
        self.seqs.append(self._feed.state.seq)

    def focus_changed(self, focused: bool) -> None:
        """Count leaving the terminal as a look, if the moderator stayed away and the session went on."""
        if focused and self._left:
            at, seq = self._left
            if time.monotonic() - at >= _AWAY_SECONDS and seq < self._feed.state.seq:
                self.seqs.append(seq)
        self._left = None if focused else (time.monotonic(), self._feed.state.seq)
