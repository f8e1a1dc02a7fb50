import asyncio

from naysay.engine import launch
from naysay.errors import UsageError
from naysay.tui.launch import session_app
from support.moderating import agree, silent
from support.screen import SMALL, driving
from support.seats import Seats, seat
from support.sessions import session_spec, until


async def test_no_call_is_made_until_the_briefing_is_agreed_to(database):
    models = Seats(agree)
    # `Seats` sends nothing to this address.
    spec = session_spec(seats=[seat().model_copy(update={"base_url": "https://models.invalid/v1"})] * 2)
    app = session_app(lambda host: launch.start(database, spec, models, host), lambda: models)
    async with driving(app) as ui:
        await ui.see("goes to: models.invalid")
        ui.send("escape")
        await until(lambda: not app.is_running)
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


def checked_slowly(database, spec, models, ready):
    """An app that opens as the command line does, whose seats' checks end once `ready` is set."""
    prepare = models.prepare

    async def slowly(seats, host):
        await ready.wait()
        return await prepare(seats, host)

    models.prepare = slowly
    return session_app(lambda host: launch.start(database, spec, models, host), lambda: models)


async def test_the_panes_take_a_note_and_a_pause_while_the_seats_are_checked(database):
    models, ready = Seats(agree), asyncio.Event()
    async with driving(app := checked_slowly(database, session_spec(), models, ready)) as ui:
        await ui.see("CHECKING SEATS")
        assert "model-1" in ui.text and "model-2" in ui.text
        await ui.press("space", "i", *"Early", "enter")
        assert not database.query("SELECT 1 FROM events")
        ready.set()
        await ui.see("PAUSED")
        assert [note.text for note in app.engine.state.notes.values()] == ["Early"]
    assert not models.asked


async def test_a_failed_check_keeps_nothing_that_was_typed_meanwhile(database):
    models, ready = Seats(agree), asyncio.Event()

    async def refuse(seats, host):
        raise UsageError("No such model.")

    models.prepare = refuse
    async with driving(app := checked_slowly(database, session_spec(), models, ready)) as ui:
        await ui.see("CHECKING SEATS")
        await ui.press("i", *"Early", "enter")
        ready.set()
        await until(lambda: app._failure)
    assert str(app._failure) == "No such model."
    assert not models.asked and not database.query("SELECT 1 FROM events")


async def test_the_enter_that_ends_a_note_does_not_agree_to_the_cost(database):
    models, ready = Seats(agree), asyncio.Event()
    spec = session_spec(seats=[seat().model_copy(update={"base_url": "https://models.invalid/v1"})] * 2)
    async with driving(app := checked_slowly(database, spec, models, ready)) as ui:
        await ui.see("CHECKING SEATS")
        await ui.press("i", "N")
        ready.set()
        await ui.until(lambda: app.engine)
        await ui.press("enter")
        await ui.see("goes to: models.invalid")
        assert not models.asked
        await ui.press("escape")
    assert not database.load(app.engine.state.id).notes
