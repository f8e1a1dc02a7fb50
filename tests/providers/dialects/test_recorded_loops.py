"""Real tool loops replay, and what we send back is what the provider accepted from another client."""

import base64
import json

import pytest

from support.calls import PROMPT, TOOLS, answered, ask, calls_in
from support.servers import Raw
from support.shared import shared_data

LOOPS = [
    "anthropic-parallel",
    "anthropic-stream",
    "anthropic-thinking",
    "deepseek-reasoning",
    "gemini-parallel-signature",
    "gemini-stream",
    "gemini-stream-signature",
    "groq-stream",
    "mistral",
    "openai-chat-parallel",
    "openai-chat-stream",
    "openai-chat-stream-parallel",
    "openai-responses-parallel",
    "openai-responses-stream",
    "openrouter",
    "openai-responses-stream-reasoning",
    "openai-responses-plain-1",
    "openai-responses-plain-2",
]


def chat_items(body):
    for message in body["messages"]:
        if message["role"] == "tool":
            yield message["tool_call_id"], message["content"]
        elif message["role"] == "assistant":
            calls = [(call["id"], call["function"]) for call in message["tool_calls"]]
            # The other client put Groq's `reasoning` in the text, between tags.
            thought = message.get("reasoning") and f"<think>\n{message['reasoning']}\n</think>"
            yield calls, message.get("content") or thought or "", message.get("reasoning_content")


def anthropic_items(body):
    for message in body["messages"][1:]:
        for block in message["content"]:
            if block["type"] == "tool_result" and isinstance(block["content"], list):
                block = block | {"content": block["content"][0]["text"]}
            yield message["role"], block


def gemini_items(body):
    """The ids are each client's own. The other also wrote signatures in base64's URL-safe alphabet."""
    for content in body["contents"][1:]:
        for part in content["parts"]:
            signature = base64.urlsafe_b64decode(part.get("thoughtSignature", ""))
            said = part.get("functionCall") or part["functionResponse"]
            yield (
                content["role"],
                said["name"],
                said.get("args"),
                [*said.get("response", {}).values()],
                signature,
            )


def responses_items(body):
    for item in body["input"][1:]:
        if item.get("content") != "":
            yield item


def outputs(body):
    if "contents" in body:
        return [
            part["functionResponse"]["response"]["return_value"] for part in body["contents"][-1]["parts"]
        ]
    if "input" in body:
        return [item["output"] for item in body["input"] if "output" in item]
    if body["messages"][-1]["role"] == "user":
        return [block["content"] for _, block in anthropic_items(body) if block["type"] == "tool_result"]
    return [message["content"] for message in body["messages"] if message["role"] == "tool"]


def made_by_the_other_client(item):
    return "pyd_ai_" in repr(item) or "auto_load_" in repr(item)


@pytest.mark.parametrize("name", LOOPS)
async def test_a_recorded_loop_replays(gateway, server, name):
    rounds = json.loads(shared_data(f"tool-loops/{name}.json").read_text())
    provider, api = name.split("-")[0], "responses" if "responses" in name else None
    # The recorder straightened the quotation marks in requests, though not in streams.
    straight = str.maketrans({"\u2019": "'", "\u201c": '\\"', "\u201d": '\\"'})
    server.respond = lambda call: Raw(rounds[call.number]["response"].translate(straight).encode())
    server.split = lambda data: [data[at : at + 211] for at in range(0, len(data), 211)]
    prompt = PROMPT
    for following in [*rounds[1:], None]:
        reply = await ask(gateway, server.seat(provider, api=api), prompt, tools=TOOLS)
        if name == "groq-stream" and len(server.calls) == 1:
            assert (reply.ending, reply.fault.retryable, reply.dropped) == ("error", True, ())
            continue
        assert reply.ending == "stop"
        # That recording counts no tokens.
        assert reply.usage or name == "openai-responses-parallel"
        if following:
            assert calls_in(reply)
            prompt = answered(prompt, reply, *outputs(following["request"])[-len(calls_in(reply)) :])
    assert reply.text or [call.name for call in calls_in(reply)] == ["final_result"]

    bodies = server.calls[-1].body, rounds[-1]["request"]
    items = {"anthropic": anthropic_items, "gemini": gemini_items}.get(provider, chat_items)
    ours, theirs = (list((responses_items if api else items)(body)) for body in bodies)
    theirs = [item for item in theirs if not made_by_the_other_client(item)]
    if name == "deepseek-reasoning":
        # The other client ran a tool of its own, whose result came last.
        ours[1] = theirs[1]
    if name == "openai-responses-stream":
        # The other client then sent the item's id as its call_id.
        assert [item["call_id"] for item in ours] == [ours[0]["call_id"]] * 2
        assert ours[0]["call_id"].startswith("call_") and ours[0]["id"] == theirs[0]["call_id"]
        theirs = [item | {"call_id": ours[0]["call_id"]} for item in theirs]
    if api:
        ours = [{key: mine.get(key) for key in other} for mine, other in zip(ours, theirs, strict=True)]
    assert ours == theirs
