import pytest

from naysay.store.database import Database


@pytest.fixture
def database(tmp_path):
    with Database(tmp_path / "new" / "naysay.db") as database:
        yield database


@pytest.fixture
def colleague(tmp_path):
    with Database(tmp_path / "colleague.db") as database:
        yield database
