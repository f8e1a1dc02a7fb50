"""The line on which the human writes to the seats."""

import re

from naysay.commands import AddNote, AskQuestion
from naysay.errors import UsageError, suggest
from naysay.session.state import State
from naysay.tui.framework.line_input import LineInput

_PLACEHOLDER = "note to all…  (@B to one seat, ?text to the queue)"
_ADDRESSED = re.compile(r"(\?)?\s*(?:@(\w+)[:,]?\s*)?(\?)?\s*(.*)", re.DOTALL)


def read_composed(typed: str, state: State) -> AddNote | AskQuestion:
    """Parse a line: `text` is a note to all, `@B text` is for one seat, and `?` makes it a question."""
    match = _ADDRESSED.fullmatch(typed.strip())
    assert match is not None
    asks, name, asks_after, text = match.groups()
    seats = {seat.letter.casefold(): seat.letter for seat in state.seats.values() if not seat.left}
    if name and name.casefold() not in seats:
        raise UsageError(f"There is no seat '{name}'. {suggest(name, seats.values())}")
    if not text:
        raise UsageError("Add your words after that, such as '@B look at 2019' or '?what was the baseline'.")
    to = seats[name.casefold()] if name else None
    return AskQuestion(text, to) if asks or asks_after else AddNote(text, to)


class Composer(LineInput):
    DEFAULT_CSS = "Composer, Composer:focus { width: 1fr; padding: 0; background: $background; }"

    def __init__(self) -> None:
        super().__init__(placeholder=_PLACEHOLDER, hint="enter to send")

    def set_placeholder(self, key: str | None) -> None:
        """Name the key that focuses the composer, or none while it has the focus."""
        self.placeholder = f"press {key} for a {_PLACEHOLDER}" if key else _PLACEHOLDER
