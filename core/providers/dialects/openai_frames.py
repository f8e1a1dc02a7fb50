"""Reading the frames of OpenAI's chat completions, as each provider that copies them writes them."""

import math
from typing import Any

from naysay.providers.dialects.base import (
    Json,
    PartialReply,
    count,
    present,
)
from naysay.session.values import Ending, Usage

ENDINGS: dict[str, Ending] = {
    "stop": "stop",
    "tool_calls": "stop",
    "function_call": "stop",
    "eos": "stop",
    "end_turn": "stop",
    "length": "length",
    "model_length": "length",
    "content_filter": "refused",
}


def read(frame: Json, draft: PartialReply) -> None:
    if choices := frame.get("choices"):
        choice = choices[0]
        if delta := choice.get("delta") or choice.get("message"):
            content = delta.get("content")
            if len(delta) > 1 or not content:
                _read_reasoning(delta, draft)
            if content and type(content) is str:
                draft.add("text", "text", content)
            elif content:
                _read_parts(content, draft)
            if refusal := delta.get("refusal"):
                draft.add("text", "text", refusal)
                draft.refusal = "refusal"
            for call in delta.get("tool_calls") or ():
                _read_call(call, draft, whole="message" in choice and not choice.get("delta"))
        if reason := choice.get("finish_reason"):
            draft.reason = str(reason)
            draft.error = choice.get("error") or draft.error
        elif choice.get("message") and not choice.get("delta"):
            # A whole reply is complete, though some servers give no reason.
            draft.done = True
    draft.served = frame.get("model") or draft.served
    draft.fingerprint = frame.get("system_fingerprint") or draft.fingerprint
    draft.upstream = frame.get("provider") or draft.upstream
    if groq := frame.get("x_groq"):
        read_totals(groq, draft)
    read_totals(frame, draft)


def _read_reasoning(delta: Json, draft: PartialReply) -> None:
    field = (
        "reasoning" if delta.get("reasoning") and not delta.get("reasoning_content") else "reasoning_content"
    )
    # DeepSeek wants the field back even when it was empty.
    if (text := delta.get(field)) or (text == "" and "reasoning" not in draft.blocks):
        draft.add("reasoning", "reasoning", text).own["field"] = field
    for detail in delta.get("reasoning_details") or ():
        details = draft.add("reasoning", "reasoning").own.setdefault("reasoning_details", [])
        # OpenRouter streams each detail's text in fragments, and its signature last.
        words = next((name for name in ("text", "summary") if detail.get("type") == f"reasoning.{name}"), "")
        if words and details and all(details[-1].get(k) == detail.get(k) for k in ("type", "index")):
            so_far = (details[-1].get(words) or "") + (detail.get(words) or "")
            details[-1] |= {name: value for name, value in detail.items() if value} | {words: so_far}
        else:
            details.append(detail)


def _read_call(call: Json, draft: PartialReply, whole: bool) -> None:
    """Fragments join by index. Some servers give every call the same index, or none, and differ by id."""
    index, call_id, called = call.get("index"), call.get("id"), call.get("function") or {}
    open_calls = [key for key in draft.blocks if isinstance(key, tuple) and index in (None, key[0])]
    key = open_calls[-1] if open_calls else None
    if key and call_id:
        key = next((each for each in open_calls if draft.blocks[each].call_id in (call_id, "")), None)
    elif key and index is None and called.get("name"):
        key = None
    block = draft.add_arguments(
        key if key and not whole else (index, len(draft.blocks)), called.get("arguments")
    )
    block.name, block.call_id = called.get("name") or block.name, call_id or block.call_id
    # Gemini's signature, when it is reached through this dialect.
    block.own |= present(extra_content=call.get("extra_content"))


def _read_parts(parts: list[Json], draft: PartialReply) -> None:
    for part in parts:
        if part.get("type") == "thinking":
            text = "".join(inner.get("text", "") for inner in part["thinking"])
            draft.add("reasoning", "reasoning", text).own["field"] = "content"
        else:
            draft.add("text", "text", part.get("text"))


def read_totals(frame: Json, draft: PartialReply) -> None:
    if error := frame.get("error"):
        draft.error = error
    if counts := frame.get("usage"):
        draft.counts = counts
        if (cost := dollars(counts.get("cost"))) is not None:
            # With the user's own upstream key, OpenRouter's charge is only its fee.
            upstream = counts.get("is_byok") and (counts.get("cost_details") or {})
            draft.cost_usd = cost + (dollars(upstream and upstream.get("upstream_inference_cost")) or 0)
        elif ticks := count(counts, "cost_in_usd_ticks"):
            draft.cost_usd = ticks / 1e10


def dollars(value: Any) -> float | None:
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
