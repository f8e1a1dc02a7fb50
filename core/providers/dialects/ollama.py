"""Ollama's native API. Unlike its `/v1`, it can set the window and refuse a prompt that does not fit."""

import re
from dataclasses import replace
from typing import Any

from naysay.providers.catalog.sizes import parameter_count
from naysay.providers.dialects.base import Chat, Json, ListedModel, PartialReply, Post, Target, count, present
from naysay.providers.dialects.content import arguments, of_kind, own_fields, spoken
from naysay.providers.dialects.openai import function
from naysay.providers.dialects.schemas import schema_for
from naysay.session.parts import Message
from naysay.session.values import Ending, Usage

ENDINGS: dict[str, Ending] = {"stop": "stop", "length": "length"}
# A model's whole window can take more memory than its weights, so this much is asked for by default.
WINDOW = 16_384
_THINK = {"none": False, "minimal": "low", "xhigh": "high", "max": "high"}


def headers(target: Target) -> dict[str, str]:
    return target.bearer


def chat(target: Target, asked: Chat) -> Post:
    seat, constraint = target.seat, asked.options.constraint
    any_object = "json" if asked.schema and constraint == "object" else None
    # There is no tool_choice, so a model that must answer is offered none.
    tools = () if asked.must_answer else asked.tools
    body = present(
        model=seat.model_id,
        messages=[sent for message in asked.prompt.messages for sent in _messages(message)],
        stream=True,
        format=schema_for(asked.schema, constraint) or any_object,
        tools=[{"type": "function", "function": function(tool)} for tool in tools] or None,
        think=seat.effort and _THINK.get(seat.effort, seat.effort),
        options=present(
            num_ctx=seat.context or WINDOW, num_predict=seat.max_tokens, temperature=seat.temperature
        ),
        truncate=False,
        shift=False,
    )
    return Post(f"{target.address}/api/chat", body)


def _messages(message: Message) -> list[Json]:
    if message.role == "tool":
        return [
            {"role": "tool", "content": part.sent, "tool_name": part.name, "tool_call_id": part.call_id}
            for part in message.parts
        ]
    calls = [
        {
            "id": part.call_id,
            "function": {**own_fields(part, "ollama"), "name": part.name, "arguments": arguments(part)},
        }
        for part in of_kind(message, "tool_call")
    ]
    thoughts = [part.text for part in of_kind(message, "reasoning") if not own_fields(part, "markers")]
    images = [part.data for part in of_kind(message, "image")]
    more = present(thinking="".join(thoughts) or None, tool_calls=calls or None, images=images or None)
    return [{"role": message.role, "content": spoken(message), **more}]


def read(frame: Json, draft: PartialReply) -> None:
    if message := frame.get("message"):
        if thinking := message.get("thinking"):
            draft.add("reasoning", "reasoning", thinking)
        if text := message.get("content"):
            draft.add("text", "text", text)
        for call in message.get("tool_calls") or ():
            called = call["function"]
            block = draft.add_arguments(len(draft.blocks), called.get("arguments"))
            block.name, block.call_id = called["name"], call.get("id") or ""
            block.own = present(index=called.get("index"))
    draft.served = frame.get("model") or draft.served
    draft.error = frame.get("error") or draft.error
    if frame.get("done"):
        draft.done, draft.reason, draft.counts = True, frame.get("done_reason"), frame


def usage(counts: Json) -> Usage:
    return Usage(input_tokens=count(counts, "prompt_eval_count"), output_tokens=count(counts, "eval_count"))


def listing(target: Target) -> str:
    return f"{target.address}/api/tags"


def listed(document: Any) -> list[ListedModel]:
    return [
        ListedModel(
            model.get("name") or model["model"],
            parameters=parameter_count((model.get("details") or {}).get("parameter_size")),
        )
        for model in document["models"] or ()
    ]


def details(target: Target) -> Post:
    return Post(f"{target.address}/api/show", {"model": target.seat.model_id})


def described(model: ListedModel, details: Json) -> ListedModel:
    """Add what `details` tells. The window is ours, or a larger one that the model's owner chose."""
    chosen = re.search(r"^num_ctx\s+(\d+)", details.get("parameters") or "", re.MULTILINE)
    wanted = max(WINDOW, int(chosen[1]) if chosen else 0)
    about, can = details.get("model_info") or {}, details.get("capabilities")
    stated = parameter_count((details.get("details") or {}).get("parameter_size"))
    return replace(
        model,
        context=min(wanted, count(about, f"{about.get('general.architecture')}.context_length") or wanted),
        images="vision" in can if can else None,
        parameters=count(about, "general.parameter_count") or stated or model.parameters,
    )


def embedding(target: Target, text: str) -> Post | None:
    return Post(f"{target.address}/api/embed", {"model": target.seat.model_id, "input": text})


def vector(document: Json, draft: PartialReply) -> list[float]:
    draft.served, draft.counts = document.get("model"), document
    return list(document["embeddings"][0])
