"""Seats played by a function, for tests that need no HTTP."""

import asyncio
import inspect
import json
from contextlib import nullcontext
from dataclasses import dataclass

from naysay.config.models import SeatSpec
from naysay.providers.base import Prepared
from naysay.providers.catalog.seat_validation import complete
from naysay.session.parts import Part
from naysay.session.values import Fault, Reply, Usage


def seat(name="model", **keys):
    """A seat for `Seats`. Nothing is ever sent to its address."""
    return SeatSpec(model=f"compat/{name}", base_url="http://127.0.0.1:1/v1", **keys)


def say(prose="", **record):
    """A reply with an inline record."""
    return f"{prose}\n\n```json\n{json.dumps(record)}\n```".lstrip()


def use(*calls, text=""):
    """A reply that calls tools. Each call is Python code, or a tool's name and its arguments."""
    named = [("run_python", {"code": call}) if isinstance(call, str) else call for call in calls]
    parts = [
        Part("tool_call", given if isinstance(given, str) else json.dumps(given), name=name, call_id=f"c{n}")
        for n, (name, given) in enumerate(named)
    ]
    return Reply("stop", text, parts=parts, cost_usd=0)


def fail(kind="request", message="the server said no", retryable=False):
    return Reply("error", cost_usd=0, fault=Fault(kind, message, retryable))


@dataclass
class Asked:
    seat: str
    model: str
    role: str
    phase: str
    origin: str
    purpose: str
    # This seat's earlier turns in this phase. It is the same after a resume, unlike a counter of your own.
    ordinal: int
    prompt: str
    schema: dict | None
    # The names of the tools on offer, and the results so far in this turn's loop.
    tools: tuple = ()
    results: tuple = ()
    must_answer: bool = False


class Seats:
    """`respond(asked)` gives a text or a `Reply`, and may be async. `asked` lists every call."""

    def __init__(self, respond, count_turns=True):
        self.respond, self.asked, self._count_turns = respond, [], count_turns

    async def prepare(self, seats, host):
        return Prepared([complete(spec) for spec in seats])

    def slot(self, spec):
        return nullcontext()

    async def call(self, request, on_text):
        cue, spec = request.cue, request.seat
        ordinal = cue.ordinal() if self._count_turns else 0
        where = (cue.seat, spec.model_id, cue.role, cue.phase, cue.origin, cue.purpose, ordinal)
        tools = tuple(tool.name for tool in request.tools)
        results = tuple(part.text for part in request.prompt.parts if part.kind == "tool_result")
        asked = Asked(*where, request.prompt.text, request.schema, tools, results, request.must_answer)
        self.asked.append(asked)
        await asyncio.sleep(0)
        reply = self.respond(asked)
        reply = await reply if inspect.isawaitable(reply) else reply
        if not isinstance(reply, Reply):
            usage = Usage(len(asked.prompt) // 4, len(reply) // 4)
            price = spec.price
            cost = price and (usage.input_tokens * price.input + usage.output_tokens * price.output) / 1e6
            reply = Reply("stop", reply, usage=usage, cost_usd=cost, served=spec.model_id)
        on_text(reply.text, reply.reasoning)
        return reply

    async def embed(self, spec, text):
        return Reply("stop", cost_usd=0, vector=(float(text.count("e")), float(text.count("z"))))

    def worst_case(self, spec, prompt):
        price = spec.price
        return price and (len(prompt.text) * price.input + spec.max_tokens * price.output) / 1e6

    async def aclose(self):
        pass
