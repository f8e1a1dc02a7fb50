"""The screen as a function of the state that it is handed."""

import pytest
from rich.cells import cell_len

from naysay.config.models import SeatSpec
from naysay.session import events as e
from naysay.session.state import fold
from naysay.session.values import Fault, Reply
from naysay.tui.feed import Feed
from naysay.tui.framework.blocks import Markdown
from support.screen import MEDIUM, SMALL, WIDE, showing
from support.staged import TREES, answered, argued, lapsed, seated

HOSTILE = "see [/var/tmp] x[i [@click=app.quit]go[/] Vec<String> \x1b]52;c;aGk=\x07 \x9b2J <x://a/%1B%5B2J>"


def watching(log, size=MEDIUM):
    return showing(Feed(log.state, None), size)


async def changed(ui):
    ui.screen.feed.changed()
    await ui.settle()


@pytest.mark.parametrize("size", [WIDE, SMALL])
@pytest.mark.parametrize("seats", [2, 4, 12])
async def test_every_seat_can_be_seen_and_nothing_overlaps(seats, size):
    async with watching(lapsed(argued(seats)), size) as ui:
        panes = ui.screen.grid.in_view
        regions = [
            widget.region
            for widget in (*panes, *ui.screen.query("EscalationDock, Header, HintLine, Composer"))
        ]
        assert all(ui.screen.region.contains_region(region) for region in regions)
        assert not any(a.overlaps(b) for index, a in enumerate(regions) for b in regions[:index])
        assert min(pane.region.height for pane in panes) >= 8
        assert {cell_len(line) for line in ui.lines} == {size[0]}
        assert "CCH 0.43 ↓" in ui.text
        assert len(panes) == (seats if size == WIDE else 1)
        seen = ui.text
        for _ in range(seats - len(panes)):
            await ui.press("tab")
            seen += ui.text
        assert all(f"{tree} · " in seen for tree in TREES[:seats])


async def test_a_small_screen_follows_the_speaker_until_a_seat_is_chosen():
    log = argued()
    async with watching(log, SMALL) as ui:
        assert "[C cedar ○]" in ui.text and "follows the speaker" in ui.text
        turn = log.ask("B")
        await changed(ui)
        assert "Seat C thinks" in ui.text
        log.commit(e.TextStreamed(turn=turn, text="And another thing."))
        ui.screen.feed.changed(streamed_only=True)
        await ui.see("And another thing.")
        await ui.click("A ash")
        log.commit(e.CallEnded(id=f"{turn}.1", reply=Reply("stop")), e.TurnEnded(id=turn, outcome="ok"))
        log.commit(e.TextStreamed(turn=log.ask("C"), text="Quite."))
        await changed(ui)
        assert "Reporting rules did not change." in ui.text and "your choice" in ui.text
        await ui.press("escape")
        assert "Quite." in ui.text


async def test_the_side_column_folds_when_the_terminal_narrows():
    async with watching(argued(hub=True), WIDE) as ui:
        assert "╭ Health" in ui.text and "hub oak" in ui.text and "Q2 Was 120" in ui.text
        await ui.resize(SMALL)
        await ui.see("since challenge 7/15")
        assert "Health" not in ui.text
        for tiny in [(20, 6), (3, 2), SMALL]:
            await ui.resize(tiny)
        await ui.see("A ash")


async def test_a_pane_says_what_its_seat_is_doing():
    log = seated()
    async with watching(log) as ui:
        assert "waiting" in ui.text
        turn = log.ask()
        failed = Reply("error", fault=Fault("rate", "slow down"))
        for words, events in {
            "thinking": [e.TextStreamed(turn=turn, reasoning="Let me see")],
            "streaming": [e.TextStreamed(turn=turn, text="Well")],
            "queued": [e.CallEnded(id=f"{turn}.1", reply=failed)],
            "retrying in 4 s": [e.RetryScheduled(turn=turn, seconds=4, reason="429: slow down")],
            "refused  The filter": [e.TurnEnded(id=turn, outcome="refused", reason="The filter")],
            "sits out": [e.SeatBenched(letter="A", reason="dead key")],
            "no challenges": [e.SeatMarked(letter="B", marked=True)],
        }.items():
            log.commit(*events)
            await changed(ui)
            assert words in ui.text


