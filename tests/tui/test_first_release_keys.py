"""Users' `[keys]` tables name actions by id, so the first release's ids and default keys must stay."""

import gc
import importlib
import pkgutil
import tomllib
from pathlib import Path

import naysay.tui
from naysay.paths import config_path
from naysay.tui.framework.actions import Action
from naysay.tui.home.start import StartScreen
from support.browsing import browsing, recorded, replaying
from support.logs import Log
from support.moderating import agree, lapsing
from support.screen import live

FIRST_RELEASE = tomllib.loads(Path(__file__).with_name("first_release_keys.toml").read_text())


def bind(keys):
    config_path().parent.mkdir()
    config_path().write_text(f"[keys]\n{keys}")


def test_every_action_keeps_its_name_and_its_keys():
    for module in pkgutil.walk_packages(naysay.tui.__path__, "naysay.tui."):
        importlib.import_module(module.name)
    declared = {(each.id, each.keys) for each in gc.get_objects() if type(each) is Action}
    promised = {(id, keys) for id, defaults in FIRST_RELEASE.items() for keys in defaults}
    assert promised - declared == set()


async def test_the_manuals_example_rebinds_a_session_and_its_queue(database):
    bind('claims = "ctrl+l"\nstep = "n, ."\n"queue.drop" = "delete"')
    async with live(database, lapsing(), agree) as ui:
        await ui.see("PAUSED: needs you")
        await ui.press("ctrl+l")
        await ui.see("Claims: ")
        await ui.press("escape", "q", "i")
        await ui.type("Why?")
        await ui.press("enter")
        await ui.see("Q1 Why?")
        assert "delete drop" in ui.lines[-1]
        await ui.press("delete")
        assert ui.state.questions["Q1"].status == "dropped"


async def test_the_start_screen_and_the_library_take_the_users_keys(database):
    bind('"start.library" = "f2"\n"list.down" = "j"\n"library.report" = "R"\nback = "Esc, h"')
    Log(database, "older", "Is 91 prime?").turn("No.").close()
    Log(database, "newer", "Is 97 prime?").turn("Yes.").close()
    async with browsing(database.path, StartScreen) as ui:
        await ui.press("f2")
        await ui.see("Is 91 prime?")
        await ui.press("j", "R")
        await ui.see("Report of older")
        await ui.press("h", "h")
        await ui.see("Set-up")


async def test_the_replay_takes_the_users_keys_and_handles_every_action_that_it_offers(database, tmp_path):
    bind('"replay.last" = "L"')
    state = await recorded(database, tmp_path)
    async with replaying(database, state.id) as ui:
        await ui.press("L")
        assert ui.screen.player.at_end
        assert all(ui.screen.handler_of(action) for action in ui.screen.offered())
