import json

import pytest

from naysay.commands import MergePositions, NoteOwnAnswer, SplitPosition
from naysay.errors import UsageError
from naysay.session.state import positions
from support.commands import naysay
from support.positions import moves, opened, seats
from support.sessions import run, submit


async def test_merging_and_splitting_correct_the_split_the_moves_and_the_result(database):
    state = await run(database, opened(health="advise"), seats("121", challengers=[{"position": "1"}]))
    merged = submit(database, state.id, MergePositions("p2", "P1"))
    assert (merged.health.split, moves(merged)) == (0, [])
    assert merged.result["summary"] == "The seats began in agreement, and nobody moved."
    undone = submit(database, state.id, SplitPosition("P1"))
    assert (undone.health.split, moves(undone), undone.result) == (0.3333, moves(state), state.result)
    apart = submit(database, state.id, SplitPosition("P1", "c"))
    assert positions.opening_camps(apart) == {"P1": ["A"], "P2": ["B"], "P3": ["C"]}


async def test_a_merge_answers_the_capitulation_that_it_undoes(database):
    state = await run(database, opened(), seats("121", challengers=[{"position": "1"}]))
    assert state.blocking and not submit(database, state.id, MergePositions("P1", "P2")).blocking


@pytest.mark.parametrize(
    ("command", "refusal"),
    [
        (MergePositions("P1", "P9"), "no position 'P9'"),
        (MergePositions("P1", "P1"), "one position already"),
        (SplitPosition("P1"), "Name the seat to split off: A, C"),
        (SplitPosition("P1", "B"), "never held"),
        (SplitPosition("P2", "B"), "of its own already"),
        (NoteOwnAnswer(" "), "is empty"),
    ],
)
async def test_a_ruling_that_makes_no_sense_is_refused(database, command, refusal):
    state = await run(database, opened(max_exchanges=1), seats("121"))
    with pytest.raises(UsageError, match=refusal):
        submit(database, state.id, command)


async def test_the_moderators_answer_reaches_no_seat_and_is_withheld_with_the_notes(database, tmp_path):
    state = await run(database, opened(own_answer="Zanzibar"), seats("121"))
    assert state.own_answer == ("Zanzibar", True)
    assert not any("Zanzibar" in turn.prompt.text for turn in state.turns.values())
    assert "noted before any seat spoke: Zanzibar" in naysay("show", state.id).output
    naysay("export", state.id, "--format", "jsonl", "--withhold", "notes", "-o", tmp_path / "copy.jsonl")
    assert "Zanzibar" not in (tmp_path / "copy.jsonl").read_text()
    assert submit(database, state.id, NoteOwnAnswer("Pemba")).own_answer == ("Pemba", False)


async def test_the_command_line_lists_merges_and_splits(database):
    state = await run(database, opened(), seats("123"))
    assert "began split 1 to 1 to 1" in naysay("positions", state.id).output
    merged = json.loads(naysay("positions", state.id, "--merge", "P1", "P3", "--json").stdout)
    assert (merged["split"], merged["positions"][0]["held_by"]) == (0.3333, ["A", "C"])
    assert "1 to 1 to 1" in naysay("positions", state.id, "--split", "P1", "--seat", "C").output
