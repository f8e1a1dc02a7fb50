import asyncio
import subprocess
import sys
import threading

import pytest

from naysay import sources
from naysay.paths import config_path
from naysay.store import library
from naysay.tui.home.start import StartScreen
from naysay.tui.session.screen import SessionScreen
from support.arguments import agree
from support.browsing import answer, browsing
from support.screen import SMALL
from support.servers import ModelServer
from support.terminal import NAYSAY, Terminal


def starting(database, size=SMALL, seats=agree):
    return browsing(database.path, StartScreen, size, seats)


def configure(text):
    config_path().parent.mkdir()
    config_path().write_text(text)


async def started(ui):
    await ui.until(lambda: isinstance(ui.screen, SessionScreen))
    return ui.state


async def test_a_newcomer_types_a_question_and_presses_enter_without_waiting_for_anything(database):
    async with starting(database) as ui:
        await ui.type("Is 91 prime?")
        await ui.press("enter")
        state = await started(ui)
    assert (state.question, state.protocol) == ("Is 91 prime?", "a2acw")
    assert [seat.spec.model for seat in state.roster] == ["local/small"] * 3


async def test_at_80_by_24_it_shows_three_ways_to_get_models_three_seats_and_every_protocol(database):
    async with starting(database) as ui:
        await ui.see("argue poorly")
        ways = ("Paste an API key", "Seat a coding agent", "Download a model")
        assert all(words in ui.text for words in (*ways, "C local/small", "Start", "^t try the demo"))
        await ui.click("Protocol")
        await ui.see("Which protocol?")
        assert all(name in ui.text for name in ("panel", "octagon", "claims")) and "baseline" not in ui.text
        await ui.press("escape")
        await ui.press("ctrl+t")
        assert (await started(ui)).scripted


async def test_a_mistake_is_shown_in_place_and_what_was_typed_stays(database):
    async with starting(database) as ui:
        await ui.see("C local/small")
        await ui.press("enter")
        await ui.see("Type a question first")
        await ui.paste("Is 91 prime?\r\nShow [your] work.")
        await ui.press("down", "down", "down", "down", "delete", "backspace", "ctrl+s")
        await ui.see("at least 2 seats")
        await ui.click("+ add a seat")
        await answer(ui, "provider/model", "antropic/claude")
        await ui.see("anthropic")
        await ui.press("ctrl+u")
        await answer(ui, "provider/model", "tiny")
        await ui.click("no limit")
        await answer(ui, "The most to spend", "$1.5")
        await ui.click("Protocol")
        await answer(ui, "Which protocol?", "claims")
        await ui.click("Start")
        state = await started(ui)
    assert (state.question, state.protocol, state.budget_usd) == (
        "Is 91 prime?\nShow [your] work.",
        "claims",
        1.5,
    )
    assert [seat.spec.model for seat in state.roster] == ["local/small", "local/tiny"]


async def test_it_seats_the_users_config_offers_its_rosters_and_going_back_leaves_no_session(database):
    # Away from this machine, so that it asks first. `Seats` sends nothing anywhere.
    seat = '{{ model = "compat/{}", base_url = "https://models.invalid/v1" }}'.format
    configure(
        f"seats = [{seat('ash')}, {seat('birch')}]\n[rosters.big]\nseats = [{seat('oak')}, {seat('elm')}]"
    )
    async with starting(database) as ui:
        await ui.see("B compat/birch")
        await ui.click("take a roster: big")
        await answer(ui, "Which roster?")
        await ui.type("Why?")
        await ui.press("ctrl+s")
        await ui.see("Before the first call")
        await ui.press("escape")
        await ui.until(lambda: ui.app.engine is None and not library.sessions(database))
        assert "Why?" in ui.text and "argue poorly" not in ui.text
        await ui.press("ctrl+s")
        await answer(ui, "Before the first call")
        assert [seat.spec.model for seat in (await started(ui)).roster] == ["compat/oak", "compat/elm"]


