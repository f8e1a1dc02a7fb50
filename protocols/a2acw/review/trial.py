"""A review's trial: a round for each ticked item, gravest first, and one more for an open objection."""

from pydantic import BaseModel

from naysay.protocols.a2acw import roles, visible_turns
from naysay.protocols.a2acw.review import docket, items
from naysay.protocols.a2acw.review.items import Item
from naysay.protocols.kit import Claim, Shelf, State, Step, Turn
from naysay.protocols.kit.runs import cited_run
from naysay.session import events as e
from naysay.session.state.fates import disputes
from naysay.session.values import CheckKind

DONE = "each ticked item has had its turn"
_MOST_ROUNDS = 2
_CHECKS_AN_ITEM = 4


class Entered(BaseModel):
    """The claims whose evidence from the first read has been entered."""

    claims: list[str]


_ENTERED = Shelf("review_lodged", Entered)


def begin_round(step: Step) -> None:
    """Put the next item on trial, or order the end if none is left."""
    state = step.state
    on_trial = [item for item in items.with_own_claims(state) if item.entry.claim]
    waiting = [item for item in on_trial if _waits(state, _claim(state, item))]
    item = min(waiting, key=lambda item: docket.rounds_of(state, _claim(state, item).id), default=None)
    for other in on_trial:
        if _is_settled(_claim(state, other)):
            # Settled out of turn, it gets no round. What was computed about it should still be read.
            _enter_evidence(step, other, with_objections=False)
    if item is None:
        step.emit(e.EndOrdered(reason=DONE))
        return
    claim = _claim(state, item)
    step.goto("primary", state.round + 1)
    defender = _defender(state, item)
    # Whoever brought evidence attacks, so that the OBSERVER is free to read it.
    authors = dict.fromkeys(turn.seat for turn in _evidence(state, item).values())
    attackers = [seat for seat in authors if seat != defender and seat in state.active]
    roles.rotate(step, f"to try {claim.id}", defender, attackers[: len(state.active) - 2])
    docket.set_focus(step, claim)
    _enter_evidence(step, item, with_objections=True)


def progress(state: State) -> str:
    """Where the review stands, in a few words. Empty while the docket is merged."""
    if state.phase != "opening":
        claims = state.human_claims
        reached = sum(bool(docket.rounds_of(state, claim.id)) or _is_settled(claim) for claim in claims)
        return f"item {max(1, reached)} of {len(claims)}"
    if state.last_escalation("docket"):
        return "the docket"
    reading = [turn for turn in state.last_asked if turn.blind]
    return ", ".join(filter(None, ("reading alone", reading[0].about))) if reading else ""


def _claim(state: State, item: Item) -> Claim:
    return state.claims[item.entry.claim or ""]


def _is_settled(claim: Claim) -> bool:
    return not claim.live or bool(claim.ruled)


def _waits(state: State, claim: Claim) -> bool:
    rounds = docket.rounds_of(state, claim.id)
    if _is_settled(claim) or rounds >= _MOST_ROUNDS:
        return False
    if not rounds or claim.id not in _heard(state):
        return True
    objections = (c for c in disputes(state, claim) if c.status == "open")
    return claim.verdict == "disputed" and any(c.seq > claim.revised_seq for c in objections)


def _heard(state: State) -> set[str]:
    """The claims on which a PRIMARY has spoken in their own round."""
    return {turn.about for turn in state.turns.values() if turn.phase == "primary" and turn.ok}


def _defender(state: State, item: Item) -> str:
    """The next seat in turn, unless another has fewer objections of its own to the claim."""
    claim = _claim(state, item)
    objectors = {c.seat for c in disputes(state, claim) if c.status == "open"}
    if not docket.rounds_of(state, claim.id):
        objectors |= {point.seat for point in item.faults}
    failed = {
        turn.seat for turn in visible_turns.recent(state.turns) if turn.about == claim.id and not turn.ok
    }
    order = state.active
    lead = next(iter(roles.holders(state, roles.PRIMARY)), order[0])
    first = order.index(lead) + (state.round > 1)
    return min([*order[first:], *order[:first]], key=lambda seat: (seat in failed, seat in objectors))


def _enter_evidence(step: Step, item: Item, with_objections: bool) -> None:
    """Enter the first reads' objections to the item as challenges, and their evidence as checks, once."""
    state, claim = step.state, _claim(step.state, item)
    entered = (_ENTERED.get(state) or Entered(claims=[])).claims
    if claim.id in entered:
        return
    _ENTERED.put(step, Entered(claims=[*entered, claim.id]))
    defenders = roles.holders(state, roles.PRIMARY)
    for point in {point.seat: point for point in reversed(item.faults)}.values() if with_objections else ():
        if point.seat not in defenders:
            evidence = point.evidence or f"Raised in a blind first read, against “{point.claim}”"
            step.challenge(state.turns[point.turn], claim.id, point.problem, evidence)
    for (kind, body), turn in _evidence(state, item).items():
        step.check(kind, body, by=turn.seat, claim=claim.id, against=claim.text, turn=turn.id)


def _evidence(state: State, item: Item) -> dict[tuple[CheckKind, str], Turn]:
    """The checks that the first reads offered for the item, each with the turn that did."""
    found: dict[tuple[CheckKind, str], Turn] = {}
    for point in item.points:
        run = state.tool_calls.get(cited_run(point.run) or "")
        offered: dict[CheckKind, str] = {
            "code": run.id if run and run.tool == "run_python" else point.code,
            "arithmetic": point.arithmetic if any(map(str.isdigit, point.arithmetic)) else "",
            "quote": point.source_quotation,
        }
        for kind, body in offered.items():
            if body and len(found) < _CHECKS_AN_ITEM:
                found.setdefault((kind, body), state.turns[point.turn])
    return found
