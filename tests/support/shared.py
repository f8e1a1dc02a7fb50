"""Test data that is too large, or not ours, to keep in the repository."""

from pathlib import Path

import pytest

_DATA = Path(__file__).resolve().parents[3] / "shared" / "data"


def shared_data(name):
    """Real replies and records, from `shared/data` beside the checkout. Without them the test is skipped."""
    if not (_DATA / name).exists():
        pytest.skip(f"the test data '{name}' is not beside the checkout")
    return _DATA / name
