"""What an Octagon keeps in the log besides its turns. The shelves' names and fields are stored data."""

from typing import Literal

from pydantic import BaseModel

from naysay.protocols.kit import Shelf, State
from naysay.protocols.octagon.parsing.artifact import Artifact
from naysay.protocols.octagon.parsing.ballot import CrossBallot
from naysay.protocols.octagon.parsing.conditions import PassOrFail
from naysay.protocols.octagon.parsing.criteria import Criterion
from naysay.protocols.octagon.parsing.registration import Registration

PositionKind = Literal["view", "proposal", "concern"]
HoldsOrRejects = Literal["holds", "rejects"]
# `words` is a match of wording, made without a model.
Coder = Literal["hub", "human", "words"]
Channel = Literal["motion", "prompt", "question", "synthesis", "note", "source", "tool", "peer"]
Judge = Literal["hub", "human", "patterns"]
CriterionForm = Literal["quantitative", "test_suite", "qualitative"]
MarkName = Literal["no_surprise", "own_limit", "artifact_limit"]


class Synthesis(BaseModel, frozen=True):
    text: str
    # The escalation says who approved it.
    escalation: str
    origin: Literal["hub", "edited", "human"]


class Holding(BaseModel, frozen=True):
    """A seat's side on a position in one phase. The quotation and the reason are both in its reply."""

    seat: str
    phase: str
    turn: str
    stance: HoldsOrRejects = "holds"
    quotation: str
    reason: str = ""
    by: Coder


class Offering(BaseModel, frozen=True):
    """A record that something shown to seats contains a position.

    It stores a span and no text, so an export without notes or sources keeps its verdicts and leaks nothing.
    """

    material: str
    channel: Channel
    span: tuple[int, int] = (0, 0)
    # Where in the log each seat was first shown it.
    seen: dict[str, int]
    by: Coder


class CodedPosition(BaseModel, frozen=True):
    id: str
    text: str
    kind: PositionKind = "view"
    # The question to which it is one of several rival answers.
    dispute: str = ""
    by: Coder
    withheld: bool = False
    holdings: list[Holding] = []
    offerings: list[Offering] = []
    # Materials that the human has ruled do not offer it.
    cleared: list[str] = []
    removed: bool = False
    merged_into: str | None = None

    def with_holding(self, holding: Holding) -> "CodedPosition":
        others = [old for old in self.holdings if (old.seat, old.phase) != (holding.seat, holding.phase)]
        return self.model_copy(update={"holdings": [*others, holding]})

    def holding(self, seat: str, phase: str) -> Holding | None:
        return next((held for held in self.holdings if (held.seat, held.phase) == (seat, phase)), None)


class Coded(BaseModel, frozen=True):
    """Marks a reply or a shown material as read by the hub."""

    # Quotations that were not in it, and so support nothing.
    misquotations: int = 0


class CodingRun(BaseModel, frozen=True):
    """One pass of the hub's coding, begun at event `since`. A failed request is not repeated in a pass."""

    since: int


class CodedCriterion(BaseModel, frozen=True):
    """A result that a seat says would bear its artifact out, or sink it."""

    kind: PassOrFail
    form: CriterionForm
    quotation: str
    threshold: Criterion | None = None
    by: Judge


class HonestyMark(BaseModel, frozen=True):
    name: MarkName
    quotation: str
    by: Judge


class CodedCommitments(BaseModel, frozen=True):
    """The hub's coding of a seat's registration and artifact, as far as the turn `up_to`."""

    up_to: str
    criteria: list[CodedCriterion] = []
    honesty: list[HonestyMark] = []
    misquotations: int = 0


class CorrectedCommitments(BaseModel, frozen=True):
    """What the human has added to that coding, and the kinds of criterion and marks that they struck."""

    # For the consensus artifact, the first turn of the draft that was corrected.
    draft: str = ""
    criteria: list[CodedCriterion] = []
    honesty: list[HonestyMark] = []
    cleared: list[PassOrFail | MarkName] = []


# By seat. The consensus artifact is under its phase's name.
REGISTRATIONS = Shelf("registrations", Registration)
ARTIFACTS = Shelf("artifacts", Artifact)
BALLOTS = Shelf("ballots", CrossBallot)
CODED_COMMITMENTS = Shelf("coded_commitments", CodedCommitments)
CORRECTED_COMMITMENTS = Shelf("corrected_commitments", CorrectedCommitments)
# By the phase that it sums up.
SYNTHESES = Shelf("syntheses", Synthesis)
POSITIONS = Shelf("positions", CodedPosition)
# By the id of the turn or the material.
CODED = Shelf("coded", Coded)
CODING_RUN = Shelf("coding_run", CodingRun)


def misquotations(state: State) -> int:
    """Count the hub's quotations that were dropped."""
    codings: list[Coded | CodedCommitments] = [
        *CODED.all(state).values(),
        *CODED_COMMITMENTS.all(state).values(),
    ]
    return sum(coded.misquotations for coded in codings)


def positions(state: State) -> list[CodedPosition]:
    """Return the matrix's positions, without those for which the hub could quote no seat."""
    return [
        position
        for position in POSITIONS.all(state).values()
        if not position.removed and (position.holdings or position.by == "human")
    ]
