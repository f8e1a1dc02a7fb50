import asyncio

import pytest

from naysay.commands import AddNote, AskQuestion
from naysay.providers.gateway import Gateway
from naysay.tui.widgets.composer import read_composed
from support.moderating import silent
from support.screen import SMALL, WIDE, live
from support.seats import say
from support.servers import ModelServer
from support.sessions import session_spec
from support.staged import seated
from support.streams import Say


@pytest.mark.parametrize(("seats", "size"), [(2, SMALL), (4, WIDE), (12, SMALL)])
async def test_a_note_is_typed_while_seats_stream_and_reaches_them_next(database, seats, size):
    gate, models = asyncio.Event(), Gateway()

    def respond(call):
        reply = say("Streaming words here.")
        return Say(reply, gate=gate if call.number >= 1 else None)

    async with ModelServer(respond) as server:
        spec = session_spec(seats=[server.seat()] * seats, max_exchanges=seats + 2)
        async with live(database, spec, models, size) as ui:
            await ui.until(lambda: len(server.calls) > 1 and "● streaming" in ui.text)
            assert "Streaming words here." in ui.text and "json" not in ui.text
            await ui.type("iand read the 2019 data")
            await ui.press("enter")
            await ui.see("queued for all")
            assert [note.text for note in ui.state.notes.values()] == ["and read the 2019 data"]
            gate.set()
            await ui.until(lambda: any("2019 data" in call.prompt for call in server.calls))
        await models.aclose()


@pytest.mark.parametrize(
    ("typed", "command"),
    [
        ("look again", AddNote("look again")),
        ("@b, look again?", AddNote("look again?", "B")),
        ("?why", AskQuestion("why")),
        ("?@B why", AskQuestion("why", "B")),
        ("@B ?why", AskQuestion("why", "B")),
    ],
)
def test_the_composer_reads_an_addressee_and_a_question_mark(typed, command):
    assert read_composed(typed, seated().state) == command


async def test_a_note_to_no_seat_is_refused_and_kept(database):
    async with live(database, session_spec(), silent) as ui:
        await ui.type("i@Z hello")
        await ui.press("enter")
        await ui.see("There is no seat 'Z'")
        assert "> @Z hello" in ui.text and not ui.state.notes


async def test_keys_that_arrive_with_enter_do_not_overtake_it(database):
    async with live(database, session_spec(), silent) as ui:
        await ui.press("i")
        await ui.type([*"one", "enter", *"two"])
        await ui.until(lambda: ui.state.notes)
        assert ([note.text for note in ui.state.notes.values()], ui.screen.focused.value) == (["one"], "two")
