"""The driver of agent seats. Each seat keeps one process, and each of its calls is a fresh conversation."""

import asyncio
import importlib
import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from naysay.config.models import SeatSpec
from naysay.errors import UsageError
from naysay.providers.agents import replies
from naysay.providers.agents.conversation import MAX_REPLY_CHARS, Conversation
from naysay.providers.agents.installed import look_for
from naysay.providers.agents.recipes import recipe_of, title_of
from naysay.providers.auth.command_consent import require_consent
from naysay.providers.base import Driver, Host, OnText, Prepared, Request
from naysay.providers.catalog.prices import ceiling
from naysay.providers.http.rate_limiter import Limiter
from naysay.session.values import Fault, Prompt, Reply

if TYPE_CHECKING:
    from naysay.providers.agents.process import AgentProcess

# How long an agent may stay silent, unless the seat sets `timeout`.
SILENCE_SECONDS = 300
START_SECONDS = 90
# A short `timeout` is meant for replies. An agent takes seconds to start.
SHORTEST_START_SECONDS = 15
_CALLS_AT_ONCE = 32


@dataclass
class _Slot:
    """One seat's process, which takes its calls in turn."""

    process: "AgentProcess | None" = None
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    reports_usage: bool = False


class AgentDriver(Driver):
    def __init__(self) -> None:
        self._slots: dict[tuple[object, ...], _Slot] = {}
        self._limiters: dict[str, Limiter] = {}
        self._consented: set[tuple[str, ...]] = set()
        self._finishing: set[asyncio.Task[None]] = set()

    async def prepare(self, seats: Sequence[SeatSpec], host: Host) -> Prepared:
        for seat in seats:
            if seat.command and seat.command not in self._consented:
                await require_consent(seat.command, f"the seat {seat.model}", host)
                self._consented.add(seat.command)
            self._limiter(seat).limit_to(seat.requests_per_minute)
        # The SDK takes most of a second to import, which would freeze the screen.
        await asyncio.to_thread(importlib.import_module, "naysay.providers.agents.process")
        return Prepared(list(seats), list(dict.fromkeys(line for seat in seats for line in _warnings(seat))))

    def slot(self, seat: SeatSpec) -> AbstractAsyncContextManager[None]:
        return self._limiter(seat).slot()

    def worst_case(self, seat: SeatSpec, prompt: Prompt) -> float | None:
        return ceiling(seat, prompt, None)

    async def call(self, request: Request, on_text: OnText) -> Reply:
        seat = request.seat
        if seat.command and seat.command not in self._consented:
            raise UsageError(f"The command of {seat.model} has not been agreed to. Resume the session.")
        if (found := look_for(seat)).status != "ready":
            return Reply("error", cost_usd=0, fault=Fault("model", f"{found.detail} {found.advice}"))
        slot = self._slots.setdefault((request.cue.seat, seat.model, seat.command, seat.agent_tools), _Slot())
        await slot.lock.acquire()
        try:
            reply = await self._converse(slot, request, on_text)
        finally:
            # Neither a reply nor a stop waits for the agent to tidy up. Only its next call does.
            task = asyncio.create_task(self._finish(slot))
            self._finishing.add(task)
            task.add_done_callback(self._finishing.discard)
        self._limiter(seat).learn(reply.fault)
        return reply

    async def aclose(self) -> None:
        await asyncio.gather(*self._finishing)
        await asyncio.gather(*(slot.process.stop() for slot in self._slots.values() if slot.process))
        self._slots.clear()

    async def _converse(self, slot: _Slot, request: Request, on_text: OnText) -> Reply:
        from acp.exceptions import RequestError

        from naysay.providers.agents.process import AgentProcess

        seat, title = request.seat, title_of(request.seat)
        if slot.process and not (slot.process.ready and slot.process.running):
            await slot.process.stop()
            slot.process = None
        process = slot.process = slot.process or AgentProcess(seat)
        patience = seat.timeout or SILENCE_SECONDS
        deadline, cancelled, cut = asyncio.timeout(None), False, False
        conversation = Conversation(request, on_text, deadline, patience)
        try:
            if not process.ready:
                patience = max(seat.timeout or START_SECONDS, SHORTEST_START_SECONDS)
                await asyncio.wait_for(process.start(), patience)
                patience = seat.timeout or SILENCE_SECONDS
            async with deadline:
                deadline.reschedule(asyncio.get_running_loop().time() + patience)
                answer = await process.converse(seat, request.prompt.text, conversation)
            reply = replies.reply_of(seat, conversation, answer, slot.reports_usage)
            slot.reports_usage |= reply.usage is not None
            return reply
        except asyncio.CancelledError:
            cancelled = True
            raise
        except RequestError as error:
            fault = replies.classify(seat, error.code, str(error), error.data)
        except UsageError as error:
            fault = Fault("model", str(error))
        except (TypeError, KeyError) as error:
            fault = Fault(
                "model", f"{title} sent a malformed answer ({error}). Update it, or replace the seat."
            )
        except TimeoutError:
            fault, cut = _timed_out(seat, conversation, patience), True
        except OSError as error:
            conversation.end(log=True)
            status, cut = await process.stop(), True
            said = replies.quoted(process.last_words or (str(error) if status is None else ""))
            cause = (
                f"{title} exited{f' with status {status}' if status else ''}{f': {said}' if said else ''}."
            )
            if conversation.sent or slot.reports_usage:
                fault = Fault("server", f"{cause} A retry starts it again.", retryable=True)
            else:
                fault = Fault("model", f"{cause} Check that it runs by itself, and is up to date.")
        finally:
            conversation.end(log=not cancelled)
        return replies.failed(seat, conversation, fault, cut)

    async def _finish(self, slot: _Slot) -> None:
        try:
            if slot.process:
                await (slot.process.finish() if slot.process.ready else slot.process.stop())
        finally:
            slot.lock.release()

    def _limiter(self, seat: SeatSpec) -> Limiter:
        return self._limiters.setdefault(seat.agent or "", Limiter(_CALLS_AT_ONCE))


def _timed_out(seat: SeatSpec, conversation: Conversation, seconds: float) -> Fault:
    title = title_of(seat)
    if conversation.too_long:
        return Fault("server", f"{title} wrote more than {MAX_REPLY_CHARS:,} characters, and was stopped.")
    remedy = "Check that it answers by itself, or raise the seat's timeout."
    if conversation.sent:
        silent = f"it was silent for {seconds:g} s, perhaps retrying a rate limit"
        return Fault("timeout", f"{title} timed out: {silent}. {remedy}")
    return Fault("model", f"{title} timed out: it was not ready within {seconds:g} s. {remedy}")


def _warnings(seat: SeatSpec) -> Iterator[str]:
    if (found := look_for(seat)).status != "ready":
        yield f"{seat.model} will sit out. {found.detail} {found.advice}"
        return
    if not seat.confined:
        yield (
            f"{seat.model} is not confined: it may read files or run commands without asking, "
            "so its blind turns do not count as audited."
        )
    recipe = recipe_of(seat)
    if recipe and recipe.instructions and os.path.isfile(os.path.expanduser(recipe.instructions)):  # noqa: PTH111, PTH113
        yield f"{seat.model} also reads your {recipe.instructions}, which the log does not hold."
