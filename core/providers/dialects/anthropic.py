"""Anthropic's Messages API."""

import re
from typing import Any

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
from naysay.providers.dialects.content import Segment, arguments, is_plain, own_fields, segmented
from naysay.providers.dialects.schemas import schema_for
from naysay.session.parts import Part
from naysay.session.values import Ending, Usage

VERSION = "2026-10-21"
ENDINGS: dict[str, Ending] = {
    "end_turn": "stop",
    "tool_use": "stop",
    "stop_sequence": "stop",
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "refusal": "refused",
}
# Any other block is kept as reasoning with no text, and goes back as it came.
_KINDS: dict[str, BlockKind] = {"text": "text", "tool_use": "tool_call"}
# These think only when asked to, which costs more.
_BEFORE_CLAUDE_5 = re.compile(r"claude-(?:[a-z]+-)?[234](?!\d)")


def takes_temperature(seat: SeatSpec) -> bool:
    return (seat.api_version or VERSION) < VERSION


def headers(target: Target) -> dict[str, str]:
    version = target.seat.api_version or VERSION
    # Each version gets the key in the header that its own SDK used.
    key = {"x-api-key": target.key.value} if target.key and version < VERSION else target.bearer
    workspace = {"anthropic-workspace-id": target.workspace} if target.workspace else {}
    return {"anthropic-version": version, **key, **workspace}


def chat(target: Target, asked: Chat) -> Post:
    seat = target.seat
    form = schema_for(asked.schema, asked.options.constraint)
    tools = [
        {"name": t.name, "description": t.description, "input_schema": t.parameters} for t in asked.tools
    ]
    effort = {"none": None, "minimal": "low"}.get(seat.effort or "none", seat.effort)
    body = present(
        model=seat.model_id,
        max_tokens=seat.max_tokens,
        system=asked.prompt.system or None,
        messages=_messages(asked),
        stream=True,
        temperature=seat.temperature if takes_temperature(seat) else None,
        thinking=_thinking(seat, asked.options.summaries),
        output_config=present(format=form and {"type": "json_schema", "schema": form}, effort=effort) or None,
        tools=tools or None,
        tool_choice={"type": "none"} if tools and asked.must_answer else None,
    )
    return Post(f"{target.address}/messages", body)


def _thinking(seat: SeatSpec, summaries: bool) -> Json | None:
    if seat.effort == "none":
        return {"type": "disabled"}
    thinks = seat.effort or not _BEFORE_CLAUDE_5.search(seat.model_id)
    return {"type": "adaptive", "display": "summarized"} if thinks and summaries else None


def _messages(asked: Chat) -> list[Json]:
    messages: list[Json] = []
    for message, segments in segmented(asked.prompt, asked.options.mark_cache):
        if message.role == "user":
            content = message.text if is_plain(segments) else [_content(each) for each in segments]
            messages.append({"role": "user", "content": content})
        elif message.role != "system":
            role = "user" if message.role == "tool" else "assistant"
            messages.append({"role": role, "content": list(filter(None, map(_block, message.parts)))})
    return messages


def _content(segment: Segment) -> Json:
    # The cache is also read at the 20 block boundaries before a mark, so those need none.
    mark = {"cache_control": {"type": "ephemeral"}} if segment.stable else {}
    if image := segment.image:
        source = {"type": "base64", "media_type": image.media_type, "data": image.data}
        return {"type": "image", "source": source, **mark}
    return {"type": "text", "text": segment.text, **mark}


def _block(part: Part) -> Json | None:
    if part.kind == "tool_result":
        return {
            "type": "tool_result",
            "tool_use_id": part.call_id,
            "content": part.sent,
            "is_error": part.failed,
        }
    if part.kind == "tool_call":
        return {"type": "tool_use", "id": part.call_id, "name": part.name, "input": arguments(part)}
    if part.kind != "reasoning":
        return {"type": "text", "text": part.sent} if part.sent.strip() else None
    own = own_fields(part, "anthropic")
    if "partial_json" in own:
        own["input"] = arguments(Part("tool_call", own.pop("partial_json")))
    return {**own, "thinking": part.text} if own.get("type") == "thinking" else own


def read(frame: Json, draft: PartialReply) -> None:
    match frame.get("type"):
        case "content_block_delta":
            _read_delta(frame.get("index"), frame["delta"], draft)
        case "content_block_start":
            _read_block(frame.get("index"), frame["content_block"], draft)
            draft.thinking = frame["content_block"].get("type") == "thinking"
        case "content_block_stop":
            draft.thinking = False
        case "message_start":
            draft.served = frame["message"].get("model")
            _read_totals(frame["message"], frame["message"], draft)
        case "message_delta":
            _read_totals(frame, frame["delta"], draft)
        case "message_stop":
            draft.done = True
        case "message":
            draft.served = frame.get("model")
            for index, block in enumerate(frame["content"]):
                _read_block(index, block, draft)
            draft.done = True
            _read_totals(frame, frame, draft)
        case _:
            draft.error = frame.get("error") or draft.error


def _read_block(index: int | None, sent: Json, draft: PartialReply) -> None:
    kind = _KINDS.get(sent.get("type", "text"), "reasoning")
    if kind == "tool_call":
        block = draft.add_arguments(index, sent.get("input") or None)
        block.name, block.call_id = sent["name"], sent["id"]
    elif kind == "text":
        draft.add(index, kind, sent.get("text"))
    else:
        own = {name: value for name, value in sent.items() if name != "thinking"}
        draft.add(index, kind, sent.get("thinking")).own = own


def _read_delta(index: int | None, delta: Json, draft: PartialReply) -> None:
    if text := delta.get("text"):
        draft.add(index, "text", text)
    elif thinking := delta.get("thinking"):
        draft.add(index, "reasoning", thinking)
    elif delta.get("partial_json") and draft.blocks[index].kind == "tool_call":
        draft.add(index, "tool_call", delta["partial_json"])
    else:
        for name in ("signature", "partial_json"):
            if delta.get(name):
                own = draft.add(index, "reasoning").own
                own[name] = (own.get(name) or "") + delta[name]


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
            released=str(model.get("created_at") or "")[:10] or None,
            images=((model.get("capabilities") or {}).get("image_input") or {}).get("supported"),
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
