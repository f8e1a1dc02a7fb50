"""Anthropic's Messages API."""

import re
from typing import Any

from naysay.config.models import SeatSpec
from naysay.providers.dialects.base import (
    Json,
    ListedModel,
    PartialReply,
    Post,
    RequestOptions,
    Target,
    blocks,
    count,
    present,
)
from naysay.providers.dialects.schemas import schema_for
from naysay.session.values import Ending, Prompt, Usage

VERSION = "2026-10-21"
ENDINGS: dict[str, Ending] = {
    "end_turn": "stop",
    "stop_sequence": "stop",
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "refusal": "refused",
}


def takes_temperature(seat: SeatSpec) -> bool:
    return (seat.api_version or VERSION) < VERSION


def headers(target: Target) -> dict[str, str]:
    version = target.seat.api_version or VERSION
    # Each version gets the key in the header that its own SDK used.
    key = {"x-api-key": target.key.value} if target.key and version < VERSION else target.bearer
    return {"anthropic-version": version, **key}


def chat(target: Target, prompt: Prompt, schema: Json | None, manner: RequestOptions) -> Post:
    seat = target.seat
    parts = manner.split(prompt)
    content = blocks(parts, {"cache_control": {"type": "ephemeral"}}) if parts else prompt.user
    form = schema_for(schema, manner.constraint)
    body = present(
        model=seat.model_id,
        max_tokens=seat.max_tokens,
        system=prompt.system or None,
        messages=[{"role": "user", "content": content}],
        stream=True,
        temperature=seat.temperature if takes_temperature(seat) else None,
        output_config={"format": {"type": "json_schema", "schema": form}} if form else None,
    )
    return Post(f"{target.address}/messages", body)


def read(frame: Json, draft: PartialReply) -> None:
    match frame.get("type"):
        case "content_block_delta":
            _read_block(frame["delta"], draft)
        case "content_block_start":
            _read_block(frame["content_block"], draft)
        case "message_start":
            draft.served = frame["message"].get("model")
            _read_totals(frame["message"], frame["message"], draft)
        case "message_delta":
            _read_totals(frame, frame["delta"], draft)
        case "message_stop":
            draft.done = True
        case "message":
            draft.served = frame.get("model")
            for block in frame["content"]:
                _read_block(block, draft)
            _read_totals(frame, frame, draft)
        case _:
            draft.error = frame.get("error") or draft.error


def _read_block(block: Json, draft: PartialReply) -> None:
    draft.text += block.get("text") or ""
    draft.reasoning += block.get("thinking") or ""


def _read_totals(frame: Json, stop: Json, draft: PartialReply) -> None:
    # Counts are cumulative, and a later frame gives null for those that have not changed.
    draft.counts |= present(**frame.get("usage") or {})
    draft.reason = stop.get("stop_reason") or draft.reason
    if draft.reason == "refusal":
        draft.refusal = (stop.get("stop_details") or {}).get("explanation")


def usage(counts: Json) -> Usage:
    read, written = count(counts, "cache_read_input_tokens"), count(counts, "cache_creation_input_tokens")
    return Usage(
        input_tokens=count(counts, "input_tokens") + read + written,
        output_tokens=count(counts, "output_tokens"),
        cache_read_tokens=read,
        cache_write_tokens=written,
        reasoning_tokens=count(counts.get("output_tokens_details"), "thinking_tokens"),
    )


def listing(target: Target) -> str:
    return f"{target.address}/models?limit=1000"


def listed(document: Any) -> list[ListedModel]:
    return [
        ListedModel(
            name=model["id"],
            aliases=_aliases(model["id"]),
            context=count(model, "max_input_tokens"),
            max_tokens=count(model, "max_tokens"),
            retires=model.get("retires_at"),
        )
        for model in document["data"]
        if model.get("lifecycle") != "retired"
    ]


def _aliases(name: str) -> tuple[str, ...]:
    """A dated model also answers to its name without the date."""
    undated = re.sub(r"-\d{8}$", "", name)
    return () if undated == name else (undated, f"{undated}-0", f"{undated}-latest")


def embedding(target: Target, text: str) -> Post | None:
    return None


def vector(document: Json, draft: PartialReply) -> list[float]:
    return []
