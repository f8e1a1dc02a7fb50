import os

import pytest
from hypothesis import HealthCheck, settings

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


@pytest.fixture(autouse=True)
def apart_from_the_user(request, tmp_path, monkeypatch):
    """No test sees the user's keys, config or sessions, or looks for the user's servers."""
    for name in [
        name for name in os.environ if name.endswith(("_API_KEY", "_BASE_URL")) or name == "OLLAMA_HOST"
    ]:
        monkeypatch.delenv(name)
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
