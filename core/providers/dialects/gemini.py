"""Google's Gemini API."""

import re
from typing import Any
from urllib.parse import quote

from naysay.providers.dialects.base import (
    Json,
    ListedModel,
    PartialReply,
    Post,
    RequestOptions,
    Target,
    count,
    present,
)
from naysay.providers.dialects.schemas import schema_for
from naysay.session.values import Ending, Prompt, Usage

ENDINGS: dict[str, Ending] = {
    "STOP": "stop",
    "MAX_TOKENS": "length",
    "SAFETY": "refused",
    "RECITATION": "refused",
    "LANGUAGE": "refused",
    "BLOCKLIST": "refused",
    "PROHIBITED_CONTENT": "refused",
    "SPII": "refused",
}


def headers(target: Target) -> dict[str, str]:
    return {"x-goog-api-key": target.key.value} if target.key else {}


def _models_url(target: Target) -> str:
    """The stable API, unless the seat or its address names another. Only the beta has the -latest aliases."""
    seat = target.seat
    root, written = re.split(r"(?=/v\d\w*$)|$", target.address, maxsplit=1)
    usual = "v1beta" if seat.model_id.endswith("-latest") else "v1"
    return f"{root}/{seat.api_version or written[1:] or usual}/models"


def _model_name(target: Target) -> str:
    return quote(target.seat.model_id.removeprefix("models/"), safe="")


def chat(target: Target, prompt: Prompt, schema: Json | None, manner: RequestOptions) -> Post:
    # Gemini caches a repeated start by itself, so there is nothing to mark.
    body = present(
        contents=[{"role": "user", "parts": [{"text": prompt.user}]}],
        systemInstruction={"role": "user", "parts": [{"text": prompt.system}]} if prompt.system else None,
        generationConfig=present(
            maxOutputTokens=target.seat.max_tokens,
            temperature=target.seat.temperature,
            responseMimeType="application/json" if schema and manner.constraint != "none" else None,
            responseJsonSchema=schema_for(schema, manner.constraint),
        ),
    )
    return Post(f"{_models_url(target)}/{_model_name(target)}:streamGenerateContent?alt=sse", body)


def read(frame: Json, draft: PartialReply) -> None:
    if candidates := frame.get("candidates"):
        for part in (candidates[0].get("content") or {}).get("parts") or ():
            if part.get("thought"):
                draft.reasoning += part.get("text") or ""
            else:
                draft.text += part.get("text") or ""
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
