"""The value types that events hold."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal

from naysay.session.parts import Message, Part, joined

HUB = "hub"
HUMAN = "human"
# Who else rules on a challenge: the gate on its form, and the patterns, provisionally, on its words.
GATE, PATTERNS = "gate", "patterns"
# How the gate's reason begins for a copy of an earlier challenge.
REPEATS = "it repeats"
# Why a turn that was open at the end was stopped.
ENDED = "the session was ended"
# The phase of a turn that answers a question asked after the end.
FOLLOW_UP = "follow-up"
# The `ref` of a prompt's part that quotes the session's result.
RESULT_REF = "result"

Origin = Literal["organic", "adversarial", "audit", "human"]
Outcome = Literal["ok", "empty", "refused", "truncated", "incomplete", "unreadable", "failed", "stopped"]
Status = Literal["running", "parked", "interrupted", "finished", "failed"]
Confidence = Literal["high", "medium", "low", "ungrounded"]
Stakes = Literal["high", "medium", "low"]
Fate = Literal["stands", "narrowed", "withdrawn", "refuted", "contested", "untested"]
# On the original words of one of the human's claims.
Verdict = Literal["holds", "reword", "wrong", "disputed", "untested"]
QuestionStatus = Literal["queued", "asked", "answered", "resolved", "open", "dropped"]
ChallengeStatus = Literal["open", "accepted", "rebutted", "withdrawn", "contested"]
CheckKind = Literal["arithmetic", "quote", "code"]
# `ran` is code whose output describes the data, and neither confirms nor denies the claim's figure.
CheckOutcome = Literal["passed", "failed", "ran", "invalid", "not_run"]
# `declined` by the moderator, or `stopped` with its turn.
ToolStatus = Literal["ok", "error", "declined", "stopped"]
# What a reader says that a check does to a claim, and that a new wording does to the old one.
Bearing = Literal["supports", "contradicts", "neither"]
Rewording = Literal["narrows", "gives_up"]
# What a seat changed its position on.
Grounds = Literal["evidence", "argument", "none"]
Band = Literal["healthy", "caution", "warning", "critical"]
GaugePart = Literal["afr", "cf", "evr", "fdi"]
Need = Literal["seat", "claim", "text", "model", "amount"]
Purpose = Literal["prose", "record", "embedding"]
# `cut` is a stream that broke off; `interrupted` one whose process went away.
Ending = Literal["stop", "length", "refused", "cut", "error", "stopped", "interrupted"]
FaultKind = Literal["key", "quota", "model", "overflow", "request", "rate", "server", "network", "timeout"]
# What a request went without, because the server rejected it.
Dropped = Literal["tools", "images", "temperature", "effort"]

PARTS: tuple[GaugePart, ...] = ("afr", "cf", "evr", "fdi")


@dataclass(frozen=True)
class Prompt:
    """What a call sends: `Prompt(messages=…)`, or `Prompt(system, user)` for plain text."""

    messages: tuple[Message, ...]

    def __init__(
        self, system: str = "", user: str = "", *, messages: Iterable[Message] | None = None
    ) -> None:
        if messages is None:
            asked = Message("user", (Part("text", user),))
            messages = (Message("system", (Part("text", system),)), asked) if system else (asked,)
        object.__setattr__(self, "messages", tuple(messages))

    @property
    def parts(self) -> list[Part]:
        return [part for message in self.messages for part in message.parts]

    @property
    def system(self) -> str:
        return "\n\n".join(message.text for message in self.messages if message.role == "system")

    @property
    def user(self) -> str:
        """The text of every message but the system's."""
        return "\n\n".join(message.text for message in self.messages if message.role != "system")

    @property
    def text(self) -> str:
        return "\n\n".join(message.text for message in self.messages).strip()

    @property
    def stable(self) -> int:
        """How many leading characters of `user` repeat in every prompt: those up to the first stable part."""
        parts = next((message.parts for message in self.messages if message.role != "system"), ())
        return next((len(joined(parts[: n + 1])) for n, part in enumerate(parts) if part.stable), 0)


@dataclass(frozen=True)
class RecordSpec:
    """How a turn's record is asked for."""

    name: str
    schema: dict[str, Any]
    instruction: str
    # The turn is `ok` without it.
    optional: bool = False


@dataclass(frozen=True)
class ToolSpec:
    """A tool as a model is told of it."""

    name: str
    description: str
    # A JSON Schema for the object that holds its arguments.
    parameters: dict[str, Any]


