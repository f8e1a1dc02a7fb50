from support.browsing import replaying
from support.positions import moves, opened, seats
from support.screen import SMALL, live
from support.sessions import run

GIVES_WAY = seats(["yes", "no", "yes"], challengers=[{"position": "P1"}])


async def test_the_box_shows_who_holds_what_and_one_key_goes_to_the_move(database):
    async with live(database, opened(), GIVES_WAY) as ui:
        await ui.see("Escalation: B gave up P2 without evidence")
        assert ui.find("Positions")[1] < ui.find("B P2→P1")[1] < ui.find("Health")[1]
        assert "A B C" in ui.text and "no grounds" in ui.text and "wording gap" in ui.text
        assert "warming up" in ui.text and not {"CRITICAL", "WARNING"} & set(ui.text.split())
        await ui.press("M")
        assert ui.screen.grid.current.turn_in_view().id == "T5"


async def test_positions_are_merged_and_split_and_an_answer_noted_on_a_small_screen(database):
    async with live(database, opened(), GIVES_WAY, SMALL) as ui:
        await ui.see("A B C: yes")
        await ui.press("P", "down", "m")
        await ui.see("P2 is the same answer as")
        await ui.press("enter")
        await ui.until(lambda: not moves(ui.state))
        await ui.press("home", "s")
        await ui.click("Undo every merge")
        await ui.until(lambda: moves(ui.state))
        await ui.press("i")
        await ui.see("never see it")
        await ui.type("Unsure")
        await ui.press("enter")
        await ui.until(lambda: ui.state.own_answer == ("Unsure", False))


async def test_the_replay_marks_a_move(database):
    state = await run(database, opened(), GIVES_WAY)
    async with replaying(database, state.id, at=1) as ui:
        await ui.press("v")
        await ui.see("⇄ move by B, P2 to P1, without evidence")
