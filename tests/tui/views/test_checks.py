from support.moderating import one_round
from support.screen import live
from support.sessions import session_spec


async def test_a_check_is_written_edited_and_struck(database):
    async with live(database, session_spec(), one_round) as ui:
        await ui.see("X1 → C1")
        await ui.press("l", "home", "K", "enter")
        await ui.see("Check C1")
        await ui.type("90/12")
        await ui.press("enter")
        await ui.until(lambda: "K1" in ui.state.checks and ui.state.checks["K1"].result)
        await ui.press("k", "e", "0", "enter")
        await ui.see("K2 passed")
        assert ui.state.claims["C1"].verified and ui.state.checks["K1"].outcome == "struck"
        await ui.press("down", "s", "enter")
        await ui.until(lambda: not ui.state.claims["C1"].verified)
