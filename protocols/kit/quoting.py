"""Quoting material in a prompt: blocks that their content cannot close, and text that knows its origin."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Self

from naysay.session.parts import TAGS, Part, PartKind, joined

_TAG = re.compile(rf"<(?=\s*/?\s*(?:{TAGS})\b)", re.IGNORECASE)
# At the end of a part, where the next part could complete the tag.
_UNFINISHED_TAG = re.compile(r"<(?=\s*/?\s*[a-z]{0,8}\Z)", re.IGNORECASE)
_NOT_IN_LABEL = re.compile(r'["<>\n]')


class Traced(str):
    """A string that remembers the parts it is made of, so that origins survive a template."""

    parts: tuple[Part, ...]

    def __new__(cls, pieces: Iterable[str | Part]) -> Self:
        parts = _merged(pieces)
        traced = super().__new__(cls, joined(parts))
        traced.parts = parts
        return traced

    def __str__(self) -> Self:
        # Jinja calls `str` on whatever it prints.
        return self


def parts_of(value: object) -> tuple[Part, ...]:
    return value.parts if isinstance(value, Traced) else (Part("text", str(value)),)


def _merged(pieces: Iterable[str | Part]) -> tuple[Part, ...]:
    """The pieces' parts, with neighbouring plain text joined, and empty parts dropped."""
    merged: list[Part] = []
    plain = ""
    for piece in pieces:
        for part in piece.parts if isinstance(piece, Traced) else (piece,):
            if isinstance(part, str):
                plain += part
            elif part.kind == "text" and not (part.before or part.after):
                plain += part.text
            elif part.text or part.before or part.after:
                merged += [Part("text", plain), part] if plain else [part]
                plain = ""
    return (*merged, Part("text", plain)) if plain else tuple(merged)


def escape_tags(text: str) -> str:
    """Escape our tags, so that quoted text can neither close its block nor open another."""
    return _TAG.sub("&lt;", text)


def made_safe(value: object, mask: Callable[[str], str]) -> list[Part]:
    """A value's parts, with their content masked and escaped."""
    parts = [_with_text(part, escape_tags(mask(part.text))) for part in parts_of(value)]
    if _TAG.search("".join(part.text for part in parts)):
        return [_with_text(part, _UNFINISHED_TAG.sub("&lt;", part.text)) for part in parts]
    return parts


def _with_text(part: Part, text: str) -> Part:
    return part if text == part.text else replace(part, text=text)


def block(kind: PartKind, text: str, **attributes: str) -> Part:
    """Quote text between tags, with a blank line after it."""
    ref, label = attributes.get("id") or attributes.get("name", ""), attributes.get("label", "")
    return Part(kind, escape_tags(text), ref, label, _opening(kind, attributes), f"\n</{kind}>\n\n")


def peer_block(value: object, label: str, mask: Callable[[str], str]) -> Traced:
    """Quote a template's value. Content that has an origin of its own, such as a check, keeps it."""
    inner = Traced(part.sent if part.before or part.after else part for part in parts_of(value))
    parts = [Part("peer", p.text) if p.kind == "text" else p for p in made_safe(inner, mask)]
    parts = parts or [Part("peer")]
    parts[0] = replace(parts[0], name=label, before=_opening("peer", {"label": label}))
    parts[-1] = replace(parts[-1], after="\n</peer>")
    return Traced(parts)


def _opening(tag: str, attributes: dict[str, str]) -> str:
    pairs = (f' {key}="{_NOT_IN_LABEL.sub(" ", value)}"' for key, value in attributes.items() if value)
    return f"<{tag}{''.join(pairs)}>\n"
