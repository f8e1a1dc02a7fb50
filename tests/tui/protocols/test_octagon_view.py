import asyncio

from naysay.engine import launch
from naysay.protocols.octagon import PROTOCOL
from naysay.protocols.octagon.facts import POSITIONS, SYNTHESES
from naysay.tui.feed import Feed
from support.octagon import POSTCARDS, SYNTHESIS, TEXTS, assembly, judging, octagon_spec
from support.screen import SMALL, WIDE, live, moderating, showing
from support.seats import Seats
from support.sessions import run

SCRIPTED = assembly()


async def test_eight_seats_show_the_barrier_and_the_synthesis_is_edited_on_screen(database):
    slow = asyncio.Event()

    async def respond(asked):
        if (asked.seat, asked.phase) == ("H", "round1"):
            await slow.wait()
        return SCRIPTED(asked)

    async with live(database, octagon_spec(8), respond, WIDE) as ui:
        await ui.see("round1\xa0" + "✓\xa0" * 7 + "…")
        assert all(f"model-{number}" in ui.text for number in range(1, 9))
        await ui.press("o", "s")
        await ui.see("The motion, its own replies, no peer's reply.")
        await ui.press("escape", "escape")
        slow.set()
        await ui.see("Approve the synthesis of round 1")
        await ui.press("a")
        await ui.see("Unresolved tensions")
        await ui.type("Mind you. ")
        await ui.press("ctrl+s")
        await ui.see("Approve the synthesis of round 2")
        approved = SYNTHESES.get(ui.state, "round1")
        assert (approved.origin, "Mind you." in approved.text, SYNTHESIS in approved.text) == (
            "edited",
            True,
            True,
        )


async def test_a_cell_opens_its_quotations_and_a_recording_cannot_be_corrected(database):
    state = await run(database, octagon_spec(12), SCRIPTED, "approve")
    async with showing(Feed(state, PROTOCOL), SMALL) as ui:
        await ui.press("o", "down", "down")
        await ui.see("prompted by seat B")
        await ui.press("right")
        await ui.see("because no stamp is")
        assert "merge" not in ui.text
        await ui.pilot.click(offset=(ui.find("A B C D")[0] + 4, ui.find("P4 Popular")[1]))
        await ui.see("C model-3: independent")


async def test_the_matrix_is_corrected_by_keys(database):
    state, models = await run(database, octagon_spec(), SCRIPTED, "approve"), Seats(SCRIPTED)

    def cells(id):
        return [(held.seat, held.phase, held.by) for held in POSITIONS.get(ui.state, id).holdings]

    async with moderating(lambda host: launch.resume(database, state.id, models, host), models, SMALL) as ui:
        await ui.press("o")
        await ui.see("Position matrix")
        await ui.press("down", "m", "down", "enter")
        await ui.until(lambda: POSITIONS.get(ui.state, "P2").merged_into == "P3")
        assert POSTCARDS not in ui.lines[ui.find(f"P3 {TEXTS}")[1] - 1]

        await ui.press("p", "enter", "enter")
        await ui.until(lambda: POSITIONS.get(ui.state, "P5"))
        assert {seat for seat, _, _ in cells("P5")} == {"A"}

        await ui.press("i", "enter")
        await ui.type("Stamps are not bought")
        await ui.press("enter", "right", "enter")
        await ui.see("Which words of B?")
        await ui.press("enter", "enter", "enter")
        await ui.until(lambda: cells("P6") == [("B", "round1", "human")])

        await ui.press("a", "enter")
        await ui.see("prompted by prompt system")
        await ui.press("x", "enter")
        await ui.until(lambda: cells("P6") == [])
        await ui.press("d", "enter")
        await ui.until(lambda: POSITIONS.get(ui.state, "P6").removed)

        await ui.press("c", "enter")
        await ui.until(lambda: ui.state.result and ui.state.result["consensus"])


async def test_the_screen_says_who_judged_the_criteria_and_corrects_them(database):
    models = Seats(judging())
    state = await run(database, octagon_spec(second_reader=True), models, "approve")
    async with moderating(lambda host: launch.resume(database, state.id, models, host), models, SMALL) as ui:
        await ui.press("o")
        await ui.see("A's criteria: quantitative, by the hub.")
        await ui.press("f")
        await ui.see("Not viable if recall < 0.7")
        await ui.press("m", "down", "enter", "enter")
        await ui.see("quantitative · 0 of 3")
        await ui.press("enter", "enter", "enter", "enter")
        await ui.see("Criteria, judged by the hub, corrected by the moderator")
