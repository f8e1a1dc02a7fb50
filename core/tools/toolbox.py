"""The registry of toolsets, and one session's open tools."""

import pkgutil
from collections.abc import Iterable
from contextlib import AsyncExitStack
from typing import Any

from naysay.errors import UsageError, suggest
from naysay.tools.base import Tool, ToolContext

# Each `Toolset`, as "module:Class". Seats are offered the tools in this order.
TOOLSETS: list[str] = [
    "naysay.tools.literature:LiteratureTools",
    "naysay.tools.mcp.toolset:McpTools",
]


class Toolbox:
    def __init__(self) -> None:
        self.tools: dict[str, Tool[Any]] = {}
        self.warnings: list[str] = []
        self._unavailable: dict[str, str] = {}
        self._toolsets = AsyncExitStack()

    async def open(self, context: ToolContext) -> None:
        """Open every toolset. Raises `UsageError`, with all of them closed again."""
        try:
            for name in TOOLSETS:
                toolset = pkgutil.resolve_name(name)()
                self._toolsets.push_async_callback(toolset.aclose)
                opened = await toolset.open(context)
                self.tools |= {tool.spec.name: tool for tool in opened.tools}
                self.warnings += opened.warnings
                self._unavailable |= opened.unavailable
        except BaseException:
            await self.aclose()
            raise

    def check_names(self, names: Iterable[str]) -> None:
        """Raise `UsageError` for a name that no tool has, and warn of a tool that this session lacks."""
        known = [name for tool in self.tools.values() for name in (tool.spec.name, *tool.aliases)]
        for name in dict.fromkeys(name for name in names if name not in known):
            if name not in self._unavailable:
                hint = suggest(name, [*known, *self._unavailable])
                raise UsageError(f"tools: there is no tool '{name}'. {hint}")
            self.warnings.append(f"{name} is not offered: {self._unavailable[name]}")

    async def aclose(self) -> None:
        await self._toolsets.aclose()
