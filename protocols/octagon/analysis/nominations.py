"""The tally of the artifacts that seats nominated in cross."""

from dataclasses import dataclass, field

from naysay.protocols.kit import State
from naysay.protocols.octagon.facts import BALLOTS


@dataclass(frozen=True)
class Nominee:
    # None for a file that is no seat's.
    seat: str | None
    filename: str | None
    voters: list[str] = field(default_factory=list)
    # The voters that named no nomination as such.
    inferred: list[str] = field(default_factory=list)


def tally(state: State) -> list[Nominee]:
    """Count the nominations, and return the nominees with the most votes first."""
    nominees: dict[tuple[str | None, str | None], Nominee] = {}
    for voter, ballot in sorted(BALLOTS.all(state).items()):
        if vote := ballot.nomination:
            nominee = nominees.setdefault((vote.seat, vote.filename), Nominee(vote.seat, vote.filename))
            nominee.voters.append(voter)
            if vote.inferred:
                nominee.inferred.append(voter)
    return sorted(nominees.values(), key=lambda nominee: -len(nominee.voters))
