"""The panel's own facts. Their shelves and fields are stored in the log."""

from typing import Literal

from naysay.config.models import Config, SeatSpec
from naysay.protocols.kit import Shelf, State

VoteStance = Literal["ready", "not ready", "unreadable", "abstained"]
How = Literal["assembled", "revised", "corrected"]


class RequestPart(Config):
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


class SeatVote(Config):
    """One seat's vote."""

    seat: str
    stance: VoteStance
    objection: str = ""
    weight: float = 0
    turn: str | None = None


class Ballot(Config):
    version: str
    round: int
    votes: tuple[SeatVote, ...]
    quorum: bool
    agreed: bool
    # The share of the weight that is ready, and the labs behind it, if all are known.
    share: float
    labs: int | None

    def seats(self, *stances: VoteStance) -> list[str]:
        return [vote.seat for vote in self.votes if vote.stance in stances]

    @property
    def objections(self) -> list[SeatVote]:
        return [vote for vote in self.votes if vote.stance == "not ready" and vote.objection]


class RoundLimits(Config):
    """The limits at which the panel calls the human, who can raise them."""

    last_round: int
    # The hub's turns and the author's corrections count from this point in the log.
    since: int = 0


class Reserves(Config):
    seats: tuple[SeatSpec, ...] = ()


class RestatedCheck(Config):
    by: str


class Digest(Config):
    """A model's catalogue counts when the session began, worded without its name."""

    text: str


class PilotRun(Config):
    """The totals of an imported pilot record. Its gates are kept as recorded, since its rules differed."""

    gates: dict[str, bool]
    correct: bool | None
    detail: str | None
    calls: int | None
    tokens: int | None
    cost: float | None
    seconds: float | None


PARTS = Shelf("panel.parts", RequestPart)
VERSIONS = Shelf("panel.versions", Version)
BALLOTS = Shelf("panel.ballots", Ballot)
ROUND_LIMITS = Shelf("panel.leeway", RoundLimits)
RESERVES = Shelf("panel.reserves", Reserves)
# By the id of the invalid check.
RESTATEMENTS = Shelf("panel.restatements", RestatedCheck)
# By model.
DIGESTS = Shelf("panel.digests", Digest)
PILOT = Shelf("panel.pilot", PilotRun)


def adopted(state: State) -> list[Version]:
    """The versions that became the answer, oldest first."""
    return [version for version in VERSIONS.all(state).values() if not version.refused]


def current(state: State) -> Version | None:
    return next(reversed(adopted(state)), None)


def answer(state: State) -> Version:
    """Return the current version. Call it only after assembly, when there is one."""
    return adopted(state)[-1]


def last_ballot(state: State) -> Ballot | None:
    return next(reversed(BALLOTS.all(state).values()), None)


def standing_ballot(state: State) -> Ballot | None:
    """Return the last vote if it was on the current answer and by the current roster."""
    ballot, version = last_ballot(state), current(state)
    # The pilot did not vote again on a corrected answer.
    if not ballot or not version or (ballot.version != version.id and not PILOT.get(state)):
        return None
    return ballot if all(not state.seats[vote.seat].left for vote in ballot.votes) else None


def round_limits(state: State) -> RoundLimits:
    return ROUND_LIMITS.get(state) or RoundLimits(last_round=state.round)
