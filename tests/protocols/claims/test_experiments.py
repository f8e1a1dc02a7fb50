import json
from itertools import combinations
from statistics import fmean

import pytest
from scipy import stats

from naysay.protocols.claims import graph_file
from naysay.protocols.claims.experiments import hypotheses, probes
from naysay.protocols.claims.experiments.controls import controls
from naysay.protocols.claims.experiments.synthetic import planted
from naysay.protocols.claims.graph import Graph
from naysay.protocols.claims.hashes import simhash
from naysay.protocols.claims.measures import distance
from naysay.protocols.claims.track_record import track_records
from support.commands import naysay
from support.graphs import edge, graph, node


def test_planted_contention_is_found_and_shuffled_labels_score_near_chance():
    for control in controls(2, simhash).values():
        assert control.planted.status == "pass"
        assert control.shuffled == pytest.approx(control.chance, abs=0.06 if control.chance else 0.25)


def test_the_auc_agrees_with_scipy():
    whole, scatters = planted(3), {True: [], False: []}
    for question in whole.questions:
        claims = sorted(
            (n for n in whole.under(question.id) if n.type == "claim"), key=lambda n: n.created_at
        )
        live = [claim.model_copy(update={"superseded_by": None}) for claim in claims]
        contradicted = any(whole.incoming(claim.id, "contradicts") for claim in claims)
        for size in range(2, len(live) + 1):
            scatters[contradicted].append(
                round(fmean(distance(*p) for p in combinations(live[:size], 2)), 12)
            )
    expected = stats.mannwhitneyu(*scatters.values()).statistic / len(scatters[True]) / len(scatters[False])
    assert hypotheses.foresight(whole, simhash).value == pytest.approx(expected, abs=1e-3)


def test_the_correlation_agrees_with_scipy():
    whole = planted(3, shuffle=1)
    live = {id: each.model_copy(update={"superseded_by": None}) for id, each in whole.nodes.items()}
    bad = [live[id] for id, each in whole.nodes.items() if not each.live]
    good = [live[id] for decision in whole.decisions for id in whole.hops(decision.id, 1)]
    leanings, records = [], track_records(whole)
    for seat in records:
        own = [each for each in live.values() if each.type == "claim" and each.created_by == seat]
        to_good, to_bad = (fmean(distance(c, each) for c in own for each in side) for side in (good, bad))
        leanings.append(to_bad / (to_good + to_bad))
    expected = stats.pearsonr(leanings, [record.score for record in records.values()]).statistic
    assert hypotheses.reliability(whole, simhash).value == pytest.approx(expected)


@pytest.mark.parametrize(
    ("origin", "plain", "pooled"), [("organic", 2, 2), ("audit", 2, 2), ("adversarial", 0, 2)]
)
def test_checkpoints_stop_strictly_before_a_contradiction_and_attacks_count_apart(origin, plain, pooled):
    claims = [node(f"C{n}", created_at=n) for n in range(1, 6)]
    edges = [
        *(f"C{n} answers S1" for n in range(1, 6)),
        edge("C4 contradicts C1", origin=origin, created_at=4),
    ]
    found = [
        hypotheses.foresight(graph([node("S1"), *claims], *edges), simhash, each) for each in (False, True)
    ]
    assert [(each.n, each.counts["contradicted"]) for each in found] == [(2, plain), (2, pooled)]


def test_anchoring_is_the_gap_between_two_challenge_rates():
    claims = [node(f"C{n}", confidence=0.69 if n < 4 else 0.7) for n in range(1, 8)]
    found = probes.anchoring(graph(claims, "C7 contradicts C1", "C7 contradicts C2", "C1 contradicts C4"))
    assert (found.value, found.n) == (pytest.approx(2 / 3 - 1 / 4), 7)


def test_the_collision_probe_hides_the_contradictions_and_keeps_origins_apart():
    topics = ["The bridge is", "Our budget was", "This vaccine seems", "Her proof looks"]
    nodes, edges = [node("S1")], []
    for n, topic in enumerate(topics):
        nodes += [node(f"C{n}a", f"{topic} sound{n}."), node(f"C{n}b", f"{topic} not sound{n}.", by="B")]
        edges += [
            f"C{n}a answers S1",
            edge(f"C{n}b contradicts C{n}a", origin="audit" if n else "adversarial"),
        ]
    found = probes.collisions(graph(nodes, *edges), simhash)
    assert found["organic"].recall["stance"].counts == {"found": 3, "missed": 0, "places": 6}
    assert found["organic"].auc["simhash"].value < 0.5 < found["organic"].auc["stance"].value
    assert found["adversarial"].recall["stance"].status == "insufficient_data"


def findings(data):
    if isinstance(data, dict):
        yield from [data] if "status" in data else ()
        for part in data.values():
            yield from findings(part)


def test_too_little_data_gives_what_is_missing_and_never_a_score(tmp_path):
    tiny = graph([node("S1"), node("C1"), node("C2", by="B")], "C1 answers S1", "C2 contradicts C1")
    (tmp_path / "tiny.json").write_text(graph_file.write(tiny, []))
    data = json.loads(naysay("graph", "tiny.json", "--json").stdout)
    assert data.pop("controls")["synthetic"]
    assert {(each["status"], each["value"], bool(each["missing"])) for each in findings(data)} == {
        ("insufficient_data", None, True)
    }


def test_the_command_reads_an_imported_graph_with_either_hash(tmp_path):
    whole = planted(1)
    kept = {id for id, home in whole.home.items() if int(home[1:]) <= 12}
    part = Graph(
        map(whole.nodes.get, sorted(kept)), (each for each in whole.edges.values() if each.src in kept)
    )
    (tmp_path / "planted.json").write_text(graph_file.write(part, []))
    naysay("import", "planted.json")
    text = naysay("graph", "last", "--semantic", "blake2b").stdout
    for words in (
        "by blake2b",
        "pass (bar 0.7)",
        "Anchoring",
        "Recall, stance selector",
        "Synthetic controls",
    ):
        assert words in text
