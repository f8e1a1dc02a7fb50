"""What has become of a claim, by its challenges, its checks and the rulings on them."""

from dataclasses import replace
from typing import Literal

from naysay.session.state.items import Challenge, Check, Claim, Correction
from naysay.session.state.state import State
from naysay.session.values import HUMAN, Bearing, Fate, Verdict

_CORRECTED = ("narrowed", "withdrawn", "refuted")
_BY_OUTCOME: dict[str, Bearing] = {"passed": "supports", "failed": "contradicts"}


def disputes(state: State, claim: Claim) -> list[Challenge]:
    """The latest substantive challenge of each dispute over the claim."""
    latest: dict[str, Challenge] = {}
    for id in claim.challenges:
        challenge = state.challenges[id]
        if challenge.substantive:
            latest[challenge.presses or id] = challenge
    return list(latest.values())


def bearing(state: State, check: Check) -> Bearing | None:
    """What a check does to its claim, or None while it waits for a reader.

    Where `second_reader` is off the patterns say, unless the human has ruled.
    """
    if check.ruling:
        return check.ruling.ruling if check.upheld else "neither"
    if state.settings.second_reader:
        return None if check.readable else "neither"
    decisive = check.result is not None and check.result.decisive
    return _BY_OUTCOME.get(check.outcome, "neither") if decisive else "neither"


def is_decisive(state: State, check: Check) -> bool:
    """Whether a check was found to settle something: by a ruling, or by the patterns where nobody reads."""
    if check.ruling or (state.settings.second_reader and check.claim):
        return check.upheld
    return check.result is not None and check.result.decisive


def checks_of_wording(state: State, claim: Claim) -> list[Check]:
    """The checks of the claim as it is now worded."""
    return [check for id in claim.checks if (check := state.checks[id]).seq > claim.revised_seq]


def supporting_checks(state: State, claim: Claim) -> list[Check]:
    return [check for check in checks_of_wording(state, claim) if bearing(state, check) == "supports"]


def refuting_checks(state: State, claim: Claim, original: bool = False) -> list[Check]:
    """The checks that contradict the claim's present wording, or its `original` words."""
    if original:
        checks = [check for id in claim.checks if (check := state.checks[id]).against == claim.text]
    else:
        checks = checks_of_wording(state, claim)
    return [check for check in checks if bearing(state, check) == "contradicts"]


def strongest_objection(state: State, claim: Claim) -> Challenge | None:
    """The strongest challenge: an accepted one, else unanswered or deadlocked, else the best evidenced."""
    weight = {"accepted": 3, "contested": 2, "open": 2, "rebutted": 1, "withdrawn": 0}
    return max(disputes(state, claim), key=lambda c: (weight[c.status], len(c.evidence)), default=None)


def _fate(state: State, claim: Claim, verified: bool, unread: list[Check]) -> Fate:
    overruled = state.settings.second_reader and claim.ruled_by == HUMAN
    if claim.ruled and (claim.ruled != "contested" or overruled):
        return claim.ruled
    if refuting_checks(state, claim):
        return "contested" if verified else "refuted"
    if claim.given_up:
        return "withdrawn"
    statuses = {c.status for c in disputes(state, claim) if c.seq > claim.revised_seq}
    if "accepted" in statuses:
        # A model's concession does not outweigh evidence from outside the models.
        return "contested" if verified else "refuted"
    if claim.ruled or statuses & {"open", "contested"} or any(c.outcome == "failed" for c in unread):
        return "contested"
    if claim.wording:
        return "narrowed"
    return "stands" if statuses else "untested"


def _verdict(state: State, claim: Claim) -> Verdict:
    """The verdict on the claim's original words. Nothing that is shown for a new wording makes those hold."""
    if not claim.live:
        return "wrong"
    overruled = claim.ruled_by == HUMAN and claim.ruled in ("narrowed", "contested")
    if claim.wording and not overruled and (claim.given_up or refuting_checks(state, claim, original=True)):
        return "wrong"
    if claim.fate == "contested":
        return "disputed"
    if claim.wording or claim.fate == "narrowed":
        return "reword"
    return "holds" if claim.fate == "stands" or claim.verified else "untested"


