from naysay.analysis.reports import exports
from naysay.store import library
from naysay.store.recording import recording_of
from naysay.tui.home.start import StartScreen
from naysay.tui.replay.screen import ReplayScreen
from support.arguments import argue
from support.browsing import answer, browsing, recorded
from support.logs import Log
from support.scenarios.a2acw import respond
from support.screen import SMALL
from support.sessions import run, session_spec


async def opened(ui):
    await ui.press("ctrl+l")
    await ui.see("/ to search")


async def test_unfinished_sessions_come_first_and_a_studys_runs_are_folded(database):
    Log(database, "old", "Left [halfway]?").turn("Hm.").close(status=None)
    Log(database, "new", "Is 91 prime?").turn("No.").close()
    for number in range(30):
        Log(database, f"run{number}", f"Task {number}", study="pilot").close()
    async with browsing(database.path, StartScreen, SMALL) as ui:
        await opened(ui)
        await ui.see("30 runs")
        assert ui.find("! interrupted Left [halfway]?")[1] < ui.find("Is 91 prime?")[1] < ui.find("pilot")[1]
        assert "1 unfinished" in ui.text and "enter resume" in ui.text and "Task" not in ui.text
        await ui.press("end", "enter")
        await ui.see("Task 29")


async def test_a_search_narrows_as_you_type_and_a_match_opens_the_replay_at_its_turn(database):
    Log(database, "s1").turn("Plainly not.").turn("It is seven times thirteen.", "B").turn("Yes.").close()
    Log(database, "s2", "Why is the sky blue?").turn("Scattering.").close()
    async with browsing(database.path, StartScreen, SMALL) as ui:
        await opened(ui)
        await ui.type("/what's \"[x* OR")
        await ui.see("Found in 0 sessions")
        await ui.press("ctrl+u")
        await ui.type("THIRT")
        await ui.see("Found in 1 session")
        assert "sky" not in ui.text
        await ui.press("down", "enter")
        await ui.until(lambda: isinstance(ui.screen, ReplayScreen) and "seven times" in ui.text)
        assert [turn.outcome for turn in ui.state.turns.values()] == ["ok", "ok"]
        await ui.press("escape")
        await ui.see("Found in 1 session")


async def test_enter_resumes_a_parked_session(database, tmp_path):
    parked = await recorded(database, tmp_path, on_escalation="park")
    async with browsing(database.path, StartScreen, seats=respond) as ui:
        await opened(ui)
        await answer(ui, "enter resume")
        await ui.see("PAUSED: needs you")
        assert ui.state.id == parked.id


async def test_leaving_a_session_parks_it_and_it_can_be_taken_up_again(database, tmp_path):
    parked = await recorded(database, tmp_path, on_escalation="park")
    async with browsing(database.path, StartScreen, seats=respond) as ui:
        await opened(ui)
        for _ in range(2):
            await answer(ui, "enter resume")
            await ui.see("PAUSED: needs you")
            assert database.driven(parked.id)
            await ui.press("ctrl+l")
            await ui.see(f"Session {parked.id} is in the library, parked.")
            assert not database.driven(parked.id)
            ui.app.clear_notifications()


async def test_a_finished_session_is_taken_further(database):
    finished = await run(database, session_spec(max_exchanges=2), argue)
    async with browsing(database.path, StartScreen, seats=argue) as ui:
        await opened(ui)
        await ui.see("+ go further")
        await ui.press("+")
        await answer(ui, "The limit on exchanges, now 2")
        await answer(ui, "2 are used", "4")
        await ui.see("exchange 4/4")
        await ui.until(lambda: ui.state.over)
        assert ui.state.id == finished.id


async def test_a_report_is_read_the_catalogue_opens_and_deleting_asks_first(database):
    Log(database, "s1").turn("No.").close()
    async with browsing(database.path, StartScreen) as ui:
        await opened(ui)
        await ui.see("Is 91 prime?")
        for key, words in (
            ("O", "Report of s1"),
            ("k", "Failure catalogue"),
            ("ctrl+d", "Delete session s1?"),
        ):
            await ui.press(key)
            await ui.see(words)
            await ui.press("escape")
        await ui.press("d", "y")
        assert library.sessions(database)
        await ui.press("delete", "enter")
        await ui.see("0 sessions")
        assert not library.sessions(database)


async def test_an_empty_library_offers_the_sample_and_makes_no_file(database, tmp_path, monkeypatch):
    Log(database).turn("Recorded words.").close()
    exports.save(recording_of(database, "s1"), "jsonl", tmp_path / "shipped.jsonl")
    monkeypatch.setattr("naysay.demo.shipped.SAMPLE", tmp_path / "shipped.jsonl")
    async with browsing(tmp_path / "none.db", StartScreen) as ui:
        await opened(ui)
        await answer(ui, "Real local models, recorded")
        await ui.see("Recorded words.")
    assert not (tmp_path / "none.db").exists()


async def test_an_entry_of_the_catalogue_leads_to_its_turn_in_the_replay(database, tmp_path):
    state = await recorded(database, tmp_path, "panel")
    async with browsing(database.path, StartScreen) as ui:
        await opened(ui)
        await ui.press("k")
        await answer(ui, "its entries")
        while "enter replay" not in ui.text:
            assert ui.screen.overlays[0].list.index < len(state.seats) - 1
            await ui.press("escape", "down", "enter")
        await ui.press("enter")
        await ui.until(lambda: isinstance(ui.screen, ReplayScreen))
        assert ui.state.id == state.id and ui.state.turns and not ui.screen.player.playing
