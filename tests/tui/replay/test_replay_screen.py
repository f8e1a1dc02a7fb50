import pytest

from naysay.protocols import registry
from naysay.session import events as e
from naysay.session.state import fold
from naysay.tui.feed import Feed
from support.browsing import recorded, replaying
from support.logs import Log
from support.scenarios import NAMES
from support.screen import MEDIUM, SMALL, showing


async def test_after_seeking_either_way_the_screen_is_the_one_that_the_state_of_then_draws(database, state):
    log, seen = database.read(state.id), {}
    async with replaying(database, state.id, (120, 33)) as ui:
        for seq in (state.seq, state.seq // 3, state.seq * 2 // 3):
            ui.screen.seek_actions.seek(seq)
            await ui.settle()
            seen[ui.state.seq] = ui.lines[:-4]
    for seq, lines in seen.items():
        # The composer is two rows lower than the timeline.
        async with showing(Feed(fold(state.id, log[:seq]), registry.load("a2acw")), (120, 31)) as ui:
            await ui.until(lambda lines=lines: ui.lines[:-2] == lines, "\n".join(lines))


async def test_it_plays_to_the_end_and_stops(database, state):
    async with replaying(database, state.id, at=None, speed=16) as ui:
        await ui.see(f"the end · 16× · event {state.seq}/{state.seq}")
        assert "FINISHED" in ui.text and "play again" in ui.text


async def test_steps_go_either_way_and_keys_jump_to_each_kind_of_mark(database, state):
    async with replaying(database, state.id, SMALL) as ui:
        await ui.press("right")
        first = ui.state.seq
        assert [turn.outcome for turn in ui.state.turns.values()] == ["ok"]
        await ui.press("right", "left")
        assert ui.state.seq == first
        await ui.press("x")
        assert list(ui.state.challenges) == ["X1"] and "▲ challenge X1 by B" in ui.text
        assert ui.screen.grid.letter == "B"
        await ui.press("r")
        assert "↻ rotation" in ui.text and ui.state.seats["A"].role != "PRIMARY"
        await ui.press("end", "E")
        assert "! escalation" in ui.text
        await ui.press("i")
        await ui.see("There is no later note.")
        await ui.press("home", ".", ".", ",", ",")
        assert not ui.state.turns


async def test_an_event_is_reached_by_its_number_and_a_wrong_one_is_refused(database, state):
    async with replaying(database, state.id) as ui:
        await ui.type("G0")
        await ui.press("enter")
        await ui.see(f"Give a number from 1 to {state.seq}")
        await ui.press("backspace", "4", "0", "enter")
        await ui.until(lambda: ui.state.seq == ui.screen.player.history.commit_end(40))


async def test_a_click_on_the_timeline_seeks_and_one_on_a_mark_goes_to_it(database, state):
    async with replaying(database, state.id) as ui:
        row = MEDIUM[1] - 3
        await ui.pilot.click(offset=(ui.lines[row].index("▲"), row))
        assert list(ui.state.challenges) == ["X1"]
        await ui.pilot.click(offset=(MEDIUM[0] - 2, row))
        assert ui.state.seq == state.seq


async def test_it_follows_a_session_that_another_is_writing(database):
    log = Log(database).turn("First words.")
    log.writer.flush().result()
    async with replaying(database, "s1", at=None, follow=True) as ui:
        await ui.see("following")
        log.turn("Second words.", seat="B").commit(e.NoteAdded(id="N1", text="[b]Go on[/b]\x1b[2J")).close()
        await ui.see("FINISHED")
        assert "Second words." in ui.text and "✎ note to all: [b]Go on[/b]\ufffd[2J" in ui.text


@pytest.mark.parametrize("name", NAMES)
async def test_every_protocol_replays_with_its_own_view(database, tmp_path, name):
    state = await recorded(database, tmp_path, name)
    async with replaying(database, state.id, SMALL, at=state.seq) as ui:
        await ui.press("left", "<", "<", "o")
        assert ui.screen.overlays
        await ui.press("escape", "t", "home")
        assert not ui.state.turns and "REPLAY" in ui.text
