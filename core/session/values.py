"""The vocabulary that events are written in."""

from dataclasses import dataclass, field
from typing import Any, Literal

HUB = "hub"
HUMAN = "human"
# Why a turn that was open at the end was stopped.
ENDED = "the session was ended"

Origin = Literal["organic", "adversarial", "audit", "human"]
Outcome = Literal["ok", "empty", "refused", "truncated", "incomplete", "unreadable", "failed", "stopped"]
Status = Literal["running", "parked", "interrupted", "finished", "failed"]
Confidence = Literal["high", "medium", "low", "ungrounded"]
Stakes = Literal["high", "medium", "low"]
Fate = Literal["stands", "narrowed", "withdrawn", "refuted", "contested", "untested"]
QuestionStatus = Literal["queued", "asked", "answered", "resolved", "open", "dropped"]
ChallengeStatus = Literal["open", "accepted", "rebutted", "withdrawn", "contested"]
CheckKind = Literal["arithmetic", "quote", "code"]
CheckOutcome = Literal["passed", "failed", "invalid", "not_run"]
Band = Literal["healthy", "caution", "warning", "critical"]
Part = Literal["afr", "cf", "evr", "fdi"]
Need = Literal["seat", "claim", "text", "model", "amount"]
Purpose = Literal["prose", "record", "embedding"]
# `cut` is a stream that broke off; `interrupted` one whose process went away.
Ending = Literal["stop", "length", "refused", "cut", "error", "stopped", "interrupted"]
FaultKind = Literal["key", "quota", "model", "overflow", "request", "rate", "server", "network", "timeout"]

PARTS: tuple[Part, ...] = ("afr", "cf", "evr", "fdi")


@dataclass(frozen=True)
class Prompt:
    system: str
    user: str
    # How many leading characters of `user` repeat from call to call, for a provider's prompt cache.
    stable: int = 0

    @property
    def text(self) -> str:
        return f"{self.system}\n\n{self.user}".strip()


@dataclass(frozen=True)
class RecordSpec:
    """How a turn's record is asked for."""

    name: str
    schema: dict[str, Any]
    instruction: str
    # The turn is `ok` without it.
    optional: bool = False


@dataclass(frozen=True)
class Usage:
    """Cached tokens are among the input tokens, and reasoning tokens among the output tokens."""

    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    reasoning_tokens: int = 0


@dataclass(frozen=True)
class Fault:
    kind: FaultKind
    # With the provider's own words and what to do next, and never with a key.
    message: str
    retryable: bool = False
    status: int | None = None
    retry_after: float | None = None
    # The window that the server named, for an overflow.
    context: int | None = None


@dataclass(frozen=True)
class Reply:
    """What one attempt at a call brought back."""

    ending: Ending
    text: str = ""
    reasoning: str = ""
    usage: Usage | None = None
    # None is unknown. An attempt that was turned away before any output costs 0.
    cost_usd: float | None = None
    served: str | None = None
    fingerprint: str | None = None
    upstream: str | None = None
    fault: Fault | None = None
    vector: tuple[float, ...] = ()


@dataclass(frozen=True)
class Source:
    """A document or table, as text. A table is always UTF-8 CSV with commas and one header row."""

    name: str
    text: str
    sha256: str
    role: Literal["evidence", "subject"] = "evidence"
    form: Literal["text", "table", "pdf"] = "text"
    # Stands for a large table in prompts: its columns, its size and a sample.
    digest: str = ""
    # Where each page of a PDF starts in `text`.
    pages: tuple[int, ...] = ()
    withheld: bool = False
    # What was decided or left out in reading the file, a sentence each. They may quote it.
    notes: tuple[str, ...] = ()

    @property
    def separator(self) -> str:
        """What separates the cells in the copy of a table that code opens: what its name promises."""
        return {"tsv": "\t", "tab": "\t", "psv": "|"}.get(self.name.rpartition(".")[2].lower(), ",")

    @property
    def layout(self) -> str:
        """How a table's file is laid out, for a seat that writes code. Empty for any other source."""
        if self.form != "table":
            return ""
        if self.separator == ",":
            return "comma-separated UTF-8, one header row"
        name = "tab" if self.separator == "\t" else "pipe"
        return f"the file is {name}-separated UTF-8, one header row; shown here with commas"


@dataclass(frozen=True)
class CheckResult:
    outcome: CheckOutcome
    # One line for a chip, such as "90/120 = 0.75".
    detail: str
    # It bears on the claim: a pass verifies it, and a failure refutes it.
    decisive: bool = False
    output: str = ""
    # The SHA-256 of each data file that the code read, by name.
    data: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Choice:
    """An action, with whatever it needs."""

    action: str
    seat: str | None = None
    claim: str | None = None
    text: str | None = None
    model: str | None = None
    amount: float | None = None


@dataclass(frozen=True)
class Offer:
    """An action held out to the human. `choice` holds its defaults, and `needs` what to ask for."""

    label: str
    choice: Choice
    needs: tuple[Need, ...] = ()
    # A headless policy may take it. Never so for money, code, retries or the human's own words.
    automatic: bool = True


@dataclass(frozen=True)
class Position:
    seat: str
    text: str
    evidence: str = ""


@dataclass(frozen=True)
class GaugeReading:
    """The gauge at one moment. A part that could not be measured is None."""

    exchange: int = 0
    afr: float | None = None
    cf: float | None = None
    evr: float | None = None
    fdi: float | None = None
    cch: float | None = None
    cch_raw: float | None = None
    band: Band | None = None
    since_challenge: int = 0
    warming_up: bool = True
    # By pair of seats, such as "AB".
    distances: dict[str, float] = field(default_factory=dict)
    distance_by: Literal["words", "embeddings"] = "words"
    formula: int = 1
