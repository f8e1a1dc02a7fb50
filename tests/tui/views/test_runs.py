from support.arguments import agree
from support.screen import SMALL, live
from support.sessions import session_spec
from support.tools import SEARCH, Letters, calling, install_letters, needs_sandbox, spec_with_table


async def test_a_call_is_approved_shown_as_it_runs_and_opened_with_one_key(database, monkeypatch):
    install_letters(monkeypatch, asks=True, hangs=True, timeout_seconds=60)
    async with live(database, session_spec(max_exchanges=1), calling(("send", {"to": "[b]Ada"}))) as ui:
        await ui.see("Let seat A send it?")
        await ui.see("needs your approval")
        await ui.press("a")
        await ui.see("● U1 send [b]Ada running")
        monkeypatch.setattr(Letters, "hangs", False)
        await ui.see("» U1 send [b]Ada → Sent to [b]Ada.")
        await ui.until(lambda: ui.state.over)
        await ui.press("escape", "U")
        await ui.see("U1: send, by A")


@needs_sandbox
async def test_the_moderator_runs_python_and_shows_the_seats(database, tmp_path):
    spec = spec_with_table(tmp_path, max_exchanges=1)
    async with live(database, spec, calling(SEARCH, then=agree), SMALL) as ui:
        await ui.until(lambda: ui.state.over)
        await ui.press("escape", ">")
        await ui.see("It can open crashes.csv")
        await ui.type("len(open('crashes.csv').readlines())")
        await ui.press("ctrl+s")
        await ui.see("U2 run_python → 3")
        await ui.see("not shown to the seats")
        await ui.press("s")
        assert ui.state.shared_runs == ("U2",)
