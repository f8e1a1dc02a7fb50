"""The graph for people and for scripts: its result, its status line, its board and its report."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from naysay.documents.model import Block, Bullets, Document, Fields, Figure, Heading, Paragraph, Table
from naysay.protocols.claims import persistence
from naysay.protocols.claims.figure import CAPTION, draw
from naysay.protocols.claims.graph import PEOPLE, Graph, LogEntry, Node
from naysay.protocols.claims.measures import by_contention
from naysay.protocols.claims.questions import open_questions
from naysay.protocols.claims.resolution import PROPOSALS, TRIGGER
from naysay.protocols.claims.schedule import turns_left
from naysay.protocols.claims.settings import settings
from naysay.protocols.claims.track_record import track_summary
from naysay.protocols.kit import State
from naysay.text import count_of, one_line

_ON_BOARD, _BOARD_COLUMNS = 5, 28
_NODES_A_QUESTION = 40
_REASONS_SHOWN = 12


def ranked(state: State) -> Sequence[tuple[Node, float]]:
    return by_contention(persistence.graph_of(state), settings(state).memoric_weight)


def author(name: str) -> str:
    return "the human" if name in PEOPLE else name


def relations_of(graph: Graph, node: Node) -> list[str]:
    """Describe a node's relations: its contradictions in both directions, and its outgoing edges."""
    edges = sorted(graph.touching(node.id), key=lambda edge: edge.type != "contradicts")
    told = [f"superseded by {node.superseded_by}"] if node.superseded_by else []
    for edge in edges:
        origin = "" if edge.origin == "organic" else f" ({edge.origin})"
        if edge.src == node.id and edge.type != "answers":
            told.append(f"{edge.type.replace('_', ' ')} {edge.dst}{origin}")
        elif edge.type == "contradicts":
            told.append(f"contradicted by {edge.src}{origin}")
    return told


def result(state: State) -> dict[str, Any]:
    graph, log = persistence.graph_of(state), persistence.LOG.all(state).values()
    return {
        "questions": [
            {
                "id": question.id,
                "text": question.text,
                "seed": question.created_by in PEOPLE,
                "status": question.status,
                "claims": len(graph.claims_under(question.id)),
                "contention": round(contention, 4),
            }
            for question, contention in ranked(state)
        ],
        "decisions": [
            {
                "id": decision.id,
                "question": graph.home.get(decision.id),
                "text": decision.text,
                "by": decision.created_by,
                "rests_on": [node.id for node in graph.grounds(decision.id)],
                "supersedes": _superseded_by(graph, decision),
            }
            for decision in graph.decisions
        ],
        "nodes": len(graph.nodes),
        "edges": len(graph.edges),
        "contradictions": _contradictions(graph),
        "accepted": sum(entry.accepted for entry in log),
        "rejected": sum(entry.rejected for entry in log),
        "rejections": [
            {"turn": turn, **rejection.model_dump()}
            for turn, entry in _own_log(state)
            for rejection in entry.reasons
        ],
        "track_records": track_summary(graph),
    }


def _own_log(state: State) -> list[tuple[str, LogEntry]]:
    """Return (turn, entry) for this session's own log entries, without those of an earlier graph."""
    return [(key, entry) for key, entry in persistence.LOG.all(state).items() if key in state.turns]


def _superseded_by(graph: Graph, decision: Node) -> list[str]:
    return [node.id for node in graph.nodes.values() if node.superseded_by == decision.id]


def _contradictions(graph: Graph) -> dict[str, int]:
    return dict(Counter(edge.origin for edge in graph.edges.values() if edge.type == "contradicts"))


def _decided(graph: Graph) -> str:
    resolved = sum(question.status == "resolved" for question in graph.questions)
    return f"{resolved} of {count_of(len(graph.questions), 'question')} decided"


def status(state: State) -> str:
    graph, taken = persistence.graph_of(state), len(state.turns)
    turn = count_of(taken, "turn") if state.over else f"turn {taken}/{max(taken, _last_turn(state))}"
    parts = [turn, _decided(graph), count_of(len(state.claims), "claim")]
    return " · ".join([*parts, count_of(len(state.challenges), "contradiction")])


def _last_turn(state: State) -> int:
    limit = state.settings.max_exchanges
    return limit if limit and state.busy else len(state.turns) + turns_left(state)


def board(state: State) -> Document:
    questions = ranked(state)
    lines = []
    for question, contention in questions[:_ON_BOARD]:
        standing = "done" if question.status == "resolved" else f"{contention:.2f}"
        lines.append(one_line(f"{standing} {question.id} {question.text}", _BOARD_COLUMNS))
    if len(questions) > _ON_BOARD:
        lines.append(f"and {len(questions) - _ON_BOARD} more")
    return [Heading("Contention"), Paragraph("\n".join(lines))] if lines else []


