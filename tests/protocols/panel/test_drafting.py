from collections import Counter

import pytest

from naysay.protocols.panel.facts import PARTS, current
from naysay.session.values import Reply
from support.panels import RIGHT, WRONG, convene, turns_of
from support.seats import say

THREE_PARTS = say(parts=["Count the boxes", "Count the pens", "Multiply"])
REFUSAL = Reply("refused", cost_usd=0)


def parts_of(state):
    return list(PARTS.all(state).values())


async def test_one_seat_splits_and_another_advises_the_drafters(database):
    state = await convene(database, {"decompose": THREE_PARTS, "review": "Mind the units."})
    (split,), (advice,) = turns_of(state, "decompose"), turns_of(state, "review")
    assert split.seat != advice.seat
    assert [part.text for part in parts_of(state)] == ["Count the boxes", "Count the pens", "Multiply"]
    assert all("Mind the units." in turn.prompt.user for turn in turns_of(state, "draft"))


@pytest.mark.parametrize("split", [say(parts=[]), say(parts=["", " - "]), REFUSAL])
async def test_an_empty_split_is_one_part_whose_draft_is_the_answer(database, split):
    state = await convene(database, {"decompose": split})
    assert len(parts_of(state)) == 1
    assert not turns_of(state, "assemble")
    assert state.result["answer"] == RIGHT


async def test_parts_past_the_limit_join_the_last(database):
    state = await convene(database, {"decompose": say(parts=list("abcdef"))})
    assert [part.text for part in parts_of(state)] == ["a", "b", "c", "d; e; f"]


async def test_one_part_by_setting_needs_no_split(database):
    state = await convene(database, max_parts=1)
    assert next(iter(state.turns.values())).phase == "bid"


async def test_up_to_two_bidders_draft_and_an_unbid_part_goes_to_the_least_loaded(database):
    bids = {"A": ["P1"], "B": ["p1"], "C": ["P2", "P1", "P9"], "D": []}
    state = await convene(database, {"decompose": THREE_PARTS, "bid": lambda a: say(parts=bids[a.seat])})
    assert [sorted(part.drafters) for part in parts_of(state)] == [["A", "B"], ["C"], ["D"]]


async def test_a_seat_that_wrote_neither_picks_and_the_most_kept_assembles(database):
    state = await convene(database, {"decompose": THREE_PARTS, "pick": say(draft=2)})
    for part, judged in zip(parts_of(state), turns_of(state, "pick"), strict=True):
        assert judged.seat not in part.drafters
        assert part.kept == judged.shown[-1]
    kept = Counter(state.turns[part.kept].seat for part in parts_of(state))
    assert kept[turns_of(state, "assemble")[0].seat] == max(kept.values())


async def test_judges_who_always_pick_the_first_favour_neither_drafter(database):
    first_asked_won = set()
    for seed in range(8):
        state = await convene(database, {"draft": lambda a: f"By {a.seat}.\n{RIGHT}"}, seed=seed, seats=3)
        (part,), (judged,) = parts_of(state), turns_of(state, "pick")
        assert f'"draft 1">\n{state.turns[part.kept].text}' in judged.prompt.user
        first_asked_won.add(part.kept == turns_of(state, "draft")[0].id)
    assert first_asked_won == {True, False}


async def test_with_two_seats_each_part_has_one_drafter_and_the_other_dissents(database):
    state = await convene(database, {"decompose": THREE_PARTS}, seats=2)
    assert [len(part.drafters) for part in parts_of(state)] == [1, 1, 1]
    (critique,) = turns_of(state, "critique")
    assert (critique.role, critique.origin) == ("DISSENTER", "adversarial")
    assert critique.seat != current(state).author


async def test_a_refused_draft_passes_to_another_seat(database):
    lines = {
        "bid": lambda a: say(parts=["P1"] if a.seat == "A" else []),
        "draft": lambda a: REFUSAL if a.seat == "A" else RIGHT,
    }
    state = await convene(database, lines)
    assert [turn.outcome for turn in turns_of(state, "draft")] == ["refused", "ok"]
    assert state.result["released"]


async def test_when_no_seat_will_draft_the_human_is_called(database):
    state = await convene(database, {"draft": REFUSAL}, "approve")
    assert [x.trigger for x in state.waiting_on] == ["failure"]
    assert len(turns_of(state, "draft")) == 4


async def test_a_draft_in_the_required_form_beats_one_without_it(database):
    drafts = iter(["It is about four hundred.", WRONG])
    state = await convene(database, {"draft": lambda a: next(drafts)}, form="number")
    assert not turns_of(state, "pick")
    assert state.result["answer"] == WRONG


async def test_an_answer_without_its_final_line_is_asked_for_one(database):
    state = await convene(database, {"draft": "17 × 23 is 391.", "conclude": say(final=391)}, form="number")
    assert state.result["answer"] == "17 × 23 is 391.\n\nFINAL: 391"
