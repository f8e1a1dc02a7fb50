from pathlib import Path

from naysay.engine import launch
from naysay.tui.launch import session_app
from naysay.tui.session.screen import SessionScreen
from support.arguments import agree
from support.screen import MEDIUM, driving
from support.seats import Seats
from support.sessions import session_spec


async def test_notes_are_read_before_the_first_call(database):
    Path("a.csv").write_text("site;n\nElm;1\n")
    spec = session_spec().model_copy(update={"sources": [str(Path("a.csv").absolute())]})
    models = Seats(agree)
    app = session_app(lambda host: launch.start(database, spec, models, host), lambda: models)
    async with driving(app, MEDIUM) as ui:
        await ui.see("a.csv: Cells are separated by semicolons.")
        assert "Before the first call" in ui.text and not models.asked
        await ui.press("enter")
        await ui.until(lambda: isinstance(ui.screen, SessionScreen))
