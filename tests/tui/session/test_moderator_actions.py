"""A live session on screen, through the real engine and SQLite."""

import asyncio
from pathlib import Path

from support.moderating import agree, silent
from support.screen import live
from support.seats import Seats
from support.sessions import session_spec


async def test_pause_step_and_the_reading_pace(database):
    gate = asyncio.Event()

    async def respond(asked):
        await gate.wait()
        return agree(asked)

    async with live(database, session_spec(), respond) as ui:
        await ui.see("thinking")
        await ui.press("space")
        gate.set()
        await ui.see(" PAUSED ")
        assert len(ui.state.calls) == 1
        await ui.press("n")
        await ui.until(lambda: ui.state.exchange == 2)
        await ui.press("w", "space")
        await ui.until(lambda: ui.state.paused)
        assert ui.state.exchange == 2 and "holds each round" in ui.text
        await ui.press("space")
        await ui.until(lambda: ui.state.paused and ui.state.exchange == 4)


async def test_one_seat_is_retried_replaced_and_stopped(database):
    models = Seats(silent)
    async with live(database, session_spec(), models) as ui:
        await ui.see("thinking")
        await ui.press("R")
        await ui.until(lambda: len(models.asked) == 2)
        await ui.press("tab", "m")
        await ui.type("olama/big")
        await ui.press("enter")
        await ui.see("ollama")
        await ui.press("home", "right", "l", "enter")
        await ui.see("A big")
        await ui.until(lambda: models.asked[-1].model == "big")
        await ui.press("s")
        await ui.see("stopped by the human")


async def test_a_source_is_attached_and_a_wrong_path_is_explained(database):
    Path("crashes.csv").write_text("year,crashes\n2021,120\n")
    async with live(database, session_spec(), silent) as ui:
        await ui.type("Acrashes.cs")
        await ui.press("enter")
        await ui.see("Did you mean 'crashes.csv'?")
        await ui.press("v", "enter")
        await ui.until(lambda: "crashes.csv" in ui.state.sources)
