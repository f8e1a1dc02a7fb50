"""OpenAI's chat completions, with the accents of the providers and servers that copy it."""

import hashlib
import math
from typing import Any
from urllib.parse import quote

from naysay.config.models import Price
from naysay.providers.dialects.base import (
    Json,
    ListedModel,
    PartialReply,
    Post,
    RequestOptions,
    Target,
    blocks,
    count,
    messages,
    present,
)
from naysay.providers.dialects.schemas import schema_for
from naysay.session.values import Ending, Prompt, Usage

ENDINGS: dict[str, Ending] = {
    "stop": "stop",
    "eos": "stop",
    "end_turn": "stop",
    "length": "length",
    "model_length": "length",
    "content_filter": "refused",
}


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


def chat(target: Target, prompt: Prompt, schema: Json | None, manner: RequestOptions) -> Post:
    seat, provider = target.seat, target.preset.name
    form = _response_format(schema, manner)
    # Groq cannot stream under a response format.
    stream = not (form and provider == "groq")
    body = present(
        model=seat.model_id,
        messages=messages(prompt),
        stream=stream,
        stream_options={"include_usage": True} if stream and manner.ask_usage else None,
        temperature=seat.temperature,
        response_format=form,
        **{manner.cap_field: seat.max_tokens},
    )
    parts = manner.split(prompt)
    if parts and provider == "openai":
        body["messages"] = messages(prompt, blocks(parts, {"prompt_cache_breakpoint": {"mode": "explicit"}}))
        # The implicit breakpoint would pay to write the whole prompt, whose end never repeats.
        body["prompt_cache_options"] = {"mode": "explicit"}
        body["prompt_cache_key"] = hashlib.sha256((prompt.system + parts[0]).encode()).hexdigest()[:32]
    if provider == "openrouter":
        if parts:
            body["messages"] = messages(prompt, blocks(parts, {"cache_control": {"type": "ephemeral"}}))
        # It would cut the middle out of a long prompt without saying so.
        body["plugins"] = [{"id": "context-compression", "enabled": False}]
        if seat.upstream:
            body["provider"] = {"order": [seat.upstream], "allow_fallbacks": False}
    return Post(_url(target, "chat/completions"), body)


def _response_format(schema: Json | None, manner: RequestOptions) -> Json | None:
    if form := schema_for(schema, manner.constraint):
        strict = manner.constraint == "portable"
        return {"type": "json_schema", "json_schema": {"name": "record", "strict": strict, "schema": form}}
    return {"type": "json_object"} if schema and manner.constraint == "object" else None


def read(frame: Json, draft: PartialReply) -> None:
    if choices := frame.get("choices"):
        choice = choices[0]
        if delta := choice.get("delta") or choice.get("message"):
            content = delta.get("content")
            if type(content) is str:
                draft.text += content
            elif content:
                _read_parts(content, draft)
            if len(delta) > 1 or not content:
                draft.reasoning += delta.get("reasoning_content") or delta.get("reasoning") or ""
                if refusal := delta.get("refusal"):
                    draft.text += refusal
                    draft.refusal = "refusal"
        if reason := choice.get("finish_reason"):
            draft.reason = str(reason)
            draft.error = choice.get("error") or draft.error
    draft.served = frame.get("model") or draft.served
    draft.fingerprint = frame.get("system_fingerprint") or draft.fingerprint
    draft.upstream = frame.get("provider") or draft.upstream
    if groq := frame.get("x_groq"):
        _read_totals(groq, draft)
    _read_totals(frame, draft)


def _read_parts(parts: list[Json], draft: PartialReply) -> None:
    for part in parts:
        if part.get("type") == "thinking":
            draft.reasoning += "".join(inner.get("text", "") for inner in part["thinking"])
        else:
            draft.text += part.get("text", "")


def _read_totals(frame: Json, draft: PartialReply) -> None:
    if error := frame.get("error"):
        draft.error = error
    if counts := frame.get("usage"):
        draft.counts = counts
        if (cost := _dollars(counts.get("cost"))) is not None:
            # With the user's own upstream key, OpenRouter's charge is only its fee.
            upstream = counts.get("is_byok") and (counts.get("cost_details") or {})
            draft.cost_usd = cost + (_dollars(upstream and upstream.get("upstream_inference_cost")) or 0)
        elif ticks := count(counts, "cost_in_usd_ticks"):
            draft.cost_usd = ticks / 1e10


def _dollars(value: Any) -> float | None:
    try:
        amount = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return amount if math.isfinite(amount) and amount >= 0 else None


def usage(counts: Json) -> Usage:
    prompt, completion = count(counts, "prompt_tokens"), count(counts, "completion_tokens")
    details = counts.get("prompt_tokens_details")
    # xAI and Gemini bill for reasoning, yet count it only in the total.
    unlisted = max(0, count(counts, "total_tokens") - prompt - completion) if prompt else 0
    return Usage(
        input_tokens=prompt,
        output_tokens=completion + unlisted,
        cache_read_tokens=count(details, "cached_tokens") or count(counts, "prompt_cache_hit_tokens"),
        cache_write_tokens=count(details, "cache_write_tokens"),
        reasoning_tokens=count(counts.get("completion_tokens_details"), "reasoning_tokens") or unlisted,
    )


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
            retires=model.get("shutdown_date") or model.get("expiration_date"),
            cuts_prompts=model.get("owned_by") == "library",
        )
        for model in (document if isinstance(document, list) else document["data"] or ())
    ]


def _listed_price(pricing: Json) -> Price | None:
    """OpenRouter's form, in dollars a token. It gives -1 where the price depends on the routing."""
    prompt, completion, read, write = (
        None if (rate := _dollars(pricing.get(name))) is None else round(rate * 1e6, 9)
        for name in ("prompt", "completion", "input_cache_read", "input_cache_write")
    )
    if prompt is None or completion is None:
        return None
    return Price(input=prompt, output=completion, cache_read=read, cache_write=write)


def embedding(target: Target, text: str) -> Post | None:
    return Post(_url(target, "embeddings"), {"model": target.seat.model_id, "input": text})


def vector(document: Json, draft: PartialReply) -> list[float]:
    draft.served = document.get("model")
    _read_totals(document, draft)
    return list(document["data"][0]["embedding"])