@dataclass(frozen=True)
class ToolResult:
    """What a tool call gave. `ok` says that it ran, and nothing about any claim."""

    status: ToolStatus
    # All that the seat reads.
    output: str
    # The SHA-256 of each source that it read, by name.
    data: dict[str, str] = field(default_factory=dict)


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
    """What one attempt at a call brought back. Make it from `parts`, or from plain `text` and `reasoning`."""

    ending: Ending
    # In the order that they came.
    parts: tuple[Part, ...] = ()
    usage: Usage | None = None
    # None is unknown. An attempt that was turned away before any output costs 0.
    cost_usd: float | None = None
    served: str | None = None
    fingerprint: str | None = None
    upstream: str | None = None
    fault: Fault | None = None
    vector: tuple[float, ...] = ()
    dropped: tuple[Dropped, ...] = ()
    # Where the cost is unknown for want of a price, what the budget counts in its place.
    most_usd: float | None = None

    def __init__(
        self,
        ending: Ending,
        text: str = "",
        reasoning: str = "",
        usage: Usage | None = None,
        cost_usd: float | None = None,
        served: str | None = None,
        fingerprint: str | None = None,
        upstream: str | None = None,
        fault: Fault | None = None,
        vector: tuple[float, ...] = (),
        *,
        parts: Iterable[Part] = (),
        dropped: tuple[Dropped, ...] = (),
        most_usd: float | None = None,
    ) -> None:
        plain = [part for part in (Part("reasoning", reasoning), Part("text", text)) if part.text]
        vars(self).update(
            ending=ending,
            parts=(*plain, *parts),
            usage=usage,
            cost_usd=cost_usd,
            served=served,
            fingerprint=fingerprint,
            upstream=upstream,
            fault=fault,
            vector=vector,
            dropped=dropped,
            most_usd=most_usd,
        )

    @property
    def text(self) -> str:
        return joined(part for part in self.parts if part.kind == "text")

    @property
    def reasoning(self) -> str:
        return joined(part for part in self.parts if part.kind == "reasoning")


@dataclass(frozen=True)
class Region:
    """A stretch of a source's text that is cited in its own way. It runs to the next region's start."""

    start: int
    # Such as "section “Results”" or "cell 4".
    label: str = ""
    # The file that it came from, where that is not the source's name.
    file: str = ""
    # The line of that file, or the row of that sheet, at which it starts. With 0, none is cited.
    line: int = 0
    # What is counted from its start. Paragraphs are counted from its heading, whatever `line` is.
    unit: Literal["line", "row", "paragraph"] = "line"


@dataclass(frozen=True)
class SourceImage:
    """A figure, alone or inside a draft."""

    # What the source's text calls it, such as "image 2", or the page of a PDF that it shows.
    name: str
    media_type: str
    # In base64.
    data: str
    width: int
    height: int


@dataclass(frozen=True)
class Source:
    """A document or table, as text. A table is always UTF-8 CSV with commas and one header row."""

    name: str
    text: str
    sha256: str
    role: Literal["evidence", "subject"] = "evidence"
    form: Literal["text", "table", "pdf", "image"] = "text"
    # Stands for a large table in prompts: its columns, its size and a sample.
    digest: str = ""
    # Where each page of a PDF starts in `text`.
    pages: tuple[int, ...] = ()
    withheld: bool = False
    # What was decided or left out in reading the file, a sentence each. They may quote it.
    notes: tuple[str, ...] = ()
    # In order. Without any, a place is a page or a line of `text`.
    regions: tuple[Region, ...] = ()
    images: tuple[SourceImage, ...] = ()
    # The spans of a PDF's small type and captions, which a sentence may run around.
    asides: tuple[tuple[int, int], ...] = ()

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
    # Whether the patterns say that it bears on the claim. It decides only where `second_reader` is off.
    decisive: bool = False
    output: str = ""
    # The SHA-256 of each data file that the code read, by name.
    data: dict[str, str] = field(default_factory=dict)
    # It shows nothing from outside the seats, as with a misquotation or a printed constant.
    no_evidence: bool = False


@dataclass(frozen=True)
class Choice:
    """An action with its arguments. `action` is a `CommonAction`, a protocol's own enum, or a string."""

    action: str
    seat: str | None = None
    claim: str | None = None
    text: str | None = None
    model: str | None = None
    amount: float | None = None

    def __post_init__(self) -> None:
        # A new choice then prints and pickles like one that was read from the log.
        if isinstance(self.action, StrEnum):
            object.__setattr__(self, "action", self.action.value)


@dataclass(frozen=True)
class Offer:
    """An action offered to the moderator. `choice` holds its defaults, and `needs` what to ask for."""

    label: str
    choice: Choice
    needs: tuple[Need, ...] = ()
    # A headless policy may take it. Never so for money, code, retries or the human's own words.
    automatic: bool = True
    # What happens next if it is taken, in a sentence or two. Common actions need none.
    effect: str = ""


@dataclass(frozen=True)
class Position:
    """What one seat has to say, as an escalation shows it. An answer with an id is a `StatedPosition`."""

    seat: str
    text: str
    evidence: str = ""
    # The ids of the checks and tool calls behind it. Their results are looked up when it is shown.
    cites: tuple[str, ...] = ()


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
    # 1 minus the share of the largest camp, among the seats that took a position before they saw another.
    split: float | None = None
