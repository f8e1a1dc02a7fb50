"""What `prepare` learns from a provider before anything is paid for."""

import subprocess
import sys

import pytest

from naysay.config.models import Price
from naysay.errors import UsageError
from naysay.providers.base import Host
from support.calls import ready
from support.servers import Fail, ModelServer, Raw


def listing(*models):
    return {"/models": Raw({"data": list(models)})}


@pytest.mark.parametrize("provider", ["openai", "anthropic", "gemini", "ollama"])
async def test_a_model_that_is_not_listed_is_refused_with_the_nearest(gateway, server, provider):
    server.models = ["kestrel-2", "osprey"]
    with pytest.raises(UsageError, match=r"lists no model 'kestral-2'\. Did you mean 'kestrel-2'\?"):
        await ready(gateway, server.seat(provider, "kestral-2"))
    await ready(gateway, server.seat(provider, "kestral-2", check_model=False))
    assert server.calls == []


async def test_a_model_that_was_fetched_after_a_refusal_is_found(gateway, server):
    server.models = ["other"]
    with pytest.raises(UsageError, match="ollama pull qwen3"):
        await ready(gateway, server.seat("ollama", "qwen3"))
    server.models = ["qwen3:latest"]
    assert (await ready(gateway, server.seat("ollama", "qwen3"))).model == "ollama/qwen3"


@pytest.mark.parametrize(
    ("provider", "listed", "written", "called"),
    [
        ("anthropic", "kestrel-4-5-20250929", "kestrel-4-5", "kestrel-4-5"),
        ("gemini", "models/kestrel", "kestrel", "kestrel"),
        ("openrouter", "lab/kestrel", "lab/kestrel:nitro", "lab/kestrel:nitro"),
        ("openrouter", "lab/kestrel", "Lab/Kestrel:nitro", "lab/kestrel:nitro"),
        ("vllm", "Lab/Kestrel-7B", "lab/kestrel-7b", "Lab/Kestrel-7B"),
        ("llamacpp", "/models/kestrel.gguf", "anything", "anything"),
        ("azure", "kestrel", "my-deployment", "my-deployment"),
    ],
)
async def test_other_names_for_a_listed_model_pass(gateway, server, provider, listed, written, called):
    server.models = [listed]
    assert (await ready(gateway, server.seat(provider, written))).model_id == called


@pytest.mark.parametrize(
    "page",
    [Fail(404), Fail(403), Fail(401, "Missing scopes: api.model.read"), Raw(b"<html>"), Raw({"data": [3]})],
)
async def test_a_server_without_a_listing_is_taken_on_trust(gateway, server, page):
    server.pages = {"/models": page}
    assert (await gateway.prepare([server.seat()], Host())).warnings == []


async def test_a_server_that_is_down_is_one_warning(gateway):
    async with ModelServer() as server:
        seats = [server.seat(model="a"), server.seat(model="b")]
    prepared = await gateway.prepare(seats, Host())
    assert [seat.model for seat in prepared.seats] == ["compat/a", "compat/b"]
    assert [warning.split(".")[0] for warning in prepared.warnings] == ["Nothing answers at 127"]


async def test_the_listing_fills_what_the_seat_left_unset_and_is_fetched_once(gateway, server):
    pricing = {"prompt": "0.000003", "completion": "0.000015", "input_cache_read": "0.0000003"}
    server.pages = listing({"id": "m", "context_length": 8000, "pricing": pricing})
    own = server.seat(context=4000, max_tokens=100, price=Price(input=1, output=1))
    filled, kept = (await gateway.prepare([server.seat(), own], Host())).seats
    assert (filled.context, filled.max_tokens) == (8000, 2000)
    assert filled.price == Price(input=3, output=15, cache_read=0.3)
    assert (kept.context, kept.max_tokens, kept.price) == (4000, 100, own.price)
    assert await ready(gateway, filled) == filled
    assert len(server.requests) == 1


async def test_a_price_that_depends_on_routing_is_unknown(gateway, server):
    server.pages = listing({"id": "m", "pricing": {"prompt": "-1", "completion": "-1"}})
    assert (await ready(gateway, server.seat())).price is None


async def test_retirement_is_a_warning_before_and_a_refusal_after(gateway, server):
    server.pages = listing(
        {"id": "old", "lifecycle": "retired"}, {"id": "ageing", "retires_at": "2027-01-14T00:00:00Z"}
    )
    prepared = await gateway.prepare([server.seat("anthropic", "ageing")], Host())
    assert prepared.warnings == ["'anthropic/ageing' is due to be retired on 2027-01-14."]
    with pytest.raises(UsageError, match="lists no model 'old'"):
        await ready(gateway, server.seat("anthropic", "old"))


def about(window, **more):
    return {"model_info": {"general.architecture": "x", "x.context_length": window}, **more}


@pytest.mark.parametrize(
    ("provider", "path", "page", "window"),
    [
        ("ollama", "/api/show", about(2048), 2048),
        ("ollama", "/api/show", about(131072), 16384),
        ("ollama", "/api/show", about(131072, capabilities=["thinking"]), 16384),
        ("ollama", "/api/show", about(131072, parameters='stop "x"\nnum_ctx   32768'), 32768),
        ("llamacpp", "/props", {"default_generation_settings": {"n_ctx": 1024}}, 1024),
        (
            "lmstudio",
            "/api/v1/models",
            {"models": [{"loaded_instances": [{"id": "m", "config": {"context_length": 4096}}]}]},
            4096,
        ),
    ],
)
async def test_the_users_own_servers_are_asked_for_their_windows(
    gateway, server, provider, path, page, window
):
    server.models, server.pages = ["m"], {path: Raw(page)}
    assert (await ready(gateway, server.seat(provider))).context == window


async def test_ollama_behind_compat_gets_a_small_window_and_a_warning(gateway, server):
    server.pages = listing({"id": "m:latest", "owned_by": "library"})
    prepared = await gateway.prepare([server.seat()], Host())
    assert (prepared.seats[0].context, "ollama/m" in prepared.warnings[0]) == (4096, True)


def test_seats_that_need_no_network_load_no_http_client():
    code = """
import asyncio, sys
from naysay.providers import base, gateway
from naysay.providers.catalog import discovery
from naysay.config.models import SeatSpec
asyncio.run(gateway.Gateway().prepare([SeatSpec(model="manual")], base.Host()))
asyncio.run(discovery.discover())
print(sorted({"httpx", "genai_prices"} & set(sys.modules)))
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
