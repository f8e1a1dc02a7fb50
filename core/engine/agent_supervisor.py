"""Takes an agent's requests for permission to the moderator, and logs the calls it makes to its own tools.

An approval is kept on this machine, since a log's word for one may be someone else's. It is good for one
request, and outlasts a park: the turn then starts afresh, and the agent may ask the same again.
"""

import asyncio
import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path

from naysay.engine.session import Session
from naysay.errors import UsageError
from naysay.health import offers
from naysay.limits import MAX_TOOL_OUTPUT_CHARS
from naysay.paths import config_folder
from naysay.providers.base import AgentToolUse
from naysay.session import events as e
from naysay.session.actions import CommonAction
from naysay.session.state import Escalation, State, Turn
from naysay.session.values import Choice, Offer, ToolResult, ToolStatus
from naysay.text import without_middle

TRIGGER = "agent"
_ALLOW = Offer("Allow it, once", Choice(CommonAction.RUN_CODE), automatic=False)
_REFUSE = Offer("Refuse it, and go on", Choice(CommonAction.SKIP_CODE))


def approve(state: State, escalation: Escalation, by: str) -> None:
    if by != "human":
        raise UsageError("Only the moderator can approve an agent's request.")
    file = _approval_file(state, escalation)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.touch()


def _approval_file(state: State, escalation: Escalation) -> Path:
    key = repr((state.id, escalation.id, escalation.title, escalation.detail))
    return config_folder() / "approved-code" / hashlib.sha256(key.encode()).hexdigest()


class AgentSupervisor:
    """Supervises one call."""

    def __init__(self, session: Session, turn: Turn, changed: Callable[[], None]) -> None:
        """`changed` is called when the agent begins to wait."""
        self._session, self._turn, self._changed = session, turn, changed
        self._asking = 0

    @property
    def waits(self) -> bool:
        """Whether the agent can do nothing until the moderator decides."""
        return bool(self._asking and self._session.state.blocking)

    async def permit(self, use: AgentToolUse) -> bool:
        state, turn = self._session.state, self._turn
        title = f"Let seat {turn.seat} ({turn.model}) use its {use.kind} tool?"
        detail = f"It has no sandbox. The agent describes the call as:\n\n{use.arguments}"
        self._asking += 1
        try:
            # One at a time, since a decision answers every escalation that waits.
            await self._until_decided()
            same = (
                x
                for x in state.escalations.values()
                if (x.about, x.title, x.detail) == (turn.id, title, detail)
            )
            earlier = max(same, key=lambda escalation: escalation.seq, default=None)
            if earlier and self._use_approval(earlier):
                return True
            if state.ending or (earlier and earlier.decided_by and earlier.choice == _REFUSE.choice):
                return False
            raised = offers.escalation(
                state, TRIGGER, title, detail, _ALLOW, (_ALLOW, _REFUSE), about=turn.id
            )
            self._session.record(raised)
            await self._until_decided(raised.id)
            return self._use_approval(state.escalations[raised.id])
        finally:
            self._asking -= 1

    def log(self, use: AgentToolUse, status: ToolStatus, output: str) -> None:
        state, turn = self._session.state, self._turn
        id = state.tool_calls.next_id("U")
        arguments, output = (without_middle(text, MAX_TOOL_OUTPUT_CHARS) for text in (use.arguments, output))
        self._session.record(
            e.ToolCallRequested(
                id=id, seat=turn.seat, tool=f"agent_{use.kind}", arguments=arguments, turn=turn.id
            ),
            *([] if status == "declined" else [e.ToolCallStarted(id=id)]),
            # It may have read any file, a source included.
            e.ToolCallEnded(id=id, result=ToolResult(status, output), from_sources=True),
        )

    def _use_approval(self, escalation: Escalation) -> bool:
        try:
            _approval_file(self._session.state, escalation).unlink()
        except FileNotFoundError:
            return False
        return True

    async def _until_decided(self, id: str | None = None) -> None:
        """Wait until this escalation is decided, or with no id until none waits."""
        state, committed = self._session.state, asyncio.Event()

        def listener(commit: Sequence[e.Logged]) -> None:
            committed.set()

        self._session.listeners.append(listener)
        try:
            self._changed()
            while id in state.blocking if id else state.blocking:
                committed.clear()
                await committed.wait()
        finally:
            self._session.listeners.remove(listener)
