"""The five phases in which seats speak, and who said what in each."""

from typing import NamedTuple

from naysay.protocols.kit import State, Turn


class RoundInfo(NamedTuple):
    title: str
    # Its sign in a cell of the matrix.
    mark: str
    # What a seat sees in it, besides the motion and its own earlier replies.
    sees: str
    # The phase whose synthesis that is.
    synthesis_of: str | None = None


ROUNDS = {
    "registration": RoundInfo("registration", "R", "no peer"),
    "round1": RoundInfo("round 1", "1", "no peer"),
    "round2": RoundInfo("round 2", "2", "synthesis 1", "round1"),
    "round3": RoundInfo("round 3", "3", "synthesis 2", "round2"),
    "cross": RoundInfo("cross", "X", "all of round 3"),
}
PHASES = list(ROUNDS)
BLIND = PHASES[:-1]
CONSENSUS = "consensus"
CODING = "coding"
# The `about` of a turn that asks for the parts that a reply lacked.
AGAIN = "again"
# And of one that follows a reply that ran past its cap.
SHORTER = "shorter"


def asked(state: State, phase: str, seat: str | None = None) -> list[Turn]:
    return [turn for turn in state.turns.values() if turn.phase == phase and seat in (None, turn.seat)]


def replies(state: State, phase: str, seat: str | None = None) -> list[Turn]:
    return [turn for turn in asked(state, phase, seat) if turn.ok]


def answered(state: State, *phases: str) -> list[str]:
    """The seats with a reply in any of the phases."""
    return sorted({turn.seat for phase in phases for turn in replies(state, phase)})


def seat_names(state: State) -> dict[str, str]:
    """Map each letter to its seat's name. A name that two seats share gets the letter added."""
    labels = {seat.letter: seat.spec.label for seat in state.roster}
    counts = list(labels.values()).count
    return {letter: f"{label} ({letter})" if counts(label) > 1 else label for letter, label in labels.items()}
