"""The items of a review's docket: the seats' points and the checks' findings, merged and in order."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from naysay.protocols.a2acw.review import first_read
from naysay.protocols.a2acw.review.first_read import POINTS, Point
from naysay.protocols.a2acw.settings import settings
from naysay.protocols.kit import Shelf, State
from naysay.session.events import LoggedFinding
from naysay.text import count_of

# A main claim that nobody faulted has no severity.
_GRAVEST_FIRST = ("critical", "major", "", "minor")


class Entry(BaseModel):
    """An item as it is stored."""

    id: str
    # The ids of what it merges: points such as I3, and at most one finding, such as M1.
    members: list[str] = []
    ticked: bool = True
    # The moderator's own words, in place of the seats'.
    text: str = ""
    quotation: str = ""
    place: str | None = None
    # The claim that it was put on trial as.
    claim: str | None = None


class Entries(BaseModel):
    entries: list[Entry]


DOCKET = Shelf("review_docket", Entries)


@dataclass(frozen=True)
class Item:
    entry: Entry
    # Faults and omissions first, gravest first.
    points: Sequence[Point] = ()
    finding: LoggedFinding | None = None

    @property
    def id(self) -> str:
        return self.entry.id

    @property
    def faults(self) -> list[Point]:
        return [point for point in self.points if point.problem]

    @property
    def kind(self) -> str:
        if self.finding:
            return self.finding.kind
        return self.points[0].kind if self.points else "claim"

    @property
    def severity(self) -> str:
        if self.faults:
            return self.faults[0].severity
        return "major" if self.finding else ""

    @property
    def raised_by(self) -> list[str]:
        """The seats that raised it alone. To list a claim is not to raise a fault in it."""
        return sorted({point.seat for point in (self.faults if self.problem else self.points)})

    @property
    def text(self) -> str:
        """The claim to put on trial."""
        if self.finding:
            return self.finding.sentence
        return self.entry.text or (self.points[0].claim if self.points else "")

    @property
    def problem(self) -> str:
        return self.finding.problem if self.finding else self.said("problem")

    @property
    def quotation(self) -> str:
        if self.finding:
            return self.finding.sentence
        return self.entry.quotation or (self._located.quotation if self._located else self.said("quotation"))

    @property
    def place(self) -> str | None:
        if self.finding:
            return self.finding.place
        if self.entry.quotation:
            return self.entry.place
        return self._located.place if self._located else self.entry.place

    @property
    def _located(self) -> Point | None:
        return next((point for point in self.points if point.place), None)

    def said(self, field: str) -> str:
        """The first of the seats' values for that field of a point."""
        return next((str(value) for point in self.points if (value := getattr(point, field))), "")


def findings(state: State) -> dict[str, LoggedFinding]:
    found = state.draft_checks.findings if state.draft_checks else ()
    return {f"M{number}": finding for number, finding in enumerate(found, 1)}


def resolved(state: State, entries: Sequence[Entry]) -> list[Item]:
    points, found = POINTS.all(state), findings(state)
    return [
        Item(
            entry,
            sorted(
                (points[id] for id in entry.members if id in points),
                key=lambda point: (not point.problem, _gravity(point.severity)),
            ),
            next((found[id] for id in entry.members if id in found), None),
        )
        for entry in entries
    ]


def _gravity(severity: str) -> int:
    return _GRAVEST_FIRST.index(severity if severity in _GRAVEST_FIRST else "major")


def proposed(state: State, groups: Sequence[Sequence[str]] = ()) -> list[Entry]:
    """An entry for each group, and for each point or finding in none. The gravest are first, and ticked."""
    grouped = {id for group in groups for id in group}
    alone = [[id] for id in (*findings(state), *POINTS.all(state)) if id not in grouped]
    merged = resolved(state, [Entry(id="", members=list(group)) for group in (*groups, *alone)])
    merged.sort(key=lambda item: (_gravity(item.severity), not item.finding, -len(item.raised_by)))
    entries, room = [], settings(state).max_items
    for number, item in enumerate(merged, 1):
        ticked = bool(item.finding) or room > 0
        entries.append(item.entry.model_copy(update={"id": f"D{number}", "ticked": ticked}))
        room -= not item.finding
    return entries


def on_docket(state: State) -> list[Item]:
    """The docket in its order. Until it is merged, each point stands alone."""
    stored = DOCKET.get(state)
    return resolved(state, stored.entries if stored else proposed(state))


def with_own_claims(state: State) -> list[Item]:
    """The docket, and then an item for each claim that the moderator entered apart from it."""
    docket = on_docket(state)
    linked = {item.entry.claim for item in docket}
    return docket + [
        Item(Entry(id=claim.id, text=claim.text, claim=claim.id))
        for claim in state.human_claims
        if claim.id not in linked
    ]


def support(state: State, item: Item) -> str:
    """Who raised the item, such as "2 of 3 seats"."""
    seats = f"{len(item.raised_by)} of {count_of(len(first_read.readers(state)), 'seat')}"
    if item.finding:
        return f"checked, and {seats}" if item.raised_by else "checked"
    return seats if item.points else "yours"
