"""The providers' own SDKs read our test streams as we do, and ask as we do."""

import hashlib
import json
import random

import pytest

from naysay.providers.dialects.schemas import portable
from naysay.session.parts import Message, Part
from naysay.session.values import Prompt
from support.calls import KEY, PROMPT, SCHEMA, ask
from support.servers import Raw, Say

SAYS = [
    Say('Größe 数据 🙂 "so"\n\nNo.', reasoning="Hm.", cached=30, thought=5),
    Say("It is not", ending="length"),
    Say("", ending="refused"),
]
FORM = portable(SCHEMA)


def in_pieces(data):
    draw, at = random.Random(len(data)), 0
    while at < len(data):
        yield data[at : (at := at + draw.randint(1, 40))]


async def with_openai(url):
    from openai import AsyncOpenAI

    async with AsyncOpenAI(base_url=f"{url}/v1", api_key=KEY) as client:
        stream = await client.chat.completions.create(
            model="m",
            messages=[{"role": "system", "content": PROMPT.system}, {"role": "user", "content": PROMPT.user}],
            stream=True,
            stream_options={"include_usage": True},
            max_completion_tokens=4096,
            store=False,
            prompt_cache_options={"mode": "explicit"},
            prompt_cache_key=hashlib.sha256(PROMPT.system.encode()).hexdigest()[:32],
            response_format={
                "type": "json_schema",
                "json_schema": {"name": "record", "strict": True, "schema": FORM},
            },
        )
        chunks = [chunk async for chunk in stream]
    choices, usage = [choice for chunk in chunks for choice in chunk.choices], chunks[-1].usage
    return (
        "".join(choice.delta.content or "" for choice in choices),
        {"content_filter": "refused"}.get(choices[-1].finish_reason, choices[-1].finish_reason),
        (usage.prompt_tokens, usage.completion_tokens, usage.prompt_tokens_details.cached_tokens),
        chunks[-1].model,
    )


async def with_anthropic(
    url,
):
    from anthropic import AsyncAnthropic

    async with (
        AsyncAnthropic(base_url=url, api_key=KEY) as client,
        client.messages.stream(
            model="m",
            max_tokens=4096,
            system=PROMPT.system,
            thinking={"type": "adaptive", "display": "summarized"},
            messages=[{"role": "user", "content": PROMPT.user}],
            output_config={"format": {"type": "json_schema", "schema": FORM}},
        ) as stream,
    ):
        message = await stream.get_final_message()
    usage = message.usage
    return (
        "".join(block.text for block in message.content if block.type == "text"),
        {"end_turn": "stop", "max_tokens": "length", "refusal": "refused"}[message.stop_reason],
        (
            usage.input_tokens + usage.cache_read_input_tokens,
            usage.output_tokens,
            usage.cache_read_input_tokens,
        ),
        message.model,
    )


async def with_gemini(url):
    from google import genai

    config = {
        "system_instruction": PROMPT.system,
        "max_output_tokens": 4096,
        "thinking_config": {"include_thoughts": True},
        "response_mime_type": "application/json",
        "response_json_schema": FORM,
    }
    async with genai.Client(api_key=KEY, vertexai=False, http_options={"base_url": url}).aio as client:
        stream = await client.models.generate_content_stream(model="m", contents=PROMPT.user, config=config)
        chunks = [chunk async for chunk in stream]
    parts, usage = (
        [p for chunk in chunks for p in chunk.candidates[0].content.parts],
        chunks[-1].usage_metadata,
    )
    output = usage.candidates_token_count + usage.thoughts_token_count
    return (
        "".join(part.text for part in parts if not part.thought),
        {"STOP": "stop", "MAX_TOKENS": "length", "SAFETY": "refused"}[chunks[-1].candidates[0].finish_reason],
        (usage.prompt_token_count, output, usage.cached_content_token_count),
        chunks[-1].model_version,
    )


SDKS = {"openai": with_openai, "anthropic": with_anthropic, "gemini": with_gemini}