async def test_reasoning_is_folded_until_asked_for():
    log = seated()
    log.commit(e.TextStreamed(turn=log.ask(), text="Yes.", reasoning="seven times thirteen"))
    async with watching(log) as ui:
        assert "reasoning, 3 words" in ui.text and "thirteen" not in ui.text
        await ui.press("f")
        assert "seven times thirteen" in ui.text


async def test_going_back_shows_exactly_what_was_shown_then():
    log = lapsed(argued())
    states = [fold("s1", log.log[:end]) for end in (len(log.log), 14, 26, 9)]
    async with showing(Feed(states[2], None)) as ui:
        then = ui.text
    async with showing(Feed(states[0], None)) as ui:
        for state in (*states, states[2]):
            ui.screen.feed.state = state
            await changed(ui)
        assert ui.text == then


@pytest.mark.parametrize("key", ["l", "k", "q", "p", "t", "$", "enter", "T", "W"])
async def test_an_open_view_survives_going_back_to_before_the_session(key):
    log = lapsed(argued())
    async with watching(log) as ui:
        await ui.press(key)
        assert "ash" in ui.text or "C2" in ui.text or "Q2" in ui.text
        ui.screen.feed.state = fold("s1", [])
        await changed(ui)
        await ui.until(lambda: "C2" not in ui.text and "Q2" not in ui.text)


async def test_scrolling_up_stops_following_and_end_resumes_it():
    log = seated().turn("\n\n".join(f"Point {number}." for number in range(60)))
    async with watching(log) as ui:
        await ui.press("pageup")
        held = ui.lines[3:20]
        log.turn("Something new.")
        await changed(ui)
        assert [line[:40] for line in ui.lines[3:20]] == [line[:40] for line in held]
        assert "Something new." not in ui.text and "↓ more" in ui.text
        await ui.press("home")
        assert "Point 0." in ui.text
        await ui.press("end")
        assert "Something new." in ui.text


async def test_only_what_is_in_view_is_drawn(monkeypatch):
    log, drawn, lines = seated(), [], Markdown.lines
    for number in range(300):
        log.turn(f"Turn **{number}**.")
    monkeypatch.setattr(Markdown, "lines", lambda block, *rest: drawn.append(block) or lines(block, *rest))
    async with watching(log) as ui:
        assert "Turn 299." in ui.text
    assert len(drawn) < 40


async def test_streamed_text_causes_no_layout(monkeypatch):
    log = seated()
    turn = log.ask()
    async with watching(log) as ui:
        await ui.settle()
        layouts = []
        monkeypatch.setattr(ui.screen._compositor, "reflow", lambda *args: layouts.append(args))
        log.commit(e.TextStreamed(turn=turn, text="More words.\n\n" * 40 + "The last."))
        ui.screen.feed.changed(streamed_only=True)
        await ui.see("The last.")
        assert not layouts


async def test_zoom_and_transcript():
    log = argued().commit(e.NoteAdded(id="N1", text="Mind the baseline.", to="B"))
    async with watching(log, WIDE) as ui:
        await ui.press("tab", "tab", "z")
        assert "regression to the mean" in ui.text and "Reporting rules" not in ui.text
        await ui.press("t")
        order = ["Reporting rules", "regression to the mean", "Seat C thinks", "Your note to B, queued"]
        assert sorted(order, key=ui.text.index) == order
        await ui.press("escape")
        assert len(ui.screen.grid.in_view) == 3


async def test_chips_lead_to_their_targets_and_back():
    async with watching(argued(), WIDE) as ui:
        await ui.click("X1 → C1")
        await ui.see("The sites were chosen for their worst year.")
        await ui.press("enter")
        await ui.see("┏ B birch")
        await ui.click("K1 passed")
        await ui.see("Expression")


