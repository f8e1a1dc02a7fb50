import subprocess
import sys
from pkgutil import resolve_name

import pytest

from naysay.config.backends import BACKENDS, HTTP
from naysay.config.models import SeatSpec
from naysay.providers.base import Driver


@pytest.mark.parametrize("backend", [HTTP, *BACKENDS.values()], ids=lambda backend: backend.name)
def test_every_backend_names_a_driver(backend):
    assert issubclass(resolve_name(backend.driver), Driver)


@pytest.mark.parametrize(
    ("model", "name"),
    [("openai/gpt-5", "http"), ("local/small", "local"), ("manual", "manual"), ("script/a.json", "script")],
)
def test_a_seat_knows_its_backend(model, name):
    assert SeatSpec(model=model).backend.name == name


def test_the_registry_loads_no_client():
    code = "import sys, naysay.config.backends; print([m for m in sys.modules if 'http' in m])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
