"""How far apart nodes are, how scattered a set of claims is, and how contended a question is."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from naysay.protocols.claims.graph import Graph, Node
from naysay.protocols.claims.hashes import BITS, Fingerprint, hamming, simhash

_LEVELS = 31


def _level(node: Node) -> int:
    return int(_LEVELS * node.confidence)


def _weighted_distance(types: int, levels: int, bits: int) -> float:
    """Combine three differences into a distance. It is linear, so many pairs can be summed first."""
    return (2 * types + 2 * levels / _LEVELS + bits / BITS) / 5


def distance(one: Node, other: Node, fingerprint: Fingerprint = simhash) -> float:
    if not (one.live and other.live):
        return 0.0
    bits = hamming(fingerprint(one.text), fingerprint(other.text))
    return _weighted_distance(one.type != other.type, abs(_level(one) - _level(other)), bits)


class NodeCounts:
    """A set of nodes, all taken as live, stored as counts so that no measure has to visit every pair."""

    def __init__(self, nodes: Iterable[Node] = (), fingerprint: Fingerprint = simhash) -> None:
        self._fingerprint = fingerprint
        self._types: Counter[str] = Counter()
        self._levels: Counter[int] = Counter()
        self._ones = [0] * BITS
        self.size = 0
        self.extend(nodes)

    def extend(self, nodes: Iterable[Node]) -> None:
        nodes = list(nodes)
        self._types.update(node.type for node in nodes)
        self._levels.update(map(_level, nodes))
        digits = "".join(map(self._binary, nodes))
        self._ones = [ones + digits[bit::BITS].count("1") for bit, ones in enumerate(self._ones)]
        self.size += len(nodes)

    def _binary(self, node: Node) -> str:
        return f"{self._fingerprint(node.text):0{BITS}b}"

    def _levels_from(self, level: int) -> int:
        return sum(count * abs(level - other) for other, count in self._levels.items())

    def mean_distance(self, node: Node) -> float:
        pairs = zip(self._binary(node), self._ones, strict=True)
        bits = sum(self.size - ones if digit == "1" else ones for digit, ones in pairs)
        return (
            _weighted_distance(self.size - self._types[node.type], self._levels_from(_level(node)), bits)
            / self.size
        )

    @property
    def scatter(self) -> float:
        """The mean distance over its pairs, and 0 where it has none."""
        if self.size < 2:
            return 0.0
        types = sum(count * (self.size - count) for count in self._types.values()) // 2
        levels = sum(count * self._levels_from(level) for level, count in self._levels.items()) // 2
        bits = sum(ones * (self.size - ones) for ones in self._ones)
        return _weighted_distance(types, levels, bits) / (self.size * (self.size - 1) / 2)


def contention(graph: Graph, question: str, memoric_weight: float = 0.0) -> float:
    """Measure a question's contention over the live nodes within two hops.

    Superseding a claim therefore settles its contradictions.
    """
    near = graph.neighbourhood(question)
    claims = [node for node in near.values() if node.type == "claim"]
    if not claims:
        return 0.0
    heat = (
        sum(near[edge.src].confidence + near[edge.dst].confidence for edge in graph.contradictions(near)) / 2
    )
    scatter = NodeCounts(claims).scatter if memoric_weight else 0.0
    return (1 - memoric_weight) * heat / len(claims) + memoric_weight * scatter


# The screen asks at every redraw, and a graph never changes.
@lru_cache(maxsize=4)
def by_contention(graph: Graph, memoric_weight: float) -> Sequence[tuple[Node, float]]:
    """Every question with its contention: the open ones first, and the most contended first among them."""
    scored = [(question, contention(graph, question.id, memoric_weight)) for question in graph.questions]
    return sorted(scored, key=lambda pair: (pair[0].status != "open", -pair[1]))
