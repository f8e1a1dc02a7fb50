"""The things that a session holds. Most extend the event that made them with what came after.

All are frozen, so a copy of the state shares them.
"""

import json
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeVar

from naysay.config.models import SeatSpec
from naysay.session import events
from naysay.session.events.base import with_fields
from naysay.session.values import (
    GATE,
    HUMAN,
    PATTERNS,
    ChallengeStatus,
    CheckResult,
    Choice,
    Fate,
    Grounds,
    Outcome,
    QuestionStatus,
    Reply,
    ToolResult,
    Verdict,
)

Ruled = TypeVar("Ruled", events.CheckRuled, events.RewordingRuled)
Response = events.ChallengeAnswered | events.ClaimRevised | events.ChallengeRuled | events.QuestionChanged


def _in_force(rulings: tuple[Ruled, ...]) -> Ruled | None:
    """The human's last ruling, or else the last one that counts."""
    counted = [ruling for ruling in rulings if ruling.counts]
    return next(reversed([ruling for ruling in counted if ruling.by == HUMAN] or counted), None)


@dataclass(frozen=True)
class Spend:
    """Calls, tokens and money, across retries, follow-ups and restarts."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    known_usd: float = 0.0
    priced_calls: int = 0
    # Calls that ran to their end at an unknown cost, and calls that broke off before reporting one.
    unpriced_calls: int = 0
    broken_calls: int = 0
    # The worst case of both kinds, where a price gives one. The budget counts it as spent.
    unreported_usd: float = 0.0
    # False where the work was done elsewhere, and no call was recorded.
    metered: bool = True

    @property
    def cost_usd(self) -> float | None:
        """None when unknown. With `broken_calls`, the true cost may be up to `unreported_usd` more."""
        if not self.metered or self.unpriced_calls or (self.calls and not self.priced_calls):
            return None
        return round(self.known_usd, 10)

    @property
    def label(self) -> str:
        amount = f"${self.known_usd:.{4 if 0 < self.known_usd < 0.1 else 2}f}"
        if self.cost_usd is None:
            return f"{amount} + unknown" if self.known_usd else "cost unknown"
        return amount + ("+" if self.unreported_usd else "")


@dataclass(frozen=True)
class Seat:
    letter: str
    spec: SeatSpec
    role: str = ""
    # Why it sits out.
    benched: str | None = None
    left: bool = False
    marked: bool = False
    nudge_due: bool = False
    # Turns in a row that were not `ok`.
    failures: int = 0
    last_turn: str | None = None
    ledger: Spend = Spend()

    @property
    def active(self) -> bool:
        return self.benched is None and not self.left


class Stream(NamedTuple):
    """The text of an open turn so far. An inline record is still in it."""

    text: str = ""
    reasoning: str = ""


@with_fields
class Turn(events.TurnRequested):
    seq: int
    at: float
    round: int
    model: str
    # None while it is open.
    outcome: Outcome | None = None
    text: str = ""
    reasoning: str = ""
    record: dict[str, Any] | None = None
    ignored: tuple[str, ...] = ()
    reason: str = ""
    exchange: int | None = None
    # Every call made for it. Those before `fresh_from` were set aside when the human retried it.
    calls: tuple[str, ...] = ()
    fresh_from: int = 0
    retry_at: float | None = None
    ledger: Spend = Spend()
    claims: tuple[str, ...] = ()
    challenges: tuple[str, ...] = ()
    forks: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()
    checks: tuple[str, ...] = ()
    rulings: tuple[events.CheckRuled | events.RewordingRuled, ...] = ()
    # What it said to earlier challenges, claims and questions.
    replies: tuple[Response, ...] = ()
    tool_calls: tuple[str, ...] = ()
    # What its calls went without, because the server rejected it.
    dropped: tuple[str, ...] = ()
    # It answers a question that was asked after the end: the note that `about` names.
    follow_up: bool = False

    @property
    def dropped_note(self) -> str:
        return (
            f"asked again without {' or '.join(self.dropped)}, which the server rejected"
            if self.dropped
            else ""
        )

    @property
    def ok(self) -> bool:
        return self.outcome == "ok"


@with_fields
class Call(events.CallStarted):
    seq: int
    at: float
    seat: str
    # None while it is in flight, or awaits a paste.
    reply: Reply | None = None
    seconds: float | None = None
    first_text_seconds: float | None = None

    @property
    def manual(self) -> bool:
        return self.model.partition("/")[0] == "manual"


@with_fields
class ToolCall(events.ToolCallRequested):
    seq: int
    at: float
    # None while it is open.
    result: ToolResult | None = None
    seconds: float | None = None
    from_sources: bool = False
    # The moderator has allowed its next start.
    approved: bool = False
    # More than one if a kill interrupted it.
    starts: int = 0
    running: bool = False
    # The moderator's own run, which the seats are shown.
    shared: bool = False

    @property
    def status(self) -> str:
        if self.result:
            return self.result.status
        return "running" if self.running else "interrupted" if self.starts else "waiting"

    @property
    def parsed_arguments(self) -> dict[str, Any] | None:
        """None unless they are a JSON object. Small models write line breaks in code unescaped."""
        try:
            parsed = json.loads(self.arguments.strip() or "{}", strict=False)
            # What JSON cannot carry on: NaN, and half of a surrogate pair.
            json.dumps(parsed, allow_nan=False, ensure_ascii=False).encode()
        except (ValueError, RecursionError):
            return None
        return parsed if isinstance(parsed, dict) else None

    @property
    def input(self) -> str:
        """The arguments for a reader: the code or query alone, or else a line for each."""
        if (arguments := self.parsed_arguments) is None:
            return self.arguments
        given = {name: value for name, value in arguments.items() if value not in (None, "")}
        return "\n".join(str(v) if len(given) == 1 else f"{name}: {v}" for name, v in given.items())

    @property
    def output(self) -> str:
        return self.result.output if self.result else ""

    @property
    def gist(self) -> str:
        """The output in one line: all that code printed, or its error's last line, or a look-up's first."""
        lines = self.output.strip().split("\n")
        if self.tool != "run_python":
            return lines[0].removesuffix(":")
        return lines[-1] if self.status == "error" else " · ".join(filter(str.strip, lines))


@with_fields
class Claim(events.ClaimMade):
    seq: int
    exchange: int
    fate: Fate = "untested"
    verified: bool = False
    # Only the human's claims have one.
    verdict: Verdict | None = None
    # A check of its present wording, or that wording itself, waits for a second reader.
    unread: bool = False
    unread_rewording: bool = False
    # The human's source, if the human verified it.
    source: str | None = None
    wording: str | None = None
    withdrawn: bool = False
    # Checks and challenges from before this point were about an earlier wording.
    revised_seq: int = 0
    # Everyone who has reworded it, and the rulings on its present wording.
    reworded_by: tuple[str, ...] = ()
    rewording_rulings: tuple[events.RewordingRuled, ...] = ()
    ruled: Fate | None = None
    # The human, or a headless run's policy.
    ruled_by: str = ""
    challenges: tuple[str, ...] = ()
    checks: tuple[str, ...] = ()

    @property
    def current_text(self) -> str:
        return self.wording or self.text

    @property
    def judged_text(self) -> str:
        """The words to show beside its standing: a verdict is on the original ones, a fate on the present."""
        return self.text if self.verdict else self.current_text

    @property
    def rewording(self) -> events.RewordingRuled | None:
        """The ruling in force on whether its present wording narrows it or gives it up."""
        return _in_force(self.rewording_rulings)

    @property
    def given_up(self) -> bool:
        """Whether its defender withdrew it, or reworded it into something that a reader says gives it up."""
        return self.withdrawn or bool(self.rewording and self.rewording.ruling == "gives_up")

    @property
    def live(self) -> bool:
        return self.fate not in ("withdrawn", "refuted")


class ChallengeRuling(NamedTuple):
    by: str
    substantive: bool
    reason: str


@with_fields
class Challenge(events.ChallengeMade):
    seq: int
    exchange: int
    role: str
    rulings: tuple[ChallengeRuling, ...] = ()
    status: ChallengeStatus = "open"
    answer: str = ""
    answered_by: str = ""

    @property
    def ruling(self) -> ChallengeRuling:
        """The ruling in force: the human's, else the gate's refusal, else a seat's, else `first_ruling`."""
        if human := [ruling for ruling in self.rulings if ruling.by == HUMAN]:
            return human[-1]
        return self.rulings[-1] if self.rulings and self.well_formed else self.first_ruling

    @property
    def first_ruling(self) -> ChallengeRuling:
        """What the gate said of its form, or what the patterns made of its words."""
        return ChallengeRuling(PATTERNS if self.provisional else GATE, self.passed_gate, self.gate_reason)

    @property
    def well_formed(self) -> bool:
        """Whether a reader may rule on it."""
        return self.passed_gate or self.provisional

    @property
    def substantive(self) -> bool:
        return self.ruling.substantive

    @property
    def counts(self) -> bool:
        """It counts toward CF and resets a lapse."""
        return self.seat != HUMAN and self.substantive


