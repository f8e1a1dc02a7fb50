"""What can be shown of a new session while its seats are still being checked. It is never logged."""

from collections.abc import Sequence
from string import ascii_uppercase

from naysay.config.models import SessionSpec
from naysay.session.events import SessionStarted
from naysay.session.state.items import Seat
from naysay.session.state.state import State
from naysay.session.values import HUB


def outline(spec: SessionSpec, letters: Sequence[str] = ascii_uppercase) -> State:
    """A state with only the question and the seats, which take these letters in order."""
    start = SessionStarted(protocol=spec.protocol, question=spec.question, seed=0, settings={})
    state = State(start=start, budget_usd=spec.budget_usd)
    for letter, seat in [*sorted(zip(letters, spec.seats, strict=False)), (HUB, spec.hub)]:
        if seat:
            state.seats[letter] = Seat(letter, seat)
    return state
