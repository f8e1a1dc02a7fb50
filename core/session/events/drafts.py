"""The event that logs what the checks of a draft found with no model."""

from dataclasses import dataclass, field

from naysay.session.events.base import Event, event


@dataclass(frozen=True)
class LoggedFinding:
    """A finding of `naysay.draft_checks`, with the sentence that holds its quote."""

    kind: str
    quote: str
    sentence: str
    place: str
    problem: str
    expected: str


@event("draft_checked")
class DraftChecked(Event):
    findings: tuple[LoggedFinding, ...] = ()
    # How many things of each kind were checked, whether right or wrong.
    checked: dict[str, int] = field(default_factory=dict)
    # What is in doubt or could not be checked, a sentence each.
    remarks: tuple[str, ...] = ()
