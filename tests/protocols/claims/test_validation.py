import pytest

from naysay.protocols.claims.persistence import LOG, graph_of
from support.graphs import claim, claims_spec, link, only_organic, workers
from support.seats import say, seat
from support.sessions import QUESTION, run

FIRST = [claim("Cameras cut speeds."), claim("Speeds drive crashes.", "n2")]


async def second_turn(database, reply):
    """C2 refines C1, which answers S1; then B replies."""

    def organic(asked):
        return say("So.", new_nodes=FIRST, new_edges=[link("n2 refines n1")]) if asked.seat == "A" else reply

    state = await run(database, only_organic(3), workers(organic=organic))
    return state, graph_of(state), LOG.get(state, "T2")


@pytest.mark.parametrize(
    ("field", "item", "reason"),
    [
        ("new_nodes", claim("Odd.", "x", type="hunch"), "unknown type 'hunch'"),
        ("new_nodes", {"text": "Untyped."}, "it has no type"),
        ("new_nodes", claim("  ", "x"), "blank text"),
        ("new_nodes", claim("...", "x"), "blank text"),
        ("new_nodes", claim(["a"], "x"), "its text should be a valid string"),
        ("new_nodes", "a bare string", "not an object"),
        ("new_nodes", None, "not an object"),
        ("new_nodes", claim("Sure.", "x", confidence=7), "its confidence should be less than or equal to 1"),
        ("new_nodes", claim("cameras  CUT speeds", "x"), "a duplicate of C1"),
        ("new_nodes", claim(QUESTION, "x"), "it only repeats a question"),
        ("new_nodes", claim("Another.", "n1"), "the ref 'n1' is taken"),
        ("new_nodes", claim("x" * 2001, "x"), "past the limit"),
        (
            "new_nodes",
            claim("Done.", "x", type="decision"),
            "organic turns may not add a node of type decision",
        ),
        ("new_edges", link("n1 loves C1"), "unknown type 'loves'"),
        ("new_edges", link("n1 supports C99"), "a missing end: there is no node 'C99'"),
        ("new_edges", {"type": "supports", "src": "n1"}, "a missing end: it has no dst"),
        ("new_edges", link("C1 supports C1"), "a loop"),
        ("new_edges", link("C1 refines C2"), "a loop"),
        ("new_edges", link("C2 refines C1"), "a duplicate"),
        ("new_edges", link("C1 answers C2"), "only a question can be answered"),
        ("new_edges", link("C1 contradicts S1"), "a question cannot contradict"),
        ("supersedes", {"old": "C1", "new": "C1"}, "a loop"),
        ("supersedes", {"old": "S1", "new": "C1"}, "a question is resolved"),
        ("resolve_questions", "S1", "organic turns may not resolve a question"),
    ],
)
async def test_a_bad_item_is_rejected_with_its_reason_and_the_rest_is_kept(database, field, item, reason):
    delta = {"new_nodes": [claim("Traffic fell too.")]}
    delta[field] = [*delta.get(field, ()), item]
    state, graph, entry = await second_turn(database, say("So.", **delta))
    assert state.turns["T2"].ok
    assert (entry.accepted, entry.rejected) == (1, 1)
    assert reason in entry.reasons[0].reason
    assert [(edge.type, edge.dst) for edge in graph.touching("C3")] == [("answers", "S1")]


async def test_a_number_too_large_for_json_costs_only_its_item(database):
    reply = 'So.\n```json\n{"new_nodes": [{"type": "claim", "text": "Fine."}, 1e999]}\n```'
    state, graph, entry = await second_turn(database, reply)
    assert (graph.nodes["C3"].text, state.claims["C3"].confidence, entry.rejected) == ("Fine.", None, 1)
    assert database.load(state.id).turns["T2"] == state.turns["T2"]


async def test_a_rejected_ref_is_not_taken_for_the_node_with_that_id(database):
    reply = say(new_nodes=[claim("", "C1")], new_edges=[link("C1 contradicts C2")], supersedes=[])
    state, _, entry = await second_turn(database, "So." + reply)
    assert (entry.rejected, list(state.challenges)) == (2, [])


async def test_claims_that_are_linked_only_to_each_other_still_reach_the_question(database):
    _, graph, _ = await second_turn(database, say("Nothing to add."))
    assert [edge.src for edge in graph.incoming("S1", "answers")] == ["C1"]


async def test_claims_and_contradictions_are_the_ledgers_and_the_gauges(database):
    denial = link("N1 Contradicts c1", reason="Radar logs show the same mean speed.")
    reply = say("No.", new_nodes=[claim("Cameras do not cut speeds.", confidence="High")], new_edges=[denial])
    state, graph, _ = await second_turn(database, reply)
    challenge = state.challenges["X1"]
    assert (graph.edges["X1"].src, challenge.target, challenge.seat, challenge.substantive) == (
        "C3",
        "C1",
        "B",
        True,
    )
    assert (state.claims["C3"].confidence, state.claims["C1"].fate) == (0.9, "contested")
    assert state.health.cf > 0


async def test_a_superseded_claim_stays_in_the_graph_and_is_withdrawn_in_the_ledger(database):
    reply = say(
        "Better.", new_nodes=[claim("Cameras cut speeds nearby.")], supersedes=[{"old": "C1", "new": "n1"}]
    )
    state, graph, _ = await second_turn(database, reply)
    assert (graph.nodes["C1"].superseded_by, state.claims["C1"].fate) == ("C3", "withdrawn")


async def test_an_adversarial_turn_adds_no_support_and_no_questions(database):
    nodes = [claim("It holds by day only."), claim("Why?", "q", type="question")]
    reply = say("Partly.", new_nodes=nodes, new_edges=[link("n1 supports C1"), link("n1 refines C1")])
    state = await run(database, claims_spec(turns=4), workers(adversarial=reply))
    turn = next(turn for turn in state.turns.values() if turn.phase == "adversarial")
    assert [each.reason for each in LOG.get(state, turn.id).reasons] == [
        "adversarial turns may not add a node of type question",
        "adversarial turns may not add an edge of type supports",
    ]
    assert (graph_of(state).nodes[turn.claims[0]].origin, turn.questions) == ("adversarial", ())


async def test_a_small_model_gets_a_flat_record_whose_ids_are_listed(database):
    seats = [seat(name, context=4096, record="followup") for name in ("one", "two")]
    prose = "Claim: Speeds fell by a tenth where the cameras stood. " + "And so on and on " * 30
    reply = say(prose, new_nodes=[{"ref": "n1", "type": "claim", "confidence": "low"}])
    state = await run(database, only_organic(3, seats), lambda asked: reply)
    schema = state.turns["T2"].record_spec.schema["properties"]
    assert list(schema) == ["new_nodes", "new_edges"]
    assert schema["new_edges"]["items"]["properties"]["dst"]["enum"] == ["C1"]
    assert state.claims["C1"].text == "Speeds fell by a tenth where the cameras stood."
    assert state.claims["C1"].confidence == 0.3


@pytest.mark.parametrize(
    ("src", "dst"), [("n1", "Claim 1"), ("N-1", "c-1"), ("node n1", "Seat A's claim C1")]
)
async def test_an_edge_finds_its_ends_in_other_spellings(database, src, dst):
    edge = {"type": "supports", "src": src, "dst": dst}
    _, graph, _ = await second_turn(
        database, say("So.", new_nodes=[claim("Traffic fell.")], new_edges=[edge])
    )
    assert ("C3", "supports", "C1") in [(e.src, e.type, e.dst) for e in graph.edges.values()]
