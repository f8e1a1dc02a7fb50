"""How the data of an older version of an event becomes the next version's."""

import re
from collections.abc import Callable
from typing import Any

Data = dict[str, Any]

# Version 1 held a prompt as two strings. Quoted text never held one of these tags, so the split is exact.
_BLOCK = re.compile(r"(<(question|source|earlier|peer|note|reply)\b[^>\n]*>\n?)(.*?)(\n?</\2>\n*)", re.S)
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')


def _prompt_to_parts(event: Data) -> Data:
    if not (prompt := event.get("prompt")):
        return event
    system = prompt["system"]
    messages = [{"role": "system", "parts": [{"kind": "text", "text": system}]}] if system else []
    messages.append({"role": "user", "parts": _split(prompt["user"], prompt.get("stable", 0))})
    return event | {"prompt": {"messages": messages}}


def _split(user: str, stable: int) -> list[Data]:
    """A part for each quoted block and for the text between. The first `stable` characters repeat."""
    parts: list[Data] = []
    end = 0
    for block in _BLOCK.finditer(user):
        if end < block.start():
            parts.append({"kind": "text", "text": user[end : block.start()]})
        part: Data = {"kind": block[2], "text": block[3], "before": block[1], "after": block[4]}
        attributes = dict(_ATTRIBUTE.findall(block[1]))
        if ref := attributes.get("id") or attributes.get("name"):
            part["ref"] = ref
        if label := attributes.get("label"):
            part["name"] = label
        end = block.end()
        if end == stable:
            part["stable"] = True
        parts.append(part)
    if end < len(user):
        parts.append({"kind": "text", "text": user[end:]})
    return parts


def _reply_to_parts(event: Data) -> Data:
    reply = dict(event["reply"])
    said = [(kind, reply.pop(kind, "")) for kind in ("reasoning", "text")]
    return event | {"reply": reply | {"parts": [{"kind": kind, "text": text} for kind, text in said if text]}}


# By kind and version.
UPGRADES: dict[tuple[str, int], Callable[[Data], Data]] = {
    ("turn_requested", 1): _prompt_to_parts,
    ("call_started", 1): _prompt_to_parts,
    ("call_ended", 1): _reply_to_parts,
}
