import json

import pytest

from naysay.errors import UsageError
from naysay.protocols.panel import PROTOCOL
from naysay.protocols.panel.catalogue_entries import entries_of
from naysay.protocols.panel.facts import BALLOTS
from naysay.session.state import State, apply, fold
from support.shared import shared_data

# Made up, in the form of the pilot's records.
RECORD = {
    "task_id": "sum-1",
    "type": "math",
    "condition": "c",
    "correct": False,
    "detail": "got 5, expected 4",
    "seats": {"A": "acme/one", "B": "acme/two"},
    "gates": {"agreed": True, "hub_clear": False, "checks_ok": False},
    "checks": [{"kind": "arithmetic", "expr": "2+2", "claimed": 5, "value": 4, "valid": True, "ok": False}],
    "author": "B",
    "answer": "FINAL: 5",
    "log": [
        {"step": 3, "author": "A", "draft": "FINAL: 4"},
        {"step": 3, "round": 1, "challenges": [{"from": "B", "problem": "It is low."}]},
        {"step": 4, "round": 1, "reviser": "B", "accepted": 1, "rejected": 0, "answer": "FINAL: 5"},
        {"step": 4, "round": 1, "votes": {"A": True, "B": True}, "agreed": True},
        {"step": 5, "asked": ["Why five?"], "replies": ["It felt right."], "open": ["Why five?"]},
        {"step": 6, "remark": "new"},
    ],
}


def read(tmp_path, record):
    path = tmp_path / "record.json"
    path.write_text(record if isinstance(record, str) else json.dumps(record))
    return PROTOCOL.read_foreign(path)


@pytest.mark.parametrize(
    ("name", "gates", "agreements", "questions", "challenges"),
    [
        ("pilot1_c_math-02.json", [True, True, True], [False, False, True], 6, 0),
        ("pilot1_d_math-02.json", [False, None, True], [False, False, False], 0, 0),
        ("pilot2_c_code2-28.json", [True, True, True], [False, True], 0, 5),
    ],
)
def test_a_real_record_imports_and_replays_step_by_step(name, gates, agreements, questions, challenges):
    path = shared_data("panel-pilot") / name
    record, state = json.loads(path.read_text()), State()
    for logged in PROTOCOL.read_foreign(path).log:
        apply(state, logged)
        assert PROTOCOL.status(state) and PROTOCOL.board(state) and PROTOCOL.report(state)
    result = state.result
    assert [result[key] for key in ("answer", "author", "released")] == [
        record[key] for key in ("answer", "author", "shipped")
    ]
    assert list(result["gates"].values()) == gates
    assert [ballot.agreed for ballot in BALLOTS.all(state).values()] == agreements
    assert (len(state.questions), len(state.challenges)) == (questions, challenges)
    assert (len(state.checks), result["pilot"]["cost"]) == (len(record["checks"]), record["cost"])
    assert state.steps > len(record["log"])
    assert all(turn.prompt is None for turn in state.turns.values()) and not state.calls


def test_a_record_keeps_its_failures_and_says_what_was_skipped(tmp_path):
    foreign = read(tmp_path, RECORD)
    state = fold("x", foreign.log)
    assert (state.result["released"], state.result["gates"]) == (False, RECORD["gates"])
    assert (state.questions["Q1"].status, state.challenges["X1"].status) == ("open", "accepted")
    assert foreign.warnings[-1] == "log[5] is of no known kind, and was skipped."
    found = {(entry.seat, entry.kind) for entry in entries_of(state, None) if entry.tags == ("math",)}
    assert found >= {("A", "corrected"), ("B", "failed_check"), ("B", "wrong")}


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (json.dumps(RECORD)[:-40], "line 1, column .* not valid JSON"),
        (RECORD | {"gates": {}}, "at gates.agreed: it is missing"),
        (RECORD | {"log": [{"round": 1, "votes": {"A": "maybe"}, "agreed": True}]}, r"at log\[0\].votes.A"),
        (RECORD | {"log": RECORD["log"][1:]}, "no draft"),
        (RECORD | {"seats": {"A": "acme/one"}}, "names a seat B"),
        ({"task_id": "sum-1", "condition": "a"}, "single model's run"),
        ({"task_id": "sum-1", "condition": "seat3", "answer": "4", "correct": True}, "single model's run"),
        ({"task_id": "sum-1", "condition": "solo", "seats": None, "log": []}, "single model's run"),
        ({"task_id": "sum-1", "condition": "B", "seats": {}}, "single model's run"),
        (RECORD | {"condition": "c", "seats": None}, "at seats: it is missing"),
    ],
)
def test_a_damaged_record_is_refused_with_its_place(tmp_path, record, message):
    with pytest.raises(UsageError, match=message):
        read(tmp_path, record)


@pytest.mark.parametrize("other", ["", "[1]", {"nodes": []}])
def test_another_kind_of_file_is_left_to_others(tmp_path, other):
    assert read(tmp_path, other) is None
