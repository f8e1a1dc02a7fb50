from naysay.config.models import Price
from naysay.providers.catalog.discovery import Found
from naysay.providers.catalog.suggestions import AvailableModels
from naysay.providers.dialects.base import ListedModel


def hosted(provider, *models, **keys):
    return Found(provider, hosted=True, has_key=True, models=models, **keys)


def test_with_nothing_that_works_it_falls_back_on_the_built_in_model():
    found = [Found("openai", hosted=True), hosted("xai", "grok-4", problem="The key was refused.")]
    assert AvailableModels(found).suggested(3) == ["local/small"] * 3


def test_it_takes_one_model_from_each_lab_and_the_latest_of_its_middle_price():
    listing = (
        "acme/unheard-of anthropic/claude-opus-4.1 anthropic/claude-3-7-sonnet-20250219 "
        "anthropic/claude-sonnet-4.5 openai/gpt-4o-mini openai/gpt-5-mini openai/gpt-5-pro "
        "openai/gpt-6-mini-tts google/gemini-2.5-flash google/gemini-3-flash-preview qwen/qwen3-8b"
    )
    assert AvailableModels([hosted("openrouter", *listing.split())]).suggested(3) == [
        "openrouter/anthropic/claude-sonnet-4.5",
        "openrouter/openai/gpt-5-mini",
        "openrouter/google/gemini-2.5-flash",
    ]


def test_another_labs_model_on_the_users_server_comes_before_a_second_from_one_lab():
    found = [hosted("openai", "gpt-5-mini", "gpt-5"), Found("ollama", hosted=False, models=("qwen3:8b",))]
    assert AvailableModels(found).suggested(3) == ["openai/gpt-5-mini", "ollama/qwen3:8b", "openai/gpt-5"]


def test_a_lone_model_sits_in_every_seat_and_an_embedder_in_none():
    reach = AvailableModels([Found("ollama", hosted=False, models=("nomic-embed-text", "llama3.2:3b"))])
    assert reach.suggested(3) == ["ollama/llama3.2:3b"] * 3
    assert next(iter(reach.models.items())) == ("ollama/llama3.2:3b", "your server")


def test_a_newer_light_model_does_not_lead_its_labs_middle_one():
    listed = {
        name: ListedModel(name, price=Price(input=1, output=output), released=day)
        for name, output, day in (
            ("claude-haiku-4-5", 5, "2025-10-01"),
            ("claude-sonnet-4-5", 15, "2025-09-29"),
        )
    }
    found = [hosted("anthropic", *listed, listed=listed)]
    assert AvailableModels(found).suggested(1) == ["anthropic/claude-sonnet-4-5"]
