"""Storing the graph in a session's log, and keeping the ledger's claims and challenges in step with it."""

from collections.abc import Iterable
from typing import NamedTuple

from naysay.health.challenge_gate import GateResult
from naysay.protocols.claims.graph import PEOPLE, Edge, Graph, LogEntry, Node
from naysay.protocols.claims.graph_changes import GraphChanges
from naysay.protocols.claims.stance import stance
from naysay.protocols.kit import Shelf, State, Step, Turn
from naysay.session import events as e
from naysay.session.state.items import Fact
from naysay.session.values import HUMAN

NODES = Shelf("claims.nodes", Node)
EDGES = Shelf("claims.edges", Edge)
LOG = Shelf("claims.log", LogEntry)

_GRAPHS_KEPT = 8
_HUMANS, _INHERITED = GateResult(True, "the human drew it"), GateResult(True, "it came with the graph")


class _Basis(NamedTuple):
    """The stored facts that a graph is built from, used as a cache key. Comparing two is quick."""

    nodes: list[Fact]
    edges: list[Fact]


_built: dict[str, tuple[_Basis, Graph]] = {}


def graph_of(state: State) -> Graph:
    """Build the session's graph, including what the human added to the ledger since the last step."""
    graph = _shelved(state)
    if _holds_ledger(state, graph):
        return graph
    late = _from_ledger(state, graph)
    return Graph([*graph.nodes.values(), *late.nodes.values()], [*graph.edges.values(), *late.edges])


def _shelved(state: State) -> Graph:
    facts = (list(state.shelves.get(shelf, {}).values()) for shelf in (NODES.name, EDGES.name))
    basis = _Basis(*facts)
    known = _built.pop(state.id, None)
    if known is None or known[0] != basis:
        known = basis, Graph(NODES.all(state).values(), EDGES.all(state).values())
    _built[state.id] = known
    for stale in list(_built)[:-_GRAPHS_KEPT]:
        _built.pop(stale, None)
    return known[1]


def _holds_ledger(state: State, graph: Graph) -> bool:
    return state.claims.keys() <= graph.nodes.keys() and state.challenges.keys() <= graph.edges.keys()


def _from_ledger(state: State, graph: Graph) -> GraphChanges:
    """Turn ledger entries that the graph lacks into nodes and edges.

    A claim answers the most similar question, and a challenge becomes evidence against its target.
    """
    draft = GraphChanges(graph, HUMAN, "human", state.at)
    for claim in [claim for id, claim in state.claims.items() if id not in graph.nodes]:
        draft.add_node("claim", claim.text, id=claim.id)
        if question := _most_like(claim.text, graph.questions):
            draft.add_edge("answers", claim.id, question.id)
    for challenge in [challenge for id, challenge in state.challenges.items() if id not in graph.edges]:
        node = draft.add_node("evidence", f"{challenge.problem} {challenge.evidence}".strip())
        draft.add_edge("contradicts", node.id, challenge.target, id=challenge.id)
    return draft


def _most_like(text: str, questions: list[Node]) -> Node | None:
    topic = set(stance(text).topic)
    return max(
        questions,
        key=lambda question: (
            len(topic.intersection(stance(question.text).topic)),
            question.status == "open",
        ),
        default=None,
    )


def sync_with_ledger(step: Step) -> Graph:
    """Store the human's new claims and challenges in the graph, and return it.

    Call this before adding nodes, so that their ids do not collide.
    """
    if _holds_ledger(step.state, graph := _shelved(step.state)):
        return graph
    late = _from_ledger(step.state, graph)
    shelve(step, late.nodes.values(), late.edges)
    return _shelved(step.state)


def shelve(step: Step, nodes: Iterable[Node], edges: Iterable[Edge] = (), turn: Turn | None = None) -> None:
    """Log new or changed nodes and new edges, with the claims and challenges that they imply."""
    state = step.state
    for node in nodes:
        NODES.put(step, node, node.id)
        seat = _seat(node.created_by, turn)
        if node.type == "claim" and node.id not in state.claims:
            step.emit(
                e.ClaimMade(
                    id=node.id,
                    seat=seat,
                    text=node.text,
                    origin="human" if seat == HUMAN else node.origin,
                    turn=turn.id if turn else None,
                    confidence=node.confidence if "confidence" in node.model_fields_set else None,
                )
            )
        if node.type == "claim" and not node.live and state.claims[node.id].live:
            successor = NODES.get(state, node.superseded_by or "")
            by = _seat(successor.created_by if successor else node.created_by, turn)
            step.emit(
                e.ClaimRuled(
                    id=node.id, fate="withdrawn", reason=f"superseded by {node.superseded_by}", by=by
                )
            )
    for edge in edges:
        EDGES.put(step, edge, edge.id)
        if edge.type == "contradicts" and edge.dst in state.claims and edge.id not in state.challenges:
            source = NODES.get(state, edge.src)
            verdict = _HUMANS if edge.created_by in PEOPLE else _INHERITED
            challenge(step, edge, source.text if source else "", "", verdict, turn)


def challenge(
    step: Step, edge: Edge, problem: str, evidence: str, verdict: GateResult, turn: Turn | None
) -> None:
    seat = _seat(edge.created_by, turn)
    step.emit(
        e.ChallengeMade(
            id=edge.id,
            seat=seat,
            target=edge.dst,
            problem=problem,
            evidence=evidence,
            origin="human" if seat == HUMAN else edge.origin,
            passed_gate=verdict.passed,
            gate_reason=verdict.reason,
            turn=turn.id if turn else None,
            presses=verdict.presses,
            provisional=verdict.provisional,
        )
    )


def _seat(author: str, turn: Turn | None) -> str:
    return turn.seat if turn else HUMAN if author in PEOPLE else author
