"""One MCP server, reached through the official SDK. A server that has died is started again when needed."""

import asyncio
import json
import logging
import os
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import AsyncExitStack, suppress
from typing import Any, TextIO

import httpx2
from mcp import Client, MCPError, StdioServerParameters, stdio_client, types
from mcp.client.streamable_http import streamable_http_client

from naysay.config.mcp_servers import McpServer
from naysay.providers.auth.keys import ApiKey
from naysay.providers.http.connections import proxy_for
from naysay.providers.local.subprocess_guard import relayed
from naysay.session.values import ToolResult
from naysay.text import one_line, storable
from naysay.tools.base import ToolError

# Without a handler, the SDK's tracebacks for a server's stray output would be printed over the screen.
for _logger in ("mcp", "client"):
    logging.getLogger(_logger).addHandler(logging.NullHandler())


class Connection:
    def __init__(self, server: McpServer, keys: Mapping[str, ApiKey]) -> None:
        self.server, self._keys = server, keys
        self._client: Client | None = None
        # The SDK's client must be entered and left by one task, so it has its own.
        self._task: asyncio.Task[None] | None = None
        self._ready, self._connecting = asyncio.Event(), asyncio.Lock()
        self._stderr: TextIO | None = None
        self._fault = ""

    async def list_tools(self, limit: int) -> list[types.Tool]:
        """Return up to one more than `limit`. Raises `ToolError`."""
        tools: list[types.Tool] = []
        try:
            async with asyncio.timeout(self.server.timeout):
                client, cursor = await self._connected(), None
                while True:
                    page = await client.list_tools(cursor=cursor)
                    tools += page.tools
                    if not (page.tools and (cursor := page.next_cursor)) or len(tools) > limit:
                        return tools[: limit + 1]
        except Exception as error:
            fault = self._explained(error)
            await self.aclose()
            raise fault from None

    async def call(self, name: str, arguments: dict[str, Any]) -> ToolResult:
        try:
            async with asyncio.timeout(self.server.timeout):
                result = await (await self._connected()).call_tool(name, arguments)
        except Exception as error:
            fault = self._explained(error)
            if isinstance(error, MCPError) and error.code == types.CONNECTION_CLOSED:
                self._client = None
            raise fault from None
        return ToolResult("error" if result.is_error else "ok", self._without_keys(_text_of(result)))

    async def aclose(self) -> None:
        task, self._task, self._client = self._task, None, None
        if task:
            task.cancel()
            await asyncio.wait([task])

    async def _connected(self) -> Client:
        async with self._connecting:
            if self._client is None:
                # One that is still starting is waited for.
                if self._task is None or self._ready.is_set():
                    await self.aclose()
                    self._ready = asyncio.Event()
                    self._task = asyncio.create_task(self._hold(self._ready))
                await self._ready.wait()
            if self._client is None:
                raise ToolError(self._fault)
            return self._client

    async def _hold(self, ready: asyncio.Event) -> None:
        try:
            async with AsyncExitStack() as stack:
                try:
                    self._client = await stack.enter_async_context(await self._new_client(stack))
                except Exception as error:
                    self._fault = str(self._explained(error))
                    return
                ready.set()
                await asyncio.Future()
        except Exception as error:
            self._fault = str(self._explained(error))
        finally:
            self._client = self._stderr = None
            ready.set()

    async def _new_client(self, stack: AsyncExitStack) -> Client:
        if url := self.server.url:
            key = self._keys.get(self.server.api_key_env or "")
            http = await asyncio.to_thread(
                httpx2.AsyncClient,
                headers={"authorization": f"Bearer {key.value}"} if key else {},
                trust_env=proxy_for(url) is not None,
                timeout=httpx2.Timeout(None, connect=15),
            )
            await stack.enter_async_context(http)
            return Client(streamable_http_client(url, http_client=http, keep_open_on_network_error=True))
        program, *arguments = self.server.argv
        guard, *guarded = relayed([shutil.which(program) or program, *arguments], limit_lines=True)
        environment = {name: key.value for name, key in self._keys.items()}
        parameters = StdioServerParameters(command=guard, args=guarded, env=environment)
        self._stderr = stack.enter_context(tempfile.TemporaryFile("a+", errors="replace"))  # noqa: SIM115
        return Client(stdio_client(parameters, self._stderr))

    def _explained(self, error: BaseException) -> ToolError:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, ToolError):
            return error
        if isinstance(error, TimeoutError):
            what = f"did not answer in {self.server.timeout:g} s"
        elif isinstance(error, MCPError) and error.code == types.CONNECTION_CLOSED:
            last = self._last_line()
            what = "could not be reached" if self.server.url else f"stopped: {last}" if last else "stopped"
        else:
            what = f"failed: {str(error) or type(error).__name__}"
        what = one_line(self._without_keys(what), 400).rstrip(".")
        return ToolError(f"The MCP server '{self.server.name}' {what}.")

    def _last_line(self) -> str:
        with suppress(OSError, ValueError):
            if self._stderr:
                self._stderr.seek(max(0, os.fstat(self._stderr.fileno()).st_size - 2000))
                return self._stderr.read(2000).strip().rpartition("\n")[2]
        return ""

    def _without_keys(self, text: str) -> str:
        for key in self._keys.values():
            # A short value is a setting, such as a time zone's name, and no secret.
            text = key.hidden_in(text) if len(key.value) >= 16 else text
        return storable(text)


def _text_of(result: types.CallToolResult) -> str:
    pieces = []
    for block in result.content:
        if isinstance(block, types.TextContent):
            pieces.append(block.text)
        elif isinstance(block, types.ResourceLink):
            pieces.append(f"{block.name}: {block.uri}")
        elif isinstance(block, types.EmbeddedResource) and isinstance(
            block.resource, types.TextResourceContents
        ):
            pieces.append(block.resource.text)
        else:
            pieces.append(f"[Left out: {block.type} content, which is not text.]")
    if not pieces and result.structured_content is not None:
        pieces.append(json.dumps(result.structured_content, ensure_ascii=False))
    return "\n".join(pieces) or "[The tool returned nothing.]"