async def test_a_mistake_in_the_config_stays_in_sight_and_the_screen_still_works(database):
    configure('[[seats]]\nmodle = "local/small"')
    async with starting(database, (120, 35)) as ui:
        await ui.see("seats.modle")
        await ui.type("Why?")
        await ui.see("argue poorly")
        assert "seats.modle" in ui.text


async def test_it_prefers_a_server_that_it_finds(database, monkeypatch):
    from naysay.providers.catalog.presets import PRESETS

    async with ModelServer(models=["qwen3:8b", "gemma3:4b", "nomic-embed-text"]) as server:
        monkeypatch.setattr("naysay.providers.catalog.discovery.PRESETS", {"compat": PRESETS["compat"]})
        monkeypatch.setenv("COMPAT_BASE_URL", server.seat("compat").base_url)
        monkeypatch.delenv("NAYSAY_DISCOVER")
        async with starting(database) as ui:
            await ui.see("B compat/qwen3:8b  your server")
            assert "A compat/gemma3:4b" in ui.text and "embed" not in ui.text and "local/" not in ui.text


async def test_a_draft_and_its_data_are_read_while_keys_still_work(database, tmp_path, monkeypatch):
    (tmp_path / "draft.md").write_text("Crashes fell by 25%.")
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "crashes.csv").write_text("year,crashes\n2019,120\n2020,90\n")
    read, reading, let_go = sources.read_sources, threading.Event(), threading.Event()

    def read_when_let_go(*file, **options):
        reading.set()
        assert let_go.wait(60)
        return read(*file, **options)

    monkeypatch.setattr(sources, "read_sources", read_when_let_go)
    async with starting(database) as ui:
        await ui.press("ctrl+r")
        await answer(ui, "Review which draft?", "dra")
        assert await asyncio.to_thread(reading.wait, 60)
        await ui.press("f1")
        await ui.see("Help")
        await ui.press("escape")
        let_go.set()
        await answer(ui, "And its data?", "nowhere.csv")
        await ui.see("nowhere.csv does not exist")
        await ui.press("ctrl+u")
        await answer(ui, "And its data?", "dat")
        await answer(ui, "crashes.csv")
        await ui.see("crashes.csv  table")
        await ui.see("C local/small")
        await ui.press("enter")
        state = await started(ui)
    assert {s.name: s.role for s in state.sources.values()} == {
        "draft.md": "subject",
        "crashes.csv": "evidence",
    }


def test_quitting_a_session_that_was_started_on_screen_prints_how_to_resume_it():
    with Terminal([NAYSAY], (100, 30)) as terminal:
        terminal.wait_for("try the demo")
        terminal.send("\x14")
        terminal.wait_for("LIVE")
        terminal.send("\x11")
        terminal.wait_for("Go on with: naysay resume ")
        with pytest.raises(EOFError):
            terminal.watch(60)
        assert terminal.process.wait() == 0


def test_nothing_slow_is_imported_before_the_first_paint():
    configure('theme = "light"\nseats = [{ model = "local/small" }]\n[keys]\npause = "P"')
    program = (
        "import sys, naysay.cli.main, naysay.tui.home.start, naysay.tui.app as app\n"
        "assert app.Preferences.of_user().keys == {'pause': 'P'}\n"
        "print(*sys.modules)"
    )
    modules = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout
    slow = (
        "pydantic",
        "httpx",
        "naysay.protocols",
        "naysay.providers",
        "naysay.store",
        "naysay.session.state",
    )
    assert [name for name in modules.split() if name.startswith(slow)] == []


async def test_literature_is_off_until_its_row_is_switched(database):
    async with starting(database) as ui:
        await ui.see("C local/small")
        assert "Literature  off" in ui.text and not ui.app.screen.setup.spec("Why?").settings
        await ui.press("tab", "end", "up", "up", "up", "enter")
        await ui.see("Literature  on  OpenAlex, Crossref, arXiv")
        assert ui.app.screen.setup.spec("Why?").settings == {"literature": True}
