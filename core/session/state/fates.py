"""What has become of a claim, by its challenges, its checks and the human's rulings."""

from dataclasses import replace
from typing import Literal

from naysay.session.state.items import Challenge, Check, Claim, Correction
from naysay.session.state.state import State
from naysay.session.values import HUMAN, Fate

_CORRECTED = ("narrowed", "withdrawn", "refuted")


def disputes(state: State, claim: Claim) -> list[Challenge]:
    """The latest substantive challenge of each dispute over the claim."""
    latest: dict[str, Challenge] = {}
    for id in claim.challenges:
        challenge = state.challenges[id]
        if challenge.substantive:
            latest[challenge.presses or id] = challenge
    return list(latest.values())


def decisive_checks(state: State, claim: Claim, outcome: str) -> list[Check]:
    """Checks that bear on the claim as it is now worded."""
    checks = (state.checks[id] for id in claim.checks)
    return [
        check
        for check in checks
        if check.outcome == outcome
        and check.result
        and check.result.decisive
        and check.seq > claim.revised_seq
    ]


def strongest_objection(state: State, claim: Claim) -> Challenge | None:
    """The strongest challenge: an accepted one, else unanswered or deadlocked, else the best evidenced."""
    weight = {"accepted": 3, "contested": 2, "open": 2, "rebutted": 1, "withdrawn": 0}
    return max(disputes(state, claim), key=lambda c: (weight[c.status], len(c.evidence)), default=None)


def _fate(state: State, claim: Claim, verified: bool) -> Fate:
    if claim.ruled and claim.ruled != "contested":
        return claim.ruled
    if decisive_checks(state, claim, "failed"):
        return "contested" if verified else "refuted"
    if claim.withdrawn:
        return "withdrawn"
    statuses = {c.status for c in disputes(state, claim) if c.seq > claim.revised_seq}
    if "accepted" in statuses:
        # A model's concession does not outweigh evidence from outside the models.
        return "contested" if verified else "refuted"
    if claim.ruled or statuses & {"open", "contested"}:
        return "contested"
    if claim.wording:
        return "narrowed"
    return "stands" if statuses else "untested"


def reassess(state: State, claim: Claim, by: str) -> None:
    """Store the claim with its present fate, and add to the correction trail if `by` changed that."""
    before = state.claims[claim.id]
    verified = claim.source is not None or bool(decisive_checks(state, claim, "passed"))
    claim = replace(claim, verified=verified, fate=_fate(state, claim, verified))
    state.claims[claim.id] = claim
    if verified and not before.verified:
        state.verified_at = state.exchange
    if claim.wording != before.wording:
        _correct_claim(state, claim, before, "narrowed", by)
    elif claim.fate != before.fate and claim.fate in _CORRECTED and claim.fate != "narrowed":
        _correct_claim(state, claim, before, claim.fate, by)
    elif before.fate == "refuted" and claim.fate != "refuted":
        since = max((c.exchange for c in state.corrections.values() if c.claim == claim.id), default=0)
        add_correction(state, claim, "reinstated", "refutation", by, since)


def _correct_claim(state: State, claim: Claim, before: Claim, change: str, by: str) -> None:
    failed = decisive_checks(state, before, "failed") or decisive_checks(state, claim, "failed")
    objection = strongest_objection(state, claim)
    if failed:
        by = failed[0].by
    elif objection and by != HUMAN:
        by = objection.seat
    # A challenge can rest on code of its own, such as a null baseline.
    backing = state.turns[objection.turn].checks if objection and objection.turn else ()
    ran = any(state.checks[id].kind == "code" and state.checks[id].outcome == "passed" for id in backing)
    executed = ran or any(check.kind != "quote" for check in failed)
    add_correction(state, claim, change, "claim", by, claim.exchange, executed)


def add_correction(
    state: State,
    claim: Claim,
    change: str,
    direction: Literal["claim", "refutation"],
    by: str,
    since: int,
    executed: bool = False,
) -> None:
    if direction == "refutation":
        executed = any(check.kind != "quote" for check in decisive_checks(state, claim, "passed"))
    id = state.corrections.next_id("R")
    method: Literal["execution", "reading"] = "execution" if executed else "reading"
    state.corrections[id] = Correction(
        id, claim.id, change, direction, by, method, state.exchange - since, state.exchange
    )