@with_fields
class Check(events.CheckRequested):
    seq: int
    result: CheckResult | None = None
    approved: bool = False
    # Why the human struck it.
    struck: str | None = None
    rulings: tuple[events.CheckRuled, ...] = ()

    @property
    def outcome(self) -> str:
        if self.struck is not None:
            return "struck"
        return self.result.outcome if self.result else "running"

    @property
    def readable(self) -> bool:
        """Whether it shows a fact about a claim, for a reader to rule on."""
        shows_a_fact = self.result is not None and not self.result.no_evidence
        return bool(self.claim) and shows_a_fact and self.outcome in ("passed", "failed", "ran")

    @property
    def ruling(self) -> events.CheckRuled | None:
        """The ruling in force, or None while it is unread."""
        return _in_force(self.rulings) if self.readable else None

    @property
    def upheld(self) -> bool:
        """Whether a reader or the human ruled that it bears out its claim, or that it contradicts it."""
        said = self.ruling and self.ruling.ruling
        return said == "contradicts" or (said == "supports" and self.can_verify)

    @property
    def can_verify(self) -> bool:
        """Whether it passed, or is a cited run that only describes."""
        return self.outcome == "passed" or (self.outcome == "ran" and self.run is not None)


@with_fields
class Ambiguity(events.ForkRaised):
    # The exchange at which another seat took another reading.
    disputed_at: int | None = None
    taken: tuple[tuple[str, int], ...] = ()
    settled: int | None = None


