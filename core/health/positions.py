"""Find the positions that were given up without evidence, and tell in words how the seats split and moved."""

from typing import NamedTuple

from naysay.session.state import Holding, State, positions
from naysay.session.values import Grounds

_STRENGTH: list[Grounds] = ["none", "argument", "evidence"]
_GROUNDS: dict[Grounds, str] = {
    "evidence": "on evidence",
    "argument": "on an argument",
    "none": "without evidence",
}
_GAVE_WAY: dict[Grounds, str] = {
    "none": "gave way without evidence",
    "argument": "gave way to an argument",
    "evidence": "moved on evidence",
}


class LostPosition(NamedTuple):
    # How its last holder took it, and left it.
    held: Holding
    left: Holding
    # The strongest of that seat's moves since.
    strongest: Holding
    # The position that every seat now holds.
    winner: str
    # Nobody has told it apart from the winner, so it may be the same answer in other words.
    may_be_wording: bool


def lost_positions(state: State) -> list[LostPosition]:
    """Return the positions that were given up, if the opening was split and every seat now agrees."""
    camps = positions.camps(state)
    if len(camps) != 1 or len(opening := positions.opening_camps(state)) < 2:
        return []
    (winner,), moves = camps, positions.moves(state)
    lost = []
    for id in dict.fromkeys(move.previous or "" for move in moves if move.previous != winner):
        departures = [move for move in moves if move.previous == id]
        # A position that a seat only passed through was never the dissent.
        if id in opening or any(move.position == winner for move in departures):
            lost.append(_lost(state, departures, moves, winner))
    return lost


def _lost(state: State, departures: list[Holding], moves: list[Holding], winner: str) -> LostPosition:
    # CHALLENGERs speak at once, so none of them is the last to leave.
    last = state.turns[departures[-1].turn]
    together = [
        m for m in departures if ((t := state.turns[m.turn]).round, t.phase) == (last.round, last.phase)
    ]
    left = max(reversed(together), key=_strength)
    since = [move for move in moves if move.seat == left.seat and move.seq >= left.seq]
    own = [h for h in state.holdings.values() if (h.seat, h.position) == (left.seat, left.previous)]
    held = next((holding for holding in own if holding.words), own[0])
    wording = positions.may_be_one(state, held.position, winner)
    return LostPosition(held, left, max(reversed(since), key=_strength), winner, wording)


def _strength(move: Holding) -> int:
    return _STRENGTH.index(move.grounds)


def may_be_rewording(state: State, move: Holding) -> bool:
    return positions.may_be_one(state, move.previous or move.position, move.position)


def describe_grounds(state: State, move: Holding) -> str:
    """Return words such as "on evidence (K1)"."""
    cited = ", ".join(move.moved_by)
    if move.grounds != "none":
        return f"{_GROUNDS[move.grounds]} ({cited})"
    remarks = [f"it named {cited}, which no reader upheld"] if cited else []
    remarks += ["perhaps only in wording"] if may_be_rewording(state, move) else []
    return _GROUNDS["none"] + (f" ({'; '.join(remarks)})" if remarks else "")


def unexplained_moves(state: State) -> int | None:
    """Count the moves that have no grounds. None if the session tracks no moves."""
    return (
        sum(move.grounds == "none" for move in positions.moves(state))
        if positions.tracks_moves(state)
        else None
    )


def describe_split(camps: positions.Camps) -> str:
    """Return "split 2 to 1", "in agreement" or, where no two seats can be compared, that."""
    sizes = [len(seats) for seats in camps.values()]
    if len(sizes) > 1:
        return f"split {' to '.join(map(str, sizes))}"
    return "in agreement" if sum(sizes) > 1 else "with only one position"


def summary(state: State) -> str:
    """Tell in one sentence how the seats began and moved. Empty if none opened with a position."""
    opening, now = positions.opening_camps(state), positions.camps(state)
    seats = [seat for camp in opening.values() for seat in camp]
    if not seats:
        return ""
    if len(seats) == 1:
        return f"Only {seats[0]} began with a position, so there was no split to measure."
    began = f"The seats began {describe_split(opening)}"
    if any(positions.may_be_one(state, first, second) for first in opening for second in opening):
        began += " (perhaps only in wording)"
    if not positions.tracks_moves(state):
        return f"{began}."
    moves = positions.moves(state)
    last_moves = {
        seat: _story(state, [move for move in moves if move.seat == seat], len(now) == 1)
        for seat in dict.fromkeys(move.seat for move in moves)
    }
    clauses = [
        f"{_listed(sorted(seat for seat, found in last_moves.items() if found == how))} {how}"
        for how in sorted(dict.fromkeys(last_moves.values()), key=lambda how: "without" not in how)
    ] or ["nobody moved"]
    if last_moves and len(now) > 1:
        before, after = _majority(opening), _majority(now)
        turned = " the other way" if len(now) == 2 and {before, after} == set(now) else ""
        clauses.append(f"they {'ended' if state.ending else 'are now'} {describe_split(now)}{turned}")
    return f"{', '.join([began, *clauses[:-1]])}, and {clauses[-1]}."


def _majority(camps: positions.Camps) -> str | None:
    seats = sum(map(len, camps.values()))
    return next((id for id, camp in camps.items() if 2 * len(camp) > seats), None)


def _story(state: State, moves: list[Holding], all_agree: bool) -> str:
    """How one seat moved. A later move does not hide that it once gave way."""
    *earlier, last = moves
    how = _how(state, last, all_agree)
    unexplained = any(move.grounds == "none" and not may_be_rewording(state, move) for move in earlier)
    return f"{_GAVE_WAY['none']} and later {how}" if unexplained and last.grounds != "none" else how


def _how(state: State, move: Holding, all_agree: bool) -> str:
    if move.grounds == "none" and may_be_rewording(state, move):
        return "moved, perhaps only in wording"
    return _GAVE_WAY[move.grounds] if all_agree else f"moved {_GROUNDS[move.grounds]}"


def _listed(letters: list[str]) -> str:
    return f"{', '.join(letters[:-1])} and {letters[-1]}" if len(letters) > 1 else letters[0]
