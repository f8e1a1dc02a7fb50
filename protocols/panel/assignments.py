"""Choose seats for work, and choose again when a seat refuses or fails."""

from collections import Counter
from collections.abc import Iterable, Sequence

from naysay.protocols.kit import State, Step, Turn


def turns_in(state: State, phase: str, about: str | None = None) -> list[Turn]:
    return [turn for turn in state.turns.values() if turn.phase == phase and about in (None, turn.about)]


def first_ok(turns: Iterable[Turn]) -> Turn | None:
    return next((turn for turn in turns if turn.ok), None)


def untried(state: State, turns: Sequence[Turn], seats: Iterable[str]) -> list[str]:
    """Return the active seats not yet asked in `turns`.

    A seat that failed under another model counts as new.
    """
    tried = {turn.seat for turn in turns if turn.ok or turn.model == state.seats[turn.seat].spec.model}
    return [letter for letter in seats if state.seats[letter].active and letter not in tried]


def shuffled_seats(step: Step, label: str, but: Iterable[str] = ()) -> list[str]:
    """Shuffle the active seats with the session's seed, so that no letter or model is favoured."""
    seats = sorted(set(step.state.active) - set(but))
    step.random(label).shuffle(seats)
    return seats


def least_recent_in_role(state: State, role: str, seats: Sequence[str]) -> list[str]:
    """Sort the seats by when they last had this role, longest ago first."""
    last = {turn.seat: turn.seq for turn in state.turns.values() if turn.role == role}
    return sorted(seats, key=lambda letter: last.get(letter, 0))


def least_loaded(load: Counter[str], seats: Sequence[str]) -> list[str]:
    return sorted(seats, key=load.__getitem__)


def this_round(state: State) -> str:
    return f"round {state.round}"


def seen_in(state: State, *phases: str) -> set[str]:
    """Return the ids of everything shown in a successful turn of those phases."""
    return {id for turn in state.turns.values() if turn.phase in phases and turn.ok for id in turn.shown}
