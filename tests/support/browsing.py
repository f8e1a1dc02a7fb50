"""The screens that browse recordings, opened as the command line opens them."""

from contextlib import asynccontextmanager, closing

from naysay.cli.open_tui import CliReports
from naysay.store.import_export import open_recording
from naysay.tui.app import NaysayApp
from naysay.tui.archive import Archive
from naysay.tui.replay.player import Player
from naysay.tui.replay.screen import ReplayScreen
from support.scenarios import scenario
from support.screen import MEDIUM, driving
from support.seats import Seats
from support.sessions import run


async def answer(ui, title, text=""):
    """Wait for a dialog, type into it and press Enter."""
    await ui.see(title)
    await ui.type(text)
    await ui.press("enter")


async def recorded(database, folder, name="a2acw", on_escalation="approve"):
    """The state of that protocol's scenario, run into the database."""
    played = scenario(name)
    return await run(database, played.spec(folder), played.respond, on_escalation)


@asynccontextmanager
async def browsing(path, first, size=MEDIUM, seats=None):
    """`first` makes a screen from the archive. `seats` is a function for `Seats`."""
    with closing(Archive(path, CliReports(path))) as archive:
        async with driving(NaysayApp(lambda: first(archive), seats and Seats(seats)), size) as driver:
            yield driver


def replaying(database, reference, size=MEDIUM, at=1, seats=None, **options):
    """Paused at the start, unless told otherwise."""
    recording = open_recording(str(reference), database)
    player = Player(recording.history, at, **options)
    return browsing(database.path, lambda archive: ReplayScreen(archive, recording, player), size, seats)
