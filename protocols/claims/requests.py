"""Turning an assignment into a request: its briefing, its prompt, and a record limited to its moves."""

from collections.abc import Sequence

from naysay.protocols.claims.audit_claims import listing, room_for_claims
from naysay.protocols.claims.briefing import Briefing, brief
from naysay.protocols.claims.graph import Graph
from naysay.protocols.claims.records import AuditDelta, Delta, SmallDelta
from naysay.protocols.claims.settings import settings
from naysay.protocols.claims.turn_kinds import ASSIGNMENTS, MOVES, Assignment
from naysay.protocols.kit import Step, window
from naysay.text import one_line

# A small model's time goes on reading its prompt.
_SMALL_BRIEFING_CHARS = 1000
_REF = "n1"

Ids = dict[str, Sequence[str]]


def ask(step: Step, graph: Graph, assignment: Assignment) -> None:
    state, moves, seat = step.state, MOVES[assignment.kind], step.state.seats[assignment.seat]
    small = window.is_small(seat.spec)
    budget = min(settings(state).briefing_chars, _SMALL_BRIEFING_CHARS if small else window.room(seat.spec))
    if assignment.claims:
        text = listing(graph, assignment.claims, room_for_claims(state, seat.spec))
        briefing, question = Briefing(text, assignment.claims), ""
    elif assignment.pairs:
        briefing, question = _pairs(graph, assignment, budget), ""
    elif small and assignment.target:
        briefing, question = Briefing("", (assignment.target,)), ""
    else:
        briefing = brief(state, graph, assignment.question, budget, first=assignment.target)
        question = graph.nodes[assignment.question].text

    ids: Ids = {"new_nodes.type": moves.nodes, "new_edges.type": moves.edges}
    omit = {"supersedes"} if not moves.supersedes else set()
    if assignment.kind != "resolution":
        omit.add("resolve_questions")
    if small:
        ids |= _few_choices(graph, assignment, briefing.shown)
        omit |= {"resolve_questions", "new_edges.reason"}

    # An exchange takes up the seat's nudge or order to attack, which an audit or a resolution cannot obey.
    owes_attack = seat.nudge_due or any(order.seat == seat.letter for order in state.orders.values())
    turn = step.ask(
        seat.letter,
        assignment.kind,
        SmallDelta if small else AuditDelta if assignment.claims else Delta,
        content=assignment.kind in ("organic", "adversarial") or not owes_attack,
        origin=moves.origin,
        role=moves.role,
        phase=assignment.kind,
        about=assignment.question,
        ids=ids,
        omit=omit,
        shown=briefing.shown,
        # An auditor compares meanings, and needs the room.
        with_tools=False if assignment.claims else None,
        question_id=assignment.question,
        question=question if question != state.question else "",
        briefing=briefing.text,
        in_pairs=bool(assignment.pairs),
        target=assignment.target,
        target_text=one_line(graph.nodes[assignment.target].text, budget) if assignment.target else "",
    )
    ASSIGNMENTS.put(step, assignment, turn)


def _pairs(graph: Graph, assignment: Assignment, budget: int) -> Briefing:
    width = budget // (2 * len(assignment.pairs))
    text = "\n\n".join(
        "\n".join(f"{id}: {one_line(graph.nodes[id].text, width)}" for id in pair)
        for pair in assignment.pairs
    )
    return Briefing(text, tuple(dict.fromkeys(id for pair in assignment.pairs for id in pair)))


def _few_choices(graph: Graph, assignment: Assignment, shown: Sequence[str]) -> Ids:
    """List a small model's choices: it makes one node, and picks its edges' ends from these lists."""
    claims = [id for id in shown if graph.nodes[id].type == "claim"]
    one_node: Ids = {"new_nodes.ref": [_REF], "new_edges.src": [_REF], "supersedes.new": [_REF]}
    match assignment.kind:
        case "organic":
            return one_node | {
                "new_nodes.type": ["claim"],
                "new_edges.type": ["supports", "contradicts", "refines"],
                "new_edges.dst": claims,
                "supersedes.old": [],
            }
        case "adversarial":
            return one_node | {
                "new_nodes.type": ["claim"],
                "new_edges.type": ["contradicts", "refines"],
                "new_edges.dst": [assignment.target],
            }
        case "audit" if assignment.claims:
            return {"new_edges.src": claims, "new_edges.dst": claims}
        case "audit":
            older, newer = (list(dict.fromkeys(ends)) for ends in zip(*assignment.pairs, strict=True))
            return {"new_edges.src": newer, "new_edges.dst": older}
        case "resolution":
            return one_node | {
                "new_nodes.type": ["decision"],
                "new_edges.type": ["depends_on"],
                "new_edges.dst": claims,
                "supersedes.old": claims,
            }
