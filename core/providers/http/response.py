"""Reading one response into a reply, and judging how it ended."""

import json
import secrets
from collections.abc import Iterable, Iterator
from typing import Any

from naysay.limits import MAX_REPLY_BYTES
from naysay.providers.auth.addresses import host_of
from naysay.providers.base import OnText
from naysay.providers.dialects import chat_format
from naysay.providers.dialects.base import Block, PartialReply, Target
from naysay.providers.http.faults import classify, is_refusal, quoted
from naysay.providers.http.sse import DONE, FrameParser
from naysay.providers.http.stream_filter import TOO_LONG, StreamFilter
from naysay.session.parts import Part
from naysay.session.values import Ending, Fault, Prompt, Reply, Usage

# What a frame of the wrong shape raises.
MISSHAPEN = (TypeError, AttributeError, LookupError, ValueError)


class ResponseReader:
    def __init__(self, target: Target, on_text: OnText, responses: bool = False) -> None:
        self.draft = PartialReply()
        self._target = target
        self._format: str = "responses" if responses else target.preset.dialect
        self._dialect = chat_format(self._format)
        self._frames = FrameParser()
        self._filter = StreamFilter(on_text, target.key.value if target.key else None)

    @property
    def over(self) -> bool:
        """Nothing more is wanted from the stream."""
        return self.draft.error is not None or self._too_long

    @property
    def _too_long(self) -> bool:
        return self._filter.full or self._frames.oversized or self.draft.argument_chars > MAX_REPLY_BYTES

    def feed(self, chunk: bytes) -> bool:
        """Whether the chunk held progress: text, reasoning or a tool's arguments, and not only whitespace."""
        return self._take(self._frames.feed(chunk))

    def reply(self, prompt: Prompt, broken: Fault | None = None) -> Reply:
        """`broken` is why the connection ended early, if it did. The cost is the provider's own, if any."""
        if not self.over:
            self._take(self._frames.finish())
        draft = self.draft
        text, reasoning = self._filter.finish()
        # Counts that came before the end are partial, and the bill may be higher.
        usage = self.usage() if draft.reason or draft.done else None
        ending, fault = self._judge(prompt, usage, broken, bool(text or reasoning))
        turned_away = draft.error is not None and not (text or reasoning or usage)
        # Only a reply that calls tools is sent back, so only that one keeps its order and its signatures.
        calls = ending == "stop" and any(block.kind == "tool_call" for block in draft.blocks.values())
        return Reply(
            ending=ending,
            text="" if calls else text,
            reasoning="" if calls else reasoning,
            parts=self._parts(text, reasoning) if calls else (),
            usage=usage,
            cost_usd=0.0 if turned_away and draft.cost_usd is None else draft.cost_usd,
            served=self.name(draft.served),
            fingerprint=self.name(draft.fingerprint),
            upstream=self.name(draft.upstream),
            fault=fault,
        )

    def usage(self) -> Usage | None:
        counts = self.draft.counts
        usage = self._dialect.usage(counts) if isinstance(counts, dict) else Usage()
        return usage if usage.input_tokens or usage.output_tokens else None

    def name(self, value: Any) -> str | None:
        return quoted(self._target, value) if isinstance(value, str) else None

    def _parts(self, text: str, reasoning: str) -> Iterator[Part]:
        blocks = list(self.draft.blocks.values())
        if markers := self._filter.markers:
            # Reasoning came inside the text, and the filter has set the two apart.
            if not any(block.kind == "reasoning" and block.pieces for block in blocks):
                yield Part(
                    "reasoning", reasoning, opaque={"markers": {"open": markers[0], "close": markers[1]}}
                )
            others = [block for block in blocks if block.kind != "text"]
            blocks = sorted([Block("text", [text]), *others], key=lambda block: block.kind != "reasoning")
        for block in blocks:
            content = self._filter.cleaned("".join(block.pieces))
            opaque = {
                self._format: json.loads(self._filter.cleaned(json.dumps(block.own, ensure_ascii=False)))
            }
            if block.kind == "tool_call":
                # Mistral takes only ids of nine letters and digits.
                call_id = self._filter.cleaned(str(block.call_id)) or secrets.token_hex(5)[:9]
                name = quoted(self._target, str(block.name))
                yield Part(
                    "tool_call",
                    content if content.strip() else "{}",
                    name=name,
                    call_id=call_id,
                    opaque=opaque,
                )
            elif content or block.own:
                yield Part(block.kind, content, opaque=opaque if block.own else None)

    def _take(self, frames: Iterable[Any]) -> bool:
        draft = self.draft
        argument_chars = draft.argument_chars
        for frame in frames:
            if type(frame) is dict:
                try:
                    self._dialect.read(frame, draft)
                except MISSHAPEN:
                    self._frames.damaged = True
                if draft.error is not None:
                    break
            elif frame is DONE:
                draft.done = True
        text, reasoning = draft.text, draft.reasoning
        if text or reasoning:
            self._filter.feed(text, reasoning)
            draft.text = draft.reasoning = ""
        return bool(text.strip() or reasoning.strip()) or draft.argument_chars > argument_chars

    def _judge(
        self, prompt: Prompt, usage: Usage | None, broken: Fault | None, spoke: bool
    ) -> tuple[Ending, Fault | None]:
        draft, host = self.draft, host_of(self._target.address)
        if self._too_long:
            return "length", TOO_LONG
        if draft.error is not None:
            fault = classify(self._target, None, {"error": draft.error}, {})
            return ("refused" if is_refusal(draft.error) else "error"), fault
        if not (draft.reason or draft.done):
            return self._unfinished(broken, spoke)
        reason = quoted(self._target, str(draft.reason))
        ending = self._dialect.ENDINGS.get(reason) if draft.reason else "stop"
        if draft.refusal or ending == "refused":
            why = self.name(draft.refusal) or reason
            return "refused", Fault("request", f"{host} declined to answer ({why}).")
        if ending is None:
            return "cut", Fault("server", f"{host} ended the reply early ({reason}).", retryable=True)
        if self._frames.damaged:
            return "cut", Fault("server", f"Part of the stream from {host} was unreadable.", retryable=True)
        if draft.fingerprint == "fp_ollama" and usage and _was_cut(prompt, usage):
            problem = (
                f"Ollama read only {usage.input_tokens:,} tokens of the prompt and dropped the rest. "
                "Use the ollama provider, which sets the window, or set the seat's context."
            )
            return "error", Fault("overflow", problem, context=usage.input_tokens)
        return ending, None

    def _unfinished(self, broken: Fault | None, spoke: bool) -> tuple[Ending, Fault]:
        host = host_of(self._target.address)
        if broken:
            return ("cut" if spoke else "error"), broken
        if not spoke and (page := self._frames.stray.strip()) and not page.startswith("{"):
            problem = f"{host} sent no model's reply, but: {quoted(self._target, page)[:120]}"
            return "error", Fault("request", f"{problem} Check the seat's base_url and any proxy.")
        problem = f"The stream from {host} ended before the reply did."
        if not spoke and self._target.preset.name == "lmstudio":
            problem += " LM Studio does this when a prompt is past its window: set the seat's context."
        return "cut", Fault("network", problem, retryable=True)


def _was_cut(prompt: Prompt, usage: Usage) -> bool:
    """Each word takes a token at least. A count too small to be any window is not a cut."""
    return 128 <= usage.input_tokens < len(prompt.text.split())
