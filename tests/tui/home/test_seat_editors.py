from naysay.config.user_config import load_user_config
from naysay.paths import config_path
from naysay.tui.home.start import StartScreen
from support.browsing import answer, browsing
from support.screen import SMALL


async def test_a_seats_effort_and_cap_are_set_and_saved_in_a_roster_and_so_is_a_theme(database):
    config_path().parent.mkdir()
    config_path().write_text("# Mine\nbudget_usd = 3\n")
    async with browsing(database.path, StartScreen, SMALL) as ui:
        await ui.click("B local/small")
        await answer(ui, "Seat B", "effort")
        await answer(ui, "How long the model thinks", "high")
        await ui.click("B local/small  high effort")
        await answer(ui, "Seat B", "cap")
        await answer(ui, "The most tokens", "1.5")
        await ui.see("a whole number above zero")
        await ui.press("ctrl+u")
        await answer(ui, "The most tokens", "2,000")
        await ui.click("More")
        await answer(ui, "Save these seats", "save these")
        await answer(ui, "Name this roster", "my lab")
        await ui.see("take a roster: my lab")
        await ui.click("More")
        await answer(ui, "Change the theme", "theme")
        await answer(ui, "high-contrast", "light")
        await ui.see("The theme is saved")
    assert config_path().read_text().startswith("# Mine\nbudget_usd = 3\n")
    assert load_user_config().theme == "light"
    async with browsing(database.path, StartScreen, SMALL) as ui:
        await ui.see("B local/small  high effort, cap 2,000")
        spec = ui.screen.setup.spec("Why?")
        assert (ui.app.theme, spec.budget_usd) == ("light", 3)
    assert [(seat.effort, seat.max_tokens) for seat in spec.seats] == [
        (None, None),
        ("high", 2000),
        (None, None),
    ]
