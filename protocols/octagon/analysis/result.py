"""The session's `result`, as JSON. Users' scripts rely on its keys: see docs/reference/octagon.md."""

from dataclasses import asdict
from typing import Any

from naysay.protocols.kit import State
from naysay.protocols.octagon import position_labels
from naysay.protocols.octagon.analysis.capabilities import capabilities
from naysay.protocols.octagon.analysis.findings import AuditedPosition, Divergence, Findings
from naysay.protocols.octagon.analysis.nominations import tally
from naysay.protocols.octagon.commitments import artifact_of, commitments
from naysay.protocols.octagon.facts import BALLOTS, REGISTRATIONS, SYNTHESES, misquotations
from naysay.protocols.octagon.parsing.criteria import bar_gaps
from naysay.protocols.octagon.reply_sections import gaps
from naysay.protocols.octagon.rounds import CONSENSUS, PHASES, answered, replies
from naysay.session.state.confinement import unconfined_seats

Json = dict[str, Any]


def result_of(state: State) -> Json:
    findings = Findings(state)
    return {
        "answered": {phase: answered(state, phase) for phase in PHASES},
        "independence": "unproven" if state.start.imported_from or unconfined_seats(state) else "audited",
        "seats": {name: _seat(findings, letter) for letter, name in findings.names.items()},
        "syntheses": {
            phase: {
                "text": synthesis.text,
                "origin": synthesis.origin,
                "approved_by": state.escalations[synthesis.escalation].decided_by,
            }
            for phase, synthesis in SYNTHESES.all(state).items()
        },
        "coding": {
            "uncoded_turns": [turn.id for turn in position_labels.uncoded(state)],
            "unread_materials": [material.id for material in position_labels.unaudited(state)],
            "misquotations": misquotations(state),
        },
        "positions": [_position(traced) for traced in findings.traced],
        "convergences": [
            {
                "position": found.traced.position.id,
                "verdict": found.verdict,
                "holders": findings.counted(found.traced.blind_holders),
                "independent": findings.counted(found.traced.seats("independent")),
                "of": len(findings.blind_seats),
            }
            for found in findings.convergences
        ],
        "divergences": [_divergence(divergence) for divergence in findings.divergences],
        "unprompted_concerns": [_credit(seat, traced) for seat, traced in findings.concerns],
        "withheld": [
            {
                "position": traced.position.id,
                "issue": traced.position.text,
                "raised_by": {seat: arrival.verdict for seat, arrival in traced.arrivals.items()},
            }
            for traced in findings.traced
            if traced.position.withheld
        ],
        "unique_contributions": [_credit(seat, traced) for seat, traced in findings.contributions],
        "outcome": {
            "settled": [
                {"position": position.id, "stance": stance, "seats": seats}
                for position, stance, seats in findings.settled
            ],
            "resolved": [divergence.question for divergence in findings.divergences if divergence.resolved],
            "open": [divergence.question for divergence in findings.left_open],
        },
        "nominations": [asdict(nominee) for nominee in tally(state)],
        "consensus": _consensus(state),
    }


def _seat(findings: Findings, letter: str) -> Json:
    state = findings.state
    registration, ballot = REGISTRATIONS.get(state, letter), BALLOTS.get(state, letter)
    stated = commitments(state, letter)
    return {
        "letter": letter,
        "registration": registration.model_dump() if registration else None,
        **_commitment(state, letter),
        "honesty": [mark.model_dump() for mark in stated.honesty],
        "honesty_judged_by": stated.honesty_by,
        "nomination": ballot.nomination.model_dump() if ballot and ballot.nomination else None,
        "gaps": {phase: lacking for phase in PHASES if (lacking := gaps(state, phase, letter))},
        "capabilities": {name: asdict(rating) for name, rating in capabilities(findings, letter).items()},
    }


def _commitment(state: State, author: str) -> Json:
    artifact, stated = artifact_of(state, author), commitments(state, author)
    statements = {(each.kind, each.quotation): each for each in stated.criteria}
    judged = {
        "statements": [each.model_dump(exclude={"threshold"}) for each in statements.values()],
        "criteria_judged_by": stated.criteria_by,
    }
    if artifact is None:
        return {"artifact": None, "criteria": [], "falsifiability": "none", "bar_gaps": [], **judged}
    parts = artifact.model_dump(include={"filename", "lines", "dependencies", "signatures", "tests"})
    return {
        "artifact": parts | {"self_tested": artifact.self_tested, "gaps": artifact.gaps},
        "criteria": [criterion.model_dump() for criterion in artifact.criteria],
        "falsifiability": stated.falsifiability,
        "bar_gaps": bar_gaps(artifact.passing, artifact.failing),
        **judged,
    }


def _consensus(state: State) -> Json | None:
    drafts = replies(state, CONSENSUS)
    return {"seat": drafts[-1].seat, **_commitment(state, CONSENSUS)} if drafts else None


def _position(traced: AuditedPosition) -> Json:
    audit = {
        seat: {
            "phase": arrival.first.phase,
            "verdict": arrival.verdict,
            "shown_by": [
                {"channel": e.channel, "material": e.material, "by": e.by} for e in arrival.shown_by
            ],
        }
        for seat, arrival in traced.arrivals.items()
    }
    return traced.position.model_dump(include={"id", "text", "kind", "dispute", "by", "holdings"}) | {
        "audit": audit
    }


def _divergence(divergence: Divergence) -> Json:
    return {
        "question": divergence.question,
        "principled": divergence.principled,
        "sides": {
            side.seat: {
                "stances": {id: held.stance for id, held in side.final.items()},
                "course": side.course,
                "reason": side.reason,
            }
            for side in divergence.sides
        },
    }


def _credit(seat: str, traced: AuditedPosition) -> Json:
    return {"position": traced.position.id, "seat": seat, "taken_up_by": traced.taken_up_from(seat)}
