"""Google's Gemini API."""

import re
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from naysay.config.models import SeatSpec
from naysay.providers.dialects.base import (
    BlockKind,
    Chat,
    Json,
    ListedModel,
    PartialReply,
    Post,
    Target,
    count,
    present,
)
from naysay.providers.dialects.content import Segment, arguments, of_kind, own_fields, segmented
from naysay.providers.dialects.schemas import schema_for
from naysay.session.parts import Message, Part
from naysay.session.values import Ending, Usage

ENDINGS: dict[str, Ending] = {
    "STOP": "stop",
    "MAX_TOKENS": "length",
    "SAFETY": "refused",
    "RECITATION": "refused",
    "LANGUAGE": "refused",
    "BLOCKLIST": "refused",
    "PROHIBITED_CONTENT": "refused",
    "SPII": "refused",
    "ESCALATION": "refused",
    "PUP_LIMITED_DISABLED": "refused",
    "MODEL_ARMOR": "refused",
}
# Gemini 2 takes a number of tokens where later models take a level.
_BUDGETS = {"none": 0, "minimal": 512, "low": 1024, "medium": 8192}
_HIGHEST_BUDGET = 24_576
# Google's stand-in for the signature of a call that another model made.
_UNSIGNED = "skip_thought_signature_validator"


def headers(target: Target) -> dict[str, str]:
    return {"x-goog-api-key": target.key.value} if target.key else {}


def _models_url(target: Target) -> str:
    """The stable API, unless the seat or its address names another. Only the beta has the -latest aliases."""
    seat = target.seat
    root, written = re.split(r"(?=/v\d\w*$)|$", target.address, maxsplit=1)
    usual = "v1beta" if seat.model_id.endswith("-latest") else "v1"
    return f"{root}/{seat.api_version or written[1:] or usual}/models"


def in_beta(target: Target) -> Target | None:
    """The same seat on the beta API, if it is on the stable one only by default."""
    chosen = target.seat.api_version or re.search(r"/v\d\w*$", target.address)
    if target.preset.dialect != "gemini" or chosen or "/v1beta/" in _models_url(target):
        return None
    return replace(target, seat=target.seat.model_copy(update={"api_version": "v1beta"}))


def _model_name(target: Target) -> str:
    return quote(target.seat.model_id.removeprefix("models/"), safe="")


def chat(target: Target, asked: Chat) -> Post:
    seat, system, constraint = target.seat, asked.prompt.system, asked.options.constraint
    tools = [
        {"name": tool.name, "description": tool.description, "parametersJsonSchema": tool.parameters}
        for tool in asked.tools
    ]
    # Gemini caches a repeated start by itself, so there is nothing to mark.
    messages = segmented(asked.prompt, mark_cache=False)
    body = present(
        contents=[_content(message, segments) for message, segments in messages if message.role != "system"],
        systemInstruction={"role": "user", "parts": [{"text": system}]} if system else None,
        tools=[{"functionDeclarations": tools}] if tools else None,
        toolConfig={"functionCallingConfig": {"mode": "NONE"}} if tools and asked.must_answer else None,
        generationConfig=present(
            maxOutputTokens=seat.max_tokens,
            temperature=seat.temperature,
            responseMimeType="application/json" if asked.schema and constraint != "none" else None,
            responseJsonSchema=schema_for(asked.schema, constraint),
            thinkingConfig=_thinking(seat, asked.options.summaries) or None,
        ),
    )
    return Post(f"{_models_url(target)}/{_model_name(target)}:streamGenerateContent?alt=sse", body)


def _thinking(seat: SeatSpec, summaries: bool) -> Json:
    shown = {"includeThoughts": True} if summaries and seat.effort != "none" else {}
    if not seat.effort:
        return shown
    if "gemini-2" in seat.model_id:
        return shown | {"thinkingBudget": _BUDGETS.get(seat.effort, _HIGHEST_BUDGET)}
    return shown | {
        "thinkingLevel": {"none": "minimal", "max": "xhigh"}.get(seat.effort, seat.effort).upper()
    }


