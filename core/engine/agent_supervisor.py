"""Takes an agent's requests for permission to the moderator, and logs its calls to its own tools."""

import asyncio
from collections.abc import Callable, Sequence

from naysay.engine import agent_permission
from naysay.engine.session import Session
from naysay.limits import MAX_TOOL_OUTPUT_CHARS
from naysay.providers.base import AgentToolUse
from naysay.session import events as e
from naysay.session.state import Turn
from naysay.session.values import ToolResult, ToolStatus
from naysay.text import without_middle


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
        state = self._session.state
        self._asking += 1
        try:
            # One at a time, since a decision answers every escalation that waits.
            await self._until_decided()
            asked = agent_permission.request(state, self._turn, use)
            answer = agent_permission.take_answer(state, asked)
            if answer is None and not state.ending:
                self._session.record(asked)
                await self._until_decided(asked.id)
                answer = agent_permission.take_answer(state, asked)
            return bool(answer)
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
