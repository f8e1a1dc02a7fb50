"""A2ACW's `result`: the conclusion, each claim's fate, and the session's counts."""

from collections import Counter
from statistics import fmean
from typing import Any

from naysay.health import escalation_rules as gauge_triggers
from naysay.health import positions
from naysay.protocols.a2acw import escalation_rules
from naysay.protocols.a2acw.review import outcome, verdict
from naysay.protocols.a2acw.roles import ROLES
from naysay.protocols.a2acw.settings import settings
from naysay.protocols.kit import State
from naysay.session.events import EscalationRaised
from naysay.session.state import Claim
from naysay.session.state.fates import strongest_objection
from naysay.session.values import HUMAN


def result(state: State) -> dict[str, Any]:
    scores = [
        reading.cch for reading in {r.exchange: r for r in state.readings}.values() if reading.cch is not None
    ]
    return {
        **({"summary": sentence} if (sentence := positions.summary(state)) else {}),
        **({"review": outcome.as_json(state)} if settings(state).review else {}),
        "sat_out": {seat.letter: seat.benched for seat in state.seats.values() if seat.benched},
        "claims": [_claim(state, claim) for claim in claims_in_order(state)],
        "conclusion": conclusion(state),
        "counts": counts(state),
        "rates": rates(state),
        "escalations": dict(Counter(escalation.trigger for escalation in state.escalations.values())),
        "due": [{"trigger": raised.trigger, "title": raised.title} for raised in due_at_the_end(state)],
        "cch": {"min": min(scores), "max": max(scores), "mean": round(fmean(scores), 4)} if scores else None,
        "observer_agreement": observer_agreement(state),
        "audits": verdict.audit_findings(state),
    }


def conclusion(state: State) -> str | None:
    last = state.last_asked[0] if state.batch else None
    return last.text or None if last and last.phase == "closing" and last.ok else None


def claims_in_order(state: State) -> list[Claim]:
    return sorted(state.claims.values(), key=lambda claim: claim.seat != HUMAN)


def _claim(state: State, claim: Claim) -> dict[str, Any]:
    objection = strongest_objection(state, claim)
    return {
        "id": claim.id,
        "seat": claim.seat,
        "text": claim.text,
        "fate": claim.fate,
        "wording": claim.wording,
        "verified": claim.verified,
        "objection": objection.problem if objection else None,
    } | (
        {
            "verdict": claim.verdict,
            "place": verdict.place(state, claim),
            "to_settle": verdict.to_settle(state, claim),
        }
        if claim.seat == HUMAN
        else {}
    )


def counts(state: State) -> dict[str, int]:
    return {
        "exchanges": state.exchange,
        "rounds": state.round,
        "claims": len(state.claims),
        "verified": sum(claim.verified for claim in state.claims.values()),
        "challenges": len(state.challenges),
        "substantive": sum(challenge.substantive for challenge in state.challenges.values()),
        "forks": len(state.forks),
        "flags": len(state.flags),
        "corrections": len(state.corrections),
    }


def rates(state: State) -> dict[str, float | None]:
    """Return AFR, CF and EVR over the whole session. The gauge covers only its window."""
    turns = [state.turns[id] for id in state.exchanges]
    marks = {
        "afr": [bool(turn.forks) for turn in turns],
        "cf": [any(state.challenges[id].counts for id in turn.challenges) for turn in turns],
        "evr": [claim.verified for claim in state.claims.values() if state.settings.checkable],
    }
    return {part: round(fmean(values), 4) if values else None for part, values in marks.items()}


def due_at_the_end(state: State) -> list[EscalationRaised]:
    """Return the escalations that would have stopped the session if it had continued."""
    if not state.ending or state.ending.at_once:
        return []
    due = [
        event
        for event in (*gauge_triggers.due(state, ROLES), *escalation_rules.due(state))
        if isinstance(event, EscalationRaised)
    ]
    return [raised for raised in due if raised.hard]


def observer_agreement(state: State) -> dict[str, int]:
    """Count the challenges that both the human and an OBSERVER ruled on, and how many they agreed on."""
    alike = []
    for challenge in state.challenges.values():
        last = {ruling.by == HUMAN: ruling.substantive for ruling in challenge.rulings}
        if len(last) == 2:
            alike.append(last[True] == last[False])
    return {"agreed": sum(alike), "both_ruled": len(alike)}
