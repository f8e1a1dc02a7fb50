"""Where providers of one dialect differ."""

import json

import pytest

from naysay.config.models import Price
from naysay.session.values import Usage
from support.calls import SCHEMA, ask
from support.servers import Raw, Say

DONE = b"data: [DONE]\n\n"


def events(*frames):
    return b"".join(f if isinstance(f, bytes) else f"data: {json.dumps(f)}\n\n".encode() for f in frames)


def delta(finish=None, **fields):
    return {"choices": [{"delta": fields, "finish_reason": finish}]}


async def read(gateway, server, provider, *frames):
    server.respond = lambda call: Raw(events(*frames))
    return await ask(gateway, server.seat(provider))


async def test_openrouter_reports_its_charge_and_keeps_to_the_pinned_host(gateway, server):
    server.respond = lambda call: Say(cost=0.0123)
    extra = {"provider": {"data_collection": "deny"}}
    seat = server.seat("openrouter", "x/y", upstream="Fireworks", price=Price(input=1, output=1), extra=extra)
    reply = await ask(gateway, seat)
    assert (reply.cost_usd, reply.upstream) == (0.0123, "Fireworks")
    body = server.calls[0].body
    assert body["provider"] == {"order": ["Fireworks"], "allow_fallbacks": False, "data_collection": "deny"}
    assert body["plugins"] == [{"id": "context-compression", "enabled": False}]


async def test_openrouters_fee_is_added_to_what_the_users_own_key_paid(gateway, server):
    usage = {
        "prompt_tokens": 1,
        "cost": 0.25,
        "is_byok": True,
        "cost_details": {"upstream_inference_cost": 5},
    }
    reply = await read(gateway, server, "openrouter", delta("stop", content="Hi"), {"usage": usage}, DONE)
    assert reply.cost_usd == 5.25


async def test_an_error_after_the_finish_reason_still_counts(gateway, server):
    frames = [b": OPENROUTER PROCESSING\n\n", delta("stop", content="Hi"), {"error": {"code": 502}}, DONE]
    assert (await read(gateway, server, "openrouter", *frames)).ending == "error"


async def test_mistral_sends_content_as_a_list(gateway, server):
    parts = [{"type": "thinking", "thinking": [{"text": "Hm"}]}, {"type": "text", "text": "Hi"}]
    reply = await read(gateway, server, "mistral", delta(content=parts), delta("stop"), DONE)
    assert (reply.text, reply.reasoning) == ("Hi", "Hm")
    assert "stream_options" not in server.calls[0].body


async def test_groq_keeps_usage_apart_and_does_not_stream_a_record(gateway, server):
    last = {**delta("stop"), "x_groq": {"usage": {"prompt_tokens": 7, "completion_tokens": 2}}}
    assert (await read(gateway, server, "groq", delta(content="Hi"), last, DONE)).usage == Usage(7, 2)
    whole = {"choices": [{"message": {"content": "{}"}, "finish_reason": "stop"}]}
    server.respond = lambda call: Raw(json.dumps(whole, indent=2).encode())
    reply = await ask(gateway, server.seat("groq"), schema=SCHEMA)
    assert (reply.ending, reply.text, server.calls[1].body["stream"]) == ("stop", "{}", False)


async def test_reasoning_that_is_counted_only_in_the_total_is_output(gateway, server):
    usage = {"prompt_tokens": 35, "completion_tokens": 12, "total_tokens": 109, "cost_in_usd_ticks": 10**8}
    reply = await read(gateway, server, "xai", delta("stop", content="Hi"), {"usage": usage}, DONE)
    assert (reply.usage, reply.cost_usd) == (Usage(35, 74, reasoning_tokens=62), 0.01)


async def test_deepseek_is_asked_for_any_object(gateway, server):
    await ask(gateway, server.seat("deepseek"), schema=SCHEMA)
    assert server.calls[0].body["response_format"] == {"type": "json_object"}


async def test_azures_filter_frames_are_not_mistaken_for_text_or_a_model(gateway, server):
    frames = [{"choices": [], "model": ""}, {**delta("stop", content="Hi"), "model": "gpt"}]
    reply = await read(gateway, server, "azure", *frames, {"choices": [{"index": 0}], "model": ""}, DONE)
    assert (reply.ending, reply.text, reply.served) == ("stop", "Hi", "gpt")


