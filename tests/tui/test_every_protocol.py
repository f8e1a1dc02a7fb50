import pytest

from support.scenarios import NAMES, scenario
from support.screen import SMALL, live


@pytest.mark.parametrize("name", NAMES)
async def test_the_same_keys_take_every_protocol_to_its_result(database, tmp_path, name):
    played = scenario(name)
    async with live(database, played.spec(tmp_path), played.respond, SMALL) as ui:
        while not ui.state.over:
            await ui.until(lambda: ui.state.over or ui.state.blocking)
            if waiting := ui.state.blocking:
                await ui.see("a approve")
                await ui.press("a")
                if "^s done" in ui.text:
                    await ui.press("ctrl+s")
                await ui.until(lambda waiting=waiting: ui.state.blocking != waiting)
        await ui.see("─ Result ─")
        for key in "ogW":
            await ui.press("escape", key)
            await ui.until(lambda: len(ui.screen.overlays) == 1)
        assert ui.state.status == "finished" and "FINISHED" in ui.lines[0]
