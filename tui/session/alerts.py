"""Getting the moderator's attention when a live session needs them, or ends."""

from naysay.tui.feed import Feed
from naysay.tui.framework.app import BaseScreen


class Alerts:
    def __init__(self, screen: BaseScreen, feed: Feed) -> None:
        self._screen, self._feed = screen, feed
        self._announced: set[str] = set()
        self._was_over = feed.state.over

    def ring_if_needed(self) -> None:
        """Ring the bell once for each new escalation, wait for a manual reply, or failure to save."""
        state = self._feed.state
        waiting = {*state.blocking, *(call.id for call in state.awaiting_paste)}
        if self._feed.problem:
            waiting.add(self._feed.problem)
        if waiting - self._announced:
            self._screen.app.bell()
        self._announced = waiting

    def has_just_ended(self) -> bool:
        """Return whether the session has ended since this was last called."""
        was_over, self._was_over = self._was_over, self._feed.state.over
        return self._was_over and not was_over
