"""Tool loops, images, cache marks and effort, in every dialect."""

import json

import pytest

from naysay.config.models import Price
from naysay.session.parts import Message, Part
from naysay.session.values import Prompt
from support.calls import KEY, PROMPT, TOOLS, answered, ask, calls_in, ready
from support.servers import Fail, Raw, Say
from support.streams import SIGNATURE

WAYS = ("compat", "openai", "responses", "anthropic", "gemini", "ollama")
PIXELS = "iVBORw0KGgo="
FIGURE = Part("image", "Figure 1", media_type="image/png", data=PIXELS)
WITH_FIGURE = Prompt(messages=[Message("user", (FIGURE, Part("text", "Is it so?")))])
TWO_CALLS = Say("Adding.", reasoning="Hm.", calls=[("add", {"a": 1}), ("add", {"a": "数"})])


def seat_for(server, way, **fields):
    return server.seat("openai", api=way, **fields) if way == "responses" else server.seat(way, **fields)


def sent(server):
    return json.dumps(server.calls[-1].body)


def chunk(**delta):
    return f"data: {json.dumps({'choices': [{'delta': delta}]})}\n\n".encode()


@pytest.mark.parametrize("way", WAYS)
async def test_parallel_calls_go_back_with_their_reasoning_and_results(gateway, server, way):
    server.respond = lambda call: TWO_CALLS if call.tools else Say("Three.")
    seat = seat_for(server, way)
    reply = await ask(gateway, seat, tools=TOOLS)
    assert (reply.ending, reply.reasoning, reply.text) == ("stop", "Hm.", "Adding.")
    assert [(call.name, json.loads(call.text)) for call in calls_in(reply)] == TWO_CALLS.calls
    assert len({call.call_id for call in calls_in(reply)} - {""}) == 2
    last = await ask(gateway, seat, answered(PROMPT, reply, "1", "2"), tools=TOOLS, must_answer=True)
    assert (last.text, server.calls[1].results) == ("Three.", ["1", "2"])
    assert "Hm." in sent(server) and "Adding." in sent(server)
    assert sent(server).count(SIGNATURE) == (way in ("responses", "anthropic", "gemini"))
    assert ("tools" in server.calls[1].body) == (way != "ollama")


@pytest.mark.parametrize("way", WAYS)
async def test_a_call_that_was_cut_short_is_not_made(gateway, server, way):
    server.respond = lambda call: Say("", calls=[("add", {"a": 1})], ending="length")
    reply = await ask(gateway, seat_for(server, way), tools=TOOLS)
    assert (reply.ending, calls_in(reply)) == ("length", [])


@pytest.mark.parametrize("way", WAYS[1:])
async def test_another_dialects_signatures_are_not_sent(gateway, server, way):
    server.respond = lambda call: TWO_CALLS
    reply = await ask(gateway, server.seat("gemini" if way == "anthropic" else "anthropic"), tools=TOOLS)
    await ask(gateway, seat_for(server, way), answered(PROMPT, reply, "1", "2"), tools=TOOLS)
    assert SIGNATURE not in sent(server) and server.calls[1].results == ["1", "2"]
    assert ("skip_thought_signature_validator" in sent(server)) == (way == "gemini")


async def test_broken_arguments_reach_the_engine_and_go_back_as_json(gateway, server):
    server.respond = lambda call: Say("<think>Hm.</think>So.", calls=[("add", f'{{"a": {KEY}'), ("add", "")])
    reply = await ask(gateway, server.seat("openai"), tools=TOOLS)
    assert [call.text for call in calls_in(reply)] == ['{"a": [key hidden]', "{}"]
    assert (reply.reasoning, reply.text) == ("Hm.", "So.")
    await ask(gateway, server.seat("openai"), answered(PROMPT, reply, "no", "no"), tools=TOOLS)
    said = server.calls[1].messages[2]
    assert [call["function"]["arguments"] for call in said["tool_calls"]] == ["{}", "{}"]
    assert said["content"] == "<think>Hm.</think>So."


@pytest.mark.parametrize("index", [{}, {"index": 0}])
async def test_calls_that_share_an_index_or_have_none_stay_apart(gateway, server, index):
    signed = {"extra_content": {"google": {"thought_signature": SIGNATURE}}}
    frames = [
        chunk(tool_calls=[{**index, "id": "x", "function": {"name": "add", "arguments": '{"a"'}, **signed}]),
        chunk(tool_calls=[{**index, "function": {"arguments": ": 1}"}}]),
        chunk(tool_calls=[{**index, "id": "y", "function": {"name": "add", "arguments": {"a": 2}}}]),
    ]
    server.respond = lambda call: Raw(b"".join(frames) + b"data: [DONE]\n\n")
    reply = await ask(gateway, server.seat(), tools=TOOLS)
    assert [(call.call_id, call.text) for call in calls_in(reply)] == [("x", '{"a": 1}'), ("y", '{"a": 2}')]
    await ask(gateway, server.seat(), answered(PROMPT, reply, "1", "2"), tools=TOOLS)
    assert server.calls[1].messages[2]["tool_calls"][0].items() >= signed.items()


