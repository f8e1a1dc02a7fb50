"""The claim graph: its nodes and edges, and the ways to walk it. Nothing is ever taken out of it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Literal

from pydantic import BaseModel, ConfigDict

from naysay.session.values import HUMAN, Origin

NodeType = Literal["question", "claim", "evidence", "decision", "rejected"]
EdgeType = Literal["supports", "contradicts", "refines", "answers", "depends_on"]

# The author of the seeds. What the human adds later is by `HUMAN`.
USER = "user"
PEOPLE = (USER, HUMAN)
UNSTATED_CONFIDENCE = 0.5


class Item(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Node(Item):
    id: str
    type: NodeType
    text: str
    domain_tags: tuple[str, ...] = ()
    created_by: str = USER
    confidence: float = UNSTATED_CONFIDENCE
    created_at: float = 0.0
    status: Literal["open", "resolved"] = "open"
    superseded_by: str | None = None
    origin: Origin = "organic"
    # A question's id in the hub queue, if it came from there.
    queued_as: str | None = None

    @property
    def live(self) -> bool:
        return self.superseded_by is None


class Edge(Item):
    """A directed relation, read as "`src` supports `dst`" and so on."""

    id: str
    type: EdgeType
    src: str
    dst: str
    created_by: str = USER
    created_at: float = 0.0
    origin: Origin = "organic"

    def other(self, end: str) -> str:
        return self.dst if end == self.src else self.src


class Rejection(Item):
    item: str
    reason: str


class LogEntry(Item):
    """How many items of one turn's delta were accepted and rejected."""

    ts: float
    worker: str
    accepted: int
    rejected: int
    reasons: tuple[Rejection, ...] = ()


class Graph:
    """An immutable graph, so derived values are cached. Nodes and edges are in order of creation."""

    def __init__(self, nodes: Iterable[Node] = (), edges: Iterable[Edge] = ()) -> None:
        self.nodes = {node.id: node for node in nodes}
        self.edges = {edge.id: edge for edge in edges}

    @cached_property
    def _touching(self) -> dict[str, list[Edge]]:
        touching = defaultdict(list)
        for edge in self.edges.values():
            touching[edge.src].append(edge)
            touching[edge.dst].append(edge)
        return touching

    def touching(self, id: str) -> list[Edge]:
        return self._touching.get(id, [])

    def incoming(self, id: str, type: EdgeType) -> list[Edge]:
        return [edge for edge in self.touching(id) if edge.dst == id and edge.type == type]

    def linked(self, one: str, other: str) -> bool:
        return any(edge.other(one) == other for edge in self.touching(one))

    def live(self, type: NodeType) -> list[Node]:
        return [node for node in self.nodes.values() if node.type == type and node.superseded_by is None]

    @cached_property
    def latest(self) -> float:
        """When the newest node or edge was made."""
        items: list[Node | Edge] = [*self.nodes.values(), *self.edges.values()]
        return max((item.created_at for item in items), default=0.0)

    @cached_property
    def questions(self) -> list[Node]:
        return self.live("question")

    @cached_property
    def seeds(self) -> list[Node]:
        """The questions that a person set."""
        return [question for question in self.questions if question.created_by in PEOPLE]

    @cached_property
    def decisions(self) -> list[Node]:
        return self.live("decision")

    def hops(self, start: str, most: int) -> dict[str, int]:
        """Map each node within `most` edges of `start`, in either direction, to its distance."""
        found, frontier = {start: 0}, [start]
        for distance in range(1, most + 1):
            reached = (end for id in frontier for edge in self.touching(id) for end in (edge.src, edge.dst))
            frontier = [id for id in dict.fromkeys(reached) if id not in found]
            found |= dict.fromkeys(frontier, distance)
        return found

    def neighbourhood(self, start: str, hops: int = 2) -> dict[str, Node]:
        """The live nodes within reach, nearest first."""
        nodes = (self.nodes[id] for id in self.hops(start, hops))
        return {node.id: node for node in nodes if node.superseded_by is None}

    def contradictions(self, among: dict[str, Node]) -> Iterator[Edge]:
        for id in among:
            for edge in self.touching(id):
                if edge.type == "contradicts" and edge.src == id and edge.dst in among:
                    yield edge

    @cached_property
    def home(self) -> dict[str, str]:
        """Maps each node that is connected to a question to the nearest question."""
        home = {question.id: question.id for question in self.questions}
        reached, touching = list(home), self._touching
        for id in reached:
            for edge in touching.get(id, ()):
                if (other := edge.dst if edge.src == id else edge.src) not in home:
                    home[other] = home[id]
                    reached.append(other)
        return home

    @cached_property
    def _under(self) -> dict[str | None, list[Node]]:
        under = defaultdict(list)
        for node in self.nodes.values():
            if (home := self.home.get(node.id)) != node.id:
                under[home].append(node)
        return under

    def under(self, question: str | None) -> list[Node]:
        """Return the nodes, superseded ones too, whose nearest question this is.

        None gives those that have no question.
        """
        return self._under.get(question, [])

    def claims_under(self, question: str) -> list[Node]:
        return [node for node in self.under(question) if node.type == "claim" and node.superseded_by is None]

    def decision_on(self, question: str) -> Node | None:
        return next((node for node in reversed(self.decisions) if self.home.get(node.id) == question), None)

    def grounds(self, decision: str) -> list[Node]:
        """The claims and evidence that a decision rests on."""
        ends = (edge.other(decision) for edge in self.touching(decision) if edge.type != "contradicts")
        return [node for id in dict.fromkeys(ends) if (node := self.nodes[id]).type in ("claim", "evidence")]
