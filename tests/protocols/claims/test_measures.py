from itertools import combinations
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from naysay.protocols.claims.hashes import hamming, simhash, whole_hash
from naysay.protocols.claims.measures import NodeCounts, contention, distance
from naysay.protocols.claims.track_record import track_records
from support.graphs import edge, graph, node

ADOPT, REFUSE = "The committee should adopt the proposal.", "The committee should not adopt the proposal."


def test_simhash_gives_the_published_values():
    assert (f"{simhash(ADOPT):012x}", f"{simhash(REFUSE):012x}") == ("9a2087b42004", "9a20a7986064")
    assert hamming(simhash(ADOPT), simhash(REFUSE)) == 7


def test_simhash_ignores_case_and_spacing_and_the_control_arm_does_not():
    loud = "THE  committee\nshould adopt the proposal."
    assert simhash(loud) == simhash(ADOPT)
    assert whole_hash(loud) != whole_hash(ADOPT)


def test_distance_weighs_type_confidence_and_wording():
    one, other = node("C1", ADOPT, confidence=1), node("N1", REFUSE, confidence=0.5)
    assert distance(one, other) == pytest.approx((2 + 2 * (31 - 15) / 31 + 7 / 48) / 5)
    assert distance(one, other.model_copy(update={"superseded_by": "C1"})) == 0


@given(st.lists(st.tuples(st.sampled_from("CND"), st.text(min_size=1), st.floats(0, 1)), min_size=2))
def test_a_cloud_gives_what_visiting_every_pair_gives(drawn):
    nodes = [node(letter, text, confidence=confidence) for letter, text, confidence in drawn]
    assert NodeCounts(nodes).scatter == pytest.approx(
        fmean(distance(*pair) for pair in combinations(nodes, 2))
    )
    assert NodeCounts(nodes).mean_distance(nodes[0]) == pytest.approx(
        fmean(distance(nodes[0], n) for n in nodes)
    )


def contested(**second):
    claims = [node("C1", confidence=0.9), node("C2", confidence=0.5, **second), node("C3"), node("C4")]
    edges = ["C1 answers S1", "C2 contradicts C1", "C3 answers S1", "C4 contradicts C2"]
    return graph([node("S1"), *claims], *edges)


def test_contention_counts_two_hops_and_blends_in_scatter():
    near = [contested().nodes[id] for id in ("C1", "C2", "C3")]
    assert contention(contested(), "S1") == pytest.approx(0.7 / 3)
    assert contention(contested(), "S1", 0.25) == pytest.approx(
        0.75 * 0.7 / 3 + 0.25 * NodeCounts(near).scatter
    )


def test_superseding_a_claim_settles_its_contradictions():
    assert contention(contested(superseded_by="C1"), "S1") == 0


def test_track_records_mark_each_claim_with_and_without_adversarial_turns():
    claims = [node("C1"), node("C2", by="B", superseded_by="D1"), node("C3", by="B", origin="adversarial")]
    played = graph(
        [*claims, node("D1"), node("N1")],
        "D1 depends_on C1",
        edge("C2 supports C1", by="B"),
        edge("N1 supports C2", by="B"),
        edge("C3 contradicts C1", by="B", origin="adversarial"),
    )
    whole, calm = track_records(played), track_records(played, adversarial=False)
    assert (whole["A"].score, calm["A"].score) == (2.5 / 4, 2.5 / 3.5)
    assert (whole["B"].score, whole["B"].claims, calm["B"].claims) == (1 / 3, 2, 1)
