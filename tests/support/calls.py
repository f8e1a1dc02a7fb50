"""Calling a seat through the gateway, as the engine does."""

from naysay.providers.base import Cue, Host, Request
from naysay.session.values import Prompt

KEY = "sk-test-4f9a1c7e2b8d6035aa71"
PROMPT = Prompt("Be brief.", "Is it so?")
SCHEMA = {
    "type": "object",
    "properties": {
        "vote": {"type": "string", "enum": ["yes", "no"]},
        "maxLength": {"type": "string", "maxLength": 80, "default": ""},
        "to": {"type": "string", "enum": ["A", "B"]},
        "ids": {"type": "array", "items": {"type": "integer", "minimum": 1}, "maxItems": 3},
    },
    "required": ["vote"],
    "additionalProperties": False,
}


def cue(seat="A", role="primary", phase="exchange", origin="organic", ordinal=0):
    return Cue(seat, role, phase, origin, "prose", lambda: ordinal)


async def ready(gateway, seat):
    return (await gateway.prepare([seat], Host())).seats[0]


async def ask(gateway, seat, /, prompt=PROMPT, schema=None, streamed=None, **where):
    """Prepare the seat and call it. Each piece of text and of reasoning is added to `streamed`."""
    seat = await ready(gateway, seat)
    pieces = [] if streamed is None else streamed
    async with gateway.slot(seat):
        return await gateway.call(
            Request(seat, prompt, cue(**where), schema), lambda *new: pieces.append(new)
        )
