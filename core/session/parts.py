"""The typed parts that prompts and replies are made of.

A part keeps its content (`text`) apart from its wrapping (`before` and `after`). So the content can be
stored once, cut or withheld, and what was sent is `before + text + after` for each part in order.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, cast

PartKind = Literal[
    # A template's own words, or a model's prose.
    "text",
    "question",
    # A source, whole or in passages. `ref` is its name.
    "source",
    # An earlier turn. `ref` is its id.
    "earlier",
    # What a template quotes with `| peer`.
    "peer",
    # The moderator's note. `ref` is its id.
    "note",
    # What a check found or printed, which may come from a source. `ref` is the check's id.
    "check",
    # The seat's own reply, quoted when its record is asked for.
    "reply",
    "reasoning",
    "image",
    "tool_call",
    "tool_result",
]
Speaker = Literal["system", "user", "assistant", "tool"]

# The tags that quoted blocks are wrapped in. Quoted content never holds one unescaped.
TAGS = "question|source|earlier|peer|note|reply"
_TAGGED = re.compile(rf"(<({TAGS})\b[^>\n]*>\n?)(.*?)(\n?</\2>\n*)", re.DOTALL)
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')


@dataclass(frozen=True)
class Part:
    kind: PartKind
    # The content. For a tool call, its arguments as JSON, as the model wrote them.
    text: str = ""
    # The id or name, in this session, of what the content came from.
    ref: str = ""
    # A quoted block's label, or a tool's name.
    name: str = ""
    before: str = ""
    after: str = ""
    # The seat's next prompt should repeat everything up to the end of this part: a place for a cache mark.
    stable: bool = False
    # The provider's id that pairs a tool call with its result.
    call_id: str = ""
    # A tool result that reports an error.
    failed: bool = False
    # An image, in base64.
    media_type: str = ""
    data: str = ""
    # A provider's own fields, such as signatures and encrypted reasoning, to be sent back as they came.
    opaque: dict[str, Any] | None = field(default=None, hash=False)

    @property
    def sent(self) -> str:
        return self.before + self.text + self.after


@dataclass(frozen=True)
class Message:
    role: Speaker
    parts: tuple[Part, ...]

    @property
    def text(self) -> str:
        return joined(self.parts)


def joined(parts: Iterable[Part]) -> str:
    """The parts as the text that is sent."""
    return "".join([part.before + part.text + part.after for part in parts])


def blocks(parts: Iterable[Part]) -> Iterator[list[Part]]:
    """Group each quoted block's parts, from its opening tag to its closing one. Other parts come alone.

    A block has several parts when its content has several origins, such as a claim with a check's result.
    """
    block: list[Part] = []
    for part in parts:
        block.append(part)
        if part.after or not block[0].before:
            yield block
            block = []
    if block:
        yield block


def split_tagged(text: str) -> list[Part]:
    """Split text that holds hand-written tags into a part for each block and for the text between.

    This is for what did not start as parts: a template's own words, and the prompts of format 1.
    """
    parts, end = [], 0
    for found in _TAGGED.finditer(text):
        if end < found.start():
            parts.append(Part("text", text[end : found.start()]))
        attributes = dict(_ATTRIBUTE.findall(found[1]))
        ref, label = attributes.get("id") or attributes.get("name", ""), attributes.get("label", "")
        parts.append(Part(cast(PartKind, found[2]), found[3], ref, label, found[1], found[4]))
        end = found.end()
    return [*parts, Part("text", text[end:])] if end < len(text) else parts
