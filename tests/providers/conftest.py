import os

import pytest

from naysay.providers.gateway import Gateway
from support.calls import KEY
from support.servers import KEY_VARIABLE, ModelServer


@pytest.fixture(autouse=True)
def apart_from_the_network(apart_from_the_user, monkeypatch, request):
    if not request.node.get_closest_marker("local_model"):
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            monkeypatch.delenv(name)
    monkeypatch.delenv("AZURE_OPENAI_ENDPOINT", raising=False)
    monkeypatch.delenv("LM_API_TOKEN", raising=False)
    monkeypatch.setenv(KEY_VARIABLE, KEY)


@pytest.fixture
async def gateway():
    gateway = Gateway()
    yield gateway
    await gateway.aclose()


@pytest.fixture
async def server():
    async with ModelServer() as server:
        yield server
