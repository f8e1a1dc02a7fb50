from datetime import date

import pytest

from naysay.config.models import SeatSpec
from naysay.errors import UsageError
from naysay.providers.auth.addresses import address_of
from naysay.providers.catalog.seat_validation import PROVIDERS, complete, destination
from support.calls import KEY


def seat(model, **fields):
    return complete(SeatSpec(model=model, **fields))


@pytest.mark.parametrize("provider", PROVIDERS)
def test_completing_twice_changes_nothing(provider):
    address = {"base_url": "localhost:8000/v1"} if provider == "compat" else {}
    address |= {"command": ["tiny"]} if provider == "agent" else {}
    once = seat(f" {provider.upper()}/tiny", **address)
    assert (once.model, complete(once)) == (f"{provider}/tiny", once)
    followup = provider in ("local", "ollama", "lmstudio", "llamacpp")
    assert once.record == ("followup" if followup else "inline")
    assert (once.price is not None) == (provider in ("local", "manual", "script"))


@pytest.mark.parametrize(
    ("model", "lab"),
    [
        ("openrouter/anthropic/claude-sonnet-5", "anthropic"),
        ("ollama/qwen3:8b", "alibaba"),
        ("ollama/deepseek-r1-distill-llama-70b", "deepseek"),
        ("groq/openai/gpt-oss-120b", "openai"),
        ("openai/o4-mini", "openai"),
        ("vllm/meta-llama/Llama-3.3-70B-GPTQ", "meta"),
        ("manual/Gemini", "google"),
        ("ollama/dolphin", None),
        ("manual", None),
    ],
)
def test_the_lab_is_the_maker_and_not_the_host(model, lab):
    assert seat(model).lab == lab
    assert seat(model, lab="acme").lab == "acme"


@pytest.mark.parametrize(
    ("model", "fields", "message"),
    [
        ("antropic/claude", {}, "Did you mean 'anthropic'"),
        ("gpt-5.6", {}, "such as 'openai/gpt-5.6'"),
        ("qwen3:8b", {}, "such as 'ollama/qwen3:8b'"),
        ("openai/", {}, "names no model"),
        ("local/smal", {}, "Did you mean 'local/small'"),
        ("compat/m", {}, "needs an address"),
        ("compat/m", {"base_url": "models.example.test/v1"}, "not a web address"),
        ("compat/m", {"base_url": "http://127.0.0.1:99999"}, "not a web address"),
        ("compat/m", {"base_url": "file:///etc/hosts"}, "not a web address"),
        ("local/tiny", {"base_url": "http://127.0.0.1"}, "takes no base_url"),
        ("openai/m", {"upstream": "Azure"}, "only openrouter"),
        ("openai/m", {"extra": {"max_completion_tokens": 9}}, "Use max_tokens"),
        ("ollama/m", {"extra": {"options": {"num_ctx": 9}}}, "Use context"),
        ("openai/m", {"extra": {"n": 4}}, "sets itself"),
        ("openai/m", {"extra": {"day": date(2026, 1, 1)}}, "such as a date"),
        ("script/demo", {"extra": {"delay": "slow"}}, "number of seconds"),
        ("anthropic/m", {"api_version": "2023\n"}, "api_version"),
    ],
)
def test_a_mistake_is_named_with_its_remedy(model, fields, message):
    with pytest.raises(UsageError, match=message):
        seat(model, **fields)


@pytest.mark.parametrize(
    ("secret", "fields"),
    [
        (KEY, {"api_key_env": KEY}),
        ("Zk3mPq8", {"api_key_env": "Zk3mPq8Lw2Xn7Rb4Tv9Yc1Hd6Jf5Gs0A"}),
        ("hunter2", {"base_url": "https://me:hunter2@models.example.test/v1"}),
        ("hunter2", {"base_url": "https://models.example.test/v1?key=hunter2"}),
        (KEY, {"base_url": f"https://models.example.test/{KEY}/v1"}),
        ("hunter2", {"extra": {"headers": {"X-Api-Key": "hunter2"}}}),
        (KEY, {"extra": {"user": KEY}}),
    ],
)
def test_a_key_written_in_a_seat_is_refused_and_not_repeated(secret, fields):
    with pytest.raises(UsageError, match="api_key_env") as refusal:
        seat("openai/m", **fields)
    assert secret not in str(refusal.value)


@pytest.mark.parametrize(
    ("provider", "variable", "value", "address"),
    [
        ("ollama", "OLLAMA_HOST", "0.0.0.0", "http://127.0.0.1:11434"),
        ("ollama", "OLLAMA_HOST", ":9", "http://127.0.0.1:9"),
        ("ollama", "OLLAMA_HOST", "https://Box.test/v1/", "https://box.test"),
        ("anthropic", "ANTHROPIC_BASE_URL", "https://box.test", "https://box.test/v1"),
        ("gemini", "GEMINI_BASE_URL", "https://box.test/v1alpha", "https://box.test/v1alpha"),
        ("azure", "AZURE_OPENAI_ENDPOINT", "https://box.test/openai/v1/", "https://box.test/openai"),
        ("compat", "COMPAT_BASE_URL", "localhost:1/v1/chat/completions", "http://localhost:1/v1"),
    ],
)
def test_addresses_are_taken_as_people_write_them(monkeypatch, provider, variable, value, address):
    monkeypatch.setenv(variable, value)
    assert address_of(seat(f"{provider}/m")) == address


@pytest.mark.parametrize(
    ("model", "receiver"),
    [
        ("openai/m", "api.openai.com"),
        ("openrouter/x/y", "openrouter.ai and the host it picks"),
        ("ollama/qwen3:8b", "this machine"),
        ("ollama/gpt-oss:120b-cloud", "ollama.com"),
        ("local/tiny", "this machine"),
        ("manual", "wherever you paste them"),
    ],
)
def test_the_destination_says_who_receives_the_prompts(model, receiver):
    assert destination(seat(model)) == receiver
