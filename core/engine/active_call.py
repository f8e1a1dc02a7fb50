"""A call that is being sent. Its text is gathered as it streams, and logged in batches."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import replace

from naysay.engine import reply_cap
from naysay.engine.agent_supervisor import AgentSupervisor
from naysay.engine.session import Session
from naysay.engine.turns import NextCall
from naysay.providers.base import Cue, Models, Request
from naysay.session import events as e
from naysay.session.state import State, Turn
from naysay.session.values import Reply


class ActiveCall:
    def __init__(self, session: Session, turn: Turn, call: NextCall, waiting: Callable[[], None]) -> None:
        """`waiting` is called when an agent begins to wait for the moderator."""
        self._session, self.turn, self.call = session, turn, call
        self._seat = session.state.seats[turn.seat].spec
        self.supervisor = AgentSupervisor(session, turn, waiting)
        self.id: str | None = None
        self.task: asyncio.Task[None] | None = None
        self._text: list[str] = []
        self._reasoning: list[str] = []
        self._first_text: float | None = None
        self._changed_cap: int | None = None
        cut = reply_cap.last_cut(session.state, turn) if call.purpose != "embedding" else None
        if cut and (more := reply_cap.raised(session.state, cut)):
            self.set_cap(more)

    def set_cap(self, tokens: int) -> None:
        self._changed_cap = tokens
        self.call = replace(self.call, seat=self.call.seat.model_copy(update={"max_tokens": tokens}))

    def wanted(self, state: State) -> bool:
        """Whether the call is still needed: the moderator has not stopped, retried or replaced it."""
        if self.id is not None:
            return self.id in state.open_calls
        turn = state.turns[self.turn.id]
        same = turn.fresh_from == self.turn.fresh_from and state.seats[turn.seat].spec == self._seat
        return same and turn.id in state.streams

    def start(self, worst: float | None) -> None:
        self.id, call = self._session.state.calls.next_id("A"), self.call
        self._session.record(
            e.CallStarted(
                id=self.id,
                turn=self.turn.id,
                purpose=call.purpose,
                model=call.seat.model,
                prompt=None if call.prompt == self.turn.prompt else call.prompt,
                worst_usd=worst,
                left_out=call.left_out,
                tools=tuple(tool.name for tool in call.tools),
                must_answer=call.must_answer,
                max_tokens=self._changed_cap,
            )
        )

    async def send(self, models: Models) -> Reply:
        call, turn, sent = self.call, self.turn, time.monotonic()
        if call.purpose == "embedding":
            reply = await models.embed(call.seat, call.prompt.user)
        else:
            cue = Cue(turn.seat, turn.role, turn.phase, turn.origin, call.purpose, self._ordinal)
            request = Request(
                call.seat, call.prompt, cue, call.schema, call.tools, call.must_answer, self.supervisor
            )
            reply = await models.call(request, self._gather)
        # The reply holds the whole text.
        self._text.clear()
        self._reasoning.clear()
        seconds, first = time.monotonic() - sent, self._first_text and round(self._first_text - sent, 3)
        self._session.record(
            e.CallEnded(id=self.id or "", reply=reply, seconds=round(seconds, 3), first_text_seconds=first)
        )
        # It is paid for, so it does not wait for the next batch.
        self._session.writer.flush()
        return reply

    def take_text(self) -> e.TextStreamed | None:
        text, reasoning = "".join(self._text), "".join(self._reasoning)
        self._text.clear()
        self._reasoning.clear()
        if self.call.purpose != "prose" or not (text or reasoning):
            return None
        return e.TextStreamed(turn=self.turn.id, text=text, reasoning=reasoning)

    def _gather(self, text: str, reasoning: str) -> None:
        if self._first_text is None:
            self._first_text = time.monotonic()
        self._text.append(text)
        if reasoning:
            self._reasoning.append(reasoning)

    def _ordinal(self) -> int:
        mine, turns = self.turn, self._session.state.turns.values()
        return sum(t.seq < mine.seq and (t.seat, t.phase) == (mine.seat, mine.phase) for t in turns)
