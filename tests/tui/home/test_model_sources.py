import asyncio
import os
import sys

import pytest

from naysay.providers.auth.saved_keys import keys_file
from naysay.tui.home.start import StartScreen
from naysay.tui.session.screen import SessionScreen
from support.browsing import answer, browsing
from support.local_models import cache_with_fake_ollama, serving_hub
from support.screen import SMALL, live
from support.servers import Fail, ModelServer, Raw
from support.sessions import session_spec
from support.streams import Say

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses file modes and shell scripts")

SECRET = "0123456789abcdefSECRET"
PROVIDERS = {
    "openai": (f"sk-proj-{SECRET}", "/v1", ["gpt-5", "gpt-5-mini", "gpt-4.1", "whisper-1"]),
    "anthropic": (f"sk-ant-api03-{SECRET}", "", ["claude-sonnet-4-5", "claude-haiku-4-5"]),
    "gemini": (f"AIza{SECRET}", "", ["gemini-2.5-pro", "gemini-2.5-flash"]),
}


def starting(database):
    return browsing(database.path, StartScreen, SMALL)


async def paste_key(ui, pasted):
    await ui.click("Paste an API key")
    await ui.see("it stays hidden")
    await ui.paste(pasted)
    assert SECRET not in ui.text
    await ui.press("enter")


@pytest.mark.parametrize("provider", PROVIDERS)
async def test_one_pasted_key_takes_a_newcomer_to_three_streaming_seats(
    database, monkeypatch, tmp_path, provider
):
    key, path, models = PROVIDERS[provider]
    listed = [{"name": f"models/{m}", "supportedGenerationMethods": ["generateContent"]} for m in models]
    pages = {"/models": Raw({"models": listed})} if provider == "gemini" else {}
    unfinished = Say("Seven times thirteen", gate=asyncio.Event())
    async with ModelServer(lambda call: unfinished, models, pages) as server:
        monkeypatch.setenv(f"{provider.upper()}_BASE_URL", server.url + path)
        async with starting(database) as ui:
            await paste_key(ui, f' export MY_KEY="{key}"\n')
            await ui.see("The key works")
            assert [request.method for request in server.requests] == ["GET"]
            await ui.type("Is 91 prime?")
            await ui.press("enter")
            await ui.until(lambda: isinstance(ui.screen, SessionScreen) and server.streaming == 3)
            await ui.until(lambda: all("Seven" in stream.text for stream in ui.state.streams.values()))
            assert [seat.spec.provider for seat in ui.state.roster] == [provider] * 3
    assert all(any(key in value for value in call.headers.values()) for call in server.calls)
    holding = [
        file for file in tmp_path.rglob("*") if file.is_file() and SECRET.encode() in file.read_bytes()
    ]
    assert holding == [keys_file()] and keys_file().stat().st_mode & 0o777 == 0o600
    assert not any(SECRET in value for value in os.environ.values())


async def test_a_refused_key_is_neither_saved_nor_shown_and_the_next_paste_replaces_it(database, monkeypatch):
    refusal = Fail(401, f"Incorrect API key provided: sk-proj-{SECRET}")
    async with ModelServer(models=["gpt-5"], pages={"/models": refusal}) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
        async with starting(database) as ui:
            await paste_key(ui, f"sk-proj-{SECRET}")
            await ui.see("The key was not saved")
            assert SECRET not in ui.text and not keys_file().exists()
            server.pages.clear()
            await ui.paste("sk-proj-another-and-better-key")
            await ui.press("enter")
            await ui.see("C openai/gpt-5")
            assert "+ add a key, an agent or a download" in ui.text
    assert keys_file().read_text() == "OPENAI_API_KEY=sk-proj-another-and-better-key\n"


async def test_a_key_of_no_known_form_goes_nowhere_until_its_provider_is_chosen(database, monkeypatch):
    async with ModelServer(models=["deepseek-chat"]) as server:
        for name in ("OPENAI", "DEEPSEEK"):
            monkeypatch.setenv(f"{name}_BASE_URL", f"{server.url}/{name.lower()}")
        async with starting(database) as ui:
            await paste_key(ui, f"sk-{SECRET}")
            await answer(ui, "Whose key is it?", "deep")
            await ui.see("A deepseek/deepseek-chat")
    assert [request.path for request in server.requests] == ["/deepseek/models"]


async def test_a_key_pasted_as_the_question_is_taken_as_a_key_and_one_that_hides_it_is_named(
    database, monkeypatch
):
    async with ModelServer(models=["gpt-5"]) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", "sk-proj-expired")
        async with starting(database) as ui:
            await ui.paste(f"sk-proj-{SECRET}")
            await ui.see("enter to test and save it")
            await ui.press("enter")
            await ui.see("another OPENAI_API_KEY")
            await ui.press("escape")
            await ui.see("What should the models argue about?")


@pytest.mark.parametrize("way", ["pasted on the set-up", "typed as the question"])
async def test_a_key_in_the_wrong_place_still_opens_its_dialog(database, way):
    async with starting(database) as ui:
        await ui.see("Paste an API key")
        if way == "pasted on the set-up":
            await ui.press("tab")
            await ui.paste(f"sk-proj-{SECRET}")
        else:
            await ui.type(f"sk-proj-{SECRET}")
            await ui.press("enter")
        await ui.see("enter to test and save it")
        assert SECRET not in ui.text and ui.app.engine is None


async def test_a_key_can_be_added_during_a_session(database, monkeypatch):
    async with ModelServer(models=["gpt-5"]) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
        async with live(database, session_spec(), lambda asked: asyncio.Event().wait(), SMALL) as ui:
            await ui.press("ctrl+p")
            await answer(ui, "type to narrow", "API key")
            await answer(ui, "it stays hidden", f"sk-proj-{SECRET}")
            await ui.see("The key is saved")
    assert keys_file().read_text() == f"OPENAI_API_KEY=sk-proj-{SECRET}\n"


async def test_an_installed_agent_takes_the_seats_and_a_missing_adapter_gets_its_command(
    database, monkeypatch, tmp_path
):
    for program in ("claude", "gemini"):
        (tmp_path / program).touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    async with starting(database) as ui:
        await ui.click("found: Claude Code, Gemini CLI")
        await answer(ui, "needs its adapter", "claude")
        await ui.see("Add it with: npm")
        await ui.click("Seat a coding agent")
        await answer(ui, "needs its adapter")
        await ui.see("C agent/gemini")
        assert "local/" not in ui.text


async def test_a_download_that_broke_off_goes_on_where_it_was_and_then_takes_the_seats(database, monkeypatch):
    cache_with_fake_ollama()
    with serving_hub(monkeypatch) as hub:
        hub.faults = ["cut", 404]
        async with starting(database) as ui:
            await ui.click("Download a model")
            await ui.see("recommended")
            assert any("local/large" in row and "6.2 GB" in row and "4 words" in row for row in ui.lines)
            await answer(ui, "recommended", "tiny")
            await answer(ui, "from Hugging Face")
            await ui.see("could not be downloaded")
            await ui.click("Download a model")
            await answer(ui, "9% here", "tiny")
            await answer(ui, "from Hugging Face")
            await ui.see("A local/tiny  ready")
            await ui.app.models.aclose()
    assert hub.starts == [0, 1000, 1000]
