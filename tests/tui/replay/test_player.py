import random

import pytest

from naysay.session import events as e
from naysay.session.state import fold
from naysay.store.history import History
from naysay.store.recording import recording_of
from naysay.tui.replay.playback_index import LONGEST_WAIT
from naysay.tui.replay.player import Player
from support.browsing import recorded
from support.logs import Log
from support.scenarios import NAMES


def history_of(log):
    return History("s1", log.log)


@pytest.mark.parametrize("name", NAMES)
async def test_however_it_moves_it_rests_on_a_whole_commit_with_the_state_of_then(database, tmp_path, name):
    history = recording_of(database, (await recorded(database, tmp_path, name)).id).history
    player, draw = Player(history), random.Random(1)
    for _ in range(25):
        if draw.random() < 0.5:
            player.seek(draw.randint(-5, history.last_seq + 5))
        else:
            player.play(True)
            player.advance(draw.random() / 4)
        assert player.seq == history.commit_end(player.seq) > 0
        assert player.state == fold(history.session_id, history.log[: player.seq])


def test_speed_scales_the_recorded_pace():
    # Its commits are a tenth of a second apart.
    history = history_of(Log().turn("word " * 400, chunks=400))
    commits = {}
    for speed in (0.5, 1, 16):
        player = Player(history, speed=speed)
        player.advance(2.001)
        commits[speed] = history.log[player.seq - 1].commit - 1
    assert commits == {0.5: 10, 1: 20, 16: 320}


def test_an_hours_wait_is_shortened_while_the_clock_runs_through_it():
    log = Log().commit(e.NoteAdded(id="N1", text="Back from lunch."))
    log.log[-1] = log.log[-1]._replace(at=log.log[0].at + 3600)
    player = Player(history_of(log))
    player.advance(LONGEST_WAIT / 2)
    assert not player.state.notes
    assert player.now() - log.log[0].at == pytest.approx(1800)
    player.advance(LONGEST_WAIT / 2)
    assert player.state.notes and not player.playing


def test_speed_stops_at_both_ends_and_playing_from_the_end_starts_again():
    player = Player(history_of(Log().turn("Yes.")), speed=3)
    player.shift_speed(1)
    assert player.speed == 4
    for notches, last in ((1, 16), (-1, 0.5)):
        for _ in range(9):
            player.shift_speed(notches)
        assert player.speed == last
    player.advance(100)
    assert player.at_end and not player.playing
    player.play(True)
    assert not player.state.turns


def test_a_follower_keeps_up_only_while_it_is_at_the_end():
    log = Log().turn("One.")
    player = Player(history_of(log), follow=True)
    player.extend(log.turn("Two.").log[player.history.last_seq :])
    assert len(player.state.turns) == 2
    player.play(False)
    player.extend(log.turn("Three.").log[player.history.last_seq :])
    assert len(player.state.turns) == 2


def test_a_recording_whose_protocol_is_not_installed_still_plays():
    player = Player(history_of(Log(protocol="elsewhere").turn("Yes.")))
    player.advance(100)
    assert player.protocol is None and player.state.turns["T1"].text == "Yes."
