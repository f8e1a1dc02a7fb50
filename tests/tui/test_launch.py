from naysay.engine import launch
from naysay.tui.launch import session_app
from support.moderating import agree, silent
from support.screen import SMALL, driving
from support.seats import Seats, seat
from support.sessions import session_spec


async def test_no_call_is_made_until_the_briefing_is_agreed_to(database):
    models = Seats(agree)
    # `Seats` sends nothing to this address.
    spec = session_spec(seats=[seat().model_copy(update={"base_url": "https://models.invalid/v1"})] * 2)
    app = session_app(lambda host: launch.start(database, spec, models, host), lambda: models)
    async with driving(app) as ui:
        await ui.see("goes to: models.invalid")
        ui.send("escape")
        await app.workers.wait_for_complete()
    assert not models.asked
    launch.Session(database, app.engine.state.id).close()


async def test_a_download_asks_first_and_shows_its_progress():
    async def opener(host):
        if await host.consent("Fetch [0.3 GB]?"):
            host.progress("Weights", 150_000_000, 300_000_000)
        await silent(None)

    async with driving(session_app(opener, lambda: Seats(agree)), SMALL) as ui:
        await ui.see("Fetch [0.3 GB]?")
        await ui.press("enter")
        await ui.see("300 MB")
        await ui.see("50%")
