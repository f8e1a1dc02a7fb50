"""Everything known about a session at one point in its log."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from naysay.config.models import Settings
from naysay.session.events import DraftChecked, EndOrdered, Forked, SessionStarted, ToolsListed
from naysay.session.state.items import (
    Ambiguity,
    Call,
    Challenge,
    Check,
    Claim,
    Correction,
    Development,
    Escalation,
    Fact,
    Flag,
    Holding,
    Note,
    OwnAnswer,
    Question,
    Seat,
    Spend,
    StatedPosition,
    Stream,
    ToolCall,
    Turn,
)
from naysay.session.values import HUB, PARTS, Band, Choice, GaugeReading, Source, Status

T = TypeVar("T")


class Items(dict[str, T]):
    """Items by id, oldest first. `changed` tells the store which rows of its views to write again."""

    def __init__(self, *items: Any) -> None:
        super().__init__(*items)
        self.changed: dict[str, None] = {}

    def __setitem__(self, key: str, item: T) -> None:
        super().__setitem__(key, item)
        self.changed[key] = None

    def newest_first(self) -> Iterator[T]:
        return reversed(self.values())

    def next_id(self, prefix: str) -> str:
        number = len(self) + 1
        while f"{prefix}{number}" in self:
            number += 1
        return f"{prefix}{number}"


@dataclass
class State:
    """The session's state. Only the fold writes to it."""

    id: str = ""
    start: SessionStarted = field(
        default_factory=lambda: SessionStarted(protocol="", question="", seed=0, settings={})
    )
    seq: int = 0
    started_at: float = 0.0
    at: float = 0.0
    # Seconds for which a process drove it.
    elapsed: float = 0.0
    # The log never says `interrupted`: the store finds that out.
    status: Status = "parked"
    status_reason: str = ""
    paused: bool = False
    forked: Forked | None = None
    withheld: tuple[str, ...] = ()
    # The protocol's whole table, and the part of it that every protocol has.
    table: dict[str, Any] = field(default_factory=dict)
    settings: Settings = field(default_factory=Settings)
    toolbox: ToolsListed = field(default_factory=lambda: ToolsListed(tools=()))
    # What a review found in its draft with no model.
    draft_checks: DraftChecked | None = None
    budget_usd: float | None = None
    ledger: Spend = field(default_factory=Spend)
    ending: EndOrdered | None = None
    result: dict[str, Any] | None = None

    steps: int = 0
    phase: str = ""
    round: int = 0
    # The turns of the last step that asked for any, in request order.
    batch: tuple[str, ...] = ()
    batch_step: int = 0
    # Open turns, with their text so far.
    streams: dict[str, Stream] = field(default_factory=dict)
    open_calls: tuple[str, ...] = ()
    open_checks: tuple[str, ...] = ()
    open_tool_calls: tuple[str, ...] = ()
    # The moderator's own tool calls that the seats are shown, in the order shared.
    shared_runs: tuple[str, ...] = ()
    # Turns and checks that have ended and that the protocol has not been handed.
    unread: tuple[str, ...] = ()
    # Hard escalations that wait for a decision.
    blocking: tuple[str, ...] = ()
    dismissals: int = 0
    orders: dict[str, Choice] = field(default_factory=dict)
    orders_given: int = 0

    # The turn of each exchange. `sighted[n]` of the first n were not blind.
    exchanges: list[str] = field(default_factory=list)
    sighted: list[int] = field(default_factory=lambda: [0])
    # The last exchange with a substantive challenge, with a verification, with a nudge to all,
    # and before the roster changed.
    challenged_at: int = 0
    verified_at: int = 0
    nudged_at: int | None = None
    roster_at: int = 0
    readings: list[GaugeReading] = field(default_factory=list)
    # Where in the log the CCH was last out of the warning bands.
    recovered_seq: int = 0
    hub_limit: int = 0
    hub_used: int = 0
    human_claim_ids: tuple[str, ...] = ()
    # Question ids in the human's order.
    queue: tuple[str, ...] = ()
    own_answer: OwnAnswer | None = None
    developments: list[Development] = field(default_factory=list)

    seats: Items[Seat] = field(default_factory=Items)
    sources: Items[Source] = field(default_factory=Items)
    notes: Items[Note] = field(default_factory=Items)
    turns: Items[Turn] = field(default_factory=Items)
    calls: Items[Call] = field(default_factory=Items)
    tool_calls: Items[ToolCall] = field(default_factory=Items)
    claims: Items[Claim] = field(default_factory=Items)
    challenges: Items[Challenge] = field(default_factory=Items)
    checks: Items[Check] = field(default_factory=Items)
    forks: Items[Ambiguity] = field(default_factory=Items)
    flags: Items[Flag] = field(default_factory=Items)
    questions: Items[Question] = field(default_factory=Items)
    escalations: Items[Escalation] = field(default_factory=Items)
    corrections: Items[Correction] = field(default_factory=Items)
    positions: Items[StatedPosition] = field(default_factory=Items)
    # By the id of the turn that took the position.
    holdings: Items[Holding] = field(default_factory=Items)
    shelves: dict[str, dict[str, Fact]] = field(default_factory=dict)

    def copy(self) -> "State":
        """A copy that later events do not change. It shares the frozen items, so it is cheap."""
        containers: dict[str, Any] = {
            name: type(value)(value) for name, value in vars(self).items() if isinstance(value, dict | list)
        }
        containers["shelves"] = {name: dict(shelf) for name, shelf in self.shelves.items()}
        return replace(self, **containers)

    @property
    def protocol(self) -> str:
        return self.start.protocol

    @property
    def question(self) -> str:
        return self.start.question

    @property
    def exchange(self) -> int:
        return len(self.exchanges)

    @property
    def health(self) -> GaugeReading:
        return self.readings[-1] if self.readings else GaugeReading()

    @property
    def has_bands(self) -> bool:
        """The bands are cut for all four of the gauge's parts, so a protocol with fewer has none."""
        return set(self.start.parts) == set(PARTS)

    def shown_band(self, reading: GaugeReading | None = None) -> Band | None:
        """The band to show for a reading, by default the latest. None shows while the gauge warms up."""
        reading = reading or self.health
        return reading.band if self.has_bands and not reading.warming_up else None

    @property
    def over(self) -> bool:
        return self.status in ("finished", "failed")

    @property
    def done(self) -> bool:
        """Whether it is over, and no follow-up question waits for an answer."""
        return self.over and not any(self.turns[id].follow_up for id in self.streams)

    @property
    def roster(self) -> list[Seat]:
        """Every seat but the hub, benched or not."""
        return [seat for seat in self.seats.values() if seat.letter != HUB and not seat.left]

    @property
    def active(self) -> list[str]:
        """The letters of the seats that can be asked."""
        return [seat.letter for seat in self.roster if seat.active]

    @property
    def hub(self) -> Seat | None:
        return self.seats.get(HUB)

    @property
    def busy(self) -> bool:
        """Whether a turn, a check or a tool call is open."""
        return bool(self.streams or self.open_checks or self.open_tool_calls)

    @property
    def waiting_on(self) -> list[Escalation]:
        return [self.escalations[id] for id in self.blocking]

    @property
    def awaiting_paste(self) -> list[Call]:
        return [self.calls[id] for id in self.open_calls if self.calls[id].manual]

    @property
    def scripted(self) -> bool:
        """Whether some replies come from a script, not from a model."""
        return any(seat.spec.backend.scripted for seat in self.seats.values())

    @property
    def last_asked(self) -> list[Turn]:
        """The turns of the last step that asked for any, in request order."""
        return [self.turns[id] for id in self.batch]

    @property
    def human_claims(self) -> list[Claim]:
        return [self.claims[id] for id in self.human_claim_ids]

    @property
    def queued(self) -> list[Question]:
        """The questions that wait to be asked, in the human's order."""
        return [question for id in self.queue if (question := self.questions[id]).status == "queued"]

    def last_escalation(self, trigger: str, about: str | None = None) -> Escalation | None:
        for escalation in self.escalations.newest_first():
            if escalation.trigger == trigger and about in (None, escalation.about):
                return escalation
        return None

    def sighted_since(self, exchange: int) -> int:
        """Count the exchanges after that one that were not blind."""
        return self.sighted[-1] - self.sighted[exchange]
