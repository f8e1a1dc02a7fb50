from pathlib import Path

from naysay.config.models import SeatSpec
from support.moderating import CLAIM, silent
from support.screen import SMALL, live
from support.seats import say
from support.sessions import session_spec


async def test_a_manual_seat_replies_by_paste_and_by_file(database):
    spec = session_spec(seats=[SeatSpec(model="manual/one"), SeatSpec(model="manual/two")])
    async with live(database, spec, silent, SMALL) as ui:
        await ui.see("Waiting for a reply by hand: A")
        await ui.press("b", "y", "w", "enter")
        await ui.until(lambda: list(Path().glob("prompt-A-*.txt")))
        assert ui.app.clipboard == ui.state.turns["T1"].prompt.text == Path("prompt-A-T1.txt").read_text()
        await ui.paste(say("Pasted in.", claims=[CLAIM]).replace("\n", "\r"))
        await ui.see("Reply of A")
        await ui.press("ctrl+s")
        await ui.see("Waiting for a reply by hand: B")
        Path("reply.txt").write_text(say("From a file."), encoding="utf-16")
        await ui.press("b", "f")
        await ui.type("reply.txt")
        await ui.press("enter")
        await ui.until(lambda: ui.state.exchange == 2)
        assert [turn.text for turn in ui.state.turns.values()][:2] == ["Pasted in.", "From a file."]
