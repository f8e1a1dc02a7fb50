"""Who may be the second reader of a check, a new wording or a challenge, and what waits for each."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple, TypeVar

from naysay.protocols.kit import window
from naysay.session.roles import Roles
from naysay.session.state import Challenge, Check, Claim, State
from naysay.session.state.state import Items
from naysay.session.values import HUB, HUMAN

T = TypeVar("T")

# A turn looks back this far for what is unread, so that a step costs the same in a long session.
_LOOK_BACK = 100


class Parties(NamedTuple):
    """The seats with a stake in a ruling."""

    # The claim's author, whoever reworded it, and whoever defends it for the human.
    defenders: frozenset[str]
    # The check's author, who is taken to be against the claim unless it is a defender too.
    author: str = ""

    def include(self, seat: str) -> bool:
        return seat in self.defenders or seat == self.author


def can_read(state: State, seat: str) -> bool:
    """A small-window seat never reads, since it votes by the order of the options."""
    sitter = state.seats[seat]
    return bool(state.settings.second_reader) and sitter.active and not window.is_small(sitter.spec)


def readers(state: State, roles: Roles) -> list[str]:
    """The seats that can read: those in the reader's role first, then the hub, then the rest."""
    able = [letter for letter in state.seats if can_read(state, letter)]
    return sorted(able, key=lambda letter: (state.seats[letter].role != roles.reader, letter != HUB))


def parties(state: State, roles: Roles, item: Check | Claim) -> Parties:
    """The parties to a check, or to a claim's new wording."""
    claim = item if isinstance(item, Claim) else state.claims[item.claim or ""]
    defenders = {claim.seat, *claim.reworded_by}
    if claim.seat == HUMAN and roles.lead:
        # The lead defends the human's claims: the one of now, and the one of when the check was made.
        defenders |= {seat.letter for seat in state.roster if seat.role == roles.lead}
        # A blind turn's check was written before any seat led.
        if isinstance(item, Check) and not (item.turn and state.turns[item.turn].blind):
            leads = (t.seat for t in state.turns.newest_first() if t.role == roles.lead and t.seq < item.seq)
            defenders.update(islice(leads, 1))
    return Parties(frozenset(defenders), item.by if isinstance(item, Check) else "")


def counts(state: State, roles: Roles, item: Check | Claim, seat: str, ruling: str) -> bool:
    """Whether a seat's ruling counts. A party's does only if it goes against the party's own side."""
    sides = parties(state, roles, item)
    if not sides.include(seat):
        return True
    if ruling == "neither":
        # It takes away what the check seemed to show.
        helps_claim = isinstance(item, Check) and item.outcome == "failed"
    else:
        helps_claim = ruling in ("supports", "narrows")
    if seat in sides.defenders:
        return not helps_claim
    # Roles rotate, so a check's author may have defended the human's claim earlier.
    is_humans = isinstance(item, Check) and state.claims[item.claim or ""].seat == HUMAN
    defended = is_humans and any(
        (turn.seat, turn.role) == (seat, roles.lead) for turn in state.turns.values()
    )
    return helps_claim and not defended


def may_read(state: State, roles: Roles, item: Check | Claim, seat: str) -> bool:
    """A party reads only where no other seat can, and only once."""
    sides = parties(state, roles, item)
    if not sides.include(seat):
        return True
    rulings = item.rulings if isinstance(item, Check) else item.rewording_rulings
    return all(map(sides.include, readers(state, roles))) and all(ruling.by != seat for ruling in rulings)


def unread(state: State, look_back: int | None = _LOOK_BACK) -> list[Check | Claim]:
    """The checks and the new wordings that have no ruling, newest first."""
    checks = [check for check in _recent(state.checks, look_back) if check.readable and not check.ruling]
    claims = {claim.id: claim for claim in (*_recent(state.claims, look_back), *state.human_claims)}
    return [*checks, *(c for c in claims.values() if c.unread_rewording and not c.withdrawn)]


def waiting_for(state: State, roles: Roles, seat: str) -> list[Check | Claim]:
    """What a seat reads in its turn. Other seats leave to the reader's role all that it may read."""
    if not can_read(state, seat):
        return []
    first = [letter for letter in readers(state, roles) if state.seats[letter].role == roles.reader]
    before = [] if seat in (*first, HUB) else first
    return [
        item
        for item in unread(state)
        if may_read(state, roles, item, seat)
        and all(parties(state, roles, item).include(other) for other in before)
    ]


def challenges_for(state: State, seat: str, in_window: bool = True) -> list[Challenge]:
    """Recent unruled challenges, oldest first, except the human's and those by or against the seat."""
    if not (can_read(state, seat) if state.settings.second_reader else seat != HUB):
        return []
    return [
        challenge
        for challenge in _recent(state.challenges, _LOOK_BACK)
        if challenge.well_formed
        and not challenge.rulings
        and challenge.seat not in (seat, HUMAN)
        and state.claims[challenge.target].seat != seat
        and (not in_window or challenge.exchange > state.exchange - state.settings.window)
    ][::-1]


def _recent(items: Items[T], most: int | None) -> Iterator[T]:
    return islice(items.newest_first(), most)
