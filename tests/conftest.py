import os
import socket

import pytest
from hypothesis import HealthCheck, settings

from naysay.literature import addresses

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if item.get_closest_marker("local_model") and not os.environ.get("NAYSAY_TEST_LOCAL"):
        pytest.skip("downloads a model; set NAYSAY_TEST_LOCAL=1")


@pytest.fixture(scope="session")
def closed_address():
    """An address that refuses connections: its port is ours, and nothing listens on it."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture(autouse=True)
def apart_from_the_user(request, tmp_path, monkeypatch, closed_address):
    """No test sees the user's keys, config or sessions, or reaches their servers or a literature service."""
    for name in [
        name for name in os.environ if name.endswith(("_API_KEY", "_BASE_URL")) or name == "OLLAMA_HOST"
    ]:
        monkeypatch.delenv(name)
    monkeypatch.delenv("CROSSREF_MAILTO", raising=False)
    for service in addresses.ADDRESSES:
        # The variable is for child processes, and the default for a test that clears the variable.
        monkeypatch.setenv(addresses.variable_of(service), closed_address)
        monkeypatch.setitem(addresses.ADDRESSES, service, closed_address)
    monkeypatch.setenv("NAYSAY_DB", str(tmp_path / "naysay.db"))
    monkeypatch.setenv("NAYSAY_CONFIG", str(tmp_path / "config"))
    monkeypatch.setenv("NAYSAY_DISCOVER", "0")
    monkeypatch.setenv("NAYSAY_DEBUG", "1")
    if not request.node.get_closest_marker("local_model"):
        monkeypatch.setenv("NAYSAY_CACHE", str(tmp_path / "cache"))
    # Output is laid out for the terminal's width, which parallel test workers inherit.
    monkeypatch.delenv("COLUMNS", raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def database(tmp_path):
    from naysay.store.database import Database

    with Database(tmp_path / "naysay.db") as opened:
        yield opened


@pytest.fixture
def quick_retries(monkeypatch):
    monkeypatch.setattr("naysay.engine.retries.FIRST_BACKOFF_SECONDS", 0.001)


@pytest.fixture
def literature_services(monkeypatch):
    from support.literature import serving

    with serving(monkeypatch) as services:
        yield services