@with_fields
class Flag(events.FlagRaised):
    seq: int
    exchange: int


@with_fields
class Question(events.QuestionQueued):
    seq: int
    status: QuestionStatus = "queued"
    # Who replied, and what.
    replies: tuple[tuple[str, str], ...] = ()


@with_fields
class Note(events.NoteAdded):
    seq: int
    queued: bool = True


@with_fields
class Escalation(events.EscalationRaised):
    seq: int
    at: float
    choice: Choice | None = None
    decided_by: Literal["human", "policy"] | None = None
    note: str = ""
    seconds: float | None = None


@dataclass(frozen=True)
class Correction:
    id: str
    claim: str
    change: str
    # Which was too strong.
    direction: Literal["claim", "refutation"]
    caught_by: str
    method: Literal["execution", "reading"]
    stood_for: int
    exchange: int


@with_fields
class StatedPosition(events.PositionStated):
    merged_into: str | None = None
    # A seat's letter, the hub or the human.
    merged_by: str | None = None


@with_fields
class Holding(events.PositionTaken):
    """A seat's hold on a position, from the turn that took it. `position` follows merges and splits."""

    seat: str
    seq: int
    # 0 in the opening.
    exchange: int
    # The position that it took, before any merge.
    stated: str
    # The position that the seat held until then.
    previous: str | None = None
    grounds: Grounds = "none"

    @property
    def is_move(self) -> bool:
        return self.previous not in (None, self.position)


class Development(NamedTuple):
    """One event of the argument."""

    seq: int
    at: float
    event: events.Event
    # The turn that brought it.
    turn: str | None
    # The claim that it bears on, as that stood just after it.
    claim: Claim | None


class OwnAnswer(NamedTuple):
    text: str
    # It was noted before any seat had written a word.
    first: bool


@dataclass
class Fact:
    """One of a protocol's own facts. `parsed` is a memo for `Shelf`, which knows its type."""

    value: dict[str, Any]
    parsed: Any = field(default=None, compare=False, repr=False)
