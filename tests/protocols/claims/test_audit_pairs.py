import pytest

from bench.audit_recall import found
from naysay.protocols.claims.audit_pairs import candidates, pair_key
from naysay.protocols.claims.stance import opposition, stance
from support.graphs import graph, node

ADOPT, REFUSE = "The committee should adopt the proposal.", "The committee should not adopt the proposal."


def picked(*arguments, **keys):
    return [(one.id, other.id) for one, other in candidates(*arguments, **keys)]


def test_the_default_takes_the_plain_denial_that_the_band_skips():
    pair = graph([node("C1", ADOPT), node("C2", REFUSE, by="B")])
    assert (picked(pair), picked(pair, "hamming")) == ([("C1", "C2")], [])


def test_pairs_are_live_unlinked_unjudged_and_by_different_seats():
    others = [node(f"C{n}", REFUSE, by="B") for n in (3, 4, 5)]
    nodes = [node("C1", ADOPT), node("C2", REFUSE), *others, node("C6", REFUSE, by="B", superseded_by="C5")]
    pairs = picked(graph(nodes, "C3 refines C1"), judged={pair_key("C4", "C1")})
    assert [pair for pair in pairs if "C1" in pair] == [("C1", "C5")]


@pytest.mark.parametrize(
    ("one", "against", "alike"),
    [
        ("Prices rose.", "Prices fell.", "Prices climbed."),
        ("The test is expensive.", "The test isn't expensive.", "The test is not cheap."),
        ("It takes 3 days.", "It takes nine days.", "It takes three days."),
        ("Stress causes insomnia.", "Insomnia causes stress.", "Stress triggers insomnia."),
        ("The dam is stable.", "The dam is unstable.", "The dam is not unstable."),
    ],
)
def test_opposed_wording_outscores_agreement(one, against, alike):
    assert opposition(stance(one), stance(against)) >= 0.8 > opposition(stance(one), stance(alike))


def test_a_denial_is_found_among_hundreds_of_claims_in_any_script():
    crowd = [
        node(f"C{n}", f"Ставка {chr(1072 + n % 30) * 3}{chr(1072 + n // 30)}", "AB"[n % 2])
        for n in range(300)
    ]
    assert picked(graph([node("Cx", ADOPT), *crowd, node("Cy", REFUSE, by="B")]))[0] == ("Cx", "Cy")


@pytest.mark.parametrize("pooled", [False, True])
def test_the_default_finds_more_held_out_contradictions_than_the_band(pooled):
    ours, band = (found("held_out", selector, pooled)[0].total() for selector in ("stance", "hamming"))
    assert ours > band
