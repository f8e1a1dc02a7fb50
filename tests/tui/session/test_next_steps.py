from contextlib import asynccontextmanager

from naysay.tui import launch
from naysay.tui.home.library import LibraryScreen
from naysay.tui.home.start import StartScreen
from naysay.tui.replay.screen import ReplayScreen
from naysay.tui.session.screen import SessionScreen
from support.arguments import agree
from support.browsing import answer, browsing
from support.screen import SMALL, live
from support.sessions import run, session_spec


def seats(asked):
    return "Count the traffic." if asked.phase == "follow-up" else agree(asked)


@asynccontextmanager
async def at_the_end(database):
    async with browsing(database.path, StartScreen, SMALL, seats) as ui:
        ui.app.run_worker(launch.start(ui.screen, ui.screen._archive, session_spec(max_exchanges=2)))
        await ui.until(lambda: isinstance(ui.screen, SessionScreen) or "enter start" in ui.text)
        if not isinstance(ui.screen, SessionScreen):
            await ui.press("enter")
        await ui.see("a ask a follow-up")
        ui.app.clear_notifications()
        yield ui


async def test_a_follow_up_streams_into_the_panes_and_is_in_the_replay(database):
    async with at_the_end(database) as ui:
        await ui.press("a")
        await answer(ui, "Ask a follow-up question", "@Z What next?")
        await ui.see("no seat")
        await ui.press("ctrl+u")
        await answer(ui, "Ask a follow-up question", "@B What next?")
        await ui.see("Count the traffic.")
        await ui.see("The session has finished")
        await ui.press("r")
        await ui.until(lambda: isinstance(ui.screen, ReplayScreen))
        await ui.press("end")
        assert [(turn.seat, turn.text) for turn in ui.state.turns.values() if turn.follow_up] == [
            ("B", "Count the traffic.")
        ]
        await ui.press("escape")
        assert isinstance(ui.screen, StartScreen) and not database.driven(ui.app.engine.state.id)


async def test_the_report_is_exported_and_opened(database, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", lambda address: opened.append(address) or True)
    async with at_the_end(database) as ui:
        await ui.press("s")
        await answer(ui, "as what?")
        await answer(ui, "Save it where?")
        await answer(ui, "open it in your browser")
        await ui.until(lambda: opened)
        report = tmp_path / f"{ui.state.id}.html"
    assert opened == [report.as_uri()] and "finished" in report.read_text()


async def test_the_library_asks_a_finished_session(database):
    await run(database, session_spec(max_exchanges=2), agree)
    async with browsing(database.path, LibraryScreen, SMALL, seats) as ui:
        await ui.see("speed cameras")
        await ui.press("A")
        await answer(ui, "Ask a follow-up question", "What next?")
        await ui.until(lambda: isinstance(ui.screen, SessionScreen) or "enter start" in ui.text)
        await ui.see("Count the traffic.")


async def test_the_result_names_a_seat_that_never_answered(database):
    def respond(asked):
        return "" if asked.seat == "B" else agree(asked)

    async with live(database, session_spec(seats=4, max_exchanges=2), respond) as ui:
        await ui.see("a ask a follow-up")
        await ui.press("O")
        await ui.see("gave no usable reply")
