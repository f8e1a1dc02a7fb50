"""How the data of an older version of an event becomes the next version's."""

from collections.abc import Callable
from typing import Any

from naysay.session.parts import split_tagged

Data = dict[str, Any]


def _prompt_to_parts(event: Data) -> Data:
    """Version 1 held two strings, and how many leading characters of the second were stable."""
    if not (prompt := event.get("prompt")):
        return event
    parts, sent = [], 0
    for part in split_tagged(prompt["user"]):
        sent += len(part.sent)
        fields = vars(part) | {"stable": sent == prompt.get("stable")}
        parts.append({name: value for name, value in fields.items() if value})
    system = prompt["system"]
    messages = [{"role": "system", "parts": [{"kind": "text", "text": system}]}] if system else []
    return event | {"prompt": {"messages": [*messages, {"role": "user", "parts": parts}]}}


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
