"""Log the position that a turn takes, matching its words to the positions so far by rule."""

from naysay.answers.comparison import Likeness, compare
from naysay.protocols.kit.step import Step
from naysay.session import events as e
from naysay.session.state import State, Turn, positions
from naysay.session.values import Confidence


def take_position(
    step: Step,
    turn: Turn,
    words: str,
    *,
    id: str | None = None,
    confidence: Confidence | None = None,
    moved_by: tuple[str, ...] = (),
    tracked: bool = True,
) -> None:
    """Log the turn's answer, given as `words` or as a position's `id`, unless its seat already holds it."""
    state = step.state
    id = positions.resolve(state, id) if id else matching(state, words, turn.seat) or _state(step, words)
    before = positions.held(state).get(turn.seat)
    if before is None or before.position != id:
        step.emit(
            e.PositionTaken(
                turn=turn.id,
                position=id,
                words=words,
                opening=turn.blind,
                confidence=confidence,
                moved_by=moved_by,
                tracked=tracked,
            )
        )


def matching(state: State, words: str, seat: str = "") -> str | None:
    """Return the position that these words plainly state. If there are several, the seat's own goes first."""
    same = [id for id, likeness in _compared(state, words).items() if likeness == "same"]
    own = positions.held(state).get(seat)
    return own.position if own and own.position in same else next(iter(same), None)


def _state(step: Step, words: str) -> str:
    id = step.state.positions.next_id("P")
    unclear = tuple(other for other, found in _compared(step.state, words).items() if found == "unclear")
    step.emit(e.PositionStated(id=id, text=words, may_equal=unclear))
    return id


def _compared(state: State, words: str) -> dict[str, Likeness]:
    wordings = {position.id: [position.text] for position in positions.live(state)}
    for holding in state.holdings.values():
        if holding.words:
            wordings[holding.position].append(holding.words)
    return {id: compare(words, texts, state.question) for id, texts in wordings.items()}
