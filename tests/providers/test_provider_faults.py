"""Ways in which real providers are reported to behave, each played by a loopback server."""

import json
import re
from dataclasses import replace

import pytest

from naysay.config.models import SeatSpec
from naysay.errors import UsageError
from naysay.protocols.kit.window import is_small
from naysay.providers.catalog.discovery import discover
from naysay.providers.catalog.presets import PRESETS
from naysay.providers.catalog.seat_validation import complete
from naysay.providers.catalog.suggestions import AvailableModels
from naysay.session.parts import Message, Part
from naysay.session.values import Prompt
from support.calls import KEY, TOOLS, ask, ready
from support.seats import say
from support.servers import Fail, ModelServer, Raw, Say
from support.sessions import run, session_spec


@pytest.fixture
async def closed(monkeypatch):
    """A loopback address where nothing listens. Discovery is on, and looks for every provider there."""
    async with ModelServer() as gone:
        for preset in PRESETS.values():
            monkeypatch.setenv(preset.variable, gone.url)
    monkeypatch.setenv("NAYSAY_DISCOVER", "1")
    return gone.url


async def discovered(provider):
    return next(found for found in await discover() if found.provider == provider)


@pytest.mark.parametrize(
    ("provider", "listed", "cap"),
    [
        ("anthropic", {}, 16_000),
        ("deepseek", {}, 16_000),
        ("anthropic", {"max_tokens": 8192}, 8192),
        ("groq", {}, 4096),
    ],
)
async def test_the_default_cap_leaves_room_to_think(gateway, server, provider, listed, cap):
    server.pages = {"/models": Raw({"data": [{"id": "m", **listed}]})}
    seat = await ready(gateway, server.seat(provider))
    assert (seat.max_tokens, await ready(gateway, seat)) == (cap, seat)


async def test_a_cap_past_an_unlisted_limit_is_lowered_to_it(gateway, server):
    too_high = Fail(400, "Invalid max_tokens value, the valid range of max_tokens is [1, 8192]")
    server.respond = lambda call: too_high if call.body["max_tokens"] > 8192 else "So."
    assert ((await ask(gateway, server.seat("deepseek"))).text, len(server.calls)) == ("So.", 2)


async def test_summaries_are_asked_for_where_they_cost_nothing_more(gateway, server):
    for model in ("anthropic/claude-sonnet-5", "anthropic/claude-sonnet-4-5", "gemini/m"):
        await ask(gateway, server.seat(*model.split("/")))
    thinks, old, gemini = (call.body for call in server.calls)
    assert (thinks["thinking"]["display"], "thinking" in old) == ("summarized", False)
    assert gemini["generationConfig"]["thinkingConfig"] == {"includeThoughts": True}
    server.respond = lambda call: (
        Fail(400, "adaptive thinking is not supported") if "thinking" in call.body else "So."
    )
    assert (await ask(gateway, server.seat("anthropic"))).text == "So."


@pytest.mark.parametrize("seat", [{"provider": "anthropic"}, {"provider": "openai", "api": "responses"}])
async def test_an_open_thinking_block_is_not_silence(gateway, server, seat):
    server.respond = lambda call: Say("So.", reasoning=" ", rate=4)
    # The first piece ends just inside the thinking block, and the next comes after the timeout.
    server.split = lambda data: re.split(
        rb"(?=event: (?:content_block_delta|response.reasoning))", data, maxsplit=1
    )
    assert (await ask(gateway, server.seat(**seat, timeout=0.15))).text == "So."


async def test_whitespace_alone_is_no_progress(gateway, server):
    server.respond = lambda call: Say([" "] * 500, rate=100)
    assert (await ask(gateway, server.seat("deepseek", timeout=0.1))).fault.kind == "timeout"


@pytest.mark.parametrize(
    "words",
    [
        "This API key is not scoped to a workspace, so this request must name one.",
        "anthropic-workspace-id is required when authenticating with an identity-linked API key",
    ],
)
async def test_an_anthropic_key_that_spans_workspaces(gateway, server, closed, monkeypatch, words):
    server.respond = lambda call: (
        "So." if call.headers.get("anthropic-workspace-id") == "wrk_1" else Fail(400, words)
    )
    server.pages = {"/models": Fail(400, words)}
    monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    assert "ANTHROPIC_WORKSPACE_ID" in (await discovered("anthropic")).problem
    with pytest.raises(UsageError, match="ANTHROPIC_WORKSPACE_ID"):
        await ready(gateway, server.seat("anthropic"))
    assert (await ask(gateway, server.seat("anthropic", check_model=False))).fault.kind == "key"
    monkeypatch.setenv("ANTHROPIC_WORKSPACE_ID", "wrk_1")
    assert (await ask(gateway, server.seat("anthropic", check_model=False))).text == "So."


