import asyncio
import json

import pytest

from naysay.config.models import SessionSpec
from naysay.session.state import positions
from support.commands import naysay
from support.positions import capitulations, moves, opened, seats
from support.seats import Seats, fail, say, seat
from support.sessions import run


def first_roles(state):
    return "".join(turn.seat for turn in state.turns.values() if turn.round == 1 and turn.phase != "closing")


async def test_every_seat_answers_alone_and_at_once_and_then_all_see_all(database):
    everyone, respond = asyncio.Barrier(3), seats(["yes", "No.", "**YES**"])

    async def together(asked):
        if asked.phase == "blind":
            await asyncio.wait_for(everyone.wait(), 10)
        return respond(asked)

    state = await run(database, opened(max_exchanges=2), together)
    blind, later = list(state.turns.values())[:3], list(state.turns.values())[3:]
    assert [(t.phase, t.exchange, "Alone," in t.prompt.text) for t in blind] == [("blind", None, False)] * 3
    assert all(f"Alone, {letter} thinks" in turn.prompt.text for turn in later for letter in "ABC")
    assert "P2 (held by B): No." in later[0].prompt.text
    assert positions.opening_camps(state) == {"P1": ["A", "C"], "P2": ["B"]}
    assert (state.health.split, state.exchange, len(state.claims)) == (0.3333, 2, 0)


async def test_the_opening_is_on_unless_it_is_turned_off(database):
    spec = SessionSpec(question="Is it?", seats=[seat("a"), seat("b")], settings={"max_exchanges": 1})
    on = await run(database, spec, seats(["yes", "no"]))
    off = await run(
        database, spec.model_copy(update={"settings": spec.settings | {"opening": False}}), seats([])
    )
    assert (on.turns["T1"].phase, on.health.split) == ("blind", 0.5)
    assert (off.turns["T1"].phase, off.health.split) == ("primary", None)
    assert '"position"' not in off.turns["T1"].prompt.text


async def test_a_reply_without_a_record_stands_with_no_position_and_no_second_call(database):
    state = await run(database, opened(max_exchanges=1), seats(["18", None, "20"]))
    assert (state.turns["T2"].outcome, len(state.turns["T2"].calls), state.health.split) == ("ok", 1, 0.5)
    assert "Alone, B thinks" in state.turns["T4"].prompt.text


@pytest.mark.parametrize(
    ("record", "words"),
    [
        ({"position": False, "confidence": 0.9}, "no"),
        ({"Position": 18, "Confidence": "Very high", "claims": [{"text": "It is 18."}]}, "18"),
        ({"position": {"answer": "B"}}, "B"),
    ],
)
async def test_a_position_is_read_however_its_record_is_written(database, record, words):
    state = await run(
        database,
        opened(seats=2, max_exchanges=1),
        lambda a: say("So.", **(record if a.phase == "blind" else {})),
    )
    assert ([p.text for p in state.positions.values()], len(state.claims)) == ([words], 0)


@pytest.mark.parametrize(
    ("answers", "speakers", "observer"),
    [
        ("122", "BAC", "C"),
        ("121", "ABC", "C"),
        ("112", "ACB", "B"),
        ("123", "ABC", "C"),
        ("1122", "ABCD", "D"),
        ("1223", "BADC", "C"),
    ],
)
async def test_a_dissenter_challenges_in_round_one(database, answers, speakers, observer):
    state = await run(database, opened(seats=len(answers), max_exchanges=len(answers)), seats(answers))
    assert first_roles(state) == speakers
    assert [turn.seat for turn in state.turns.values() if turn.role == "OBSERVER"] == [observer]


async def test_a_review_has_a_blind_read_and_no_positions(database, tmp_path):
    (draft := tmp_path / "draft.md").write_text("Cameras cut crashes by a quarter.")
    spec = opened(subject=[str(draft)], claims=["Cameras work."], max_exchanges=2)
    state = await run(database, spec, seats(["yes", "no", "no"], primary=[{"position": "no"}]))
    assert [turn.phase for turn in state.turns.values()][:4] == ["blind"] * 3 + ["primary"]
    assert (state.positions, state.health.split, "summary" in state.result) == ({}, None, False)


WORDED = ["The cameras did it", "Chance", "It was the cameras"]


async def test_the_hub_groups_what_no_rule_can_in_one_call(database):
    models = Seats(seats(WORDED, grouping=[{"groups": [["P1", "p3"], ["P2"]]}]))
    state = await run(database, opened(hub=seat("hub")), models)
    assert [asked.seat for asked in models.asked if asked.phase == "grouping"] == ["hub"]
    assert positions.opening_camps(state) == {"P1": ["A", "C"], "P2": ["B"]}
    assert (state.positions["P3"].merged_by, state.health.split) == ("hub", 0.3333)


@pytest.mark.parametrize("reply", ["They all differ.", fail(), say(groups=[["P1", "P3"], ["P1", "P2"]])])
async def test_positions_stay_apart_when_the_grouping_fails_and_their_loss_is_a_note(database, reply):
    respond = seats(WORDED, primary=[{"position": "P3"}], challengers=[{"position": "P3"}])
    state = await run(
        database, opened(), lambda asked: reply if asked.phase == "grouping" else respond(asked)
    )
    assert (state.status, state.health.split) == ("finished", 0.6667)
    assert capitulations(state) == [("P1", False), ("P2", False)]


async def test_a_reader_cannot_join_yes_and_no(database):
    respond = seats(["yes", "no", "perhaps"], grouping=[{"groups": [["P1", "P2", "P3"]]}])
    assert (await run(database, opened(), respond)).health.split == 0.6667


async def test_plain_answers_and_small_windows_get_no_grouping_call(database):
    plain = await run(database, opened(), seats(["18", "$18", "20"]))
    small = await run(database, opened(seats=[seat(n, context=4096) for n in "abc"]), seats(WORDED))
    assert not [t for state in (plain, small) for t in state.turns.values() if t.phase == "grouping"]


async def test_a_position_that_is_only_reworded_is_no_move(database):
    respond = seats(
        ["yes", "no", "yes"],
        B_challengers=[{"position": "They did not"}],
        grouping=[{"groups": [["P1"], ["P2", "P3"]]}],
    )
    state = await run(database, opened(), respond)
    assert (moves(state), positions.camps(state)) == ([], {"P1": ["A", "C"], "P2": ["B"]})


@pytest.mark.parametrize("setting", ["opening = true", "[a2acw]\nopening = true"])
def test_a_session_file_turns_it_on_for_scripted_seats(tmp_path, setting):
    seat = '{ model = "script/demo", extra = { delay = 0 } }'
    (file := tmp_path / "s.toml").write_text(f'question = "Why?"\nseats = [{seat}, {seat}]\n{setting}')
    assert json.loads(naysay("run", file, "--max-exchanges", 1, "--json").stdout)["health"]["split"] == 0.5
