"""Keys, and where they may go. An address off this machine is played by a proxy on loopback."""

from pathlib import Path

import pytest

from naysay.config.models import SeatSpec
from naysay.errors import UsageError
from naysay.paths import config_folder
from naysay.providers.base import Host, Request
from naysay.providers.gateway import Gateway
from support.calls import KEY, PROMPT, ask, cue, ready
from support.servers import Fail, ModelServer, Raw

ELSEWHERE = "http://models.example.test/v1"
OPENAI = SeatSpec(model="openai/m")


@pytest.fixture
def at_home(server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")


@pytest.fixture
def abroad(server, monkeypatch):
    for name in ("HTTP_PROXY", "HTTPS_PROXY"):
        monkeypatch.setenv(name, server.url)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)


def host_that(answers, asked):
    async def consent(question):
        asked.append(question)
        return answers

    return Host(consent)


@pytest.mark.parametrize(
    "saved",
    [
        f"OPENAI_API_KEY={KEY}".encode(),
        f'# Schlüssel\r\nexport OPENAI_API_KEY = "{KEY}"  # mine\r\n'.encode("utf-8-sig"),
        f"OPENAI_API_KEY={KEY} \r\n".encode("utf-16"),
        f"# clé\nnot a binding\nopenai_api_key=“{KEY}”\n".encode("cp1252"),
    ],
    ids=["plain", "bom", "utf-16", "cp1252"],
)
async def test_a_key_is_read_from_dotenv_however_it_was_saved(gateway, server, at_home, saved):
    Path(".env").write_bytes(saved)
    await ask(gateway, OPENAI)
    assert server.calls[0].headers["authorization"] == f"Bearer {KEY}"


async def test_the_environment_beats_this_folder_which_beats_the_config(
    gateway, server, at_home, monkeypatch
):
    config_folder().mkdir()
    (config_folder() / ".env").write_text("OPENAI_API_KEY=from-config")
    await ask(gateway, OPENAI)
    Path(".env").write_text("OPENAI_API_KEY=from-folder")
    await ask(gateway, OPENAI)
    monkeypatch.setenv("OPENAI_API_KEY", " exported\n")
    await ask(gateway, OPENAI)
    assert [call.headers["authorization"][7:] for call in server.calls] == [
        "from-config",
        "from-folder",
        "exported",
    ]


async def test_a_missing_or_broken_key_is_named_before_any_request(gateway, server, at_home, monkeypatch):
    Path(".env").mkdir()
    with pytest.raises(UsageError, match="OPENAI_API_KEY is not set"):
        await ready(gateway, OPENAI)
    monkeypatch.setenv("OPENAI_API_KEY", f"{KEY}\nmore")
    with pytest.raises(UsageError, match="line break") as refusal:
        await ready(gateway, OPENAI)
    assert KEY not in str(refusal.value)
    assert server.requests == []


async def test_a_key_that_the_provider_rejects_is_named_before_any_call(gateway, server):
    server.pages = {"/models": Fail(401, f"Incorrect API key: {KEY}")}
    with pytest.raises(UsageError, match=r"\[key hidden\].*TEST_API_KEY"):
        await ready(gateway, server.seat("openai"))
    server.pages = {"/key": Fail(401)}
    with pytest.raises(UsageError, match="401"):
        await ready(gateway, server.seat("openrouter"))


@pytest.mark.parametrize(
    "seat",
    [
        SeatSpec(model="openai/m", base_url=ELSEWHERE),
        SeatSpec(model="compat/m", base_url=ELSEWHERE, api_key_env="OPENAI_API_KEY"),
        SeatSpec(model="compat/m", base_url="http://api.openai.com/v1", api_key_env="OPENAI_API_KEY"),
        SeatSpec(model="openai/m", base_url="https://api.openai.com.example.test/v1"),
        SeatSpec(model="openai/m", base_url="http://localhost.example.test/v1"),
        SeatSpec(model="groq/m", api_key_env="OPENAI_API_KEY"),
    ],
    ids=lambda seat: seat.base_url or seat.model,
)
async def test_a_key_goes_to_no_new_address_without_consent(gateway, server, abroad, seat):
    asked = []
    with pytest.raises(UsageError, match="--yes"):
        await gateway.prepare([seat], host_that(False, asked))
    assert "OPENAI_API_KEY" in asked[0]
    unprepared = await gateway.call(Request(seat, PROMPT, cue()), print)
    assert (unprepared.fault.kind, (await gateway.embed(seat, "text")).fault.kind) == ("key", "key")
    assert server.connections == 0


async def test_consent_is_remembered_for_that_key_and_address_alone(gateway, server, abroad):
    seat, asked = SeatSpec(model="openai/m", base_url=ELSEWHERE), []
    await gateway.prepare([seat, seat], host_that(True, asked))
    assert len(asked) == 1
    assert "unencrypted" in asked[0]
    later = Gateway()
    assert (await ask(later, seat)).ending == "stop"
    assert server.calls[0].path == f"{ELSEWHERE}/chat/completions"
    for change in ({"api_key_env": "TEST_API_KEY"}, {"base_url": "http://models.example.test:81/v1"}):
        with pytest.raises(UsageError, match="not agreed"):
            await ready(later, seat.model_copy(update=change))
    await later.aclose()
    assert KEY not in (config_folder() / "consents.json").read_text()


@pytest.mark.parametrize("damage", ["", "[]", '{"OPENAI_API_KEY": "http://models.example.test"}'])
async def test_a_damaged_file_of_consents_grants_nothing(gateway, abroad, damage):
    config_folder().mkdir()
    (config_folder() / "consents.json").write_text(damage)
    with pytest.raises(UsageError, match="not agreed"):
        await ready(gateway, SeatSpec(model="openai/m", base_url=ELSEWHERE))


async def test_the_users_own_environment_may_move_a_provider(gateway, server, abroad, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", ELSEWHERE)
    assert (await ask(gateway, OPENAI)).ending == "stop"


async def test_a_dotenv_file_moves_no_key_and_renames_no_secret(gateway, server, abroad, monkeypatch):
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", KEY)
    Path(".env").write_text(
        f"OPENAI_BASE_URL={ELSEWHERE}\nAZURE_OPENAI_ENDPOINT={ELSEWHERE}\nMINE=${{OPENAI_API_KEY}}\n"
    )
    for seat in (SeatSpec(model="azure/m"), SeatSpec(model="openai/m", base_url=ELSEWHERE)):
        with pytest.raises(UsageError, match="not agreed"):
            await ready(gateway, seat)
    await ask(gateway, server.seat(api_key_env="MINE"))
    assert KEY not in repr(server.requests)
    prepared = await gateway.prepare([OPENAI], Host())
    assert "OPENAI_BASE_URL in .env is ignored" in prepared.warnings[0]
    assert (server.requests[-1].method, server.requests[-1].path) == ("CONNECT", "api.openai.com:443")


async def test_a_redirect_is_not_followed(gateway, server):
    async with ModelServer() as other:
        server.respond = lambda call: Raw(b"", 307, {"location": f"{other.url}/v1/chat/completions?k={KEY}"})
        fault = (await ask(gateway, server.seat("openai"))).fault
    assert (other.connections, fault.retryable) == (0, False)
    assert other.url in fault.message
    assert KEY not in fault.message
