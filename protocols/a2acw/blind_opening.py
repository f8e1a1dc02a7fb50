"""The blind opening: before round 1, every seat answers alone. Its turns are no exchanges."""

from naysay.protocols.a2acw.position_records import BlindAnswer
from naysay.protocols.a2acw.review import docket
from naysay.protocols.a2acw.settings import settings
from naysay.protocols.kit import State, Step, Turn
from naysay.protocols.kit.positions import take_position
from naysay.text import one_line

PHASE = "blind"
# No seat leads, challenges or observes yet.
ROLE = "SEAT"
MAX_POSITION_CHARS = 300


def has_positions(state: State) -> bool:
    """A review of a draft has many claims and no one answer, so it has no positions."""
    return bool(settings(state).opening) and not docket.has_subject(state)


def turns(state: State) -> list[Turn]:
    return [turn for turn in state.turns.values() if turn.phase == PHASE]


def ask(step: Step) -> bool:
    """Ask every seat at once, if the opening is on and has not been held. Return whether they were asked."""
    state = step.state
    if not settings(state).opening or turns(state):
        return False
    for seat in state.active:
        if has_positions(state):
            _ask_for_answer(step, seat)
        else:
            _ask_for_first_read(step, seat)
    return True


def _ask_for_answer(step: Step, seat: str) -> None:
    claims = step.state.human_claims
    step.ask(seat, "blind", BlindAnswer, blind=True, optional=True, role=ROLE, phase=PHASE, claims=claims)


def _ask_for_first_read(step: Step, seat: str) -> None:
    step.ask(seat, "blind_review", blind=True, role=ROLE, phase=PHASE, claims=step.state.human_claims)


def read(step: Step, turn: Turn) -> None:
    """Log the position in a blind turn's record. A reply without one still stands."""
    if has_positions(step.state):
        record = step.record(turn, BlindAnswer)
        if words := one_line(record.position, MAX_POSITION_CHARS):
            take_position(step, turn, words, confidence=record.confidence)
