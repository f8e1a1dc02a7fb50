"""The registry of toolsets, and one session's open tools."""

import asyncio
import pkgutil
from collections.abc import Iterable
from contextlib import AsyncExitStack, suppress
from typing import Any

from naysay.errors import UsageError, suggest
from naysay.session.events import ToolsListed
from naysay.tools.base import Tool, ToolContext

# Each `Toolset`, as "module:Class". Seats are offered the tools in this order.
TOOLSETS: list[str] = [
    "naysay.tools.python:PythonTools",
    "naysay.tools.sources:SourceTools",
    "naysay.tools.literature:LiteratureTools",
    "naysay.tools.mcp.toolset:McpTools",
]


class Toolbox:
    def __init__(self, context: ToolContext) -> None:
        self.context = context
        self.opened = False
        self.tools: dict[str, Tool[Any]] = {}
        self.warnings: list[str] = []
        self._unavailable: dict[str, str] = {}
        self._toolsets = AsyncExitStack()

    async def open(self, strict: bool = True) -> None:
        """Open every toolset. One that refuses raises `UsageError`, or without `strict` is left out."""
        self.opened = True
        for name in TOOLSETS:
            toolset = pkgutil.resolve_name(name)()
            self._toolsets.push_async_callback(toolset.aclose)
            try:
                opened = await toolset.open(self.context)
            except UsageError:
                if strict:
                    raise
                continue
            self.tools |= {tool.spec.name: tool for tool in opened.tools}
            self.warnings += opened.warnings
            self._unavailable |= opened.unavailable

    def listed(self) -> ToolsListed:
        tools = [tool for tool in self.tools.values() if tool.applies]
        aliases = {tool.spec.name: tool.aliases for tool in tools if tool.aliases}
        return ToolsListed(tools=tuple(tool.spec for tool in tools), aliases=aliases)

    def check_names(self, names: Iterable[str]) -> None:
        """Raise `UsageError` for a name that no tool has, and warn of a tool that this session lacks."""
        known = [name for tool in self.tools.values() for name in (tool.spec.name, *tool.aliases)]
        for name in dict.fromkeys(name for name in names if name not in known):
            if not (reason := self._unavailable.get(name) or self._unavailable.get("*")):
                hint = suggest(name, [*known, *self._unavailable])
                raise UsageError(f"tools: there is no tool '{name}'. {hint}")
            self.warnings.append(f"{name} is not offered: {reason}")

    def close_soon(self) -> None:
        """Close from code that cannot wait. If the loop has ended, that cancelled the toolsets' tasks."""
        with suppress(RuntimeError):
            self._closing = asyncio.get_running_loop().create_task(self.aclose())

    async def aclose(self) -> None:
        await self._toolsets.aclose()
