from support.moderating import one_round
from support.reading import check_of, playing
from support.screen import live
from support.sessions import session_spec


async def test_the_ledger_verifies_and_overrules_and_the_gauge_follows(database):
    async with live(database, session_spec(), one_round) as ui:
        await ui.see("X1 → C1")
        assert (ui.state.health.evr, ui.state.health.cf) == (0, 0.5)
        await ui.press("l", "home", "v")
        await ui.type("Police table 4")
        await ui.press("enter")
        await ui.see("your source: Police table 4")
        await ui.press("down", "u", "enter")
        await ui.see("struck by you")
        await ui.press("escape")
        await ui.see("verified    1.00")
        assert "challenges  0.00" in ui.text
        await ui.press("g", "c", "escape")
        await ui.see("verified    nothing to check")


async def test_a_check_is_unread_until_the_human_rules_on_it(database):
    spec = session_spec(
        second_reader=True, max_exchanges=1, claims=["Of 120 crashes 30 went, a fall of 25%."]
    )
    async with live(database, spec, playing({"A": [check_of("arithmetic", "30/120")]})) as ui:
        await ui.see("C1: checked, unread")
        await ui.press("escape", "l")
        await ui.see("Claims: 1, of which 0 verified")
        await ui.press("k", "u", "enter", "enter")
        await ui.see("supports (you)")
        await ui.press("escape")
        await ui.see("holds, verified")
