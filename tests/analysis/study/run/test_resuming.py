"""A study that is stopped, by whatever, loses no task and buys no finished call twice."""

import asyncio
import json
import subprocess
import threading
from collections import Counter

import pytest

from naysay.errors import UsageError
from naysay.store.database import Database
from support.commands import NAYSAY
from support.seats import Seats, fail
from support.servers import Fail, ModelServer
from support.streams import Say
from support.studies import answer, number_of, sit, study, sums, verdicts, write_study

THREE = ["single", "matched", "panel"]
PRICE = "price = {input = 10, output = 50}\nmax_tokens = 100"


def mostly_right(call):
    return answer(call.prompt, number_of(call.prompt) != 1)


def test_a_killed_study_ends_as_an_undisturbed_one_with_each_run_once(database, tmp_path):
    hanging, hang_from = threading.Event(), [10**6]

    def respond(call):
        if call.number < hang_from[0]:
            return mostly_right(call)
        hanging.set()
        return Say("So far", then="hang")

    with ModelServer(respond) as server, Database(tmp_path / "calm.db") as calm:
        path = write_study(sums(3), THREE, url=server.url, top="max_samples = 3\nparallel = 2")
        study("run", path, "--yes", "--db", calm.path)
        needed = len(server.calls)
        hang_from[0] = needed + 14
        command = [*NAYSAY, "study", "run", path, "-y"]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            try:
                assert hanging.wait(120)
                with pytest.raises(UsageError, match="being run elsewhere"):
                    study("run", path, "--yes")
            finally:
                process.kill()
        assert 0 < len(verdicts(database)) < 9
        hang_from[0] = 10**6
        assert study("run", "last", "--yes").exit_code == 0
        assert verdicts(database) == verdicts(calm) and len(verdicts(calm)) == 9
    assert database.query("SELECT count(*) FROM sessions")[0][0] == 9
    assert database.query("SELECT count(*) FROM calls WHERE ending = 'stop'")[0][0] == needed


@pytest.mark.parametrize("outage", [Fail(401, "Invalid key"), Fail(402, "no funds"), Fail(503, "Down")])
def test_one_seats_outage_pauses_the_study_and_burns_no_task(database, quick_retries, outage):
    dead = True

    def respond(call):
        return outage if dead and call.model == "two" and number_of(call.prompt) else answer(call.prompt)

    with ModelServer(respond) as server:
        path = write_study(sums(4), ["panel"], url=server.url, top="parallel = 2", seat_keys="retries = 1")
        for _ in range(2):
            paused = study("run", path, "--yes")
            assert paused.exit_code == 3 and outage.body["error"]["message"] in paused.stderr
        assert len(verdicts(database)) <= 1
        dead = False
        report = json.loads(study("run", path, "--yes", "--json").stdout)
    assert report["conditions"]["panel"]["correct"] == 4
    assert {row[0] for row in database.query("SELECT outcome FROM turns")} == {"ok"}
    assert len(server.billed) == database.query("SELECT count(*) FROM turns")[0][0]


def test_another_key_in_the_file_reaches_the_run_that_paused(database, monkeypatch):
    monkeypatch.setenv("OLD_KEY", "sk-old")
    monkeypatch.setenv("NEW_KEY", "sk-new")

    def respond(call):
        lapsed = call.number and "sk-old" in call.headers["authorization"]
        return Fail(401, "Invalid key") if lapsed else answer(call.prompt)

    with ModelServer(respond) as server:
        for key in ("OLD_KEY", "NEW_KEY"):
            keys = f'api_key_env = "{key}"\n{PRICE}'
            path = write_study(sums(9), ["single"], url=server.url, top="parallel = 1", seat_keys=keys)
            assert study("run", path, "--yes", "--budget", 0.015).exit_code == 3
        assert study("run", "last", "--yes", "--budget", 1).exit_code == 0
    assert len(server.billed) == len(verdicts(database)) == 9


