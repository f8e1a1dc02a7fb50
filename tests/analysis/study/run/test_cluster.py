import asyncio
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from naysay.errors import UsageError
from naysay.store.database import Database
from support.servers import Fail, ModelServer
from support.streams import Say
from support.studies import answer, number_of, study, sums, verdicts, write_study

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    """A scheduler and two worker processes, on loopback."""
    folder = tmp_path_factory.mktemp("dask")
    apart = {"NAYSAY_CONFIG": str(folder), "NAYSAY_CACHE": str(folder), "NAYSAY_DISCOVER": "0"}
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=2,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            local_directory=folder,
            env=apart,
            scheduler_kwargs={"dashboard": False},
            silence_logs=50,
        ) as cluster,
        distributed.Client(cluster) as connected,
    ):
        yield connected


def run_on(client, *arguments):
    return study("run", *arguments, "--yes", "--scheduler", client.scheduler.address)


def kill_a_busy_worker(client):
    busy = next(worker for worker, tasks in client.processing().items() if tasks)
    os.kill(client.run(os.getpid, workers=[busy])[busy], signal.SIGKILL)


def test_a_dead_key_and_the_budget_pause_a_cluster_too(client, database):
    dead = True
    price = "price = {input = 10, output = 50}\nmax_tokens = 100"
    with ModelServer(lambda call: Fail(401, "Invalid key") if dead else answer(call.prompt)) as server:
        path = write_study(sums(14), ["single"], url=server.url, top="budget_usd = 0.03", seat_keys=price)
        assert "Invalid key" in run_on(client, path).stderr and not verdicts(database)
        dead = False
        assert "--budget" in run_on(client, path).stderr and 0.01 < len(server.billed) * 0.002 <= 0.03
        assert run_on(client, path, "--budget", 1).exit_code == 0
    assert [row[2] for row in verdicts(database)] == ["right"] * len(server.billed) == ["right"] * 14


def test_a_study_that_loses_a_worker_ends_as_an_undisturbed_one(client, database, tmp_path):
    holding, held = threading.Event(), []

    async def respond(call):
        if holding.is_set():
            held.append(call)
            while holding.is_set():
                await asyncio.sleep(0.01)
        return Say(answer(call.prompt, number_of(call.prompt) != 1))

    with (
        ModelServer(respond) as server,
        Database(tmp_path / "calm.db") as calm,
        ThreadPoolExecutor(1) as apart,
    ):
        path = write_study(sums(3), ["single", "matched", "panel"], url=server.url, top="max_samples = 2")
        study("run", path, "--yes", "--db", calm.path)
        needed = len(server.calls)
        holding.set()
        running = apart.submit(run_on, client, path)
        try:
            while not (
                running.done() or len({number_of(call.prompt) for call in held if call.model == "solo"}) == 2
            ):
                threading.Event().wait(0.02)
            kill_a_busy_worker(client)
        finally:
            holding.clear()
        assert running.result(120).exit_code == 0
        assert verdicts(database) == verdicts(calm) and len(verdicts(calm)) == 9
    assert len(server.calls) > 2 * needed, "the lost worker's calls were made again"
    assert database.query("SELECT count(*) FROM sessions")[0][0] == 9
    assert database.query("SELECT count(*) FROM calls WHERE ending = 'stop'")[0][0] == needed


def test_what_a_lost_worker_bought_is_kept_and_counted(client, database):
    reached, released = threading.Event(), threading.Event()

    async def respond(call):
        if call.model == "hub":
            reached.set()
            while not released.is_set():
                await asyncio.sleep(0.01)
        return answer(call.prompt)

    price = "price = {input = 10, output = 50}\nmax_tokens = 100"
    with ModelServer(respond) as server, ThreadPoolExecutor(1) as apart:
        running = apart.submit(
            run_on, client, write_study(sums(1), ["panel"], url=server.url, seat_keys=price)
        )
        try:
            assert reached.wait(120)
            before = len(server.calls)
            kill_a_busy_worker(client)
        finally:
            released.set()
        assert running.result(120).exit_code == 0
    assert [call.model for call in server.calls[before:]] == ["hub"]
    state = database.load(verdicts(database)[0][-1])
    assert state.ledger.calls == len(server.calls) and state.ledger.unreported_usd > 0.005


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    monkeypatch.setattr("naysay.analysis.study.run.cluster._PATIENCE_SECONDS", 0.2)
    with ModelServer() as closed:
        address = closed.url.replace("http", "tcp")
    with pytest.raises(UsageError, match="No Dask scheduler answers"):
        study("run", write_study(sums(1), ["single"]), "--yes", "--scheduler", address)