async def test_a_refusal_in_its_own_field_is_no_answer(gateway, server):
    reply = await read(gateway, server, "openai", delta(refusal="I cannot."), delta("stop"), DONE)
    assert (reply.ending, reply.text) == ("refused", "I cannot.")


async def test_a_prompt_that_gemini_blocks_is_refused_with_the_reason(gateway, server):
    reply = await read(gateway, server, "gemini", {"promptFeedback": {"blockReason": "OTHER"}})
    assert (reply.ending, "OTHER" in reply.fault.message) == ("refused", True)


@pytest.mark.parametrize(
    "frames",
    [
        [b'data: {"choices":\ndata: [{"delta": {"content": "Hi"}}]}\n\n', DONE],
        [b"\xef\xbb\xbf" + events(delta(content="Hi")), b"data: ping\n\n", b"data:[DONE]"],
        [events(delta(content="H"))[:-1], events(delta("stop", content="i"))[:-2]],
        [events(delta(content="Hi"), delta("stop")).replace(b"\n", b"\r")],
    ],
    ids=["an event of two lines", "a BOM and a ping", "no blank lines", "bare CR"],
)
async def test_loose_event_streams_are_read(gateway, server, frames):
    reply = await read(gateway, server, "compat", *frames)
    assert (reply.ending, reply.text) == ("stop", "Hi")


async def test_a_reply_with_a_hole_in_it_is_not_whole(gateway, server):
    frames = [delta(content="It is "), b'data: {"choices": [{"delta": {"content": "not \n\n']
    assert (await read(gateway, server, "compat", *frames, delta("stop", content="so"), DONE)).ending == "cut"


async def test_ollama_is_told_its_window_and_not_to_cut(gateway, server):
    await ask(gateway, server.seat("ollama", context=2048, temperature=0, extra={"options": {"seed": 1}}))
    body = server.calls[0].body
    assert body["options"] == {"num_ctx": 2048, "num_predict": 512, "temperature": 0, "seed": 1}
    assert (body["truncate"], body["shift"]) == (False, False)


async def test_anthropic_gets_a_temperature_only_under_the_version_that_has_one(gateway, server):
    await ask(gateway, server.seat("anthropic", temperature=0.2))
    await ask(gateway, server.seat("anthropic", temperature=0.2, api_version="2023-06-01"))
    new, old = server.calls
    assert ("temperature" in new.body, old.body["temperature"]) == (False, 0.2)
    assert (old.headers["anthropic-version"], "x-api-key" in old.headers) == ("2023-06-01", True)


@pytest.mark.parametrize(
    ("provider", "path", "answer"),
    [
        ("compat", "/v1/embeddings", {"data": [{"embedding": [1, 0.5]}]}),
        ("ollama", "/api/embed", {"embeddings": [[1, 0.5]]}),
        ("gemini", "/v1/models/m:batchEmbedContents", {"embeddings": [{"values": [1, 0.5]}]}),
    ],
)
async def test_an_embedding_is_a_vector_or_a_fault(gateway, server, provider, path, answer):
    answers = [Raw(answer), Raw({"data": []}), Raw({}, 503)]
    server.respond = lambda call: answers[call.number]
    good, empty, down = [await gateway.embed(server.seat(provider), "text") for _ in answers]
    assert (good.ending, good.vector, server.calls[0].path) == ("stop", (1, 0.5), path)
    assert (empty.ending, empty.fault.retryable, down.fault.retryable) == ("error", False, True)


@pytest.mark.parametrize(
    ("model", "path", "version", "used"),
    [("m-latest", "", None, "v1beta"), ("m", "/v1beta", None, "v1beta"), ("m", "/v1", "v1alpha", "v1alpha")],
)
async def test_geminis_other_versions_can_be_reached(gateway, server, model, path, version, used):
    await ask(gateway, server.seat("gemini", model, base_url=server.url + path, api_version=version))
    assert [call.path.partition("/models")[0] for call in server.requests] == [f"/{used}"] * 2


async def test_anthropic_has_no_embeddings(gateway, server):
    reply = await gateway.embed(server.seat("anthropic"), "text")
    assert (reply.ending, reply.cost_usd, server.requests) == ("error", 0, [])
