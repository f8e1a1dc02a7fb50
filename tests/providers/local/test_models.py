import asyncio
import socket
import subprocess
import sys
import time
from urllib.parse import urlsplit

import pytest

from naysay.config.models import SeatSpec
from naysay.errors import UsageError
from naysay.providers.base import Host
from naysay.providers.local.models import LocalModels
from naysay.providers.local.pinned_models import SIZES
from support.local_models import WEIGHTS, cache_with_fake_ollama, serving_hub

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for Ollama is a shell script")

SEAT = SeatSpec(model="local/tiny")


@pytest.fixture(autouse=True)
def hub(monkeypatch):
    with serving_hub(monkeypatch) as server:
        yield server


@pytest.fixture(autouse=True)
def cache(apart_from_the_user):
    return cache_with_fake_ollama()


async def agree(question):
    return True


async def prepared(host=None, seat=SEAT):
    models = LocalModels()
    try:
        await models.prepare([seat], host or Host(agree))
        return models.route(seat)
    finally:
        await models.aclose()


def wait_until_closed(url):
    for _ in range(1200):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", urlsplit(url).port)):
                return
        time.sleep(0.05)
    pytest.fail("the server is still listening")


async def test_nothing_is_downloaded_without_consent(hub):
    with pytest.raises(UsageError, match=r"(?s)SmolLM2-135M.* GB .*--yes"):
        await prepared(Host())
    assert hub.starts == []


async def test_a_second_run_asks_nothing_and_needs_no_network(hub, cache, monkeypatch):
    reports = []
    await prepared(Host(agree, lambda *report: reports.append(report)))
    assert ("Downloading local/tiny", len(WEIGHTS), len(WEIGHTS)) in reports
    kept = [path.name for path in cache.root.rglob("*") if path.stat().st_size == len(WEIGHTS)]
    assert kept == ["sha256-imported"]

    monkeypatch.setenv("NAYSAY_LOCAL_THREADS", "3")
    route = await prepared(Host())
    assert hub.starts == [0]
    assert route.model == "ollama/SmolLM2-135M-Instruct:q8_0"
    assert route.extra == {"think": False, "options": {"num_thread": 3}}
    wait_until_closed(route.base_url)


@pytest.mark.parametrize(
    ("faults", "starts"), [(["cut", 503, "cut"], [0, 1000, 1000, 2000]), (["cut", "no ranges"], [0, 1000])]
)
async def test_a_cut_download_goes_on_where_it_stopped(hub, cache, faults, starts):
    hub.faults = faults
    await prepared()
    assert hub.starts == starts
    assert cache.blob("imported").read_bytes() == WEIGHTS


async def test_a_download_that_failed_resumes_in_the_next_run(hub):
    hub.faults = ["cut", 404]
    with pytest.raises(UsageError, match="HTTP 404"):
        await prepared()
    await prepared()
    assert hub.starts == [0, 1000, 1000]


async def test_a_damaged_download_is_never_imported(hub, cache):
    hub.faults = ["damaged"]
    with pytest.raises(UsageError, match="checksum"):
        await prepared()
    assert not cache.has(SIZES["tiny"])
    await prepared()
    assert hub.starts == [0, 0]


async def test_two_first_runs_at_once_download_once(hub):
    first, second = await asyncio.gather(prepared(), prepared())
    assert hub.starts == [0]
    assert first.base_url != second.base_url


async def test_a_server_that_cannot_start_says_why(cache):
    cache.ollama.write_text("#!/bin/sh\necho illegal instruction")
    with pytest.raises(UsageError, match=r"did not start \(illegal instruction"):
        await prepared()


async def test_mistakes_are_named_before_any_download(monkeypatch):
    with pytest.raises(UsageError, match="Did you mean 'local/small'"):
        await prepared(seat=SeatSpec(model="local/smal"))
    monkeypatch.setenv("NAYSAY_LOCAL_THREADS", "many")
    with pytest.raises(UsageError, match="NAYSAY_LOCAL_THREADS is 'many'"):
        await prepared()


def test_the_server_and_its_children_end_when_we_are_killed():
    program = (
        "import asyncio\n"
        "from naysay.providers.local.server import Cache, Server\n"
        "async def main():\n"
        "    server = await Server.start(Cache())\n"
        "    print(server.url, flush=True)\n"
        "    await asyncio.sleep(300)\n"
        "asyncio.run(main())"
    )
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, text=True) as process:
        url = process.stdout.readline().strip()
        process.kill()
    wait_until_closed(url)
