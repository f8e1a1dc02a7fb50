"""OpenAI's chat completions, with the accents of the providers and servers that copy it."""

import hashlib
import json
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

from naysay.config.models import Price
from naysay.providers.dialects import openai_frames
from naysay.providers.dialects.base import (
    Chat,
    Json,
    ListedModel,
    PartialReply,
    Post,
    RequestOptions,
    Target,
    count,
    present,
)
from naysay.providers.dialects.content import (
    Segment,
    data_url,
    is_plain,
    of_kind,
    own_fields,
    segmented,
    spoken,
)
from naysay.providers.dialects.openai_frames import dollars, read_totals
from naysay.providers.dialects.schemas import schema_for
from naysay.session.parts import Message, Part
from naysay.session.values import ToolSpec

ENDINGS, read, usage = openai_frames.ENDINGS, openai_frames.read, openai_frames.usage
BREAKPOINT = {"prompt_cache_breakpoint": {"mode": "explicit"}}
_FIRST_PARTY = ("openai", "azure")


def headers(target: Target) -> dict[str, str]:
    return {"api-key": target.key.value} if target.preset.name == "azure" and target.key else target.bearer


def _url(target: Target, path: str) -> str:
    seat = target.seat
    if target.preset.name != "azure":
        return f"{target.address}/{path}"
    if not seat.api_version:
        return f"{target.address}/v1/{path}"
    deployment = "" if path == "models" else f"deployments/{quote(seat.model_id, safe='')}/"
    return f"{target.address}/{deployment}{path}?api-version={quote(seat.api_version, safe='')}"


def chat(target: Target, asked: Chat) -> Post:
    seat, provider, options = target.seat, target.preset.name, asked.options
    form = response_format(asked)
    # Groq cannot stream under a response format.
    stream = not (form and provider == "groq")
    body = present(
        model=seat.model_id,
        messages=_messages(target, asked),
        stream=stream,
        stream_options={"include_usage": True} if stream and options.ask_usage else None,
        temperature=seat.temperature,
        response_format=form,
        tools=[{"type": "function", "function": function(tool)} for tool in asked.tools] or None,
        tool_choice="none" if asked.tools and asked.must_answer else None,
        store=False if provider in _FIRST_PARTY and options.no_store else None,
        **{options.cap_field: seat.max_tokens},
    )
    if provider == "openrouter":
        # It would cut the middle out of a long prompt without saying so.
        body["plugins"] = [{"id": "context-compression", "enabled": False}]
        if seat.upstream:
            body["provider"] = {"order": [seat.upstream], "allow_fallbacks": False}
    return Post(_url(target, "chat/completions"), body | _effort(target) | cache_fields(target, asked))


def function(tool: ToolSpec) -> Json:
    return {"name": tool.name, "description": tool.description, "parameters": tool.parameters}


def _effort(target: Target) -> Json:
    effort, provider = target.seat.effort, target.preset.name
    if effort and provider == "openrouter":
        return {"reasoning": {"effort": effort}}
    if effort == "none" and provider == "deepseek":
        return {"thinking": {"type": "disabled"}}
    return present(reasoning_effort=effort)


def marks_cache(target: Target, options: RequestOptions) -> bool:
    return options.mark_cache and target.preset.name in _FIRST_PARTY


def cache_fields(target: Target, asked: Chat) -> Json:
    """Turn off the implicit breakpoint, which pays to write the whole prompt, whose end never repeats."""
    if not marks_cache(target, asked.options):
        return {}
    start = asked.prompt.system + asked.prompt.user[: asked.prompt.stable]
    key = hashlib.sha256(start.encode()).hexdigest()[:32]
    return {"prompt_cache_options": {"mode": "explicit"}, "prompt_cache_key": key}


def _messages(target: Target, asked: Chat) -> list[Json]:
    routed = asked.options.mark_cache and target.preset.name == "openrouter"
    messages: list[Json] = []
    for message, segments in segmented(asked.prompt, routed or marks_cache(target, asked.options)):
        if message.role == "tool":
            messages += [
                {"role": "tool", "tool_call_id": p.call_id, "content": p.sent} for p in message.parts
            ]
        elif message.role == "assistant":
            messages.append(_assistant(message))
        elif message.role == "system" or is_plain(segments):
            messages.append({"role": message.role, "content": message.text})
        else:
            messages.append({"role": "user", "content": [_content(each, routed) for each in segments]})
    return messages


