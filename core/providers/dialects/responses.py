"""OpenAI's Responses API. Some models answer only here, and others reason with tools only here."""

from naysay.providers.dialects import openai
from naysay.providers.dialects.base import Chat, Json, PartialReply, Post, Target, count, present
from naysay.providers.dialects.content import Segment, data_url, is_plain, own_fields, segmented
from naysay.session.parts import Part
from naysay.session.values import Ending, Usage

ENDINGS: dict[str, Ending] = {"completed": "stop", "max_output_tokens": "length", "content_filter": "refused"}
_REASONING_DELTAS = ("response.reasoning_summary_text.delta", "response.reasoning_text.delta")


def chat(target: Target, asked: Chat) -> Post:
    seat, options = target.seat, asked.options
    items: list[Json] = []
    for message, segments in segmented(asked.prompt, openai.marks_cache(target, options)):
        if message.role == "user":
            content = segments[0].text if is_plain(segments) else [_content(each) for each in segments]
            items.append({"role": "user", "content": content})
        elif message.role != "system":
            items += filter(None, map(_item, message.parts))
    form = openai.response_format(asked)
    body = present(
        model=seat.model_id,
        instructions=asked.prompt.system or None,
        input=items,
        stream=True,
        # Nothing is kept on the server, so reasoning must travel with the next request.
        store=False,
        include=["reasoning.encrypted_content"] if options.encrypted_reasoning else None,
        max_output_tokens=seat.max_tokens,
        temperature=seat.temperature,
        reasoning=present(effort=seat.effort, summary="auto" if options.summaries else None) or None,
        text=form and {"format": {"type": form["type"], **form.get("json_schema", {})}},
        # Strict is the default here, and would make optional arguments required.
        tools=[{"type": "function", **openai.function(tool), "strict": False} for tool in asked.tools]
        or None,
        tool_choice="none" if asked.tools and asked.must_answer else None,
    )
    azure = "v1/" if target.preset.name == "azure" else ""
    return Post(f"{target.address}/{azure}responses", body | openai.cache_fields(target, asked))


def _content(segment: Segment) -> Json:
    mark = openai.BREAKPOINT if segment.repeats else {}
    if segment.image:
        return {"type": "input_image", "image_url": data_url(segment.image), "detail": "auto", **mark}
    return {"type": "input_text", "text": segment.text, **mark}


def _item(part: Part) -> Json | None:
    own = own_fields(part, "responses")
    if part.kind == "tool_result":
        return {"type": "function_call_output", "call_id": part.call_id, "output": part.sent}
    if part.kind == "tool_call":
        call = {"call_id": part.call_id, "name": part.name, "arguments": part.text}
        return {**own, "type": "function_call", **call}
    if part.kind == "reasoning":
        # With only an id, the server would look for an item that it did not store.
        return own if own.get("encrypted_content") or own.get("content") else None
    if own:
        return {**own, "content": [{"type": "output_text", "text": part.sent, "annotations": []}]}
    return {"role": "assistant", "content": part.sent} if part.sent else None


def read(frame: Json, draft: PartialReply) -> None:
    event, at = frame.get("type"), frame.get("output_index", 0)
    if event in ("response.output_text.delta", "response.refusal.delta"):
        draft.add(at, "text", frame["delta"])
        draft.refusal = "refusal" if event == "response.refusal.delta" else draft.refusal
    elif event in _REASONING_DELTAS:
        draft.add(at, "reasoning", frame["delta"])
    elif event == "response.reasoning_summary_part.added" and frame.get("summary_index"):
        draft.add(at, "reasoning", "\n\n")
    elif event == "response.function_call_arguments.delta":
        draft.add(at, "tool_call", frame["delta"])
    elif event == "response.output_item.added":
        draft.thinking = frame["item"].get("type") == "reasoning"
    elif event == "response.output_item.done":
        draft.thinking = False
        _read_item(at, frame["item"], draft)
    elif event == "error":
        draft.error = frame.get("error") or frame
    elif event is None or "response" in frame:
        _read_response(frame.get("response") or frame, draft)


def _read_response(response: Json, draft: PartialReply) -> None:
    draft.served = response.get("model") or draft.served
    draft.error = response.get("error") or draft.error
    if response.get("status") in (None, "queued", "in_progress"):
        return
    for at, item in enumerate(response.get("output") or ()):
        if at not in draft.blocks or not draft.blocks[at].whole:
            _read_item(at, item, draft)
    draft.counts = response.get("usage") or {}
    draft.reason = (response.get("incomplete_details") or {}).get("reason") or response["status"]
    draft.done = True


def _read_item(at: int, item: Json, draft: PartialReply) -> None:
    """Read a whole item. Its text is taken only if it did not stream."""
    streamed = at in draft.blocks and draft.blocks[at].pieces
    contents = [*(item.get("summary") or ()), *(item.get("content") or ())]
    texts = [] if streamed else [each.get("text") or each.get("refusal") or "" for each in contents]
    if item["type"] == "function_call":
        block = draft.add(at, "tool_call", "" if streamed else item.get("arguments"))
        block.name, block.call_id = item["name"], item["call_id"]
        block.own = {k: v for k, v in item.items() if k not in ("name", "call_id", "arguments", "status")}
    elif item["type"] == "message":
        block = draft.add(at, "text", "".join(texts))
        block.own = {name: value for name, value in item.items() if name != "content"}
        if any(each.get("refusal") for each in contents):
            draft.refusal = "refusal"
    else:
        block = draft.add(at, "reasoning", "\n\n".join(texts))
        block.own = {name: value for name, value in item.items() if name != "status"}
    block.own, block.whole = present(**block.own), True


def usage(counts: Json) -> Usage:
    details = counts.get("input_tokens_details")
    return Usage(
        input_tokens=count(counts, "input_tokens"),
        output_tokens=count(counts, "output_tokens"),
        cache_read_tokens=count(details, "cached_tokens"),
        cache_write_tokens=count(details, "cache_write_tokens"),
        reasoning_tokens=count(counts.get("output_tokens_details"), "reasoning_tokens"),
    )
