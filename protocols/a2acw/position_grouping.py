"""One short call that asks a reader which positions are one answer in different words."""

from itertools import combinations

from pydantic import BaseModel

from naysay.protocols.a2acw import visible_turns
from naysay.protocols.a2acw.position_records import Grouping
from naysay.protocols.a2acw.roles import OBSERVER
from naysay.protocols.kit import Shelf, State, Step, Turn
from naysay.session import events as e
from naysay.session.state import positions
from naysay.session.values import HUB

PHASE = "grouping"
_MOST_POSITIONS = 16


class Progress(BaseModel):
    # How many positions there were when a reader was last asked.
    positions: int


_PROGRESS = Shelf("grouping", Progress)


def is_due(state: State) -> bool:
    return bool(_in_doubt(state) and reader(state))


def ask(step: Step) -> bool:
    """Ask a reader, if a new position may be an earlier one reworded. Return whether one was asked."""
    state = step.state
    ids, seat = _in_doubt(state), reader(state)
    if not (ids and seat):
        return False
    _PROGRESS.put(step, Progress(positions=len(state.positions)))
    step.ask(
        seat,
        "grouping",
        Grouping,
        prose=False,
        optional=True,
        role="READER",
        phase=PHASE,
        ids={"groups": ids},
        shown=ids,
        with_sources=False,
        with_notes=False,
        positions="\n".join(f"{id}: {state.positions[id].text}" for id in ids),
    )
    return True


def _in_doubt(state: State) -> list[str]:
    """Return the positions that no reader has seen and no rule could place, with those they may equal."""
    progress = _PROGRESS.get(state)
    new = list(state.positions.values())[progress.positions if progress else 0 :]
    ids = {id for position in new if position.may_equal for id in (position.id, *position.may_equal)}
    return [id for id in state.positions if id in ids][-_MOST_POSITIONS:] if ids else []


def reader(state: State) -> str | None:
    """Prefer the hub, then the OBSERVER, and a model to a person who must paste. Small windows never read."""
    able = [s for s in state.seats.values() if s.active and not visible_turns.is_small(state, s.letter)]
    able.sort(key=lambda seat: (seat.spec.backend.manual, seat.letter != HUB, seat.role != OBSERVER))
    return able[0].letter if able else None


def read(step: Step, turn: Turn) -> None:
    """Log the reader's groups. It cannot join positions that a rule, a reader or the human told apart."""
    state = step.state
    asked = [id for id in turn.shown if id in state.positions and not state.positions[id].merged_into]
    groups = [tuple(id for id in asked if id in group) for group in step.record(turn, Grouping).groups]
    groups = [group for group in dict.fromkeys(groups) if group]
    sound = [
        group
        for group in groups
        if all(positions.may_be_one(state, *pair) for pair in combinations(group, 2))
        and not any(set(group) & set(other) for other in groups if other != group)
    ]
    if sum(map(len, sound)) > 1:
        step.emit(e.PositionsGrouped(groups=tuple(sound), by=turn.seat, turn=turn.id))