async def test_text_is_selected_with_the_mouse_and_copied():
    async with watching(argued(), WIDE) as ui:
        x, y = ui.find("sites were chosen in")
        await ui.pilot.mouse_down(offset=(x, y))
        await ui.pilot.hover(offset=(x + 9, y + 1))
        await ui.pilot.mouse_up(offset=(x + 9, y + 1))
        await ui.press("y")
        assert ui.app.clipboard.startswith("sites were chosen in 2021.\n2. Reporting rul")
        await ui.press("escape", "y")
        assert ui.app.clipboard == ui.state.turns["T1"].text


async def test_text_from_outside_is_only_text_wherever_it_shows():
    log = seated().turn(HOSTILE, prompt=HOSTILE)
    log.commit(
        e.SeatTaken(letter="B", spec=SeatSpec(model="compat/x", name=HOSTILE)),
        e.ClaimMade(id="C1", seat="A", text=HOSTILE, origin="organic", turn="T1"),
        e.CheckRequested(id="K1", kind="code", body=HOSTILE, against=HOSTILE, by="A", claim="C1", turn="T1"),
        e.QuestionQueued(id="Q1", asker="A", text=HOSTILE, turn="T1"),
        e.EscalationRaised(
            id="E1", trigger="requested", exchange=1, hard=True, title=HOSTILE, detail=HOSTILE
        ),
    )
    async with watching(log, WIDE) as ui:
        for key in ("f", "t", "l", "k", "q", "p", "enter", "T", "W", "j"):
            await ui.press(key)
            assert "see [/var/tmp] x[i [@click=app.quit]go[/] Vec<String>" in ui.text
            assert not set(ui.text) & set("\x1b\x07\x9b")
            await ui.press("escape")
        await ui.click("go[/]")
        assert ui.app.is_running


async def test_a_scripted_session_says_so_even_under_an_overlay():
    log = argued().commit(e.SeatTaken(letter="B", spec=SeatSpec(model="script/demo")))
    async with watching(log, SMALL) as ui:
        await ui.press("?")
        assert "SCRIPTED" in ui.lines[0]


async def test_what_was_left_out_is_said_on_the_turn_and_with_its_prompt():
    asked = {"role": "PRIMARY", "phase": "lead", "origin": "organic", "prompt": None}
    log = seated().commit(e.TurnRequested(id="T1", seat="A", left_out=("rounds 1 to 3",), **asked))
    async with watching(log) as ui:
        assert "left out  rounds 1 to 3" in ui.text
        await ui.press("p")
        assert "rounds 1 to 3" in ui.text and "was not recorded" in ui.text


async def test_what_a_record_ignored_is_said_under_the_turn():
    log = seated()
    log.commit(e.TurnEnded(id=log.ask("A"), outcome="ok", text="So.", record={}, ignored=("resolutions",)))
    async with watching(log) as ui:
        assert "ignored  in its record: resolutions" in ui.text


async def test_a_turn_that_is_only_a_record_still_shows_what_it_said():
    log = seated()
    for seat, record in {"A": {"ready": False}, "B": {"questions": []}}.items():
        log.commit(e.TurnEnded(id=log.ask(seat), outcome="ok", record=record))
    async with watching(log) as ui:
        assert "ready  no" in ui.text and "nothing raised" in ui.text


async def test_the_moderators_words_are_in_the_panes_where_they_landed():
    async with watching(answered(argued()), (80, 40)) as ui:
        await ui.press("z")
        said = ["So the cameras probably", "Your note to all", "Your challenge X2 → C2", "T4 to B", "granted"]
        assert sorted(said, key=ui.text.index) == said and "Who counted?" not in ui.text
        assert "↩ X1 accepted  2021 was unusual." in ui.text and "✎ C1 reworded" in ui.text
        await ui.press("tab")
        assert "Mind the baseline." in ui.text and "Your question Q3 to B" in ui.text
        assert "Traffic fell too." not in ui.text


async def test_a_note_shows_before_a_seat_has_spoken_and_a_long_turn_keeps_its_heading():
    log = seated().commit(e.NoteAdded(id="N1", text="Mind the baseline.", to="A"))
    async with watching(log, SMALL) as ui:
        assert "Mind the baseline." in ui.text
        log.turn("More.\n\n" * 30)
        await changed(ui)
        assert "T1 · round 1" in ui.lines[4]
        await ui.press("home")
        assert "Your note to A" in ui.lines[4]
