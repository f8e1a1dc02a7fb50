"""The three experiments. A question's claims are those within three hops of it."""

import math
from itertools import combinations
from statistics import fmean

from naysay.analysis.statistics import pearson
from naysay.protocols.claims.experiments.measurement import LEAST_A_CLASS, Measurement, separation, shortfall
from naysay.protocols.claims.graph import Graph
from naysay.protocols.claims.hashes import Fingerprint
from naysay.protocols.claims.measures import NodeCounts
from naysay.protocols.claims.track_record import track_records

HOPS = 3
FORESIGHT_BAR, RELIABILITY_BAR, ORDER_BAR = 0.7, 0.6, 0.9
LEAST_SEATS, LEAST_OUTCOMES = 4, 24


def foresight(graph: Graph, fingerprint: Fingerprint, adversarial: bool = False) -> Measurement:
    """Experiment 1: does a question's scatter, before it has any contradiction, predict one?

    Scatter is measured at each claim from the second on. Claims count as they were then, so all are live.
    """
    scatters: dict[bool, list[float]] = {True: [], False: []}
    for question in graph.questions:
        near = {id: graph.nodes[id] for id in graph.hops(question.id, HOPS)}
        clashes = list(graph.contradictions(near))
        first = min((edge.created_at for edge in clashes), default=math.inf)
        foretold = any(adversarial or edge.origin != "adversarial" for edge in clashes)
        claims = [node for id, node in graph.nodes.items() if id in near and node.type == "claim"]
        group = NodeCounts((), fingerprint)
        for claim in sorted(claims, key=lambda claim: claim.created_at):
            if claim.created_at >= first:
                break
            group.extend([claim])
            if group.size > 1:
                scatters[foretold].append(group.scatter)
    classes = {"contradicted": scatters[True], "uncontradicted": scatters[False]}
    return separation(classes, "checkpoints", FORESIGHT_BAR, independent=False)


def reliability(graph: Graph, fingerprint: Fingerprint, adversarial: bool = True) -> Measurement:
    """Experiment 2: do seats whose claims lie nearer to good outcomes have better track records?"""
    bad = [node for node in graph.nodes.values() if not node.live or node.type == "rejected"]
    decisions = [node.id for node in graph.nodes.values() if node.type == "decision"]
    good = [graph.nodes[id] for id in {id: None for each in decisions for id in graph.hops(each, 1)}]
    records = track_records(graph, adversarial)
    counts = {"seats": len(records), "good outcomes": len(good), "bad outcomes": len(bad)}
    missing = shortfall(
        ("seats with claims", len(records), LEAST_SEATS),
        ("outcome nodes", len({node.id for node in (*good, *bad)}), LEAST_OUTCOMES),
        ("decision", len(decisions), 1),
        ("superseded or rejected node", len(bad), 1),
    )
    if missing:
        return Measurement(len(records), counts, bar=RELIABILITY_BAR, missing=missing)

    outcomes, leanings = (NodeCounts(good, fingerprint), NodeCounts(bad, fingerprint)), []
    for seat in records:
        own = [node for node in graph.nodes.values() if node.type == "claim" and node.created_by == seat]
        to_good, to_bad = (fmean(map(group.mean_distance, own)) for group in outcomes)
        leanings.append(to_bad / (to_good + to_bad) if to_good + to_bad else 0.5)
    r = pearson(leanings, [record.score for record in records.values()])
    missing = "needs seats that differ, in distance and in track record" if r is None else ""
    return Measurement(len(records), counts, r, bar=RELIABILITY_BAR, missing=missing)


def order(graph: Graph, fingerprint: Fingerprint) -> Measurement:
    """Experiment 3: does scatter rank questions as contradictions per claim do? A tie counts as no."""
    measured = []
    for question in graph.questions:
        near = graph.neighbourhood(question.id, HOPS)
        if claims := [node for node in near.values() if node.type == "claim"]:
            rate = len(list(graph.contradictions(near))) / len(claims)
            measured.append((rate, NodeCounts(claims, fingerprint).scatter))
    agreed = [
        (rate - other_rate) * (scatter - other_scatter) > 0
        for (rate, scatter), (other_rate, other_scatter) in combinations(measured, 2)
        if rate != other_rate
    ]
    counts = {"agree": sum(agreed), "disagree": len(agreed) - sum(agreed)}
    missing = shortfall(("pairs of questions that contradictions order", len(agreed), LEAST_A_CLASS))
    return Measurement(
        len(agreed), counts, None if missing else fmean(agreed), bar=ORDER_BAR, missing=missing
    )
