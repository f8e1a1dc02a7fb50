"""The panel's own facts. Their shelves and fields are stored in the log."""

from typing import Literal

from naysay.config.models import Config, SeatSpec
from naysay.protocols.kit import Shelf, State

Side = Literal["ready", "not ready", "unreadable", "abstained"]
How = Literal["assembled", "revised", "corrected"]


class Part(Config):
    id: str
    text: str
    drafters: tuple[str, ...] = ()
    # The turn of the draft that goes into the answer.
    kept: str | None = None


class Version(Config):
    """One wording of the answer."""

    id: str
    text: str
    author: str
    turn: str
    how: How
    # The claim that stands for the answer as a whole.
    claim: str | None = None
    # The version that it was to replace, and the challenges that it met.
    follows: str | None = None
    accepted: tuple[str, ...] = ()
    why: str = ""
    # Why it did not become the answer.
    refused: str | None = None


class Cast(Config):
    """One seat's vote."""

    seat: str
    stance: Side
    objection: str = ""
    weight: float = 0
    turn: str | None = None


class Ballot(Config):
    version: str
    round: int
    votes: tuple[Cast, ...]
    quorum: bool
    agreed: bool
    # The share of the weight that is ready, and the labs behind it.
    share: float
    labs: int

    def seats(self, *stances: Side) -> list[str]:
        return [vote.seat for vote in self.votes if vote.stance in stances]

    @property
    def objections(self) -> list[Cast]:
        return [vote for vote in self.votes if vote.stance == "not ready" and vote.objection]


class Leeway(Config):
    """How far the panel may go before it calls the human, who can grant more."""

    last_round: int
    # The hub's turns and the author's corrections count from this point in the log.
    since: int = 0


class Reserves(Config):
    seats: tuple[SeatSpec, ...] = ()


class RestatedAnswer(Config):
    by: str


class Digest(Config):
    """What the catalogue held on a model when the session began, in words that do not name it."""

    text: str


class PilotRun(Config):
    """What an imported pilot record says of itself. Its gates stand, as its harness had other rules."""

    gates: dict[str, bool]
    correct: bool | None
    detail: str | None
    calls: int | None
    tokens: int | None
    cost: float | None
    seconds: float | None


PARTS = Shelf("panel.parts", Part)
VERSIONS = Shelf("panel.versions", Version)
BALLOTS = Shelf("panel.ballots", Ballot)
LEEWAY = Shelf("panel.leeway", Leeway)
RESERVES = Shelf("panel.reserves", Reserves)
# By the id of the invalid check.
RESTATEMENTS = Shelf("panel.restatements", RestatedAnswer)
# By model.
DIGESTS = Shelf("panel.digests", Digest)
PILOT = Shelf("panel.pilot", PilotRun)


def adopted(state: State) -> list[Version]:
    """The versions that became the answer, oldest first."""
    return [version for version in VERSIONS.all(state).values() if not version.refused]


def current(state: State) -> Version | None:
    return next(reversed(adopted(state)), None)


def answer(state: State) -> Version:
    """For the phases that follow assembly."""
    return adopted(state)[-1]


def last_ballot(state: State) -> Ballot | None:
    return next(reversed(BALLOTS.all(state).values()), None)


def standing_ballot(state: State) -> Ballot | None:
    """The last vote, if it was this roster's and on the answer as it stands."""
    ballot, version = last_ballot(state), current(state)
    # The pilot did not vote again on a corrected answer.
    if not ballot or not version or (ballot.version != version.id and not PILOT.get(state)):
        return None
    return ballot if all(not state.seats[vote.seat].left for vote in ballot.votes) else None


def leeway(state: State) -> Leeway:
    return LEEWAY.get(state) or Leeway(last_round=state.round)