def _assessed(state: State, claim: Claim) -> Claim:
    with_reader = bool(state.settings.second_reader)
    unread = [check for check in checks_of_wording(state, claim) if bearing(state, check) is None]
    verified = claim.source is not None or bool(supporting_checks(state, claim))
    fate = _fate(state, claim, verified, unread)
    # Where readers rule both ways, only the human's source verifies.
    undone = fate in ("refuted", "withdrawn") or (not claim.source and refuting_checks(state, claim))
    claim = replace(
        claim,
        fate=fate,
        verified=verified and not (with_reader and undone),
        unread=bool(unread),
        unread_rewording=with_reader and bool(claim.wording) and not claim.rewording,
    )
    return replace(claim, verdict=_verdict(state, claim)) if claim.seat == HUMAN else claim


def reassess(state: State, claim: Claim, by: str) -> None:
    """Store the claim with its present fate, and add to the correction trail if `by` changed that."""
    before, claim = state.claims[claim.id], _assessed(state, claim)
    state.claims[claim.id] = claim
    if claim.verified and not before.verified:
        state.verified_at = state.exchange
    if claim.wording and claim.wording != before.wording:
        _correct_claim(state, claim, before, "narrowed", by)
    elif claim.rewording and claim.rewording != before.rewording and (last := _last_correction(state, claim)):
        # The ruling says what that correction was, and is no second one.
        if last.change in ("narrowed", "withdrawn"):
            state.corrections[last.id] = replace(last, change="withdrawn" if claim.given_up else "narrowed")
    elif claim.fate != before.fate and claim.fate in _CORRECTED and claim.fate != "narrowed":
        _correct_claim(state, claim, before, claim.fate, by)
    elif before.fate == "refuted" and claim.fate != "refuted":
        since = max((c.exchange for c in state.corrections.values() if c.claim == claim.id), default=0)
        add_correction(state, claim, "reinstated", "refutation", by, since)
    elif state.settings.second_reader and claim.fate == "refuted":
        _credit_check(state, claim)


def _last_correction(state: State, claim: Claim) -> Correction | None:
    return next((c for c in state.corrections.newest_first() if c.claim == claim.id), None)


def _credit_check(state: State, claim: Claim) -> None:
    """A defender can concede before the failed check is read. The correction then becomes that check's."""
    last = _last_correction(state, claim)
    if last and last.change == "refuted" and (refuting := refuting_checks(state, claim)):
        method: Literal["execution", "reading"] = "execution" if _executed(refuting) else "reading"
        state.corrections[last.id] = replace(last, caught_by=refuting[0].by, method=method)


def _executed(checks: list[Check]) -> bool:
    return any(check.kind != "quote" for check in checks)


def _correct_claim(state: State, claim: Claim, before: Claim, change: str, by: str) -> None:
    failed = refuting_checks(state, before) or refuting_checks(state, claim)
    objection = strongest_objection(state, claim)
    if failed:
        by = failed[0].by
    elif objection and by != HUMAN:
        by = objection.seat
    # A challenge can rest on code of its own, such as a null baseline.
    backing = state.turns[objection.turn].checks if objection and objection.turn else ()
    ran = any(state.checks[id].kind == "code" and state.checks[id].outcome == "passed" for id in backing)
    executed = ran or _executed(failed)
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
        executed = _executed(supporting_checks(state, claim))
    id = state.corrections.next_id("R")
    method: Literal["execution", "reading"] = "execution" if executed else "reading"
    state.corrections[id] = Correction(
        id, claim.id, change, direction, by, method, state.exchange - since, state.exchange
    )
