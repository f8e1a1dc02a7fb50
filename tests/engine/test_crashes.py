"""Every protocol's session survives a cut at any commit, and replays as it ran."""

import json
import subprocess
import sys
import threading
from itertools import groupby

import pytest

from naysay.analysis.reports.as_json import session_json
from naysay.commands import AddNote
from naysay.engine import policy
from naysay.store import recording
from naysay.store.history import History
from support.arguments import claim
from support.scenarios import NAMES, scenario
from support.seats import Seats, say
from support.servers import ModelServer
from support.sessions import resume, start, submit, until


@pytest.fixture(autouse=True)
def checks_run_once(monkeypatch):
    """Each cut would run the same code in the sandbox again."""
    from naysay.checks import run

    results, real = {}, run.run_check

    def run_check(check, *rest):
        key = (check.body, check.tests, check.against)
        return results[key] if key in results else results.setdefault(key, real(check, *rest))

    monkeypatch.setattr(run, "run_check", run_check)


def outcome(state):
    shown = session_json(state)
    turns = [
        (turn["seat"], turn["phase"], turn["outcome"], turn["prompt"], turn["text"])
        for turn in shown["turns"]
    ]
    return (
        state.status,
        turns,
        state.readings,
        *(shown[key] for key in ("claims", "challenges", "questions", "result")),
        [(call.id, call.turn, call.arguments, call.result) for call in state.tool_calls.values()],
    )


def finished_calls(state):
    return sum(call.reply is not None and call.reply.ending != "interrupted" for call in state.calls.values())


@pytest.mark.parametrize("name", NAMES)
async def test_a_session_cut_at_every_commit_resumes_to_the_same_end(database, tmp_path, name):
    play = scenario(name)
    engine = await start(database, play.spec(tmp_path), play.respond)
    whole = await engine.run(decide=policy("approve"))
    assert whole.status == "finished"
    stored = recording.recording_of(database, whole.id).stored

    for _, commit in groupby(stored, key=lambda logged: logged.commit):
        cut = recording.checked(database.new_id(), stored[: list(commit)[-1].seq])
        with database.transaction() as connection:
            recording.write(connection, cut.id, cut)
        seats = Seats(play.respond)
        resumed = await resume(database, cut.id, seats, on_escalation="approve")
        assert outcome(resumed) == outcome(whole), f"cut after event {cut.state.seq}"
        assert len(seats.asked) == finished_calls(whole) - finished_calls(cut.state)
        ended = [call for call in cut.state.tool_calls.values() if call.result]
        assert ended == [resumed.tool_calls[call.id] for call in ended]


@pytest.mark.parametrize("name", NAMES)
async def test_replay_shows_the_state_that_was_live_at_each_commit(database, tmp_path, name):
    play, live = scenario(name), []
    engine = await start(database, play.spec(tmp_path), play.respond)
    engine.subscribe(lambda commit: live.append(engine.state.copy()))
    await engine.run(decide=policy("approve"))
    history = History(engine.state.id, database.read(engine.state.id))
    assert len(live) > 10
    for state in live:
        assert history.state_at(state.seq) == state
        assert engine.protocol.report(state) == engine.protocol.report(history.state_at(state.seq))


async def test_after_kill_9_with_two_of_four_challengers_done_exactly_two_are_asked_again(database, tmp_path):
    hanging = threading.Event()
    hanging.set()

    async def respond(call):
        await until(lambda: not (hanging.is_set() and call.model in ("d", "e")), seconds=120)
        return say(f"From {call.model}.", claims=[claim()])

    async with ModelServer(respond) as server:
        seats = "".join(
            f'[[seats]]\nmodel = "compat/{name}"\nbase_url = "{server.seat().base_url}"\n'
            for name in "abcdef"
        )
        (tmp_path / "s.toml").write_text(f'question = "Why?"\nmax_exchanges = 5\nopening = false\n{seats}')
        naysay = [sys.executable, "-m", "naysay"]
        process = subprocess.Popen([*naysay, "run", "s.toml"], stderr=subprocess.DEVNULL)
        try:
            await until(lambda: len(server.calls) == 5, seconds=120)
            session_id = database.resolve("last")
            await until(lambda: sum(turn.ok for turn in database.load(session_id).turns.values()) == 3)
        finally:
            process.kill()
            process.wait()
        assert database.load(session_id).status == "interrupted"

        hanging.clear()
        submit(database, session_id, AddNote("Still here."))
        process = subprocess.Popen([*naysay, "resume", "last", "--json"], stdout=(tmp_path / "out").open("w"))
        await until(lambda: process.poll() is not None, seconds=120)

    shown = json.loads((tmp_path / "out").read_text())
    assert (process.returncode, shown["exchanges"]) == (0, 5)
    assert sorted(call.model for call in server.calls[5:]) == ["a", "d", "e"]
    assert "Still here." in shown["turns"][-1]["prompt"]
