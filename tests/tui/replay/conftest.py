import pytest

from support.browsing import recorded


@pytest.fixture
async def state(database, tmp_path, monkeypatch):
    monkeypatch.setenv("NAYSAY_AUTHOR", "reader")
    return await recorded(database, tmp_path)
