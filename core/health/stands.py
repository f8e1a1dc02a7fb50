"""Each seat's stand on what an escalation is about, from the facts that the log holds on that matter.

No stand is read out of a reply's prose. Checks and runs are cited by id and never quoted, so whatever
withholds their results withholds them from the escalation too.
"""

from collections.abc import Iterable, Iterator, Sequence

from naysay.health.positions import describe_grounds
from naysay.session.state import Challenge, Check, Claim, Holding, State, positions
from naysay.session.state.claim_account import ruling_label
from naysay.session.state.fates import disputes
from naysay.session.values import Position

_REPLIES = {"accepted": "accepts", "rebutted": "rebuts"}


def on_claim(state: State, claim: Claim, first: Challenge | None = None) -> list[Position]:
    """Who made, challenged, defended, checked or read a claim, and which seats did none of that."""
    challenges = sorted(disputes(state, claim), key=lambda challenge: (challenge != first, -challenge.seq))
    checks = [state.checks[id] for id in claim.checks]
    found = [
        *(challenging(challenge) for challenge in challenges),
        *(reply for challenge in challenges if (reply := replying(state, challenge))),
        *uncounted(state, claim),
        *_readings(checks),
    ]
    confidence = f", with {claim.confidence} confidence" if claim.confidence is not None else ""
    made = Position(claim.seat, f"made {claim.id}{confidence}", claim.source or "")
    # An author's reply says more than that it is the author.
    own = [stand for stand in found if stand.seat == claim.seat]
    others = [stand for stand in found if stand.seat != claim.seat]
    stands = with_checks([*own, *([made] if claim.source or not own else []), *others], checks)
    return with_silent(state, stands, silence(claim))


def silence(claim: Claim) -> str:
    return f"no challenge, check or ruling on {claim.id}"


def on_answer(state: State, first: Sequence[Position] = ()) -> list[Position]:
    """The position that each seat now holds, after the stands given."""
    held = (holding for seat, holding in positions.held(state).items() if not state.seats[seat].left)
    return [*first, *(holding(state, each) for each in held)]


def claiming(claim: Claim) -> Position:
    return Position(claim.seat, f"claims {claim.id}: {claim.current_text}")


def challenging(challenge: Challenge) -> Position:
    text = f"challenges {challenge.target} ({challenge.id}, {challenge.status}): {challenge.problem}"
    return Position(challenge.seat, text, challenge.evidence)


def uncounted(state: State, claim: Claim) -> list[Position]:
    """The last objection to the claim of each seat that has no substantive one."""
    latest = {state.challenges[id].seat: state.challenges[id] for id in claim.challenges}
    disputing = {challenge.seat for challenge in disputes(state, claim)}
    return [
        Position(seat, f"objected to {claim.id} ({challenge.id}, not substantive): {challenge.problem}")
        for seat, challenge in latest.items()
        if seat not in disputing and not challenge.substantive
    ]


def replying(state: State, challenge: Challenge) -> Position | None:
    """The latest reply in a challenge's dispute, by whichever seat gave it."""
    first = challenge.presses or challenge.id
    for id in reversed(state.claims[challenge.target].challenges):
        each = state.challenges[id]
        if (each.answer or each.status in _REPLIES) and first in (id, each.presses):
            text = f"{_REPLIES.get(each.status, 'answers')} {id}: {each.answer}"
            return Position(each.answered_by, text.rstrip(": "))
    return None


def holding(state: State, held: Holding, verb: str = "holds") -> Position:
    words = held.words or state.positions[held.position].text
    moved = f"It moved from {held.previous} {describe_grounds(state, held)}." if held.is_move else ""
    return Position(held.seat, f"{verb} {held.position}: {words}", moved, cited(state, held.moved_by))


def cited(state: State, ids: Iterable[str]) -> tuple[str, ...]:
    return tuple(id for id in ids if id in state.checks or id in state.tool_calls)


def with_checks(stands: Sequence[Position], checks: Sequence[Check]) -> list[Position]:
    """Cite each check in the first stand of the seat that wrote it."""
    found = list(stands)
    for check in checks:
        if any(check.id in stand.cites for stand in found):
            continue
        at = next((n for n, stand in enumerate(found) if stand.seat == check.by), len(found))
        if at == len(found):
            found.append(Position(check.by, f"checked {check.claim or 'the answer'}"))
        stand = found[at]
        found[at] = Position(stand.seat, stand.text, stand.evidence, (*stand.cites, check.id))
    return found


def with_silent(state: State, stands: Sequence[Position], nothing: str) -> list[Position]:
    """Add the seats that have no stand, since their silence is no agreement."""
    spoken = {stand.seat for stand in stands}
    return [*stands, *(Position(seat, nothing) for seat in state.active if seat not in spoken)]


def _readings(checks: Sequence[Check]) -> Iterator[Position]:
    for check in reversed(checks):
        if ruling := check.ruling:
            yield Position(ruling.by, f"ruled that {ruling_label(ruling)}: {ruling.reason}".rstrip(": "))
