"""Getting the moderator's attention when a live session needs them, or ends.

It rings the bell, keeps the window's title, and asks the terminal for a desktop notification.
"""

import os
from collections.abc import Mapping

from naysay.tui.feed import Feed
from naysay.tui.framework.app import BaseScreen
from naysay.tui.labels import brief

_SAVE_TITLE = "\x1b[22;0t"
# A terminal that keeps no saved title goes back to its default one when it is given none.
_RESTORE_TITLE = "\x1b]2;\x07\x1b[23;0t"


class Alerts:
    def __init__(self, screen: BaseScreen, feed: Feed) -> None:
        self._screen, self._feed = screen, feed
        self._announced: set[str] = set()
        self._was_over = self._end_announced = feed.state.over
        self._title = ""

    def update(self) -> None:
        """Keep the title true, and announce each new wait for the moderator, and the end, once."""
        state, needs = self._feed.state, self._needs()
        if new := [words for key, words in needs.items() if key not in self._announced]:
            self._screen.app.bell()
            self._notify(new[0])
        elif state.over and not self._end_announced:
            self._notify(f"The session has {state.status}")
        self._announced, self._end_announced = set(needs), state.over
        doing = (
            "needs you" if needs else state.status if state.over else "paused" if state.paused else "running"
        )
        title = f"naysay: {doing} ({brief(state.id, 20)})" if state.id else f"naysay: {doing}"
        if title != self._title:
            self._write(f"{'' if self._title else _SAVE_TITLE}\x1b]2;{title}\x07")
            self._title = title

    def restore_title(self) -> None:
        if self._title:
            self._write(_RESTORE_TITLE)
            self._title = ""

    def has_just_ended(self) -> bool:
        """Return whether the session has ended since this was last called."""
        was_over, self._was_over = self._was_over, self._feed.state.over
        return self._was_over and not was_over

    def _needs(self) -> dict[str, str]:
        """What waits on the moderator, in a few words, under a key that tells one wait from the next."""
        state = self._feed.state
        needs = {self._feed.problem: "The session cannot be saved"} if self._feed.problem else {}
        needs |= {raised.id: raised.title for raised in state.waiting_on}
        return needs | {
            call.id: f"Seat {call.seat} waits for a reply by hand" for call in state.awaiting_paste
        }

    def _notify(self, words: str) -> None:
        if not self._screen.app.app_focus:
            from naysay.config.user_config import own_config_or_defaults

            if own_config_or_defaults().notifications:
                self._write(notification(words, os.environ))

    def _write(self, sequence: str) -> None:
        # Textual has no public way to send a sequence of one's own.
        if driver := self._screen.app._driver:
            driver.write(sequence)


def notification(words: str, environment: Mapping[str, str]) -> str:
    """The escape sequence that makes this terminal show a desktop notification."""
    # `brief` leaves no control character that could end the sequence, and a semicolon would start a field.
    words = brief(words, 120).replace(";", ",")
    if "KITTY_WINDOW_ID" in environment or environment.get("TERM") == "xterm-kitty":
        sequence = f"\x1b]99;;naysay: {words}\x1b\\"
    elif environment.get("LC_TERMINAL") == "iTerm2" or environment.get("TERM_PROGRAM") == "iTerm.app":
        sequence = f"\x1b]9;naysay: {words}\x07"
    else:
        sequence = f"\x1b]777;notify;naysay;{words}\x07"
    if environment.get("TMUX"):
        return "\x1bPtmux;" + sequence.replace("\x1b", "\x1b\x1b") + "\x1b\\"
    return sequence
