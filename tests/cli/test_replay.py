import json
import threading

import pytest

from naysay.analysis.reports import exports
from naysay.commands import Decide
from naysay.errors import UsageError
from naysay.session.values import Choice
from naysay.store.forking import fork
from naysay.store.recording import recording_of
from support.browsing import recorded
from support.commands import naysay
from support.logs import Log
from support.scenarios.a2acw import respond
from support.sessions import resume
from support.terminal import NAYSAY, Terminal


def test_with_no_terminal_it_prints_the_turns_in_order_up_to_an_event(database):
    log = Log(database).turn("First \x1b]52;c;x\x07 words.")
    halfway = log.state.seq
    log.turn("Second words.", seat="B").close()
    whole = naysay("replay").stdout
    assert whole.index("Is 91 prime?") < whole.index("First") < whole.index("Second words.")
    assert "\x1b" not in whole
    assert "Second" not in naysay("replay", "s1", "--at", halfway).stdout
    assert len(json.loads(naysay("replay", "--at", halfway, "--json").stdout)["turns"]) == 1


def test_following_prints_each_turn_once_and_whole_until_the_driver_stops(database, monkeypatch):
    log = Log(database).turn("First words.")
    log.writer.flush().result()
    later = [lambda: log.turn("Second words.", chunks=3).writer.flush().result(), log.close]
    reader = threading.current_thread()
    monkeypatch.setattr("time.sleep", lambda _: threading.current_thread() is reader and later.pop(0)())
    printed = naysay("replay", "--follow").stdout
    assert (printed.count("First words."), printed.count("Second words."), later) == (1, 1, [])


def test_mistakes_are_named(database, tmp_path):
    with pytest.raises(UsageError, match="naysay replay sample"):
        naysay("replay")
    Log(database).close()
    exports.save(recording_of(database, "s1"), "jsonl", tmp_path / "s.jsonl")
    for arguments, cause in (
        (["replay", "--at", 99], "has no event 99. It has 1 to 5"),
        (["replay", "s.jsonl", "--follow"], "a file does not go on"),
        (["compare", "s1"], "is no fork"),
        (["compare", "s1", "last"], "Both name session s1"),
    ):
        with pytest.raises(UsageError, match=cause):
            naysay(*arguments)
    for speed in ("0", "17", "nan", "fast"):
        assert "no speed from 0.5 to 16" in naysay("replay", "--speed", speed).stderr


def test_sample_names_the_shipped_recording(database, tmp_path, monkeypatch):
    Log(database).turn("Recorded words.").close()
    exports.save(recording_of(database, "s1"), "jsonl", tmp_path / "shipped.jsonl")
    monkeypatch.setattr("naysay.demo.shipped.SAMPLE", tmp_path / "shipped.jsonl")
    assert "Recorded words." in naysay("replay", "sample", "--db", "none.db").stdout
    assert not (tmp_path / "none.db").exists()


async def test_a_replay_in_a_real_terminal_loads_no_provider_and_no_httpx(database, tmp_path):
    await recorded(database, tmp_path)
    command = [NAYSAY, "replay", "--speed", "16"]
    (tmp_path / "sitecustomize.py").write_text(
        "import atexit, pathlib, sys\n"
        "loaded = lambda: ' '.join(filter(sys.modules.get, sys.modules))\n"
        "atexit.register(lambda: pathlib.Path('modules').write_text(loaded()))"
    )
    with Terminal(command, (120, 35), PYTHONPATH=str(tmp_path)) as terminal:
        terminal.wait_for("play again")
        terminal.send("w")
        terminal.wait_for("Supposing")
        terminal.send("\x11")
        with pytest.raises(EOFError):
            terminal.watch(60)
        assert terminal.process.wait() == 0
    modules = (tmp_path / "modules").read_text().split()
    assert "naysay.tui.replay.screen" in modules
    assert [name for name in modules if name.startswith(("httpx", "naysay.providers"))] == []


async def test_compare_sets_a_fork_beside_its_parent_from_where_they_part(database, tmp_path):
    parent = await recorded(database, tmp_path)
    raised = next(each for each in parent.escalations.values() if each.hard)
    id = fork(database, recording_of(database, parent.id), raised.seq)
    branch = await resume(database, id, respond, Decide(Choice("end")))
    lines = naysay("compare", id).stdout.splitlines()
    assert lines[3].split() == [parent.id, "│", f"{id},", "a", "fork", "of", parent.id]
    assert any("approve, by policy" in line and "end, by the moderator" in line for line in lines)
    assert not any("T1, event" in line for line in lines)
    compared = json.loads(naysay("compare", parent.id, id, "--json").stdout)
    assert compared["shared_events"] == branch.forked.seq
    assert [session["exchanges"] for session in compared["sessions"]] == [parent.exchange, branch.exchange]
