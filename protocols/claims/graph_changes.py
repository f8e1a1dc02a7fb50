"""Changes to a graph, collected before they are logged. An invalid change raises `Refused`."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count
from typing import Any

from naysay.errors import UsageError
from naysay.protocols.claims.graph import Edge, EdgeType, Graph, Node, NodeType
from naysay.session.values import Origin

_PREFIXES = {"question": "S", "claim": "C", "decision": "D", "evidence": "N", "rejected": "N"}
# A circle of these would rest on nothing.
_ACYCLIC = ("depends_on", "refines")
# Keeps changes that are logged together apart in time, for the experiments' replay.
_TICK = 0.001


class Refused(UsageError):
    """Why a change cannot be made."""


def normalised(text: str) -> str:
    """Normalise a text for comparison, ignoring case, spacing and final punctuation."""
    return " ".join(text.casefold().split()).rstrip(".!?。 ")


class GraphChanges:
    def __init__(self, graph: Graph, author: str, origin: Origin, now: float) -> None:
        self.graph = graph
        self.at = max(now, graph.latest + _TICK)
        self._stamp: dict[str, Any] = {"created_by": author, "origin": origin, "created_at": self.at}
        # New nodes, and the new state of changed ones.
        self.nodes: dict[str, Node] = {}
        self.edges: list[Edge] = []
        self._touching: dict[str, list[Edge]] = {}
        self._issued: dict[str, int] = {}
        self._reserved: set[str] = set()

    def node(self, id: str) -> Node:
        found = self.nodes.get(id) or self.graph.nodes.get(id)
        if found is None:
            raise Refused(f"there is no node '{id}'")
        return found

    def touching(self, id: str) -> Sequence[Edge]:
        return [*self.graph.touching(id), *self._touching.get(id, ())]

    def reserve(self, ids: Iterable[str]) -> None:
        """Keep new nodes from taking these ids, which the graph does not have yet."""
        self._reserved.update(ids)

    def _new_id(self, prefix: str) -> str:
        taken = self.graph.nodes if prefix in _PREFIXES.values() else self.graph.edges
        last = self._issued.get(prefix) or sum(id.startswith(prefix) for id in taken)
        for number in count(last + 1):
            id = f"{prefix}{number}"
            if not (id in taken or id in self.nodes or id in self._reserved):
                break
        self._issued[prefix] = number
        return id

    def add_node(self, type: NodeType, text: str, id: str | None = None, **fields: Any) -> Node:
        """Add a node, unchecked."""
        node = Node(id=id or self._new_id(_PREFIXES[type]), type=type, text=text, **self._stamp | fields)
        self.nodes[node.id] = node
        return node

    def add_edge(self, type: EdgeType, src: str, dst: str, id: str | None = None) -> Edge:
        """Add an edge, unchecked. A contradiction's id is its challenge's in the ledger."""
        id = id or self._new_id("X" if type == "contradicts" else "L")
        edge = Edge(id=id, type=type, src=src, dst=dst, **self._stamp)
        self.edges.append(edge)
        for end in (src, dst):
            self._touching.setdefault(end, []).append(edge)
        return edge

    def change(self, id: str, **fields: Any) -> None:
        self.nodes[id] = self.node(id).model_copy(update=fields)

    def find_duplicate(self, type: NodeType, text: str, question: str) -> Node | None:
        """Find a live node with the same text under this question, as "Yes" may answer others too."""
        said = normalised(text)
        # A quick filter, which nearly always spares working out where each node of a large graph belongs.
        word = max(said.split(), key=len, default="")

        def alike(nodes: Iterable[Node]) -> Iterator[Node]:
            filtered = (node for node in nodes if word in node.text.casefold())
            return (
                node for node in filtered if node.type == type and node.live and normalised(node.text) == said
            )

        known = alike(self.graph.nodes.values())
        here = (node for node in known if type == "question" or self.graph.home.get(node.id) == question)
        return next(chain(here, alike(self.nodes.values())), None)

    def link(self, type: EdgeType, src: str, dst: str) -> Edge:
        source, target = self._live(src), self._live(dst)
        if src == dst:
            raise Refused(f"a loop: {src} cannot act on itself")
        if type == "answers" and target.type != "question":
            raise Refused(f"only a question can be answered, and {dst} is none")
        if type == "contradicts" and "question" in (source.type, target.type):
            raise Refused("a question cannot contradict or be contradicted")
        for edge in self.touching(src):
            if edge.type == type and (edge.dst == dst or (type == "contradicts" and edge.src == dst)):
                raise Refused(f"a duplicate: {edge.src} {type} {edge.dst} already")
        if type in _ACYCLIC and self._leads(dst, src, type):
            raise Refused(f"a loop: {dst} leads back to {src}")
        return self.add_edge(type, src, dst)

    def supersede(self, old: str, new: str) -> None:
        former, successor = self._live(old), self._live(new)
        if old == new:
            raise Refused(f"a loop: {old} cannot supersede itself")
        if "question" in (former.type, successor.type):
            raise Refused("a question is resolved, and neither supersedes nor is superseded")
        self.change(old, superseded_by=new)

    def _live(self, id: str) -> Node:
        if not (node := self.node(id)).live:
            raise Refused(f"{id} is superseded by {node.superseded_by}")
        return node

    def _leads(self, start: str, goal: str, type: EdgeType) -> bool:
        seen, ahead = {start}, [start]
        while ahead:
            id = ahead.pop()
            onward = {edge.dst for edge in self.touching(id) if edge.type == type and edge.src == id} - seen
            seen |= onward
            ahead += onward
        return goal in seen

    def connect_loose_claims(self, question: str) -> None:
        """Add an `answers` edge to the question from each new claim that is not connected to the graph."""
        tied: set[str] = set()

        def spread(ids: list[str]) -> None:
            for id in ids:
                tied.add(id)
                ends = (edge.other(id) for edge in self._touching.get(id, ()))
                ids += [end for end in ends if end not in tied and end not in ids]

        spread([id for id in self._touching if id in self.graph.nodes])
        for node in list(self.nodes.values()):
            if node.type == "claim" and node.id not in tied and node.id not in self.graph.nodes:
                self.add_edge("answers", node.id, question)
                spread([node.id])

    def settle(self, question: str, decision: str) -> None:
        """Link a decision to its question, resolve the question, and supersede any earlier decision on it."""
        if not any(edge.type == "answers" and edge.dst == question for edge in self.touching(decision)):
            self.add_edge("answers", decision, question)
        if earlier := self.graph.decision_on(question):
            self.change(earlier.id, superseded_by=decision)
        self.change(question, status="resolved")
