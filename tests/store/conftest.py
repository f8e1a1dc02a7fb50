import pytest

from naysay.store.database import Database


@pytest.fixture
def colleague(tmp_path):
    with Database(tmp_path / "colleague.db") as database:
        yield database