def essentials(call):
    names = ("authorization", "x-api-key", "api-key", "x-goog-api-key", "anthropic-version", "content-type")
    # Google's API takes a field's name in either case, and its SDK mixes them.
    body = json.dumps(call.body).replace("include_thoughts", "includeThoughts")
    return call.method, call.path, json.loads(body), [call.headers.get(name) for name in names]


@pytest.mark.parametrize("provider", SDKS)
async def test_the_sdk_asks_the_same_and_reads_the_same(gateway, server, provider):
    server.split = in_pieces
    for say in SAYS:
        server.respond = lambda call, say=say: say
        theirs = await SDKS[provider](server.url)
        ours = await ask(gateway, server.seat(provider, max_tokens=4096), schema=SCHEMA)
        usage = (ours.usage.input_tokens, ours.usage.output_tokens, ours.usage.cache_read_tokens)
        assert (ours.text, ours.ending, usage, ours.served) == theirs
        assert essentials(server.calls[-1]) == essentials(server.calls[-2])


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
async def test_cache_marks_fit_the_sdks_own_types(gateway, server, provider):
    from anthropic.types import TextBlockParam
    from openai.types.chat import ChatCompletionContentPartTextParam, CompletionCreateParams
    from pydantic import TypeAdapter

    parts = (Part("source", "source " * 1000, stable=True), Part("text", "question"))
    await ask(gateway, server.seat(provider), Prompt(messages=[Message("user", parts)]))
    body = server.calls[0].body
    start, rest = body["messages"][0]["content"]
    block = TypeAdapter({"openai": ChatCompletionContentPartTextParam, "anthropic": TextBlockParam}[provider])
    # Validation drops the keys that a type lacks.
    assert block.validate_python(start) == start
    assert (len(start), len(start["text"]), rest) == (3, 7000, {"type": "text", "text": "question"})
    if provider == "openai":
        assert set(body) <= set(CompletionCreateParams.__args__[1].__annotations__)


async def test_azure_is_addressed_as_its_sdk_does(gateway, server):
    from openai import AsyncAzureOpenAI

    async with AsyncAzureOpenAI(azure_endpoint=server.url, api_key=KEY, api_version="2024-10-21") as client:
        stream = await client.chat.completions.create(model="m", messages=[], stream=True)
        assert [chunk async for chunk in stream]
    await ask(gateway, server.seat("azure", api_version="2024-10-21"))
    await ask(gateway, server.seat("azure"))
    theirs, ours, unversioned = server.calls
    assert (ours.path, ours.headers["api-key"]) == (theirs.path, theirs.headers["api-key"])
    assert unversioned.path == "/openai/v1/chat/completions"


async def test_an_embedding_is_read_as_the_sdk_reads_it(gateway, server):
    from openai import AsyncOpenAI

    usage = {"prompt_tokens": 3, "total_tokens": 3}
    server.respond = lambda call: Raw({"data": [{"embedding": [0.5, -1.0]}], "model": "m", "usage": usage})
    async with AsyncOpenAI(base_url=f"{server.url}/v1", api_key=KEY) as client:
        theirs = await client.embeddings.create(model="m", input="text", encoding_format="float")
    ours = await gateway.embed(server.seat("openai"), "text")
    assert (list(ours.vector), ours.usage.input_tokens) == (theirs.data[0].embedding, 3)
    assert server.calls[1].path == server.calls[0].path
    assert server.calls[1].body.items() <= server.calls[0].body.items()


async def test_gemini_is_asked_for_an_embedding_as_its_sdk_asks(gateway, server):
    from google import genai

    server.respond = lambda call: Raw({"embeddings": [{"values": [0.5, -1.0]}]})
    async with genai.Client(api_key=KEY, vertexai=False, http_options={"base_url": server.url}).aio as client:
        theirs = await client.models.embed_content(model="m", contents="text")
    assert list((await gateway.embed(server.seat("gemini"), "text")).vector) == theirs.embeddings[0].values
    assert essentials(server.calls[1]) == essentials(server.calls[0])