def report(state: State) -> Document:
    graph = persistence.graph_of(state)
    if not graph.nodes:
        return []
    questions = ranked(state)
    by_origin = _contradictions(graph)
    origins = ", ".join(f"{count} {origin}" for origin, count in by_origin.items())
    claims, clashes = (
        count_of(len(graph.live("claim")), "live claim"),
        count_of(sum(by_origin.values()), "contradiction"),
    )
    document: Document = [
        Heading("Claim graph"),
        Paragraph(f"{_decided(graph)}.", strong=True),
        Paragraph(f"It holds {claims} and {clashes}{f' ({origins})' if origins else ''}."),
        *_decisions(state, graph),
        Heading("Questions and their claims"),
        Figure(draw(graph, questions), CAPTION),
    ]
    still_open = {question.id for question in open_questions(state, graph)}
    for question, contention in questions:
        standing = f"open, contention {contention:.2f}" if question.id in still_open else "closed"
        document.append(Heading(f"{question.id} ({standing}): {one_line(question.text, 200)}", 3))
        document += _nodes(graph, graph.under(question.id))
    if loose := graph.under(None):
        document += [Heading("Linked to no question", 3), *_nodes(graph, loose)]
    return [*document, *_track_records(graph), *_rejections(state)]


def _decisions(state: State, graph: Graph) -> Iterator[Block]:
    proposals = PROPOSALS.all(state).values()
    adopted = {each.decision: state.last_escalation(TRIGGER, each.turn) for each in proposals}
    for decision in graph.decisions:
        question = graph.nodes.get(graph.home.get(decision.id, ""))
        by = author(decision.created_by)
        if (escalation := adopted.get(decision.id)) and decision.created_by not in PEOPLE:
            by += f", adopted by {'the human' if escalation.decided_by == 'human' else 'the headless policy'}"
        pairs = [
            ("Question", one_line(question.text, 300) if question else ""),
            ("Decision", decision.text),
            ("By", by),
            ("Rests on", ", ".join(node.id for node in graph.grounds(decision.id)) or "no claim"),
            ("Supersedes", ", ".join(_superseded_by(graph, decision))),
        ]
        yield Heading(f"Decision {decision.id}", 3)
        yield Fields([pair for pair in pairs if pair[1]])
    if unadopted := [each for each in proposals if each.decision is None]:
        yield Heading("Proposed and not adopted", 3)
        yield Bullets([f"{each.question}, in {each.turn}: {each.text}" for each in unadopted])


def _nodes(graph: Graph, nodes: list[Node]) -> Iterator[Block]:
    nodes = [node for node in nodes if node.type != "decision" or not node.live]
    lines = []
    for node in nodes[:_NODES_A_QUESTION]:
        kind = [] if node.type == "claim" else [node.type]
        origin = [node.origin] if node.origin in ("adversarial", "audit") else []
        marks = ", ".join([*kind, author(node.created_by), *origin, f"{node.confidence:.2f}"])
        told = one_line("; ".join(relations_of(graph, node)), 200)
        lines.append(f"{node.id} ({marks}): {node.text}{f' [{told}]' if told else ''}")
    if len(nodes) > len(lines):
        lines.append(f"and {len(nodes) - len(lines):,} more, which the graph export holds")
    yield Bullets(lines) if lines else Paragraph("No claims.")


def track_table(graph: Graph) -> Table:
    rows = [
        [name, str(track["claims"]), f"{track['score']:.2f}", f"{track['without_adversarial']:.2f}"]
        for name, track in track_summary(graph).items()
    ]
    return Table(["Seat", "Claims", "Track record", "Without adversarial turns"], rows)


def _track_records(graph: Graph) -> Document:
    table = track_table(graph)
    return [Heading("Track records", 3), table] if table.rows else []


def _rejections(state: State) -> Document:
    log = _own_log(state)
    reasons = [
        f"{turn}: {each.reason}: {one_line(each.item, 90)}" for turn, entry in log for each in entry.reasons
    ]
    if not reasons:
        return []
    rejected = sum(entry.rejected for _, entry in log)
    more = [f"and {rejected - _REASONS_SHOWN:,} more, in show --json"] if rejected > _REASONS_SHOWN else []
    title = f"Rejected items: {rejected:,} of {rejected + sum(entry.accepted for _, entry in log):,}"
    return [Heading(title, 3), Bullets([*reasons[:_REASONS_SHOWN], *more])]
