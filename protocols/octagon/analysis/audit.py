"""The independence audit: when a seat first held a position, and whether it had been shown it by then."""

from dataclasses import dataclass
from typing import Literal

from naysay.protocols.kit import State
from naysay.protocols.octagon.facts import Channel, CodedPosition, Coder, Holding
from naysay.protocols.octagon.rounds import BLIND, PHASES
from naysay.session.state.confinement import was_confined

# `sighted`: first held in cross, though no peer is coded as holding it.
# `unproven`: no prompt is known, or the seat was an agent that could look beyond it.
Independence = Literal["independent", "prompted", "sighted", "unproven"]


@dataclass(frozen=True)
class Exposure:
    """A material or peer reply that showed a position to a seat."""

    channel: Channel
    # A material's id, or a peer's letter.
    material: str
    by: Coder
    span: tuple[int, int] = (0, 0)

    def __str__(self) -> str:
        if self.channel == "peer":
            return f"seat {self.material}"
        named = self.channel in ("motion", "synthesis")
        return self.material if named else f"{self.channel} {self.material}"


@dataclass(frozen=True)
class Arrival:
    """When a seat first held a position, and whether it did so independently."""

    first: Holding
    verdict: Independence
    shown_by: tuple[Exposure, ...]

    @property
    def unprompted(self) -> bool:
        """Whether the log has no sign that the seat was shown the position first."""
        return self.verdict in ("independent", "unproven")


def sides(position: CodedPosition, seat: str) -> list[Holding]:
    return sorted((held for held in position.holdings if held.seat == seat), key=order)


def order(holding: Holding) -> int:
    return PHASES.index(holding.phase)


def arrivals(state: State, position: CodedPosition) -> dict[str, Arrival]:
    """Return the `Arrival` of each seat that ever holds the position, earliest first."""
    firsts: dict[str, Holding] = {}
    for holding in sorted(position.holdings, key=lambda held: (order(held), held.seat)):
        if holding.stance == "holds":
            firsts.setdefault(holding.seat, holding)
    return {seat: _arrival(state, position, first) for seat, first in firsts.items()}


def _arrival(state: State, position: CodedPosition, first: Holding) -> Arrival:
    turn = state.turns[first.turn]
    exposures = [
        Exposure(found.channel, found.material, found.by, found.span)
        for found in position.offerings
        if found.seen.get(first.seat, turn.seq + 1) <= turn.seq
    ]
    exposures += [
        Exposure("peer", held.seat, held.by)
        for held in position.holdings
        if held.seat != first.seat and held.turn in turn.shown
    ]
    verdict: Independence
    if exposures:
        verdict = "prompted"
    elif first.phase not in BLIND:
        verdict = "sighted"
    else:
        verdict = "independent" if turn.prompt and was_confined(state, turn) else "unproven"
    return Arrival(first, verdict, tuple(exposures))
