"""The two probes: whether confidence deters challenge, and what sets contradicting pairs apart."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from random import Random

from naysay.analysis.statistics import wilson
from naysay.protocols.claims import audit_pairs
from naysay.protocols.claims.experiments.measurement import LEAST_A_CLASS, Measurement, separation, shortfall
from naysay.protocols.claims.graph import Edge, Graph, Node
from naysay.protocols.claims.hashes import FINGERPRINTS, Fingerprint, hamming, simhash
from naysay.protocols.claims.measures import distance

LOW_CONFIDENCE = 0.7
# Past this many, the pairs that do not contradict are sampled.
_MOST_OTHER_PAIRS = 20_000

Measure = Callable[[Node, Node], float]


def anchoring(graph: Graph, adversarial: bool = True) -> Measurement:
    """How much more often claims of low confidence are contradicted than the rest."""
    challenged: dict[bool, list[bool]] = {True: [], False: []}
    for claim in graph.nodes.values():
        if claim.type == "claim":
            edges = graph.incoming(claim.id, "contradicts")
            hit = any(adversarial or edge.origin != "adversarial" for edge in edges)
            challenged[claim.confidence < LOW_CONFIDENCE].append(hit)
    low, high = challenged[True], challenged[False]
    counts = {"low": len(low), "low challenged": sum(low), "high": len(high), "high challenged": sum(high)}
    missing = shortfall(
        (f"claims below {LOW_CONFIDENCE} confidence", len(low), LEAST_A_CLASS),
        (f"claims at {LOW_CONFIDENCE} or above", len(high), LEAST_A_CLASS),
    )
    gap = None if missing else sum(low) / len(low) - sum(high) / len(high)
    return Measurement(len(low) + len(high), counts, gap, missing=missing)


@dataclass(frozen=True)
class Collisions:
    """How well each measure and selector finds the contradictions of one origin."""

    # By measure: the chance that a contradicting pair scores above another pair.
    auc: dict[str, Measurement]
    # By selector, with `band` for all that lies in the Hamming band, however many pairs that is.
    recall: dict[str, Measurement]


def collisions(graph: Graph, fingerprint: Fingerprint) -> dict[str, Collisions]:
    """Run the collision probe for each origin, on the graph with its contradictions removed.

    `organic` includes the contradictions that audits found.
    """
    blind = _before_contradictions(graph)
    claims = blind.live("claim")
    clashes: dict[str, dict[str, audit_pairs.Pair]] = {"organic": {}, "adversarial": {}}
    for edge in graph.contradictions({claim.id: claim for claim in claims}):
        origin = "adversarial" if edge.origin == "adversarial" else "organic"
        clashes[origin][audit_pairs.pair_key(edge.src, edge.dst)] = (
            blind.nodes[edge.src],
            blind.nodes[edge.dst],
        )
    known = clashes["organic"] | clashes["adversarial"]
    others = [pair for pair in _pairs(claims) if audit_pairs.pair_key(pair[0].id, pair[1].id) not in known]

    measures = _measures(blind, fingerprint)
    rest = {name: [measure(*pair) for pair in others] for name, measure in measures.items()}
    places = audit_pairs.PAIRS_AN_AUDIT * max(1, sum(bool(blind.claims_under(q.id)) for q in blind.questions))
    picks = {
        name: {
            audit_pairs.pair_key(one.id, other.id)
            for one, other in audit_pairs.candidates(blind, name, most=places)
        }
        for name in audit_pairs.SELECTORS
    }
    picks["band"] = {key for key, pair in known.items() if _bits(simhash)(*pair) in audit_pairs.BAND}
    return {
        origin: Collisions(
            auc={
                name: separation(
                    {"contradicting": [measure(*pair) for pair in pairs.values()], "other": rest[name]},
                    "pairs",
                )
                for name, measure in measures.items()
            },
            recall={
                name: _recall(len(picked & pairs.keys()), len(pairs), None if name == "band" else places)
                for name, picked in picks.items()
            },
        )
        for origin, pairs in clashes.items()
    }


def _before_contradictions(graph: Graph) -> Graph:
    """Return the graph with every node live and no contradiction. Each node keeps its question."""
    edges = [edge for edge in graph.edges.values() if edge.type != "contradicts"]
    edges += [
        Edge(id=f"answers {id}", type="answers", src=id, dst=question)
        for id, question in graph.home.items()
        if id != question
    ]
    return Graph((node.model_copy(update={"superseded_by": None}) for node in graph.nodes.values()), edges)


def _pairs(claims: list[Node]) -> list[audit_pairs.Pair]:
    if len(claims) * (len(claims) - 1) // 2 <= _MOST_OTHER_PAIRS:
        return list(combinations(claims, 2))
    random = Random(0)
    return [(one, other) for one, other in (random.sample(claims, 2) for _ in range(_MOST_OTHER_PAIRS))]


def _bits(fingerprint: Fingerprint) -> Measure:
    return lambda one, other: hamming(fingerprint(one.text), fingerprint(other.text))


def _measures(graph: Graph, fingerprint: Fingerprint) -> dict[str, Measure]:
    return {
        **{name: _bits(each) for name, each in FINGERPRINTS.items()},
        "confidence": lambda one, other: abs(one.confidence - other.confidence),
        "distance": lambda one, other: distance(one, other, fingerprint),
        "stance": audit_pairs.ClashScore(graph, graph.live("claim")),
    }


def _recall(found: int, hidden: int, places: int | None) -> Measurement:
    counts = {"found": found, "missed": hidden - found} | ({"places": places} if places else {})
    if missing := shortfall(("contradicting pairs", hidden, LEAST_A_CLASS)):
        return Measurement(hidden, counts, missing=missing)
    share = wilson(found, hidden)
    return Measurement(hidden, counts, share.value, (share.low, share.high))
