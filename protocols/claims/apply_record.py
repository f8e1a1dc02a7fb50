"""Applying a finished turn's record to the graph, the ledger and the hub queue."""

from naysay.health.challenge_gate import gate, near_copy
from naysay.protocols.claims import persistence, questions
from naysay.protocols.claims.audit_pairs import pair_key
from naysay.protocols.claims.graph import Edge, Item
from naysay.protocols.claims.stance import opposition, stance
from naysay.protocols.claims.turn_kinds import Assignment
from naysay.protocols.claims.validation import ValidatedDelta
from naysay.protocols.kit import Shelf, Step, Turn
from naysay.text import one_line


class Unrelated(Item):
    turn: str


# Pairs that an audit left unlinked, by `pair_key`. None is asked about again.
UNRELATED = Shelf("claims.unrelated", Unrelated)

_PROSE_AS_EVIDENCE_CHARS = 600
_CLEARLY_OPPOSED = 0.8


def merge(step: Step, turn: Turn, assignment: Assignment, validated: ValidatedDelta) -> None:
    draft = validated.draft
    persistence.shelve(step, draft.nodes.values(), turn=turn)
    for edge in draft.edges:
        if edge.type == "contradicts" and edge.dst in step.state.claims:
            _challenge(step, turn, edge, validated)
    persistence.shelve(step, (), draft.edges, turn)
    for text in validated.questions:
        step.question(turn, text)
    for one, other in assignment.pairs:
        if not any(edge.other(one) == other for edge in draft.touching(one)):
            UNRELATED.put(step, Unrelated(turn=turn.id), pair_key(one, other))
    questions.report_back(step, draft, assignment.question, turn.seat)


def _challenge(step: Step, turn: Turn, edge: Edge, validated: ValidatedDelta) -> None:
    """Log a contradiction as a challenge. The gate decides only whether the gauge counts it."""
    problem, target = validated.draft.node(edge.src).text, validated.draft.node(edge.dst).text
    if near_copy(problem, target) and opposition(stance(problem), stance(target)) >= _CLEARLY_OPPOSED:
        # The gate would take a claim's plain denial for its echo.
        problem = f"Quite the opposite holds instead: {problem}"
    evidence = validated.reasons.get(edge.id) or one_line(turn.text, _PROSE_AS_EVIDENCE_CHARS)
    # An auditor speaks for neither claim, so one of them may be its own.
    challenger = "" if edge.origin == "audit" else turn.seat
    verdict = gate(step.state, challenger, edge.dst, problem, evidence)
    persistence.challenge(step, edge, problem, evidence, verdict, turn)