async def suggested(server, monkeypatch, provider, listing):
    server.pages = {"/models": Raw(listing)}
    monkeypatch.setenv(PRESETS[provider].variable, server.url)
    monkeypatch.setenv(PRESETS[provider].keys[0], KEY)
    return [model.partition("/")[2] for model in AvailableModels(await discover()).suggested(3)]


async def test_one_key_gives_three_different_priced_current_models(server, closed, monkeypatch):
    names = (
        "gpt-5.4-mini gpt-5.4-mini-2026-03-17 chat-latest gpt-5.4 gpt-5.4-2026-03-05 gpt-5.2 gpt-9-kestrel"
    )
    models = [{"id": name, "created": 1_773_000_000} for name in names.split()]
    models += [{"id": "gpt-4o", "created": 1_715_000_000}, {"id": "gpt-5.5", "shutdown_date": "2020-01-01"}]
    assert await suggested(server, monkeypatch, "openai", {"data": models}) == [
        "gpt-5.4",
        "gpt-5.2",
        "gpt-5.4-mini",
    ]


async def test_a_gemini_model_that_does_not_chat_is_not_suggested(server, closed, monkeypatch):
    methods = {
        "gemini-2.5-pro": "generateContent",
        "gemini-2.5-flash": "bidiGenerateContent",
        "aqa": "generateAnswer",
    }
    models = [
        {"name": f"models/{name}", "supportedGenerationMethods": [way]} for name, way in methods.items()
    ]
    assert await suggested(server, monkeypatch, "gemini", {"models": models}) == ["gemini-2.5-pro"] * 3


@pytest.mark.parametrize(
    "rejection",
    [
        Fail(404, "This model is only supported in v1/responses and not in v1/chat/completions."),
        Fail(404, "This is not a chat model and thus not supported in the v1/chat/completions endpoint."),
        Fail(
            400,
            "Function tools with reasoning_effort are not supported for m. Please use /v1/responses instead.",
        ),
    ],
)
async def test_a_model_that_needs_responses_gets_it_from_then_on(gateway, server, rejection):
    server.respond = lambda call: "So." if call.dialect == "responses" else rejection
    for _ in range(2):
        reply = await ask(gateway, server.seat("openai", effort="high"), tools=TOOLS)
        assert (reply.text, reply.dropped, reply.usage.input_tokens) == ("So.", (), 100)
    assert [call.path for call in server.calls] == ["/v1/chat/completions", "/v1/responses", "/v1/responses"]


@pytest.mark.parametrize(
    ("details", "small"),
    [
        ({"details": {"parameter_size": "70.6B"}}, False),
        ({"model_info": {"general.parameter_count": 8_030_261_248}, "parameters": "num_ctx 4096"}, False),
        ({"details": {"parameter_size": "361.82M"}, "capabilities": ["thinking"]}, True),
    ],
)
async def test_an_ollama_model_is_small_by_its_parameter_count(gateway, server, details, small):
    server.models, server.pages = ["m"], {"/api/show": Raw(details)}
    await ask(gateway, seat := await ready(gateway, server.seat("ollama")))
    assert (is_small(seat), server.calls[0].body["options"]["num_ctx"]) == (small, 16_384)


def test_of_the_built_in_models_only_the_large_one_is_not_small():
    seats = [complete(SeatSpec(model=f"local/{name}")) for name in ("tiny", "small", "medium", "large")]
    assert list(map(is_small, seats)) == [True, True, True, False]


@pytest.mark.parametrize("listed", [True, False])
async def test_a_gemini_preview_goes_to_the_beta(gateway, server, listed):
    stable, preview = {"name": "models/stable"}, {"name": "models/preview"}
    pages = {"/v1/models": Raw({"models": [stable]}), "/v1beta/models": Raw({"models": [stable, preview]})}
    server.pages = pages if listed else {}
    server.respond = lambda call: (
        Fail(404, "Not found for API version v1") if "/v1/models/pre" in call.path else "So."
    )
    assert [(await ask(gateway, server.seat("gemini", name))).text for name in ("preview", "stable")] == [
        "So."
    ] * 2
    assert (len(server.calls), server.calls[-1].path[:4]) == (2 if listed else 3, "/v1/")


