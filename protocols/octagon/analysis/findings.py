"""The findings: convergences, divergences, unprompted concerns and each seat's contributions."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from naysay.limits import MIN_SEATS
from naysay.protocols.kit import State, settings_of
from naysay.protocols.octagon.analysis.audit import Arrival, arrivals, order
from naysay.protocols.octagon.facts import CodedPosition, Holding, positions
from naysay.protocols.octagon.rounds import BLIND, answered, replies, seat_names
from naysay.protocols.octagon.settings import OctagonSettings
from naysay.text import words


@dataclass(frozen=True)
class AuditedPosition:
    """A position, with how each seat that holds it came to it."""

    position: CodedPosition
    arrivals: dict[str, Arrival]

    def seats(self, *verdicts: str) -> list[str]:
        return sorted(seat for seat, arrival in self.arrivals.items() if arrival.verdict in verdicts)

    @property
    def blind_holders(self) -> list[str]:
        return sorted(seat for seat, arrival in self.arrivals.items() if arrival.first.phase in BLIND)

    @property
    def sole_author(self) -> str | None:
        """The seat that held it first and unprompted, or None if another seat also reached it alone."""
        if not self.arrivals:
            return None
        (seat, first), *others = self.arrivals.items()
        rivals = [a for _, a in others if a.verdict == "independent" or a.first.phase == first.first.phase]
        return seat if first.unprompted and not rivals else None

    def taken_up_from(self, seat: str) -> list[str]:
        """Return the seats that held the position after `seat`, and not independently."""
        since = order(self.arrivals[seat].first)
        return [
            other
            for other, a in self.arrivals.items()
            if order(a.first) > since and a.verdict != "independent"
        ]


@dataclass(frozen=True)
class Convergence:
    traced: AuditedPosition
    # `prompted`: enough seats hold it before cross, but too few got there alone.
    verdict: Literal["independent", "prompted", "unproven"]


@dataclass(frozen=True)
class DisputeSide:
    """Where one seat ended in a dispute, and how it got there."""

    seat: str
    # Its last word: on each position that it addressed in the last phase in which it addressed any.
    final: dict[str, Holding]
    course: Literal["held", "changed", "stated once"]
    reason: str

    @property
    def label(self) -> str:
        return ", ".join(f"{held.stance} {id}" for id, held in self.final.items())


@dataclass(frozen=True)
class Divergence:
    question: str
    positions: list[CodedPosition]
    sides: list[DisputeSide]

    @property
    def principled(self) -> bool:
        return all(side.reason for side in self.sides)

    @property
    def resolved(self) -> bool:
        """Whether every seat that took a side ended on the same one."""
        return not _conflict([side.final for side in self.sides])


class Findings:
    def __init__(self, state: State) -> None:
        self.state = state
        self.names = seat_names(state)
        self.traced = [AuditedPosition(position, arrivals(state, position)) for position in positions(state)]
        self.blind_seats = answered(state, "round1", "round2", "round3")
        self.cross_seats = answered(state, "cross")

    @property
    def coded(self) -> bool:
        """Whether the hub or the human has coded anything, beyond word matches for withheld issues."""
        return any(
            not traced.position.withheld or any(held.by != "words" for held in traced.position.holdings)
            for traced in self.traced
        )

    def needed(self, of: int) -> int:
        return max(MIN_SEATS, math.ceil(settings_of(self.state, OctagonSettings).convergence * of - 1e-9))

    def counted(self, seats: list[str]) -> list[str]:
        """Drop the seats that registered but answered no blind round."""
        return [seat for seat in seats if seat in self.blind_seats]

    @cached_property
    def convergences(self) -> list[Convergence]:
        needed, found = self.needed(len(self.blind_seats)), []
        for traced in self.traced:
            if len(self.counted(traced.seats("independent"))) >= needed:
                found.append(Convergence(traced, "independent"))
            elif len(self.counted(traced.blind_holders)) >= needed:
                found.append(Convergence(traced, "unproven" if traced.seats("unproven") else "prompted"))
        return found

    @cached_property
    def divergences(self) -> list[Divergence]:
        """Rival answers to one question, or one position that some hold and some reject."""
        disputes: dict[tuple[str, ...], list[CodedPosition]] = {}
        for position in (traced.position for traced in self.traced):
            disputes.setdefault(tuple(words(position.dispute)) or ("", position.id), []).append(position)
        found = []
        for rivals in disputes.values():
            courses = {seat: course for seat in self.names if (course := _holdings_by_phase(rivals, seat))}
            if any(
                _conflict([mine, theirs])
                for seat in courses
                for other in courses
                if other < seat
                for mine in courses[seat]
                for theirs in courses[other]
            ):
                question = rivals[0].dispute if len(rivals) > 1 else rivals[0].text
                found.append(Divergence(question, rivals, [_side(*each) for each in courses.items()]))
        return found

    @cached_property
    def concerns(self) -> list[tuple[str, AuditedPosition]]:
        """A (seat, position) pair for each concern that a seat raised unprompted."""
        return [
            (seat, traced)
            for seat in self.names
            for traced in self.traced
            if traced.position.kind == "concern" and seat in traced.seats("independent", "unproven")
        ]

    @cached_property
    def contributions(self) -> list[tuple[str, AuditedPosition]]:
        authored = ((traced.sole_author, traced) for traced in self.traced)
        return [(seat, traced) for seat, traced in authored if seat and traced.taken_up_from(seat)]

    @cached_property
    def settled(self) -> list[tuple[CodedPosition, str, list[str]]]:
        """Positions on which enough seats took one side in cross, and none the other."""
        contested = {p.id for divergence in self.left_open for p in divergence.positions}
        found = []
        for position in (traced.position for traced in self.traced if traced.position.id not in contested):
            at_cross = [held for held in position.holdings if held.phase == "cross"]
            if len(at_cross) >= self.needed(len(self.cross_seats)):
                found.append((position, str(at_cross[0].stance), sorted(held.seat for held in at_cross)))
        return found

    @property
    def left_open(self) -> list[Divergence]:
        return [divergence for divergence in self.divergences if not divergence.resolved]

    def leaks(self) -> Iterator[tuple[str, str, list[str]]]:
        """Yield (seat, phase, names) for each imported blind reply that names other seats.

        Such a seat may have seen its peers' replies.
        """
        for phase in BLIND:
            for turn in (turn for turn in replies(self.state, phase) if turn.prompt is None):
                others = (
                    name for letter, name in self.names.items() if letter != turn.seat and len(name) > 2
                )
                if named := [name for name in others if re.search(rf"(?i)\b{re.escape(name)}\b", turn.text)]:
                    yield turn.seat, phase, named


def _holdings_by_phase(rivals: list[CodedPosition], seat: str) -> list[dict[str, Holding]]:
    """The seat's holdings in each phase in which it has any, by position."""
    by_phase: dict[int, dict[str, Holding]] = {}
    for position in rivals:
        for held in (held for held in position.holdings if held.seat == seat):
            by_phase.setdefault(order(held), {})[position.id] = held
    return [by_phase[phase] for phase in sorted(by_phase)]


def _conflict(stands: list[dict[str, Holding]]) -> bool:
    """Whether one seat rejects what another holds, or two hold only rival answers."""
    held, rejected = (
        [{id for id, holding in stand.items() if holding.stance == stance} for stand in stands]
        for stance in ("holds", "rejects")
    )
    opposed = any(ours & theirs for ours in held for theirs in rejected)
    return opposed or any(ours and theirs and not ours & theirs for ours in held for theirs in held)


def _side(seat: str, course: list[dict[str, Holding]]) -> DisputeSide:
    final = course[-1]
    same = [stand for stand in course if not _conflict([stand, final])]
    reason = next((held.reason for stand in reversed(same) for held in stand.values() if held.reason), "")
    if len(same) < len(course):
        return DisputeSide(seat, final, "changed", reason)
    return DisputeSide(seat, final, "held" if len(course) > 1 else "stated once", reason)
