"""Events of turns and their calls."""

from typing import Any

from naysay.session.events.base import Event, event
from naysay.session.values import Origin, Outcome, Prompt, Purpose, RecordSpec, Reply


@event("turn_requested", version=2)
class TurnRequested(Event):
    id: str
    seat: str
    role: str
    phase: str
    origin: Origin
    # None for an import, whose prompts are unknown.
    prompt: Prompt | None
    record_spec: RecordSpec | None = None
    prose: bool = True
    # If it ends `ok`, it is an exchange.
    content: bool = False
    blind: bool = False
    nudged: bool = False
    # The protocol's own reference, such as the part being drafted.
    about: str = ""
    # What the prompt holds, by id or name, and in words what did not fit.
    shown: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()
    # The tools that the seat is offered, by name.
    tools: tuple[str, ...] = ()


@event("call_started", version=2)
class CallStarted(Event):
    id: str
    turn: str
    purpose: Purpose
    model: str
    # None when it is the turn's own prompt.
    prompt: Prompt | None = None
    worst_usd: float | None = None
    # What was cut from the turn's prompt for this call, in words.
    left_out: tuple[str, ...] = ()
    # The tools that were sent, by name, and whether the seat was told to call none of them.
    tools: tuple[str, ...] = ()
    must_answer: bool = False
    # Its reply cap, if that was raised for a retry or lowered for the budget.
    max_tokens: int | None = None


@event("text_streamed")
class TextStreamed(Event):
    turn: str
    text: str = ""
    reasoning: str = ""


@event("call_ended", version=2)
class CallEnded(Event):
    id: str
    reply: Reply
    seconds: float | None = None
    first_text_seconds: float | None = None


@event("retry_scheduled")
class RetryScheduled(Event):
    turn: str
    seconds: float
    reason: str


@event("turn_ended")
class TurnEnded(Event):
    id: str
    outcome: Outcome
    text: str = ""
    record: dict[str, Any] | None = None
    reason: str = ""
    # What the seat put in its record that was not read: unknown keys, and ids that name nothing for certain.
    ignored: tuple[str, ...] = ()


@event("turn_reopened")
class TurnReopened(Event):
    """The human has a turn tried again. Its earlier calls stay in the ledger."""

    id: str


@event("results_read")
class ResultsRead(Event):
    """The finished turns and checks have been handed to the protocol."""


@event("exchange_counted")
class ExchangeCounted(Event):
    turn: str