async def test_openrouters_reasoning_details_go_back_whole(gateway, server):
    detail = {"type": "reasoning.text", "index": 0}
    frames = [chunk(reasoning=text, reasoning_details=[detail | {"text": text}]) for text in ("H", "m.")]
    frames += [chunk(reasoning_details=[detail | {"signature": SIGNATURE}])]
    frames += [chunk(tool_calls=[{"index": 0, "id": "x", "function": {"name": "add", "arguments": "{}"}}])]
    server.respond = lambda call: Raw(b"".join(frames) + b"data: [DONE]\n\n")
    reply = await ask(gateway, server.seat("openrouter"), tools=TOOLS)
    await ask(gateway, server.seat("openrouter"), answered(PROMPT, reply, "1"), tools=TOOLS)
    details = server.calls[1].messages[2]["reasoning_details"]
    assert details == [detail | {"text": "Hm.", "signature": SIGNATURE}]


@pytest.mark.parametrize(
    ("way", "rejection"),
    [
        ("ollama", Raw({"error": "registry.ollama.ai/library/m:latest does not support tools"}, 400)),
        ("compat", Fail(400, '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser')),
        ("compat", Fail(500, "tools param requires --jinja flag")),
        ("openrouter", Fail(404, "No endpoints found that support tool use.")),
        ("gemini", Fail(400, "Function calling is not enabled for models/m")),
    ],
)
async def test_a_server_that_rejects_tools_is_asked_without_them_from_then_on(
    gateway, server, way, rejection
):
    server.respond = lambda call: rejection if "tools" in call.body else Say("So.")
    call, result = Part("tool_call", "{}", name="add", call_id="x"), Part("tool_result", "42", call_id="x")
    midway = Prompt(messages=[*PROMPT.messages, Message("assistant", (call,)), Message("tool", (result,))])
    for prompt in (PROMPT, midway):
        reply = await ask(gateway, server.seat(way), prompt, tools=TOOLS)
        assert (reply.text, reply.dropped) == ("So.", ("tools",))
    assert (len(server.calls), server.calls[2].results, "42" in server.calls[2].prompt) == (3, [], True)


@pytest.mark.parametrize("way", WAYS)
async def test_an_image_is_sent_until_the_server_rejects_it(gateway, server, way):
    assert (await ask(gateway, seat_for(server, way), WITH_FIGURE)).dropped == ()
    assert PIXELS in sent(server) and "Figure 1" in server.calls[0].prompt
    server.respond = lambda call: (
        Fail(400, "image input is not supported") if PIXELS in sent(server) else "So."
    )
    reply = await ask(gateway, seat_for(server, way), WITH_FIGURE)
    assert (reply.text, reply.dropped) == ("So.", ("images",))
    assert "An image is left out" in server.calls[-1].prompt


async def test_the_server_says_whether_a_seat_sees_and_the_seat_may_overrule_it(gateway, server):
    server.models, server.pages = ["m"], {"/api/show": Raw({"capabilities": ["completion"]})}
    price = Price(input=1, output=0)
    blind, sighted = [
        await ready(gateway, server.seat("ollama", price=price, images=i)) for i in (None, True)
    ]
    assert (blind.sees_images, sighted.sees_images) == (False, True)
    assert gateway.worst_case(sighted, WITH_FIGURE) - gateway.worst_case(blind, WITH_FIGURE) > 0.005
    assert (await ask(gateway, blind, WITH_FIGURE)).dropped == ("images",)
    assert PIXELS not in sent(server)


@pytest.mark.parametrize(
    ("way", "model", "effort", "field"),
    [
        ("openai", "m", "high", '"reasoning_effort": "high"'),
        ("responses", "m", "low", '"reasoning": {"effort": "low", "summary": "auto"}'),
        ("openrouter", "m", "high", '"reasoning": {"effort": "high"}'),
        ("deepseek", "m", "none", '"thinking": {"type": "disabled"}'),
        ("anthropic", "m", "minimal", '"output_config": {"effort": "low"}'),
        ("anthropic", "m", "none", '"thinking": {"type": "disabled"}'),
        ("gemini", "gemini-3-pro", "low", '"thinkingLevel": "LOW"'),
        ("gemini", "gemini-2.5-pro", "low", '"thinkingBudget": 1024'),
        ("ollama", "m", "high", '"think": "high"'),
        ("ollama", "m", "none", '"think": false'),
    ],
)
async def test_effort_goes_in_the_providers_own_field_unless_it_is_rejected(
    gateway, server, way, model, effort, field
):
    await ask(gateway, seat_for(server, way, model=model, effort=effort))
    assert field in sent(server)
    server.respond = lambda call: Fail(400, f"Unsupported: {field}") if field in sent(server) else "So."
    reply = await ask(gateway, seat_for(server, way, model=model, effort=effort))
    assert (reply.text, reply.dropped) == ("So.", ("effort",))
