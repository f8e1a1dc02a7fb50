from pathlib import Path

import pytest

from naysay.providers.catalog.discovery import discover
from naysay.providers.catalog.presets import PRESETS
from support.calls import KEY
from support.servers import Fail, ModelServer


@pytest.fixture
async def all_down(monkeypatch):
    """Every provider's address is a loopback port that has just closed."""
    async with ModelServer() as gone:
        for preset in PRESETS.values():
            monkeypatch.setenv(preset.variable, gone.url)
    monkeypatch.setenv("NAYSAY_DISCOVER", "1")


async def found():
    return {each.provider: each for each in await discover()}


async def test_keys_and_servers_are_found_with_their_models(server, all_down, monkeypatch):
    server.models = ["kestrel"]
    for name in ("OLLAMA_HOST", "GEMINI_BASE_URL", "OPENAI_BASE_URL"):
        monkeypatch.setenv(name, server.url)
    Path(".env").write_text(f"GEMINI_API_KEY={KEY}")
    providers = await found()
    assert {name: each.models for name, each in providers.items() if each.usable} == {
        "gemini": ("kestrel",),
        "ollama": ("kestrel",),
    }
    assert providers["gemini"].key_variable == "GEMINI_API_KEY"
    assert (providers["openai"].reachable, providers["openai"].problem) == (None, None)
    assert "OPENAI_API_KEY" in providers["openai"].advice
    assert (providers["vllm"].reachable, "Nothing answers" in providers["vllm"].problem) == (False, True)
    assert len(server.requests) == 2


async def test_a_rejected_key_is_a_problem(server, all_down, monkeypatch):
    server.pages = {"/models": Fail(401, f"Bad key {KEY}")}
    monkeypatch.setenv("GROQ_BASE_URL", server.url)
    monkeypatch.setenv("GROQ_API_KEY", KEY)
    groq = (await found())["groq"]
    assert (groq.reachable, groq.usable, "GROQ_API_KEY" in groq.problem) == (True, False, True)
    assert KEY not in repr(groq)


async def test_nothing_is_probed_when_discovery_is_off(server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    openai = (await found())["openai"]
    assert (openai.has_key, openai.reachable, server.connections) == (True, None, 0)


async def test_an_address_from_a_dotenv_file_gets_no_key(server, all_down, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", server.url)
    monkeypatch.delenv("AZURE_OPENAI_ENDPOINT")
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", KEY)
    Path(".env").write_text("AZURE_OPENAI_ENDPOINT=http://models.example.test")
    assert ((await found())["azure"].reachable, server.connections) == (None, 0)
