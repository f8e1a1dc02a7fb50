"""Ollama's native API. Unlike its `/v1`, it can set the window and refuse a prompt that does not fit."""

import re
from typing import Any

from naysay.providers.dialects.base import (
    Json,
    ListedModel,
    PartialReply,
    Post,
    RequestOptions,
    Target,
    count,
    messages,
    present,
)
from naysay.providers.dialects.schemas import schema_for
from naysay.session.values import Ending, Prompt, Usage

ENDINGS: dict[str, Ending] = {"stop": "stop", "length": "length"}
# A model's whole window can take more memory than its weights, so this much is asked for by default.
WINDOW = 8192


def headers(target: Target) -> dict[str, str]:
    return target.bearer


def chat(target: Target, prompt: Prompt, schema: Json | None, manner: RequestOptions) -> Post:
    seat = target.seat
    any_object = "json" if schema and manner.constraint == "object" else None
    body = present(
        model=seat.model_id,
        messages=messages(prompt),
        stream=True,
        format=schema_for(schema, manner.constraint) or any_object,
        options=present(
            num_ctx=seat.context or WINDOW, num_predict=seat.max_tokens, temperature=seat.temperature
        ),
        truncate=False,
        shift=False,
    )
    return Post(f"{target.address}/api/chat", body)


def read(frame: Json, draft: PartialReply) -> None:
    if message := frame.get("message"):
        draft.text += message.get("content") or ""
        draft.reasoning += message.get("thinking") or ""
    draft.served = frame.get("model") or draft.served
    draft.error = frame.get("error") or draft.error
    if frame.get("done"):
        draft.done, draft.reason, draft.counts = True, frame.get("done_reason"), frame


def usage(counts: Json) -> Usage:
    return Usage(input_tokens=count(counts, "prompt_eval_count"), output_tokens=count(counts, "eval_count"))


def listing(target: Target) -> str:
    return f"{target.address}/api/tags"


def listed(document: Any) -> list[ListedModel]:
    return [ListedModel(model.get("name") or model["model"]) for model in document["models"] or ()]


def details(target: Target) -> Post:
    return Post(f"{target.address}/api/show", {"model": target.seat.model_id})


def window(details: Json) -> int:
    """The window that the model's owner chose; else our default, doubled for a model that thinks."""
    chosen = re.search(r"^num_ctx\s+(\d+)", details.get("parameters") or "", re.MULTILINE)
    default = WINDOW * (2 if "thinking" in (details.get("capabilities") or ()) else 1)
    wanted = int(chosen[1]) if chosen else default
    about = details.get("model_info") or {}
    return min(wanted, count(about, f"{about.get('general.architecture')}.context_length") or wanted)


def embedding(target: Target, text: str) -> Post | None:
    return Post(f"{target.address}/api/embed", {"model": target.seat.model_id, "input": text})


def vector(document: Json, draft: PartialReply) -> list[float]:
    draft.served, draft.counts = document.get("model"), document
    return list(document["embeddings"][0])
