from itertools import combinations

import pytest

from bench.graph_turn import state_with
from naysay.protocols.claims.persistence import graph_of
from naysay.protocols.claims.schedule import Schedule
from naysay.protocols.claims.turn_kinds import ASSIGNMENTS
from support.graphs import claim, claims_shown, link, only_organic, workers
from support.seats import fail, say, seat
from support.sessions import run

# The two that conflict share no word, and have one author.
CLAIMS = [
    "Every ferry left on schedule.",
    "Tickets cost four euros.",
    "Der Hafen blieb am Montag geschlossen.",
]


def audits(state):
    return [(state.turns[id], each) for id, each in ASSIGNMENTS.all(state).items() if each.kind == "audit"]


def organic(texts):
    """The first turn makes all the claims. Later ones repeat them, and are refused."""
    return say("Noted.", new_nodes=[claim(text, f"n{number}") for number, text in enumerate(texts)])


async def test_the_auditor_reads_every_claim_and_names_a_pair_that_no_selector_would(database):
    def audit(asked):
        assert claims_shown(asked) == ["C1", "C2", "C3"]
        return say(
            "One.", new_edges=[link("C3 contradicts C1", reason="No port, no ferry."), link("C3 supports S1")]
        )

    spec = only_organic(8, audit_every=2, second_reader=True)
    state = await run(database, spec, workers(organic=organic(CLAIMS), audit=audit), "approve")
    found = [
        (edge.src, edge.type, edge.dst) for edge in graph_of(state).edges.values() if edge.origin == "audit"
    ]
    assert found == [("C3", "contradicts", "C1")]
    assert len(audits(state)) == 1


async def test_a_failed_audit_covers_nothing(database):
    replies = iter([fail()])
    seats = workers(organic=organic(CLAIMS), audit=lambda asked: next(replies, say("None.")))
    state = await run(database, only_organic(8, audit_every=2, second_reader=True), seats, "approve")
    assert [turn.ok for turn, _ in audits(state)] == [False, True]


@pytest.mark.parametrize(("record", "words"), [("inline", 90), ("followup", 50)])
async def test_successive_audits_cover_what_does_not_fit(database, record, words):
    texts = [" ".join(f"w{number}x{word}y{number}" for word in range(words)) for number in range(20)]
    spec = only_organic(40, [seat(context=9000, record=record)] * 2, audit_every=1, second_reader=True)
    state = await run(database, spec, workers(organic=organic(texts), audit=say("None.")), "approve")
    ids = [node.id for node in graph_of(state).nodes.values() if node.type == "claim"]
    read = {pair for _, each in audits(state) for pair in combinations(each.claims, 2)}
    assert len(ids) == 20 and read == set(combinations(ids, 2))
    assert all(len(each.claims) < 20 and not turn.left_out for turn, each in audits(state))
    assert len(audits(state)) < 20


def test_a_question_is_read_whole_in_a_large_graph():
    state = state_with(1200, 4, {"adversarial_every": 0, "second_reader": True})
    graph = graph_of(state)
    audit = Schedule(state, graph).plan()[0]
    assert audit.claims == tuple(node.id for node in graph.claims_under(graph.home[audit.claims[0]]))


async def test_a_small_auditor_picks_from_the_claims_that_it_reads(database):
    seats = [seat(context=3072, record="followup")] * 2
    spec = only_organic(7, seats, audit_every=5, second_reader=True)
    state = await run(database, spec, workers(audit=say("None.")), "approve")
    ((turn, audit),) = audits(state)
    edge = turn.record_spec.schema["properties"]["new_edges"]["items"]["properties"]
    assert edge["src"]["enum"] == list(audit.claims) and not turn.left_out
