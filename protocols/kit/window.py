"""A seat's context window, and the quoted blocks that can be cut to fit it."""

import re
import string

from naysay.config.models import SeatSpec
from naysay.session.values import Prompt

ASSUMED_WINDOW = 32_768
_ASSUMED_REPLY = 4096
_SMALL_WINDOW = 8192
_LIGHT = (string.ascii_letters + " ").encode()
_TAGS = "question|source|earlier|peer|note|reply"
_TAG = re.compile(rf"<(?=\s*/?\s*(?:{_TAGS})\b)", re.IGNORECASE)
_BLOCK = re.compile(rf"(<({_TAGS})\b[^>\n]*>\n)(.*?)(\n</\2>)", re.DOTALL)
_NOT_IN_LABEL = re.compile(r'["<>\n]')
_GAP = "\n[…cut to fit…]\n"


def window(seat: SeatSpec) -> int:
    return seat.context or max(ASSUMED_WINDOW, 4 * (seat.max_tokens or 0))


def is_small(seat: SeatSpec) -> bool:
    """Such a seat is asked for less, in fewer words."""
    return window(seat) <= _SMALL_WINDOW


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


def defuse(text: str) -> str:
    """Quoted text can neither close its block nor open another."""
    return _TAG.sub("&lt;", text)


def block(tag: str, text: str, **attributes: str) -> str:
    labels = "".join(
        f' {key}="{_NOT_IN_LABEL.sub(" ", value)}"' for key, value in attributes.items() if value
    )
    return f"<{tag}{labels}>\n{defuse(text)}\n</{tag}>"


def shrink(prompt: Prompt, limit: int) -> tuple[Prompt, tuple[str, ...]]:
    """Cut a finished prompt's blocks, longest first and the human's notes last, and say what went."""
    if tokens(prompt.system + prompt.user) <= limit:
        return prompt, ()
    user, said = prompt.user, []
    for tags, what in (
        (("earlier", "source"), "earlier turns and sources"),
        (("peer", "question", "reply"), "the question and quoted replies"),
        (("note",), "notes"),
    ):
        cap = max((len(found[3]) for found in _BLOCK.finditer(user) if found[2] in tags), default=0)
        whole = user
        while tokens(prompt.system + user) > limit and cap > 120:
            cap = cap * 3 // 4
            user = _capped(whole, tags, cap)
        if user != whole:
            said.append(f"{what} were cut to {cap:,} characters each")
    if tokens(prompt.system + user) > limit:
        # Blocks go whole, so that an export can still tell which words are a source's or a note's.
        while tokens(prompt.system + user) > limit and (oldest := _oldest_block(user)):
            user = user[: oldest.start()] + user[oldest.end() :]
        said.append("the oldest quoted material was dropped")
    return (Prompt(prompt.system, user), tuple(said)) if said else (prompt, ())


def cut_to(quoted: str, limit: int) -> str:
    """A block with as much of its middle taken out as it needs to fit."""
    cut, cap = quoted, min(len(quoted), 4 * limit)
    while tokens(cut) > limit and cap > 2:
        cap = cap * 7 // 8
        cut = _capped(quoted, tuple(_TAGS.split("|")), cap)
    return cut


def _oldest_block(text: str) -> re.Match[str] | None:
    blocks = [found for found in _BLOCK.finditer(text) if found[2] not in ("question", "reply")]
    return min(blocks, key=lambda found: found[2] == "note", default=None)


def _capped(text: str, tags: tuple[str, ...], cap: int) -> str:
    return _BLOCK.sub(lambda b: b[1] + _ends(b[3], cap) + b[4] if b[2] in tags else b[0], text)


def _ends(text: str, chars: int) -> str:
    return text if len(text) <= chars + len(_GAP) else text[: chars // 2] + _GAP + text[-(chars // 2) :]
