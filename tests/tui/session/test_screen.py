import os
from pathlib import Path

from naysay.commands import AddClaim
from support.moderating import agree, lapsing, one_round
from support.screen import WIDE, live
from support.sessions import session_spec


async def test_the_result_opens_at_the_end_and_the_limit_can_be_raised(database):
    async with live(database, session_spec(max_exchanges=2), agree) as ui:
        await ui.see("─ Result ─")
        await ui.press("escape", "+", "enter")
        await ui.see("Exchanges in all")
        await ui.press("ctrl+u", "4", "enter")
        await ui.until(lambda: ui.state.over and ui.state.exchange == 4)


async def test_every_action_is_in_the_palette_and_the_help_under_the_users_keys(database):
    config = Path(os.environ["NAYSAY_CONFIG"])
    config.mkdir()
    (config / "config.toml").write_text('[keys]\nclaims = "Ctrl+L, q"\n')
    async with live(database, lapsing(), agree, WIDE) as ui:
        await ui.see("a approve")
        offered = ui.screen.offered()
        assert all(ui.screen.handler_of(action) for action in offered)
        assert "^l claims" in ui.lines[-1] and "q queue" not in ui.lines[-1]
        await ui.press("?")
        manual = ui.screen.query_one("Help TextView").text
        assert all(f" {action.id}\n" in manual for action in offered)
        await ui.press("escape", "ctrl+p")
        listed = {row.id for row in ui.screen.query_one("ChoiceDialog RowList").rows}
        assert listed == {action.id for action in offered} - {"palette", "back"}
        await ui.type("queue")
        await ui.press("enter")
        await ui.see("of its budget used")
        await ui.press("escape", "q")
        await ui.see("Claims: 1")


async def test_drawing_survives_an_overlay_that_has_left_the_screen(database):
    """As happens when the app shuts down, with the ledger open, between two frames."""
    async with live(database, session_spec(), one_round) as ui:
        await ui.see("X1 → C1")
        await ui.press("l")
        ledger = ui.screen.overlays[-1]
        await ledger.remove()
        ui.screen.feed.submit(AddClaim("One more."))
        ledger.on_row_list_moved()
        ui.screen.show()
        assert not ledger.is_attached and ledger.host is ui.screen
