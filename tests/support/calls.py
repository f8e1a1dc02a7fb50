"""Calling a seat through the gateway, as the engine does."""

from naysay.providers.base import Cue, Host, Request
from naysay.session.parts import Message, Part
from naysay.session.values import Prompt, ToolSpec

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
TOOLS = (ToolSpec("add", "Add numbers.", {"type": "object", "properties": {"a": {"type": "number"}}}),)


def calls_in(reply):
    return [part for part in reply.parts if part.kind == "tool_call"]


def answered(prompt, reply, *outputs):
    """The prompt of a tool loop's next round."""
    results = tuple(
        Part("tool_result", output, name=call.name, call_id=call.call_id)
        for call, output in zip(calls_in(reply), outputs, strict=True)
    )
    return Prompt(messages=[*prompt.messages, Message("assistant", reply.parts), Message("tool", results)])


def cue(seat="A", role="primary", phase="exchange", origin="organic", ordinal=0):
    return Cue(seat, role, phase, origin, "prose", lambda: ordinal)


async def ready(gateway, seat):
    return (await gateway.prepare([seat], Host())).seats[0]


async def ask(
    gateway, seat, /, prompt=PROMPT, schema=None, streamed=None, tools=(), must_answer=False, **where
):
    """Prepare the seat and call it. Each piece of text and of reasoning is added to `streamed`."""
    seat = await ready(gateway, seat)
    pieces = [] if streamed is None else streamed
    async with gateway.slot(seat):
        return await gateway.call(
            Request(seat, prompt, cue(**where), schema, tools, must_answer), lambda *new: pieces.append(new)
        )