def _content(segment: Segment, routed: bool) -> Json:
    if routed:
        mark = {"cache_control": {"type": "ephemeral"}} if segment.stable else {}
    else:
        # OpenAI reads its cache only at this request's marks, so the places of earlier ones are marked too.
        mark = BREAKPOINT if segment.repeats else {}
    if segment.image:
        return {"type": "image_url", "image_url": {"url": data_url(segment.image)}, **mark}
    return {"type": "text", "text": segment.text, **mark}


def _assistant(message: Message) -> Json:
    calls, text = [_call(part) for part in of_kind(message, "tool_call")], spoken(message)
    sent: Json = {"role": "assistant", "content": text or (None if calls else "")}
    for part in of_kind(message, "reasoning"):
        own = own_fields(part, "openai")
        if (field := own.pop("field", None)) == "content":
            thinking = {"type": "thinking", "thinking": [{"type": "text", "text": part.text}]}
            sent["content"] = [thinking, {"type": "text", "text": text}] if text else [thinking]
        elif field:
            sent[field] = part.text
        sent |= own
    return sent | present(tool_calls=calls or None)


def _call(part: Part) -> Json:
    called = {"name": part.name, "arguments": part.text}
    try:
        json.loads(part.text)
    except (ValueError, RecursionError):
        # Servers that fill in a chat template reject the whole request otherwise.
        called["arguments"] = "{}"
    return {"id": part.call_id, "type": "function", "function": called, **own_fields(part, "openai")}


def response_format(asked: Chat) -> Json | None:
    constraint = asked.options.constraint
    if form := schema_for(asked.schema, constraint):
        strict = constraint == "portable"
        return {"type": "json_schema", "json_schema": {"name": "record", "strict": strict, "schema": form}}
    return {"type": "json_object"} if asked.schema and constraint == "object" else None


def listing(target: Target) -> str:
    return _url(target, "models")


def listed(document: Any) -> list[ListedModel]:
    return [
        ListedModel(
            name=str(model["id"]),
            aliases=tuple(map(str, model.get("aliases") or ())),
            context=count(model, "context_length", "context_window", "max_model_len", "max_context_length")
            or count(model.get("meta"), "n_ctx"),
            max_tokens=count(model.get("top_provider") or model, "max_completion_tokens"),
            price=_listed_price(model.get("pricing") or {}),
            retires=_date(model.get("shutdown_date") or model.get("expiration_date")),
            released=_date(model.get("created")),
            cuts_prompts=model.get("owned_by") == "library",
            images=_takes_images(model),
            parameters=count(model.get("meta"), "n_params") or None,
        )
        for model in (document if isinstance(document, list) else document["data"] or ())
    ]


def _date(written: Any) -> str | None:
    """An ISO date, from one or from seconds since 1970."""
    if isinstance(written, int | float):
        return datetime.fromtimestamp(written, UTC).date().isoformat() if 0 < written < 2**33 else None
    return str(written) if written else None


def _takes_images(model: Json) -> bool | None:
    """As OpenRouter and Mistral state it."""
    inputs, can = model.get("architecture"), model.get("capabilities")
    if isinstance(inputs, dict) and inputs.get("input_modalities"):
        return "image" in inputs["input_modalities"]
    return bool(can["vision"]) if isinstance(can, dict) and "vision" in can else None


def _listed_price(pricing: Json) -> Price | None:
    """OpenRouter's form, in dollars a token. It gives -1 where the price depends on the routing."""
    prompt, completion, read, write = (
        None if (rate := dollars(pricing.get(name))) is None else round(rate * 1e6, 9)
        for name in ("prompt", "completion", "input_cache_read", "input_cache_write")
    )
    if prompt is None or completion is None:
        return None
    return Price(input=prompt, output=completion, cache_read=read, cache_write=write)


def embedding(target: Target, text: str) -> Post | None:
    return Post(_url(target, "embeddings"), {"model": target.seat.model_id, "input": text})


def vector(document: Json, draft: PartialReply) -> list[float]:
    draft.served = document.get("model")
    read_totals(document, draft)
    return list(document["data"][0]["embedding"])
