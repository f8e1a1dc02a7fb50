"""What the human can ask of a session. The screen, the CLI and the Python API all submit these."""

from dataclasses import dataclass
from typing import Literal

from naysay.config.models import SeatSpec
from naysay.session.values import CheckKind, Choice, Fate, QuestionStatus, Source


@dataclass(frozen=True)
class Pause:
    """Pause the session: replies that are streaming finish, and nothing new is sent."""

    paused: bool = True


@dataclass(frozen=True)
class StepOnce:
    """Send one step's requests, and stay paused."""


@dataclass(frozen=True)
class SetPace:
    """Pause before each new round."""

    hold_rounds: bool


@dataclass(frozen=True)
class AddNote:
    text: str
    to: str | None = None
    by: Literal["human", "agent"] = "human"


@dataclass(frozen=True)
class AskFollowUp:
    """Put a question to one seat or all, after the end. `budget_usd` raises the budget for it."""

    text: str
    to: str | None = None
    budget_usd: float | None = None


@dataclass(frozen=True)
class StopSeat:
    seat: str


@dataclass(frozen=True)
class RetrySeat:
    """Start the seat's open or just-failed turn again, and bring the seat back if it sits out."""

    seat: str


@dataclass(frozen=True)
class ReplaceSeat:
    seat: str
    spec: SeatSpec


@dataclass(frozen=True)
class PasteReply:
    seat: str
    text: str


@dataclass(frozen=True)
class AttachSource:
    source: Source


@dataclass(frozen=True)
class AskQuestion:
    text: str
    to: str | None = None


@dataclass(frozen=True)
class EditQuestion:
    """Reword, readdress, drop (`dropped`), resolve (`resolved`) or reopen (`queued`) a question."""

    id: str
    text: str | None = None
    status: QuestionStatus | None = None
    to: str | None = None


@dataclass(frozen=True)
class MoveQuestion:
    id: str
    places: int


@dataclass(frozen=True)
class AddClaim:
    text: str


@dataclass(frozen=True)
class ChallengeClaim:
    claim: str
    problem: str
    evidence: str = ""


@dataclass(frozen=True)
class VerifyClaim:
    claim: str
    source: str


@dataclass(frozen=True)
class RuleOnClaim:
    claim: str
    fate: Fate
    reason: str = ""


@dataclass(frozen=True)
class RuleOnChallenge:
    challenge: str
    substantive: bool
    reason: str = ""


@dataclass(frozen=True)
class Rule:
    """Rule on a check, a challenge or a claim, whatever a reader said.

    A check: `supports`, `contradicts` or `neither`. A challenge: `substantive` or `not_substantive`.
    A claim: a fate, a verdict if it is the human's, or `narrows` or `gives_up` if it was reworded.
    """

    id: str
    ruling: str
    reason: str = ""


@dataclass(frozen=True)
class RunCheck:
    """The human's own check of a claim. With `replaces`, it is an edit of that check, which is struck."""

    kind: CheckKind
    body: str
    claim: str | None = None
    replaces: str | None = None


@dataclass(frozen=True)
class StrikeCheck:
    check: str
    reason: str = ""


@dataclass(frozen=True)
class RunPython:
    """The moderator's own run, on the sources. The seats see it only after `ShareRun`."""

    code: str


@dataclass(frozen=True)
class ShareRun:
    """Show the code and output of one of the moderator's runs to every seat, from its next turn."""

    id: str


@dataclass(frozen=True)
class MergePositions:
    """Rule that `position` is `into` in other words."""

    position: str
    into: str


@dataclass(frozen=True)
class SplitPosition:
    """Give that seat's answer a position of its own. With no seat, undo the position's merges."""

    position: str
    seat: str | None = None


@dataclass(frozen=True)
class NoteOwnAnswer:
    """Keep the moderator's own answer with the session. The seats never see it."""

    text: str


@dataclass(frozen=True)
class SetCheckable:
    checkable: bool


@dataclass(frozen=True)
class Extend:
    """Raise a limit. A session that finished at its limit goes on."""

    budget_usd: float | None = None
    max_exchanges: int | None = None


@dataclass(frozen=True)
class Decide:
    """Answer every escalation that waits, with `approve` or an action that one of them offers."""

    choice: Choice
    note: str = ""
    by: Literal["human", "policy"] = "human"


@dataclass(frozen=True)
class Act:
    """Take one of the protocol's actions (`Protocol.actions`) at any time, such as `rotate`."""

    choice: Choice


@dataclass(frozen=True)
class End:
    """Close the session with its result, once the replies that are streaming have finished."""

    by: Literal["human", "policy"] = "human"


Command = (
    Pause
    | StepOnce
    | SetPace
    | AddNote
    | AskFollowUp
    | StopSeat
    | RetrySeat
    | ReplaceSeat
    | PasteReply
    | AttachSource
    | AskQuestion
    | EditQuestion
    | MoveQuestion
    | AddClaim
    | ChallengeClaim
    | VerifyClaim
    | RuleOnClaim
    | RuleOnChallenge
    | Rule
    | RunCheck
    | StrikeCheck
    | RunPython
    | ShareRun
    | MergePositions
    | SplitPosition
    | NoteOwnAnswer
    | SetCheckable
    | Extend
    | Decide
    | Act
    | End
)
