"""A scripted reply, written out as each dialect streams it. The official SDKs read these in the tests."""

import asyncio
import json
import re
from dataclasses import dataclass
from typing import Any

SIGNATURE = "c2lnbmVk"


@dataclass
class Say:
    """A reply. Its text goes out a word to a frame, unless it is given as a list of pieces."""

    text: str | list[str] = "Hello there."
    reasoning: str = ""
    # stop, length or refused; any other word is sent as it is.
    ending: str = "stop"
    # `cached` is among the input tokens and `thought` among the output tokens.
    input_tokens: int = 100
    output_tokens: int = 20
    cached: int = 0
    thought: int = 0
    # The charge, stated as OpenRouter does.
    cost: float | None = None
    usage: bool = True
    # In place of the ending: close (a clean end of the body), drop (the connection), hang, or ping for ever.
    then: str | None = None
    # In place of the ending, an error event with this content.
    error: Any = None
    # Frames a second.
    rate: float | None = None
    # The ending waits for this.
    gate: asyncio.Event | None = None
    # Tools to call after the text, as (name, arguments). Arguments are an object, or JSON text as it is.
    calls: tuple | list = ()

    @property
    def pieces(self):
        return self.text if isinstance(self.text, list) else re.findall(r"\S+\s*|\s+", self.text)


def _json(value, indent=None):
    return json.dumps(value, ensure_ascii=False, indent=indent).encode(errors="backslashreplace")


def _event(value, end=b"\n\n"):
    return b"data: " + _json(value) + end


def _calls(say, call):
    """Each call's id, its name, and its arguments as text."""
    return [
        (f"call_{call.number}_{n}", name, given if isinstance(given, str) else json.dumps(given))
        for n, (name, given) in enumerate(say.calls)
    ]


def openai(say, call):
    base = {"id": "c1", "object": "chat.completion.chunk", "created": 1, "model": f"{call.model}-served"}
    base["system_fingerprint"] = "fp_1"
    if isinstance(pin := call.body.get("provider"), dict):
        base["provider"] = pin["order"][0]

    def chunk(delta, finish=None):
        return _event({**base, "choices": [{"index": 0, "delta": delta, "finish_reason": finish}]})

    body = [chunk({"role": "assistant", "content": ""})]
    body += [chunk({"reasoning_content": say.reasoning})] if say.reasoning else []
    body += [chunk({"content": piece}) for piece in say.pieces]
    for index, (id, name, text) in enumerate(_calls(say, call)):
        first = {"id": id, "type": "function", "function": {"name": name, "arguments": ""}}
        fragments = [first, *({"function": {"arguments": half}} for half in (text[:5], text[5:]))]
        body += [chunk({"tool_calls": [{"index": index, **each}]}) for each in fragments]
    if say.error is not None:
        return body, [_event({"error": say.error})]
    usage = {
        "prompt_tokens": say.input_tokens,
        "completion_tokens": say.output_tokens,
        "total_tokens": say.input_tokens + say.output_tokens,
        "prompt_tokens_details": {"cached_tokens": say.cached},
        "completion_tokens_details": {"reasoning_tokens": say.thought},
        **({} if say.cost is None else {"cost": say.cost}),
    }
    end = [
        chunk(
            {},
            {"refused": "content_filter", "stop": "tool_calls" if say.calls else "stop"}.get(
                say.ending, say.ending
            ),
        )
    ]
    end += [_event({**base, "choices": [], "usage": usage})] if say.usage else []
    return body, [*end, b"data: [DONE]\n\n"]


def anthropic(say, call):
    def event(kind, **fields):
        return f"event: {kind}\n".encode() + _event({"type": kind, **fields})

    def block(index, kind, pieces, **more):
        start = event("content_block_start", index=index, content_block={"type": kind, kind: "", **more})
        deltas = [{"type": f"{kind}_delta", kind: piece} for piece in pieces]
        return [start, *(event("content_block_delta", index=index, delta=delta) for delta in deltas)]

    usage = {"input_tokens": say.input_tokens - say.cached, "cache_read_input_tokens": say.cached}
    message = {"id": "m1", "type": "message", "role": "assistant", "model": f"{call.model}-served"}
    message |= {"content": [], "usage": {**usage, "output_tokens": 1} if say.usage else {}}
    body = [event("message_start", message=message), event("ping")]
    if say.reasoning:
        body += [*block(0, "thinking", [say.reasoning], signature="")]
        body += [
            event("content_block_delta", index=0, delta={"type": "signature_delta", "signature": SIGNATURE})
        ]
        body += [event("content_block_stop", index=0)]
    index = int(bool(say.reasoning))
    body += block(index, "text", say.pieces)
    for id, name, text in _calls(say, call):
        body += [event("content_block_stop", index=index)]
        index += 1
        use = {"type": "tool_use", "id": id, "name": name, "input": {}}
        body += [event("content_block_start", index=index, content_block=use)]
        deltas = [{"type": "input_json_delta", "partial_json": half} for half in (text[:5], text[5:])]
        body += [event("content_block_delta", index=index, delta=delta) for delta in deltas]
    if say.error is not None:
        return body, [event("error", error=say.error)]
    reason = {"stop": "end_turn", "length": "max_tokens", "refused": "refusal"}.get(say.ending, say.ending)
    reason = "tool_use" if say.calls and reason == "end_turn" else reason
    totals = {"input_tokens": None, "output_tokens": say.output_tokens}
    totals["output_tokens_details"] = {"thinking_tokens": say.thought}
    delta = event("message_delta", delta={"stop_reason": reason}, usage=totals if say.usage else {})
    return body, [event("content_block_stop", index=index), delta, event("message_stop")]


