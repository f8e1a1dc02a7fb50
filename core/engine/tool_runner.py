"""Runs a session's open tool calls, once each is valid and, where it needs to be, approved."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import replace
from typing import Any

from naysay.engine import tool_approval
from naysay.engine.session import Session
from naysay.errors import suggest
from naysay.limits import MAX_TOOL_OUTPUT_CHARS
from naysay.session import events as e
from naysay.session.state import ToolCall
from naysay.session.values import ToolResult
from naysay.text import one_line, storable, without_middle
from naysay.tools.base import Tool, ToolError
from naysay.tools.toolbox import Toolbox

Spawn = Callable[[Coroutine[Any, Any, None]], asyncio.Task[None]]


class ToolRunner:
    def __init__(
        self, session: Session, toolbox: Toolbox, spawn: Spawn, until_logged: Callable[[], Awaitable[None]]
    ) -> None:
        self._session, self._toolbox = session, toolbox
        self._spawn, self._until_logged = spawn, until_logged
        self.running: dict[str, asyncio.Task[None]] = {}

    def list_tools(self) -> None:
        """Log the session's tools if they have changed, as they do when its first source is attached."""
        state = self._session.state
        self._toolbox.context.sources[:] = state.sources.values()
        if self._toolbox.opened and not state.over and (listed := self._toolbox.listed()) != state.toolbox:
            self._session.record(listed)

    def start_open(self, may_send: Callable[[], bool]) -> bool:
        """Start what may start, and return whether any was refused. A pause holds only the seats' calls."""
        state, refused = self._session.state, False
        for call in [state.tool_calls[id] for id in state.open_tool_calls if id not in self.running]:
            if may_send() or not call.turn:
                try:
                    self._start(call)
                except ToolError as error:
                    self._end(call, ToolResult("error", str(error)))
                    refused = True
        return refused

    def cancel_ended(self) -> None:
        for id in [id for id in self.running if id not in self._session.state.open_tool_calls]:
            self.running.pop(id).cancel()

    def _start(self, call: ToolCall) -> None:
        state, tool = self._session.state, self._tool(call)
        if (written := call.parsed_arguments) is None:
            raise ToolError("Invalid arguments: they must be one valid JSON object.")
        arguments = tool.parse(written)
        asked = tool.approval(arguments, call.seat)
        if call.starts and not tool.repeatable:
            asked = tool_approval.for_repeat(call, asked)
        if asked and not tool_approval.given(state, call, asked):
            if state.ending and call.turn:
                raise ToolError("Not run: it needs the moderator's approval, and the session is ending.")
            # One at a time, since a decision answers every escalation that waits.
            if not state.blocking:
                self._session.record(tool_approval.request(state, call, asked))
            return
        self._session.record(e.ToolCallStarted(id=call.id))
        self.running[call.id] = self._spawn(self._run(call, tool, arguments))

    def _tool(self, call: ToolCall) -> Tool[Any]:
        tools = self._toolbox.tools
        offered = self._session.state.turns[call.turn].tools if call.turn else tuple(tools)
        if call.tool not in offered:
            raise ToolError(f"There is no tool '{one_line(call.tool, 80)}'. {suggest(call.tool, offered)}")
        if call.tool not in tools:
            raise ToolError(f"{call.tool} is no longer available.")
        return tools[call.tool]

    async def _run(self, call: ToolCall, tool: Tool[Any], arguments: Any) -> None:
        if not tool.repeatable:
            await self._until_logged()
        started = time.monotonic()
        try:
            async with asyncio.timeout(tool.timeout_seconds):
                result = await tool.run(arguments)
        except ToolError as error:
            result = ToolResult("error", str(error))
        except TimeoutError:
            result = ToolResult("error", f"{call.tool} gave no result within {tool.timeout_seconds:g} s.")
        except Exception as error:  # No fault of a tool or its server may end a session.
            result = ToolResult("error", f"{call.tool} failed: {type(error).__name__}: {error}")
        self.running.pop(call.id, None)
        from_sources = tool.reads_sources and bool(self._session.state.sources)
        self._end(call, result, round(time.monotonic() - started, 3), from_sources)
        self._session.writer.flush()

    def _end(
        self, call: ToolCall, result: ToolResult, seconds: float | None = None, from_sources: bool = False
    ) -> None:
        if call.id in self._session.state.open_tool_calls:
            result = replace(result, output=storable(without_middle(result.output, MAX_TOOL_OUTPUT_CHARS)))
            self._session.record(
                e.ToolCallEnded(id=call.id, result=result, seconds=seconds, from_sources=from_sources)
            )
