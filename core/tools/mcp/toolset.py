"""Starts the session's MCP servers, with consent, and offers their tools."""

import asyncio
import json
import pkgutil
import re
from collections import Counter
from importlib.util import find_spec
from itertools import count
from typing import TYPE_CHECKING, Any

from naysay.config.mcp_servers import McpServer
from naysay.errors import UsageError, install_advice, suggest
from naysay.providers.auth import environment
from naysay.providers.auth.addresses import origin_of
from naysay.providers.auth.command_consent import require_consent
from naysay.providers.auth.keys import ApiKey, Consents
from naysay.providers.base import Host
from naysay.session.values import ToolResult, ToolSpec
from naysay.text import one_line
from naysay.tools.base import Approval, Opened, Tool, ToolContext, ToolError, Toolset
from naysay.tools.mcp.schemas import portable_parameters

if TYPE_CHECKING:
    from mcp import types

    from naysay.tools.mcp.connection import Connection

# Kept for naysay's own tools, whether or not this session has them.
_OWN_NAMES = ("run_python", "search_sources", "read_source", "search_literature", "look_up_work")
MAX_TOOLS = 100


class McpTool(Tool[dict[str, Any]]):
    # Its server's word that it only reads is not taken.
    repeatable = False

    def __init__(self, connection: "Connection", listed: "types.Tool", name: str) -> None:
        self._connection, self._server, self._listed_name = connection, connection.server, listed.name
        description = one_line(listed.description or listed.name, 1000)
        self.spec = ToolSpec(name, description, portable_parameters(listed.input_schema))
        self.aliases = (self._server.name, listed.name)
        self._stated_required = listed.input_schema.get("required") or ()
        # The connection's own deadline comes first, since its message names the server.
        self.timeout_seconds = self._server.timeout + 5

    def parse(self, arguments: dict[str, Any]) -> dict[str, Any]:
        required = [name for name in self.spec.parameters["required"] if name in self._stated_required]
        if missing := [name for name in required if name not in arguments]:
            raise ToolError(f"Invalid arguments. {self.spec.name} needs: {', '.join(missing)}.")
        # Models write null for an argument that they leave out.
        return {name: value for name, value in arguments.items() if value is not None or name in required}

    def approval(self, arguments: dict[str, Any], seat: str) -> Approval | None:
        server, name = self._server, self._listed_name
        if name in server.allow:
            return None
        return Approval(
            f"Let seat {seat} call {one_line(name, 60)} on the MCP server '{server.name}'?",
            f"{json.dumps(arguments, ensure_ascii=False)}\n\nThese arguments would go to {server.place}. "
            "A tool in the server's `allow` list runs without this question.",
        )

    async def run(self, arguments: dict[str, Any]) -> ToolResult:
        return await self._connection.call(self._listed_name, arguments)


class McpTools(Toolset):
    def __init__(self) -> None:
        self._connections: list[Connection] = []
        self._warnings: list[str] = []
        self._unavailable: dict[str, str] = {}

    async def open(self, context: ToolContext) -> Opened:
        if not (servers := context.settings.mcp):
            return Opened()
        if find_spec("mcp") is None:
            raise UsageError(f"[[mcp]] needs the MCP SDK. {install_advice('mcp')}")
        keys = [await _allowed_keys(server, context.host) for server in servers]
        context.host.progress("Starting MCP servers", 0, None)
        connect = await asyncio.to_thread(pkgutil.resolve_name, "naysay.tools.mcp.connection:Connection")
        self._connections = list(map(connect, servers, keys))
        listings = await asyncio.gather(*map(self._list, self._connections))
        listed = [
            (each, tool) for each, tools in zip(self._connections, listings, strict=True) for tool in tools
        ]
        names = offered_names([(each.server.name, tool.name) for each, tool in listed])
        tools = [McpTool(each, tool, name) for (each, tool), name in zip(listed, names, strict=True)]
        return Opened(tools, self._warnings, self._unavailable)

    async def _list(self, connection: "Connection") -> "list[types.Tool]":
        server = connection.server
        try:
            tools = await connection.list_tools(MAX_TOOLS)
        except ToolError as error:
            self._warnings.append(f"{error} The seats go on without its tools.")
            self._unavailable |= {"*": f"the MCP server '{server.name}' did not start."}
            return []
        if len(tools) > MAX_TOOLS:
            self._warnings.append(f"Only the first {MAX_TOOLS} tools of '{server.name}' are offered.")
        names = [tool.name for tool in tools]
        self._warnings += [
            f"The MCP server '{server.name}' has no tool '{name}' to allow. {suggest(name, names)}"
            for name in server.allow
            if name not in names
        ]
        return tools[:MAX_TOOLS]

    async def aclose(self) -> None:
        await asyncio.gather(*(connection.aclose() for connection in self._connections))


def offered_names(listed: list[tuple[str, str]]) -> list[str]:
    """Name each (server, tool) so that providers accept it. A name that is shared gets its server's first."""
    counts = Counter([*_OWN_NAMES, *(_plain(tool) for _, tool in listed)])
    names: list[str] = []
    for server, tool in listed:
        name = stem = _plain(tool if counts[_plain(tool)] == 1 else f"{server}_{tool}")
        numbers = count(2)
        while name in names or name in _OWN_NAMES:
            name = f"{stem}_{next(numbers)}"
        names.append(name)
    return names


def _plain(name: str) -> str:
    return re.sub(r"^(?![A-Za-z_])", "_", re.sub(r"[^A-Za-z0-9_-]", "_", name))[:58]


async def _allowed_keys(server: McpServer, host: Host) -> dict[str, ApiKey]:
    """Read the variables that a server is given, once the user has agreed to its command or its key."""
    keys = {}
    for variable in server.variables:
        # A .env file may have come with someone else's folder, and a variable can change what a program does.
        value = environment.exported(variable) if server.command else environment.lookup(variable)
        if value is None:
            raise UsageError(f"The MCP server '{server.name}' needs {variable}. Set it in the environment.")
        keys[variable] = ApiKey(variable, value)
    if server.command:
        await require_consent(server.argv, f"the MCP server '{server.name}'", host, server.shown_env)
    elif server.url and (key := keys.get(server.api_key_env or "")) and not Consents().allow(key, server.url):
        if not await host.consent(
            f"Send {key.variable} to {origin_of(server.url)}, now and in later sessions?"
        ):
            raise UsageError(f"Nothing was sent. To go on, remove the MCP server '{server.name}'.")
        Consents().add(key, server.url)
    return keys
