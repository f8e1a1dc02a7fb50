"""Each author's track record: what became of its claims."""

from dataclasses import dataclass

from naysay.protocols.claims.graph import PEOPLE, Graph


@dataclass
class TrackRecord:
    claims: int = 0
    good: float = 0.0
    bad: float = 0.0

    @property
    def score(self) -> float:
        return (1 + self.good) / (2 + self.good + self.bad)


def track_records(graph: Graph, adversarial: bool = True) -> dict[str, TrackRecord]:
    """Score each author's claims, counting each kind of outcome once a claim.

    Without `adversarial`, the claims and edges of adversarial turns are left out.
    """
    relied_on = {node.id for decision in graph.decisions for node in graph.grounds(decision.id)}
    records: dict[str, TrackRecord] = {}
    for claim in graph.nodes.values():
        author = claim.created_by
        if claim.type != "claim" or author in PEOPLE:
            continue
        record = records.setdefault(author, TrackRecord())
        if not adversarial and claim.origin == "adversarial":
            continue
        edges = [
            edge
            for edge in graph.touching(claim.id)
            if edge.dst == claim.id and (adversarial or edge.origin != "adversarial")
        ]
        supported = any(
            edge.type == "supports" and edge.created_by not in (author, *PEOPLE) for edge in edges
        )
        contradicted = any(edge.type == "contradicts" for edge in edges)
        record.claims += 1
        record.good += (claim.id in relied_on) + 0.5 * supported
        record.bad += (not claim.live) + 0.5 * contradicted
    return dict(sorted(records.items()))


def track_summary(graph: Graph) -> dict[str, dict[str, float]]:
    unforced = track_records(graph, adversarial=False)
    return {
        name: {"claims": record.claims, "score": record.score, "without_adversarial": unforced[name].score}
        for name, record in track_records(graph).items()
    }
