import json
from xml.etree import ElementTree

import pytest

from naysay.commands import RuleOnClaim, VerifyClaim
from naysay.documents.model import Figure
from naysay.errors import UsageError
from naysay.protocols.claims import PROTOCOL
from naysay.protocols.claims.persistence import graph_of
from naysay.session.state import fold
from support.graphs import SEEDS, claim, claims_spec, workers
from support.seats import say, seat
from support.sessions import run, submit

export = PROTOCOL.exports["graph"]


def sample():
    nodes = [
        {"id": "n_q", "type": "question", "text": "Is it safe?", "created_by": "user", "created_at": 100},
        {
            "id": "n_a",
            "type": "claim",
            "text": "Yes.",
            "created_by": "orca",
            "confidence": 0.9,
            "created_at": 101,
        },
        {"id": "n_b", "type": "claim", "text": "No.", "created_by": "heron", "boarding_mode": "human"},
    ]
    edges = [
        {"id": "e1", "type": "answers", "src": "n_a", "dst": "n_q", "created_by": "orca", "created_at": 101},
        {
            "id": "e2",
            "type": "contradicts",
            "src": "n_b",
            "dst": "n_a",
            "created_by": "heron",
            "boarding_mode": "audit",
        },
    ]
    return {
        "nodes": nodes,
        "edges": edges,
        "log": [{"ts": 101, "worker": "orca", "accepted": 2, "rejected": 0}],
    }


def saved(folder, document):
    path = folder / "graph.json"
    path.write_text(document if isinstance(document, str) else json.dumps(document), encoding="utf-8")
    return path


def imported(folder, document):
    return fold("imported", PROTOCOL.read_foreign(saved(folder, document)).log)


async def test_an_export_comes_back_unchanged(database, tmp_path):
    spec = claims_spec(3, questions=SEEDS[:3], turns=16, claims=["Rail is subsidised."])
    state = await run(database, spec, workers(), "approve")
    copy = imported(tmp_path, export(state))
    assert export(copy) == export(state)
    assert [(c.id, c.seat, c.fate == "withdrawn") for c in copy.claims.values()] == [
        (c.id, c.seat, c.fate == "withdrawn") for c in state.claims.values()
    ]
    assert '"boarding_mode": "human"' not in export(state)


def test_a_foreign_graph_keeps_its_ids_and_authors_and_fills_the_ledger(tmp_path):
    state = imported(tmp_path, sample())
    written = json.loads(export(state))
    assert [seat.spec.label for seat in state.roster] == ["orca", "heron"]
    assert (state.claims["n_a"].fate, state.challenges["e2"].origin) == ("contested", "audit")
    assert [(n["id"], n["created_by"], n["boarding_mode"]) for n in written["nodes"]] == [
        ("n_q", "user", "organic"),
        ("n_a", "orca", "organic"),
        ("n_b", "heron", "organic"),
    ]
    assert written["log"] == sample()["log"]


@pytest.mark.parametrize(
    ("section", "change", "message"),
    [
        ("nodes", {"id": "n_q"}, "nodes 1 and 2 have the duplicate id 'n_q'"),
        ("edges", {"id": "e1"}, "edges 1 and 2 have the duplicate id 'e1'"),
        (
            "edges",
            {"dst": "n_aa"},
            r"edge 2 \('e2'\) has the dst 'n_aa', which is no node. Did you mean 'n_a'",
        ),
        ("edges", {"dst": "n_b"}, "is a loop"),
        (
            "nodes",
            {"confidence": 1.5},
            r"node 2 \('n_a'\) has the confidence 1.5. It must be a number from 0 to 1",
        ),
        ("nodes", {"confidence": float("nan")}, "has the confidence nan"),
        ("nodes", {"confidence": True}, "has the confidence True"),
        ("nodes", {"type": "clam"}, "unknown type 'clam'. Did you mean 'claim'"),
        ("nodes", {"text": " "}, "has no text"),
        ("nodes", {"created_at": 1.7e12}, "Unix time in seconds"),
        ("nodes", {"superseded_by": "gone"}, "superseded by 'gone'"),
    ],
)
def test_a_faulty_file_gets_a_message_that_names_the_item(tmp_path, section, change, message):
    document = sample()
    document[section][1] |= change
    with pytest.raises(UsageError, match=message):
        imported(tmp_path, document)


def test_a_cut_file_is_named_and_another_tools_file_is_left_alone(tmp_path):
    with pytest.raises(UsageError, match="not valid JSON"):
        imported(tmp_path, json.dumps(sample())[:-9])
    assert PROTOCOL.read_foreign(saved(tmp_path, {"task": {"nodes": 3}})) is None


def test_unknown_keys_are_left_out_with_a_warning(tmp_path):
    document = sample()
    document["nodes"][0]["colour"] = "red"
    assert "colour" in PROTOCOL.read_foreign(saved(tmp_path, document)).warnings[0]


async def test_a_new_session_goes_on_from_an_earlier_graph(database):
    first = await run(database, claims_spec(questions=SEEDS[:2], turns=6), workers(), "approve")
    submit(database, first.id, VerifyClaim("C3", "The census."), RuleOnClaim("C4", "refuted"))
    seats = [seat("model-1"), seat("newcomer")]
    spec = claims_spec(seats, question="", continues=first.id, claims=["Mine."], turns=3)
    fresh = say("More.", new_nodes=[claim("Something new.")])
    second = await run(database, spec, workers(organic=fresh), "approve")
    before, after = graph_of(first), graph_of(second)
    assert {node.text for node in before.nodes.values()} < {node.text for node in after.nodes.values()}
    assert (after.nodes["C1"].text, after.nodes[f"C1@{first.id}"].created_by) == ("Mine.", "A")
    assert (second.claims["C3"].source, second.claims["C4"].fate) == ("The census.", "refuted")
    assert after.nodes["C2"].created_by == f"B@{first.id}"
    assert before.decisions[0].text in second.turns["T1"].prompt.text
    assert graph_of(database.load(first.id)).nodes == before.nodes


async def test_a_session_goes_on_from_a_file_and_names_a_source_that_is_missing(database, tmp_path):
    spec = claims_spec(question="Is it safe?", continues=str(saved(tmp_path, sample())), turns=1)
    state = await run(database, spec, workers(resolution=say("Hm.")))
    assert [question.id for question in graph_of(state).questions] == ["n_q"]
    with pytest.raises(UsageError, match=r"\[claims\] continues"):
        await run(database, claims_spec(continues="nothing"), workers())


def test_the_graph_is_right_for_any_state_in_any_order(tmp_path):
    log = PROTOCOL.read_foreign(saved(tmp_path, sample())).log
    for length in (len(log), 8, len(log) - 1, 1, len(log)):
        state = fold("same", log[:length])
        assert [id for id, node in graph_of(state).nodes.items() if node.type == "claim"] == list(
            state.claims
        )


def test_the_figure_draws_each_contradiction_and_holds_text_only_as_text(tmp_path):
    document = sample()
    document["nodes"][1]["text"] = '</svg><script>alert("\x1b")</script>'
    (figure,) = [
        block for block in PROTOCOL.report(imported(tmp_path, document)) if isinstance(block, Figure)
    ]
    svg = ElementTree.fromstring(figure.svg)
    assert {element.tag for element in svg.iter()} == {"svg", "g", "title", "rect", "text", "path"}
    assert "n_b contradicts n_a (audit)" in [title.text for title in svg.iter("title")]
