"""Events of the positions that seats hold on the question."""

from naysay.session.events.base import Event, event
from naysay.session.values import Confidence


@event("position_stated")
class PositionStated(Event):
    """An answer that no rule shows to be one of the earlier positions."""

    id: str
    text: str
    # Earlier positions that no rule shows it to differ from.
    may_equal: tuple[str, ...] = ()


@event("position_taken")
class PositionTaken(Event):
    """A seat takes its first position, or another than the one it held."""

    turn: str
    position: str
    # The answer as the seat wrote it. Empty if it gave the position's id.
    words: str = ""
    # It was taken before the seat saw any other.
    opening: bool = False
    confidence: Confidence | None = None
    # The checks, runs and challenges that the seat says moved it.
    moved_by: tuple[str, ...] = ()
    # The seat's later turns record its position too, so that its moves are known.
    tracked: bool = True


@event("positions_grouped")
class PositionsGrouped(Event):
    """Each group becomes one position, under its first id. Positions in different groups differ."""

    groups: tuple[tuple[str, ...], ...]
    by: str
    turn: str | None = None


@event("position_split")
class PositionSplit(Event):
    """The human rules that what these turns said is a position of its own. `id` is new, or was merged."""

    id: str
    text: str
    turns: tuple[str, ...]


@event("own_answer_noted")
class OwnAnswerNoted(Event):
    """The moderator's own answer. No prompt holds it."""

    text: str
