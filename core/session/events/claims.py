"""Events of claims, challenges, checks, forks and the hub queue."""

from naysay.session.events.base import Event, event
from naysay.session.values import (
    Bearing,
    ChallengeStatus,
    CheckKind,
    CheckResult,
    Confidence,
    Fate,
    Origin,
    QuestionStatus,
    Rewording,
    Stakes,
)


@event("claim_made")
class ClaimMade(Event):
    id: str
    seat: str
    text: str
    origin: Origin
    turn: str | None = None
    confidence: Confidence | float | None = None
    stakes: Stakes | None = None
    # Where the subject says it: the words, and their place or why they were not found.
    quotation: str = ""
    place: str = ""


@event("claim_revised")
class ClaimRevised(Event):
    """Narrowed to a new wording, or withdrawn if there is none."""

    id: str
    by: str
    wording: str | None = None
    turn: str | None = None


@event("rewording_ruled")
class RewordingRuled(Event):
    """A reader or the human says what a claim's present wording does to its original words."""

    id: str
    by: str
    ruling: Rewording
    reason: str = ""
    turn: str | None = None
    # False for a ruling that favours the reader's own side.
    counts: bool = True


@event("claim_verified")
class ClaimVerified(Event):
    """The moderator verifies a claim, and names a source."""

    id: str
    source: str


@event("claim_ruled")
class ClaimRuled(Event):
    id: str
    fate: Fate
    reason: str
    by: str


@event("challenge_made")
class ChallengeMade(Event):
    id: str
    seat: str
    target: str
    problem: str
    evidence: str
    origin: Origin
    passed_gate: bool
    gate_reason: str
    turn: str | None = None
    # The first challenge of the dispute that this one presses again.
    presses: str | None = None
    # Its form is sound, and `passed_gate` is only the patterns' reading, which a reader may reverse.
    provisional: bool = False


@event("challenge_ruled")
class ChallengeRuled(Event):
    id: str
    by: str
    substantive: bool
    reason: str


@event("challenge_answered")
class ChallengeAnswered(Event):
    id: str
    by: str
    status: ChallengeStatus
    text: str = ""
    turn: str | None = None


@event("fork_raised")
class ForkRaised(Event):
    id: str
    seat: str
    turn: str
    readings: tuple[str, ...]
    chosen: int | None = None


@event("fork_answered")
class ForkAnswered(Event):
    """A seat or the human takes one of a fork's readings, counted from 1."""

    id: str
    by: str
    chosen: int
    settles: bool


@event("flag_raised")
class FlagRaised(Event):
    id: str
    seat: str
    mode: str
    about: str
    turn: str
    reason: str = ""


@event("check_requested")
class CheckRequested(Event):
    id: str
    kind: CheckKind
    # The expression, the quotation or the code.
    body: str
    # The claim's or the answer's text, which the result must bear on.
    against: str
    by: str
    claim: str | None = None
    turn: str | None = None
    # With tests, the code passes when they do. Without, it computes from the attached data.
    tests: str | None = None
    # The tool call that it cites. That call's output is judged, and nothing runs again.
    run: str | None = None
    about: str = ""


@event("check_approved")
class CheckApproved(Event):
    """The human has read the code and lets it run with no sandbox."""

    id: str


@event("check_ended")
class CheckEnded(Event):
    id: str
    result: CheckResult


@event("check_ruled")
class CheckRuled(Event):
    """A reader or the human says what a check does to the wording that it was made against."""

    id: str
    by: str
    ruling: Bearing
    reason: str = ""
    turn: str | None = None
    # False for a ruling that favours the reader's own side.
    counts: bool = True


@event("check_struck")
class CheckStruck(Event):
    id: str
    reason: str


# The hub queue


@event("hub_budget_set")
class HubBudgetSet(Event):
    limit: int
    used: int = 0


@event("question_queued")
class QuestionQueued(Event):
    id: str
    # "hub", "human", or a seat's letter.
    asker: str
    text: str
    to: str | None = None
    turn: str | None = None
    # Whether it is paid for from the hub's budget.
    budgeted: bool = False


@event("question_changed")
class QuestionChanged(Event):
    id: str
    by: str
    status: QuestionStatus | None = None
    text: str | None = None
    to: str | None = None
    reply: str | None = None


@event("queue_reordered")
class QueueReordered(Event):
    ids: tuple[str, ...]
