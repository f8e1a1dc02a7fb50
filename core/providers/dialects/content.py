"""A prompt's messages in the pieces that every dialect sends: text, images, cache marks and tool calls."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from naysay.session.parts import Message, Part, joined
from naysay.session.values import Prompt

# Providers cache no prefix under about a thousand tokens.
_CACHE_FROM_CHARS = 4096
_NO_IMAGE = "[An image is left out here, because you cannot be shown images.]"


@dataclass(frozen=True)
class Segment:
    """A run of text, or one image."""

    text: str = ""
    image: Part | None = None
    # The next prompt will repeat everything up to its end.
    repeats: bool = False
    # It ends at a `stable` part. Others that repeat end where an earlier prompt's mark may have been.
    stable: bool = False


def segmented(prompt: Prompt, mark_cache: bool) -> Iterator[tuple[Message, list[Segment]]]:
    """Each message, with a user message's segments. Text is divided only at images and for the cache."""
    size = 0
    for message in prompt.messages:
        yield message, _segments(message.parts, size, mark_cache) if message.role == "user" else []
        size += len(message.text)


def _segments(parts: tuple[Part, ...], size: int, mark_cache: bool) -> list[Segment]:
    last_stable = max((at for at, part in enumerate(parts) if part.stable and mark_cache), default=-1)
    segments, text = [], ""
    for at, part in enumerate(parts):
        size += len(part.sent)
        if part.kind == "image":
            text += part.before + part.text
            segments += [Segment(text), Segment(image=part)] if text.strip() else [Segment(image=part)]
            text = part.after
        else:
            text += part.sent
        boundary = part.stable or (part.kind == "earlier" and part.after)
        if not (boundary and at <= last_stable and size >= _CACHE_FROM_CHARS):
            continue
        if text.strip():
            segments.append(Segment(text, repeats=True, stable=part.stable))
            text = ""
        elif part.kind == "image":
            segments[-1] = replace(segments[-1], repeats=True, stable=True)
    # Anthropic rejects a block that is only whitespace.
    return [*segments, Segment(text)] if text.strip() or not segments else segments


def is_plain(segments: list[Segment]) -> bool:
    """Whether a string can carry them."""
    return len(segments) == 1 and not (segments[0].image or segments[0].repeats)


def data_url(image: Part) -> str:
    return f"data:{image.media_type};base64,{image.data}"


def of_kind(message: Message, kind: str) -> list[Part]:
    return [part for part in message.parts if part.kind == kind]


def own_fields(part: Part, dialect: str) -> dict[str, Any]:
    """What this dialect kept with the part. Another dialect's signatures would be rejected."""
    return dict((part.opaque or {}).get(dialect) or {})


def spoken(message: Message) -> str:
    """A model's text, with any reasoning that came between markers in it put back."""
    pieces = []
    for part in message.parts:
        if part.kind == "reasoning" and (markers := own_fields(part, "markers")):
            pieces.append(markers["open"] + part.text + markers["close"])
        elif part.kind not in ("reasoning", "tool_call"):
            pieces.append(part.sent)
    return "".join(pieces)


def arguments(call: Part) -> dict[str, Any]:
    """A call's arguments as an object. Invalid ones are sent back empty, and the result says why."""
    try:
        value = json.loads(call.text, parse_constant=str)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def has(prompt: Prompt, kind: str) -> bool:
    return any(part.kind == kind for message in prompt.messages for part in message.parts)


def without_images(prompt: Prompt) -> Prompt:
    def described(part: Part) -> Part:
        if part.kind != "image":
            return part
        return replace(part, kind="text", text=f"{part.text}\n{_NO_IMAGE}\n".lstrip(), data="")

    return Prompt(messages=(Message(m.role, tuple(map(described, m.parts))) for m in prompt.messages))


def without_tools(prompt: Prompt) -> Prompt:
    """The prompt with its tool calls and results as text, for a request that offers no tools."""
    messages: list[Message] = []
    for message in prompt.messages:
        parts = tuple(_as_text(part) for part in message.parts if part.kind != "reasoning")
        role = "user" if message.role == "tool" else message.role
        if messages and messages[-1].role == role:
            parts = messages.pop().parts + parts
        messages.append(Message(role, parts))
    return Prompt(messages=messages)


def _as_text(part: Part) -> Part:
    if part.kind == "tool_call":
        return Part("text", f"\n[Called {part.name} with {part.text}]")
    if part.kind == "tool_result":
        return Part("text", f"[{part.name} {'failed' if part.failed else 'returned'}]\n{part.sent}\n\n")
    return part


def without_system(prompt: Prompt) -> Prompt:
    """The prompt with the system's words at the start of the first user message."""
    system = [part for message in prompt.messages if message.role == "system" for part in message.parts]
    rest = [message for message in prompt.messages if message.role != "system"]
    if not (system and rest):
        return prompt
    first = Message(rest[0].role, (Part("text", f"{joined(system)}\n\n"), *rest[0].parts))
    return Prompt(messages=[first, *rest[1:]])
