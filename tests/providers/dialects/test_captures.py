"""Bodies captured from a real Ollama and a real llama.cpp."""

import json

import pytest

from naysay.session.values import Prompt
from support.calls import ask
from support.servers import Raw
from support.shared import shared_data


async def replay(gateway, server, name, status=200, words=600):
    data = shared_data(f"streams/{name}").read_bytes()
    server.respond = lambda call: Raw(data, status)
    server.split = lambda whole: [whole[at : at + 97] for at in range(0, len(whole), 97)]
    return data, await ask(gateway, server.seat(), Prompt("", "word " * words))


@pytest.mark.parametrize(
    ("name", "ending", "tokens"),
    [
        ("llamacpp_normal", "stop", None),
        ("llamacpp_usage", "stop", (40, 23, 39)),
        ("llamacpp_length", "length", None),
        ("llamacpp_json_schema", "stop", (40, 112, 39)),
        ("llamacpp_json_schema_length", "length", None),
        ("ollama_normal", "stop", None),
        ("ollama_usage", "stop", (19, 38, 0)),
        ("ollama_length", "length", None),
        ("ollama_json_schema", "stop", (19, 47, 0)),
        ("ollama_json_schema_length", "length", None),
    ],
)
async def test_a_captured_stream_is_read_right(gateway, server, name, ending, tokens):
    data, reply = await replay(gateway, server, f"{name}.sse")
    frames = [json.loads(line[6:]) for line in data.splitlines() if line.startswith(b"data: {")]
    text = "".join(choice["delta"].get("content") or "" for frame in frames for choice in frame["choices"])
    usage = reply.usage and (
        reply.usage.input_tokens,
        reply.usage.output_tokens,
        reply.usage.cache_read_tokens,
    )
    assert (reply.text, reply.ending, usage, reply.fault, reply.cost_usd) == (
        text,
        ending,
        tokens,
        None,
        None,
    )
    assert (reply.served, reply.fingerprint) == (frames[0]["model"], frames[0]["system_fingerprint"])


@pytest.mark.parametrize(
    ("name", "status", "kind", "window"),
    [
        ("llamacpp_bad_model.error.json", 400, "model", None),
        ("ollama_bad_model.error.json", 404, "model", None),
        ("llamacpp_context_overflow.error.json", 400, "overflow", 256),
        ("llamacpp_context_overflow.error.json", 500, "overflow", 256),
        ("ollama_context_overflow.sse", 200, "overflow", 256),
    ],
)
async def test_a_captured_failure_is_final_and_named(gateway, server, name, status, kind, window):
    _, reply = await replay(gateway, server, name, status)
    fault = reply.fault
    assert (reply.ending, fault.kind, fault.context, fault.retryable) == ("error", kind, window, False)


async def test_a_prompt_that_ollama_read_whole_is_no_overflow(gateway, server):
    _, reply = await replay(gateway, server, "ollama_context_overflow.sse", words=200)
    assert (reply.ending, reply.fault) == ("length", None)
