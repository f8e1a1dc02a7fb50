"""The providers' own SDKs read the same tool calls as we do, and send the same next round."""

import base64
import json

import pytest

from naysay.session.parts import Message, Part
from naysay.session.values import Prompt
from support.calls import KEY, TOOLS, answered, ask, calls_in
from support.servers import Say

(TOOL,) = TOOLS
FUNCTION = {"name": TOOL.name, "description": TOOL.description, "parameters": TOOL.parameters}
PIXELS = "iVBORw0KGgo="
URL = f"data:image/png;base64,{PIXELS}"
PROMPT = Prompt(
    messages=[Message("user", (Part("text", "Add."), Part("image", media_type="image/png", data=PIXELS)))]
)


async def with_chat(url):
    from openai import AsyncOpenAI
    from openai.lib.streaming.chat import ChatCompletionStreamState

    content = [{"type": "text", "text": "Add."}, {"type": "image_url", "image_url": {"url": URL}}]
    messages, state = [{"role": "user", "content": content}], ChatCompletionStreamState()
    asked = {"model": "m", "tools": [{"type": "function", "function": FUNCTION}], "stream": True}
    async with AsyncOpenAI(base_url=f"{url}/v1", api_key=KEY) as client:
        async for chunk in await client.chat.completions.create(messages=messages, **asked):
            state.handle_chunk(chunk)
        said = state.get_final_completion().choices[0].message.model_dump(exclude_none=True)
        for call in said["tool_calls"]:
            del call["index"]
        messages += [
            said,
            *({"role": "tool", "tool_call_id": c["id"], "content": "1"} for c in said["tool_calls"]),
        ]
        await (await client.chat.completions.create(messages=messages, tool_choice="none", **asked)).close()


async def with_responses(url):
    from openai import AsyncOpenAI

    image = {"type": "input_image", "image_url": URL, "detail": "auto"}
    items = [{"role": "user", "content": [{"type": "input_text", "text": "Add."}, image]}]
    asked = {"model": "m", "tools": [{"type": "function", **FUNCTION, "strict": False}]}
    async with AsyncOpenAI(base_url=f"{url}/v1", api_key=KEY) as client:
        async with client.responses.stream(input=items, **asked) as stream:
            output = (await stream.get_final_response()).output
        items += [item.model_dump(exclude_none=True) for item in output]
        items += [{"type": "function_call_output", "call_id": c.call_id, "output": "1"} for c in output[2:]]
        await (await client.responses.create(input=items, tool_choice="none", stream=True, **asked)).close()


async def with_anthropic(url):
    from anthropic import AsyncAnthropic

    image = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": PIXELS}}
    messages = [{"role": "user", "content": [{"type": "text", "text": "Add."}, image]}]
    tool = {"name": TOOL.name, "description": TOOL.description, "input_schema": TOOL.parameters}
    asked = {"model": "m", "max_tokens": 100, "tools": [tool]}
    async with AsyncAnthropic(base_url=url, api_key=KEY) as client:
        async with client.messages.stream(messages=messages, **asked) as stream:
            content = [
                block.model_dump(exclude_none=True) for block in (await stream.get_final_message()).content
            ]
        results = [
            {"type": "tool_result", "tool_use_id": c["id"], "content": "1", "is_error": False}
            for c in content[2:]
        ]
        messages += [{"role": "assistant", "content": content}, {"role": "user", "content": results}]
        await (
            await client.messages.create(
                messages=messages, tool_choice={"type": "none"}, stream=True, **asked
            )
        ).close()


async def with_gemini(url):
    from google import genai
    from google.genai import types

    image = types.Part.from_bytes(data=base64.b64decode(PIXELS), mime_type="image/png")
    contents = [types.Content(role="user", parts=[types.Part(text="Add."), image])]
    declared = {"name": TOOL.name, "description": TOOL.description, "parameters_json_schema": TOOL.parameters}
    config = {"tools": [{"function_declarations": [declared]}]}
    async with genai.Client(api_key=KEY, vertexai=False, http_options={"base_url": url}).aio as client:
        stream = await client.models.generate_content_stream(model="m", contents=contents, config=config)
        parts = [
            part async for chunk in stream for part in chunk.candidates[0].content.parts if part.text != ""
        ]
        results = [types.Part.from_function_response(name="add", response={"output": "1"})] * 2
        contents += [types.Content(role="model", parts=parts), types.Content(role="user", parts=results)]
        config["tool_config"] = {"function_calling_config": {"mode": "NONE"}}
        assert [
            _
            async for _ in await client.models.generate_content_stream(
                model="m", contents=contents, config=config
            )
        ]


SDKS = {"openai": with_chat, "responses": with_responses, "anthropic": with_anthropic, "gemini": with_gemini}


def tool_parts(call):
    fields = [call.path, call.messages, *map(call.body.get, ("tools", "tool_choice", "toolConfig"))]
    # Google's API takes a field's name in either case, and its SDK mixes them.
    written = json.dumps(fields).replace("parameters_json_schema", "parametersJsonSchema")
    written = written.replace("mime_type", "mimeType").replace(
        "function_calling_config", "functionCallingConfig"
    )
    if call.dialect == "gemini":
        # It gave the calls no ids, so ours are made up.
        return json.loads(written, object_hook=lambda fields: {k: v for k, v in fields.items() if k != "id"})
    return json.loads(written.replace("call_2_", "call_0_"))


@pytest.mark.parametrize("way", SDKS)
async def test_the_sdk_sends_the_same_rounds(gateway, server, way):
    server.respond = lambda call: Say(
        "Adding.", reasoning="Hm.", calls=[("add", {"a": 1}), ("add", {"a": 2})]
    )
    await SDKS[way](server.url)
    seat = server.seat("openai", api=way) if way == "responses" else server.seat(way)
    reply = await ask(gateway, seat, PROMPT, tools=TOOLS)
    assert len(calls_in(reply)) == 2
    await ask(gateway, seat, answered(PROMPT, reply, "1", "1"), tools=TOOLS, must_answer=True)
    assert list(map(tool_parts, server.calls[2:])) == list(map(tool_parts, server.calls[:2]))