def _content(message: Message, segments: list[Segment]) -> Json:
    if message.role == "user":
        return {"role": "user", "parts": [_user_part(segment) for segment in segments]}
    parts = list(filter(None, map(_part, message.parts)))
    calls = of_kind(message, "tool_call")
    if calls and "gemini" not in (calls[0].opaque or {}):
        next(part for part in parts if "functionCall" in part)["thoughtSignature"] = _UNSIGNED
    return {"role": "model" if message.role == "assistant" else "user", "parts": parts}


def _user_part(segment: Segment) -> Json:
    image = segment.image
    return (
        {"inlineData": {"mimeType": image.media_type, "data": image.data}}
        if image
        else {"text": segment.text}
    )


def _part(part: Part) -> Json | None:
    own = own_fields(part, "gemini")
    if part.kind == "tool_result":
        response = {"error" if part.failed else "output": part.sent}
        return {"functionResponse": {"id": part.call_id, "name": part.name, "response": response}}
    if part.kind == "tool_call":
        return {"functionCall": {"id": part.call_id, "name": part.name, "args": arguments(part)}, **own}
    return {"text": part.sent, **own} if own or (part.sent and part.kind != "reasoning") else None


def _read_part(part: Json, draft: PartialReply) -> None:
    own = present(thought=part.get("thought") or None, thoughtSignature=part.get("thoughtSignature"))
    at = len(draft.blocks)
    if call := part.get("functionCall"):
        block = draft.add_arguments(at, call.get("args"))
        block.name, block.call_id, block.own = call["name"], call.get("id") or "", own
    elif part.get("text") or "thoughtSignature" in own:
        kind: BlockKind = "reasoning" if part.get("thought") else "text"
        last = draft.blocks.get(at - 1)
        # A signature must stay on the part that bore it, so such a part is joined to no other.
        joins = last and last.kind == kind and "thoughtSignature" not in own | last.own
        draft.add(at - 1 if joins else at, kind, part.get("text")).own = own


def read(frame: Json, draft: PartialReply) -> None:
    if candidates := frame.get("candidates"):
        for part in (candidates[0].get("content") or {}).get("parts") or ():
            _read_part(part, draft)
        draft.reason = candidates[0].get("finishReason") or draft.reason
    elif blocked := (frame.get("promptFeedback") or {}).get("blockReason"):
        draft.reason = draft.refusal = blocked
    draft.counts = frame.get("usageMetadata") or draft.counts
    draft.served = frame.get("modelVersion") or draft.served
    draft.error = frame.get("error") or draft.error


def usage(counts: Json) -> Usage:
    thoughts = count(counts, "thoughtsTokenCount")
    return Usage(
        input_tokens=count(counts, "promptTokenCount"),
        output_tokens=count(counts, "candidatesTokenCount") + thoughts,
        cache_read_tokens=count(counts, "cachedContentTokenCount"),
        reasoning_tokens=thoughts,
    )


def listing(target: Target) -> str:
    return f"{_models_url(target)}?pageSize=1000"


def listed(document: Any) -> list[ListedModel]:
    return [
        ListedModel(
            name=model["name"].removeprefix("models/"),
            aliases=(model["name"],),
            context=count(model, "inputTokenLimit"),
            max_tokens=count(model, "outputTokenLimit"),
            chats="generateContent" in model.get("supportedGenerationMethods", ["generateContent"]),
        )
        for model in document["models"]
    ]


def embedding(target: Target, text: str) -> Post | None:
    request = {
        "model": f"models/{_model_name(target)}",
        "content": {"role": "user", "parts": [{"text": text}]},
    }
    return Post(f"{_models_url(target)}/{_model_name(target)}:batchEmbedContents", {"requests": [request]})


def vector(document: Json, draft: PartialReply) -> list[float]:
    draft.counts = document.get("usageMetadata") or {}
    return list(document["embeddings"][0]["values"])
