"""A scripted reply, written out as each dialect streams it. The official SDKs read these in the tests."""

import asyncio
import json
import re
from dataclasses import dataclass
from typing import Any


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

    @property
    def pieces(self):
        return self.text if isinstance(self.text, list) else re.findall(r"\S+\s*|\s+", self.text)


def _json(value, indent=None):
    return json.dumps(value, ensure_ascii=False, indent=indent).encode(errors="backslashreplace")


def _event(value, end=b"\n\n"):
    return b"data: " + _json(value) + end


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
    end = [chunk({}, {"refused": "content_filter"}.get(say.ending, say.ending))]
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
        body += [*block(0, "thinking", [say.reasoning], signature=""), event("content_block_stop", index=0)]
    index = int(bool(say.reasoning))
    body += block(index, "text", say.pieces)
    if say.error is not None:
        return body, [event("error", error=say.error)]
    reason = {"stop": "end_turn", "length": "max_tokens", "refused": "refusal"}.get(say.ending, say.ending)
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
    if say.error is not None:
        return body, [_json({"error": say.error["message"]}) + b"\n"]
    usage = {"prompt_eval_count": say.input_tokens, "eval_count": say.output_tokens} if say.usage else {}
    return body, [line({}, done=True, done_reason=say.ending, **usage)]


# Each gives the frames of the text, and those of the ending.
WRITERS = {"openai": openai, "anthropic": anthropic, "gemini": gemini, "ollama": ollama}
