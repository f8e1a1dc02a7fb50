"""What a seat sees of the graph. It names no author, and under masking confidence plays no part in it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from naysay.protocols.claims.graph import Graph, Node
from naysay.protocols.claims.settings import settings
from naysay.protocols.kit import State
from naysay.session.state.claim_account import UNREAD, standing
from naysay.text import count_of, one_line

# The decisions keep this share of the budget against a crowd of contradictions.
_DECISIONS_SHARE = 4
_RELATIONS_SHOWN = 4
# No node takes more than this share.
_NODE_SHARE = 5


class Briefing(NamedTuple):
    text: str
    shown: tuple[str, ...]


def brief(state: State, graph: Graph, question: str, budget: int, first: str = "") -> Briefing:
    """Write a question's briefing in at most `budget` characters.

    Room goes in order to the node `first`, contradictions, decisions, the nearest nodes and the newest.
    """
    masked = settings(state).mask_confidence
    near = graph.neighbourhood(question)
    del near[question]

    def weight(*ids: str) -> float:
        return 0 if masked else sum(near[id].confidence for id in ids)

    def line(node: Node) -> str:
        return _line(state, graph, node, near, budget // _NODE_SHARE, masked)

    clashes = sorted(
        graph.contradictions(near), key=lambda edge: (-weight(edge.src, edge.dst), -edge.created_at)
    )
    hops = graph.hops(question, 2)
    rest = sorted(near, key=lambda id: (hops[id], -weight(id), -near[id].created_at))
    note = len(_left_out(len(graph.nodes))) + 1
    decisions = dict(
        _fitting(((node.id, line(node)) for node in reversed(graph.decisions)), budget // _DECISIONS_SHARE)
    )
    room = budget - note - sum(len(text) + 1 for text in decisions.values())

    contested = dict.fromkeys(
        (*filter(None, [first]), *(end for edge in clashes for end in (edge.dst, edge.src)))
    )
    ordered = (
        id
        for id in contested | dict.fromkeys(rest) | {node.id: None for node in graph.decisions}
        if id not in decisions
    )
    lines = dict(_fitting(((id, line(graph.nodes[id])) for id in ordered), room))
    lines = {id: text for id, text in lines.items() if id in contested} | decisions | lines
    missing = len({*near, *(node.id for node in graph.decisions)} - lines.keys())
    return Briefing("\n".join([*lines.values(), *([_left_out(missing)] if missing else [])]), tuple(lines))


def _left_out(count: int) -> str:
    return f"({count_of(count, 'more node')} did not fit)"


def _fitting(lines: Iterable[tuple[str, str]], room: int) -> Iterator[tuple[str, str]]:
    for id, text in lines:
        room -= len(text) + 1
        if room < 0:
            return
        yield id, text


def _line(state: State, graph: Graph, node: Node, near: dict[str, Node], width: int, masked: bool) -> str:
    marks: list[str] = [node.type]
    if not masked and node.type in ("claim", "evidence"):
        marks.append(f"confidence {node.confidence:.2f}")
    if claim := state.claims.get(node.id):
        marks += [claim.fate] if not claim.live else ["verified"] if claim.verified else []
        marks += [UNREAD] if UNREAD in standing(claim) else []
    acts = [edge for edge in graph.touching(node.id) if edge.src == node.id and edge.dst in near]
    acts.sort(key=lambda edge: edge.type != "contradicts")
    marks += [f"{edge.type} {edge.dst}" for edge in acts[:_RELATIONS_SHOWN]]
    return f"{node.id} ({', '.join(marks)}): {one_line(node.text, width)}"
