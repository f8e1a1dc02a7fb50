from support.moderating import one_round
from support.screen import live
from support.sessions import session_spec


async def test_the_ledger_verifies_and_overrules_and_the_gauge_follows(database):
    async with live(database, session_spec(), one_round) as ui:
        await ui.see("X1 → C1")
        assert (ui.state.health.evr, ui.state.health.cf) == (0, 0.5)
        await ui.press("l", "home", "v")
        await ui.type("Police table 4")
        await ui.press("enter")
        await ui.see("yes, by the human: Police table 4")
        await ui.press("down", "u", "enter")
        await ui.see("struck by you")
        await ui.press("escape")
        await ui.see("verified    1.00")
        assert "challenges  0.00" in ui.text
        await ui.press("g", "c", "escape")
        await ui.see("verified    nothing to check")
