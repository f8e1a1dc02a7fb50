"""Events of the session as a whole, its seats, its steps and its escalations."""

from typing import Any, Literal

from naysay.config.models import SeatSpec
from naysay.session.events.base import Event, event
from naysay.session.values import PARTS, Choice, GaugePart, GaugeReading, Offer, Position, Source, Status

# The session


@event("session_started")
class SessionStarted(Event):
    protocol: str
    question: str
    seed: int
    # Every setting, defaults too, so that a later release's defaults change nothing.
    settings: dict[str, Any]
    budget_usd: float | None = None
    tags: tuple[str, ...] = ()
    prompts: str | None = None
    # The parts of the gauge that the protocol's records can supply.
    parts: tuple[GaugePart, ...] = PARTS
    release: str = ""
    # The study that this run belongs to.
    study: str | None = None
    # What an imported session was read from. It has no prompts or timing, and cannot go on.
    imported_from: str | None = None


@event("forked")
class Forked(Event):
    parent: str
    seq: int


@event("status_changed")
class StatusChanged(Event):
    status: Status
    reason: str = ""


@event("pause_changed")
class PauseChanged(Event):
    paused: bool


@event("settings_changed")
class SettingsChanged(Event):
    changes: dict[str, Any]


@event("budget_changed")
class BudgetChanged(Event):
    budget_usd: float | None


@event("source_attached")
class SourceAttached(Event):
    source: Source


@event("note_added")
class NoteAdded(Event):
    id: str
    text: str
    to: str | None = None
    # `agent` is the one that convened the session over MCP.
    by: Literal["human", "agent"] = "human"


@event("end_ordered")
class EndOrdered(Event):
    reason: str
    # No further model call may be made: the money or the seats have run out.
    at_once: bool = False
    failed: bool = False


@event("result_recorded")
class ResultRecorded(Event):
    result: dict[str, Any]


@event("reopened")
class Reopened(Event):
    """A finished session goes on."""


@event("withheld")
class Withheld(Event):
    """This copy was exported without its sources or its notes."""

    what: Literal["sources", "notes"]


# Seats


@event("seat_taken")
class SeatTaken(Event):
    """A model takes a letter, or the hub's place, from whoever had it."""

    letter: str
    spec: SeatSpec


@event("seat_left")
class SeatLeft(Event):
    """The seat leaves the roster, as when a panel moves up a tier."""

    letter: str


@event("seat_benched")
class SeatBenched(Event):
    letter: str
    reason: str


@event("seat_returned")
class SeatReturned(Event):
    letter: str


@event("seat_marked")
class SeatMarked(Event):
    """The seat has stopped challenging, or has started again."""

    letter: str
    marked: bool


@event("window_learned")
class WindowLearned(Event):
    letter: str
    context: int


@event("roles_assigned")
class RolesAssigned(Event):
    roles: dict[str, str]
    reason: str = ""


@event("nudged")
class Nudged(Event):
    seats: tuple[str, ...]
    alone: bool = False


# Steps


@event("step_taken")
class StepTaken(Event):
    """Opens a protocol's step. Queued notes take effect here."""


@event("phase_entered")
class PhaseEntered(Event):
    phase: str
    round: int


@event("fact_recorded")
class FactRecorded(Event):
    """One of a protocol's own facts. It replaces any with the same shelf and key."""

    shelf: str
    key: str
    value: dict[str, Any]


@event("order_given")
class OrderGiven(Event):
    """Something for the protocol to do at its next step, such as `attack` or `rotate`."""

    id: str
    choice: Choice


@event("order_taken")
class OrderTaken(Event):
    id: str


# The gauge and escalations


@event("health_measured")
class HealthMeasured(Event):
    reading: GaugeReading


@event("escalation_raised")
class EscalationRaised(Event):
    id: str
    trigger: str
    exchange: int
    hard: bool
    title: str
    detail: str = ""
    # The id of the claim, challenge, fork or check that it concerns.
    about: str = ""
    positions: tuple[Position, ...] = ()
    # What `approve` does, and the other actions.
    recommended: Offer | None = None
    offers: tuple[Offer, ...] = ()
    # What the human is asked to decide, where the title does not ask it.
    question: str = ""


@event("escalation_decided")
class EscalationDecided(Event):
    ids: tuple[str, ...]
    choice: Choice
    by: Literal["human", "policy"]
    note: str = ""