@pytest.mark.parametrize(("provider", "status"), [("groq", 413), ("openai", 429)])
async def test_a_minutes_allowance_is_taken_as_the_window(database, gateway, server, provider, status):
    def respond(call):
        asked = len(json.dumps(call.messages)) // 4 + call.body["max_completion_tokens"]
        words = f"Request too large for model `m` on tokens per minute (TPM): Limit 8000, Requested {asked}."
        return Fail(status, words, code="rate_limit_exceeded") if asked > 8000 else say("So.")

    server.respond = respond
    spec = session_spec(seats=[server.seat(provider)] * 2, question="Is it so? " * 2000, max_exchanges=2)
    state = await run(database, spec, gateway)
    assert all(turn.ok for turn in state.turns.values())
    assert {(seat.spec.context, is_small(seat.spec)) for seat in state.seats.values()} == {(8000, False)}


@pytest.mark.parametrize(
    ("provider", "mark", "marked"),
    [
        ("anthropic", "cache_control", "SB"),
        ("openrouter", "cache_control", "SB"),
        ("azure", "prompt_cache_breakpoint", "SAB"),
    ],
)
async def test_only_what_repeats_is_marked_for_the_cache(gateway, server, provider, mark, marked):
    turns = [Part("earlier", name, after="\n", stable=name == "B") for name in "AB"]
    parts = (
        Part("source", "S" * 5000, stable=True),
        *turns,
        Part("source", "Excerpts"),
        Part("text", "Task"),
    )
    await ask(gateway, server.seat(provider), Prompt(messages=[Message("user", parts)]))
    blocks = server.calls[0].messages[0]["content"]
    assert [block["text"][0] for block in blocks] == list("SABE")
    assert [block["text"][0] for block in blocks if mark in block] == list(marked)


@pytest.mark.parametrize("api", ["chat", "responses"])
@pytest.mark.parametrize("provider", ["openai", "azure"])
async def test_openai_is_told_not_to_store_or_to_cache_unasked(gateway, server, provider, api):
    await ask(gateway, server.seat(provider, api=api))
    body = server.calls[0].body
    assert (body["store"], body["prompt_cache_options"]) == (False, {"mode": "explicit"})


async def test_a_rejected_temperature_is_dropped_and_the_record_says_so(database, gateway, server):
    words = "Unsupported value: 'temperature' does not support 0.2 with this model."
    server.respond = lambda call: Fail(400, words) if "temperature" in call.body else say("So.")
    spec = session_spec(seats=[server.seat("openai", temperature=0.2)] * 2, max_exchanges=2)
    state = await run(database, spec, gateway)
    assert (state.turns["T1"].ok, "without temperature" in state.turns["T1"].dropped_note) == (True, True)
    assert sum("temperature" in call.body for call in server.calls) == 1
    assert {seat.spec.temperature for seat in database.load(state.id).seats.values()} == {None}


@pytest.mark.parametrize("finish", [{}, {"finish_reason": ""}, {"finish_reason": None}])
async def test_a_whole_reply_with_no_finish_reason_is_complete(gateway, server, finish):
    server.respond = lambda call: Raw({"choices": [{"message": {"content": "So."}, **finish}]})
    assert (await ask(gateway, server.seat())).ending == "stop"


@pytest.mark.parametrize("reason", ["ESCALATION", "PUP_LIMITED_DISABLED", "MODEL_ARMOR"])
async def test_geminis_other_refusals_are_not_retried(gateway, server, reason):
    server.respond = lambda call: Say("", ending=reason)
    reply = await ask(gateway, server.seat("gemini"))
    assert (reply.ending, reply.fault.retryable) == ("refused", False)


async def test_llama_cpp_is_found_on_its_older_port(gateway, server, closed, monkeypatch):
    preset = PRESETS["llamacpp"]
    assert preset.older_address.endswith(":8080/v1")
    monkeypatch.setitem(
        PRESETS, "llamacpp", replace(preset, address=closed, older_address=f"{server.url}/v1")
    )
    monkeypatch.delenv(preset.variable)
    server.models = ["m"]
    assert (await discovered("llamacpp")).models == ("m",)
    assert (await ask(gateway, SeatSpec(model="llamacpp/m"))).ending == "stop"