def gemini(say, call):
    def chunk(part, finish=None, **counts):
        candidate = {"content": {"role": "model", "parts": [part]}, **(finish or {})}
        usage = {"usageMetadata": {"promptTokenCount": say.input_tokens, **counts}} if say.usage else {}
        return _event(
            {"candidates": [candidate], "modelVersion": f"{call.model}-served", **usage}, b"\r\n\r\n"
        )

    body = [chunk({"text": say.reasoning, "thought": True})] if say.reasoning else []
    body += [chunk({"text": piece}) for piece in say.pieces]
    for n, (_, name, text) in enumerate(_calls(say, call)):
        signed = {} if n else {"thoughtSignature": SIGNATURE}
        body += [chunk({"functionCall": {"name": name, "args": json.loads(text)}, **signed})]
    if say.error is not None:
        return body, [_json({"error": say.error}, indent=2) + b"\n"]
    reason = {"stop": "STOP", "length": "MAX_TOKENS", "refused": "SAFETY"}.get(say.ending, say.ending)
    last = chunk(
        {"text": ""},
        {"finishReason": reason},
        candidatesTokenCount=say.output_tokens - say.thought,
        thoughtsTokenCount=say.thought,
        cachedContentTokenCount=say.cached,
    )
    return body, [last]


def ollama(say, call):
    def line(message, **fields):
        message = {"role": "assistant", "content": "", **message}
        return _json({"model": f"{call.model}-served", "message": message, "done": False, **fields}) + b"\n"

    body = [line({"thinking": say.reasoning})] if say.reasoning else []
    body += [line({"content": piece}) for piece in say.pieces]
    for _, name, text in _calls(say, call):
        body += [line({"tool_calls": [{"function": {"name": name, "arguments": json.loads(text)}}]})]
    if say.error is not None:
        return body, [_json({"error": say.error["message"]}) + b"\n"]
    usage = {"prompt_eval_count": say.input_tokens, "eval_count": say.output_tokens} if say.usage else {}
    return body, [line({}, done=True, done_reason=say.ending, **usage)]


def responses(say, call):
    def event(kind, **fields):
        return f"event: response.{kind}\n".encode() + _event({"type": f"response.{kind}", **fields})

    items, body = [], []

    def item(whole, empty, *events):
        at = {"output_index": len(items)}
        body.append(event("output_item.added", item=whole | empty, **at))
        body.extend(event(kind, item_id=whole["id"], **at, **fields) for kind, fields in events)
        body.append(event("output_item.done", item=whole, **at))
        items.append(whole)

    response = {"id": "resp_1", "object": "response", "model": f"{call.model}-served", "output": []}
    body.append(event("created", response=response | {"status": "in_progress"}))
    if say.reasoning:
        summary = [{"type": "summary_text", "text": say.reasoning}]
        whole = {"id": "rs_1", "type": "reasoning", "summary": summary, "encrypted_content": SIGNATURE}
        item(
            whole,
            {"summary": []},
            ("reasoning_summary_text.delta", {"summary_index": 0, "delta": say.reasoning}),
        )
    if say.pieces:
        part = {"type": "output_text", "text": "", "annotations": []}
        whole = {"id": "msg_1", "type": "message", "role": "assistant", "status": "completed"}
        deltas = [
            ("output_text.delta", {"content_index": 0, "delta": each, "logprobs": []}) for each in say.pieces
        ]
        content = [part | {"text": "".join(say.pieces)}]
        item(
            whole | {"content": content},
            {"content": []},
            ("content_part.added", {"content_index": 0, "part": part}),
            *deltas,
        )
    for id, name, text in _calls(say, call):
        whole = {"id": f"fc_{id}", "type": "function_call", "call_id": id, "name": name, "arguments": text}
        item(whole, {"arguments": ""}, ("function_call_arguments.delta", {"delta": text}))
    if say.error is not None:
        return body, [event("failed", response=response | {"status": "failed", "error": say.error})]
    usage = {
        "input_tokens": say.input_tokens,
        "output_tokens": say.output_tokens,
        "total_tokens": say.input_tokens + say.output_tokens,
        "input_tokens_details": {"cached_tokens": say.cached},
        "output_tokens_details": {"reasoning_tokens": say.thought},
    }
    status = "completed" if say.ending == "stop" else "incomplete"
    reason = {"length": "max_output_tokens", "refused": "content_filter"}.get(say.ending, say.ending)
    response |= {"status": status, "output": items, "usage": usage if say.usage else None}
    response["incomplete_details"] = None if say.ending == "stop" else {"reason": reason}
    return body, [event(status, response=response)]


# Each gives the frames of the text, and those of the ending.
WRITERS = {
    "openai": openai,
    "anthropic": anthropic,
    "gemini": gemini,
    "ollama": ollama,
    "responses": responses,
}
