"""A seat's context window, and cutting a prompt's quoted blocks to fit it."""

import json
import string
from collections.abc import Iterable, Sequence
from dataclasses import replace

from naysay.config.models import SeatSpec
from naysay.session.parts import Message, Part, blocks, joined
from naysay.session.values import Prompt, ToolSpec

ASSUMED_WINDOW = 32_768
_ASSUMED_REPLY = 4096
# No model has room for the usual prompts in the first. In the second, one of unknown size counts as small.
_TINY_WINDOW, _SMALL_WINDOW = 4096, 8192
_MOST_FOR_RESULTS = 32_000
_LIGHT = (string.ascii_letters + " ").encode()
_GAP = "\n[…cut to fit…]\n"
_SHORTEST_CUT = 120
# The kinds of block, in the order that they are cut.
_CUT_ORDER = (
    (("earlier", "source"), "earlier turns and sources"),
    (("peer", "check", "question", "reply"), "the question and quoted replies"),
    (("note",), "notes"),
)


def window(seat: SeatSpec) -> int:
    return seat.context or max(ASSUMED_WINDOW, 4 * (seat.max_tokens or 0))


def is_small(seat: SeatSpec) -> bool:
    """Whether it is a small-window seat: one that is asked for less, in fewer words, and gets no tools."""
    if seat.small is None:
        return window(seat) <= _SMALL_WINDOW
    return seat.small or window(seat) <= _TINY_WINDOW


def reply_tokens(seat: SeatSpec) -> int:
    return min(seat.max_tokens or _ASSUMED_REPLY, window(seat) // 2)


def room(seat: SeatSpec) -> int:
    """Tokens for a prompt, less a little for the chat template."""
    return window(seat) - reply_tokens(seat) - 48


def tokens(text: str) -> int:
    """An estimate on the high side. Digits, signs and other scripts cost more than English letters."""
    data = text.encode()
    heavy = len(data.translate(None, _LIGHT))
    return int((len(data) - heavy) / 3.8 + heavy * 0.8) + 1


def size(parts: Iterable[Part]) -> int:
    """The tokens that these parts take."""
    return tokens(joined(parts))


def tools_text(tools: Sequence[ToolSpec]) -> str:
    """About what the tools add to a prompt."""
    return json.dumps([vars(tool) for tool in tools], ensure_ascii=False)


def tools_size(tools: Sequence[ToolSpec]) -> int:
    return tokens(tools_text(tools)) if tools else 0


def room_for_tools(seat: SeatSpec, tools: Sequence[ToolSpec], with_sources: bool) -> int:
    """The tokens that a prompt leaves free for tools and their results, more if there are sources."""
    share = 4 if with_sources else 10
    return tools_size(tools) + min(room(seat) // share, _MOST_FOR_RESULTS) if tools else 0


def shrink(prompt: Prompt, limit: int) -> tuple[Prompt, tuple[str, ...]]:
    """Cut a prompt's blocks until it fits, longest first and the human's notes last, and say what went."""
    if size(prompt.parts) <= limit:
        return prompt, ()
    # Each block, with the index of its message.
    held = [(at, block) for at, message in enumerate(prompt.messages) for block in blocks(message.parts)]

    def too_long() -> bool:
        return size(part for _, block in held for part in block) > limit

    said = []
    for kinds, what in _CUT_ORDER:
        whole = held
        cap = max((_length(block) for _, block in whole if _quotes(block, kinds)), default=0)
        while cap > _SHORTEST_CUT and too_long():
            cap = cap * 3 // 4
            held = [(at, _capped(block, cap) if _quotes(block, kinds) else block) for at, block in whole]
        if held != whole:
            said.append(f"{what} were cut to {cap:,} characters each")
    if too_long():
        droppable = [
            each for each in held if _quotes(each[1], ("earlier", "source", "peer", "check", "note"))
        ]
        for each in sorted(droppable, key=lambda each: each[1][0].kind == "note"):
            if too_long():
                held.remove(each)
        said.append("the oldest quoted material was dropped")
    messages = (
        Message(message.role, tuple(replace(p, stable=False) for at, b in held if at == index for p in b))
        for index, message in enumerate(prompt.messages)
    )
    return (Prompt(messages=messages), tuple(said)) if said else (prompt, ())


def cut_to(quoted: Part, limit: int) -> Part:
    """A block with as much of its middle taken out as it needs to fit."""
    cut, cap = [quoted], min(len(quoted.sent), 4 * limit)
    while size(cut) > limit and cap > 2:
        cap = cap * 7 // 8
        cut = _capped([quoted], cap)
    return cut[0]


def _quotes(block: list[Part], kinds: tuple[str, ...]) -> bool:
    return bool(block[0].before) and block[0].kind in kinds


def _length(block: list[Part]) -> int:
    return sum(len(part.text) for part in block)


def _capped(block: list[Part], chars: int) -> list[Part]:
    """The block with `chars` characters of its content left, from its two ends."""
    if (length := _length(block)) <= chars + len(_GAP):
        return block
    head, tail = chars // 2, length - chars // 2
    capped = []
    for part in block:
        gap = _GAP if 0 <= head < len(part.text) else ""
        capped.append(replace(part, text=part.text[: max(head, 0)] + gap + part.text[max(tail, 0) :]))
        head, tail = head - len(part.text), tail - len(part.text)
    return [part for part in capped if part.sent]
