from pathlib import Path

import pytest

_DATA = Path(__file__).resolve().parents[3] / "shared" / "data"


def shared_data(name):
    """Real replies and records that are kept beside the checkout, and that most machines lack."""
    if not (_DATA / name).exists():
        pytest.skip(f"the test data '{name}' is not on this machine")
    return _DATA / name
