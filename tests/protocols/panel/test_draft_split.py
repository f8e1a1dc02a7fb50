from itertools import cycle

from support.commands import naysay
from support.panels import RIGHT, WRONG, convene


async def test_a_right_and_unanimous_panel_has_no_split_and_no_band(database):
    state = await convene(database, window=2)
    assert (state.health.split, state.health.warming_up, state.health.band) == (0, False, None)
    assert "critical" not in naysay("show", state.id).output.casefold()


async def test_rival_drafts_with_different_answers_are_a_split(database):
    drafts = cycle([RIGHT, WRONG])
    assert (await convene(database, {"draft": lambda asked: next(drafts)})).health.split == 0.5


async def test_drafts_with_no_final_answer_give_no_split(database):
    assert (await convene(database, {"draft": "It is a lot of pens, by any count."})).health.split is None
