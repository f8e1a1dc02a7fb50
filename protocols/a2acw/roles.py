"""Assign and rotate A2ACW's roles."""

from collections.abc import Sequence

from pydantic import BaseModel

from naysay.protocols.a2acw.settings import settings
from naysay.protocols.kit import Roles, Shelf, State, Step
from naysay.session import events as e
from naysay.session.state import positions

PRIMARY, CHALLENGER, OBSERVER, COORDINATOR = "PRIMARY", "CHALLENGER", "OBSERVER", "COORDINATOR"
ROLES = Roles(
    lead=PRIMARY,
    attackers=(CHALLENGER,),
    never_nudged=(OBSERVER,),
    reader=OBSERVER,
    rotate=True,
    human=COORDINATOR,
)


class Tenure(BaseModel):
    first_round: int
    # Seats that are CHALLENGERs until the next rotation, because of what they said in the opening.
    dissenters: list[str] = []


_TENURE = Shelf("tenure", Tenure)


def holders(state: State, role: str) -> list[str]:
    return [seat.letter for seat in state.roster if seat.role == role and seat.active]


def rounds_left(state: State) -> int:
    """Count the rounds until the next rotation, including this one."""
    tenure = _TENURE.get(state) or Tenure(first_round=1)
    return tenure.first_round + settings(state).rotate_every - max(state.round, 1)


def rotate(step: Step, reason: str, to: str | None = None, challengers: Sequence[str] = ()) -> None:
    """Move the roles on by one seat, or as far as makes `to` the PRIMARY. `challengers` get that role."""
    _TENURE.put(step, Tenure(first_round=step.state.round, dissenters=list(challengers)))
    letters = [seat.letter for seat in step.state.roster]
    _assign(step, letters.index(to) if to else _primary_index(step.state) + 1, reason)
    step.emit(e.HubBudgetSet(limit=step.state.settings.hub_budget))


def seat_dissenters(step: Step) -> None:
    """Make each seat that opened outside the largest camp a CHALLENGER."""
    if dissenters := positions.dissenters(step.state):
        _TENURE.put(step, Tenure(first_round=1, dissenters=dissenters))
        fill(step, f"{', '.join(dissenters)} dissented in the opening")


def fill(step: Step, reason: str) -> None:
    """Reassign the roles, keeping the PRIMARY, in case a seat has left or come back."""
    _assign(step, _primary_index(step.state), reason)


def _primary_index(state: State) -> int:
    return next((index for index, seat in enumerate(state.roster) if seat.role == PRIMARY), 0)


def _assign(step: Step, first: int, reason: str) -> None:
    state = step.state
    order = [seat.letter for seat in (*state.roster[first:], *state.roster[:first]) if seat.active]
    tenure = _TENURE.get(state)
    others = [letter for letter in order if not (tenure and letter in tenure.dissenters)]
    roles = dict.fromkeys(order, CHALLENGER) | dict.fromkeys((others or order)[:1], PRIMARY)
    if len(order) >= 3 and len(others) >= 2:
        roles[others[-1]] = OBSERVER
    if len(order) >= 4 and len(others) >= 3 and settings(state).coordinator == "rotating":
        roles[others[-2]] = COORDINATOR
    if roles != {seat.letter: seat.role for seat in state.roster if seat.role}:
        step.emit(e.RolesAssigned(roles=dict(sorted(roles.items())), reason=reason))
