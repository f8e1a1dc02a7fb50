"""Who holds which position, who moved, and on what grounds.

A seat's `Holding` is logged when it takes its first position and each time it takes another. Camps and moves
are worked out from the holdings, so merging or splitting positions corrects them all.
"""

from collections.abc import Iterable

from naysay.session.state.items import Holding, StatedPosition
from naysay.session.state.state import State

Camps = dict[str, list[str]]


def live(state: State) -> list[StatedPosition]:
    """Return the positions that have not been merged into another."""
    return [position for position in state.positions.values() if not position.merged_into]


def resolve(state: State, id: str) -> str:
    """Return the id under which a position now goes."""
    return state.positions[id].merged_into or id


def may_be_one(state: State, first: str, second: str) -> bool:
    """Return whether neither a rule, a reader nor the human has told two positions apart."""
    return first in state.positions[second].may_equal or second in state.positions[first].may_equal


def held(state: State) -> dict[str, Holding]:
    """Return each seat's latest holding, by letter."""
    return dict(sorted({holding.seat: holding for holding in state.holdings.values()}.items()))


def tracks_moves(state: State) -> bool:
    """Return whether positions are known after the opening too."""
    return any(holding.tracked for holding in state.holdings.values())


def moves(state: State) -> list[Holding]:
    return [holding for holding in state.holdings.values() if holding.is_move]


def camps(state: State) -> Camps:
    """Return the seats that now hold each position, the largest camp first."""
    return _camps(held(state).values())


def opening_camps(state: State) -> Camps:
    """Return the seats that opened with each position, the largest camp first."""
    return _camps(holding for holding in state.holdings.values() if holding.opening)


def _camps(holdings: Iterable[Holding]) -> Camps:
    found: Camps = {}
    for holding in holdings:
        found.setdefault(holding.position, []).append(holding.seat)
    return dict(sorted(found.items(), key=lambda camp: -len(camp[1])))


def opening_split(state: State) -> float | None:
    """Return 1 minus the share of the largest opening camp, or None if no seat took a position."""
    sizes = [len(seats) for seats in opening_camps(state).values()]
    return round(1 - sizes[0] / sum(sizes), 4) if sizes else None


def dissenters(state: State) -> list[str]:
    """Return the seats that opened outside the largest camp. There are none if no camp is largest."""
    opened = list(opening_camps(state).values())
    has_largest = len(opened) > 1 and len(opened[0]) > len(opened[1])
    return [seat for camp in opened[1:] for seat in camp] if has_largest else []