async def test_a_task_that_always_breaks_the_server_is_failed_after_two_pauses(database, quick_retries):
    def respond(asked):
        return answer(asked.prompt) if number_of(asked.prompt) else fail("server", retryable=True)

    path = write_study(sums(2), ["single"], top="parallel = 1")
    assert [len((await sit(database, path, respond)).left) for _ in range(3)] == [2, 2, 0]
    assert [row[2] for row in verdicts(database)] == ["failed", "right"]


async def test_a_passing_fault_is_retried_and_pauses_nothing(database, quick_retries):
    faults = [fail("rate", retryable=True), fail("network", retryable=True)]
    sitting = await sit(
        database, write_study(sums(1), ["single"]), lambda a: faults.pop() if faults else answer(a.prompt)
    )
    assert not sitting.left and verdicts(database)[0][2] == "right"


def test_one_budget_holds_over_all_runs_and_sittings(database):
    def spent():
        return len(server.billed) * 0.002

    with ModelServer(lambda call: answer(call.prompt)) as server:
        path = write_study(sums(30), ["single"], url=server.url, seat_keys=PRICE)
        for arguments in ([path, "--budget", 0.05], [path], ["last"]):
            paused = study("run", *arguments, "--yes")
            assert paused.exit_code == 3 and "--budget" in paused.stderr and 0.02 < spent() <= 0.05
        assert study("run", "last", "--yes", "--budget", 1).exit_code == 0
    assert len(server.calls) == len(verdicts(database)) == 30


def test_nothing_is_spent_or_stored_without_consent(database):
    with ModelServer() as server:
        path = write_study(sums(5), THREE, url=server.url, seat_keys=PRICE)
        with pytest.raises(UsageError, match=r"(?s)Start 15 runs\?.*--yes"):
            study("run", path)
    assert not server.calls and "no study yet" in study("list").stdout


def test_a_changed_file_is_a_new_study_and_says_so(database):
    with ModelServer(lambda call: answer(call.prompt)) as server:
        study("run", write_study(sums(1), ["single"], url=server.url), "--yes")
        assert (
            "this is a new study"
            in study("run", write_study(sums(2), ["single"], url=server.url), "-y").stderr
        )
    assert [each["done"] for each in json.loads(study("list", "--json").stdout)] == [2, 1]


async def test_runs_overlap_up_to_the_limit(database):
    flying, most, full = Counter(), [], asyncio.Event()

    async def respond(asked):
        flying["now"] += 1
        most.append(flying["now"])
        if flying["now"] == 5:
            full.set()
        await asyncio.wait_for(full.wait(), 60)
        flying["now"] -= 1
        return answer(asked.prompt)

    await sit(database, write_study(sums(12), ["single"], top="parallel = 5"), Seats(respond))
    assert max(most) == 5


def test_all_runs_share_a_providers_rate_limit(database):
    with ModelServer(lambda call: answer(call.prompt)) as server:
        study(
            "run",
            write_study(sums(6), ["single"], url=server.url, seat_keys="requests_per_minute = 600"),
            "-y",
        )
    starts = [
        row[0] for row in database.query("SELECT at FROM events WHERE kind = 'call_started' ORDER BY at")
    ]
    assert starts[-1] - starts[0] > 0.25


def test_the_estimate_gives_a_range_until_there_are_runs_to_go_by(database):
    with ModelServer(lambda call: answer(call.prompt)) as server:
        keys = "price = {input = 0, output = 100}\nmax_tokens = 4000"
        path = write_study(sums(10), ["single"], url=server.url, seat_keys=keys)
        first = study("run", path, "--yes", "--budget", 0.405).stderr
        assert "about $0.70, or $2.50 if the models reason at length" in first
        assert 0 < len(verdicts(database)) < 10
        assert "at length" not in study("run", path, "--yes", "--budget", 9).stderr
