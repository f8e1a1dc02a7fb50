"""A model server on loopback that speaks every dialect, scripted by a function.

    async with ModelServer(lambda call: Say("Hi") if call.number else Fail(503)) as server:
        seat = server.seat("compat")

`Say("", calls=[("run_python", {"code": "print(1)"})])` calls a tool; see `Call.tools` and `Call.results`.

Plain `with` runs it on a thread, for a test that blocks. `streaming_process` runs it apart, for benchmarks.
"""

import asyncio
import inspect
import json
import re
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from naysay.config.models import SeatSpec
from support.streams import WRITERS, Say

# The variable that `seat` names for hosted providers. A test sets it.
KEY_VARIABLE = "TEST_API_KEY"
_KEYLESS = ("compat", "ollama", "lmstudio", "llamacpp", "vllm")


@dataclass
class Call:
    method: str
    path: str
    headers: dict[str, str]
    body: Any
    # Among this server's calls to a model, from 0.
    number: int = 0
    at: float = field(default_factory=time.monotonic)

    @property
    def dialect(self):
        marks = {
            "/messages": "anthropic",
            ":stream": "gemini",
            "/api/chat": "ollama",
            "/responses": "responses",
        }
        return next((dialect for mark, dialect in marks.items() if mark in self.path), "openai")

    @property
    def model(self):
        return self.body.get("model") or re.search("models/([^:]+)", self.path)[1]

    @property
    def prompt(self):
        """The last message."""
        last = self.messages[-1]
        content = last.get("content") or last.get("parts") or last.get("output") or ""
        return content if isinstance(content, str) else "".join(block.get("text", "") for block in content)

    @property
    def messages(self):
        return self.body.get("messages") or self.body.get("contents") or self.body["input"]

    @property
    def tools(self):
        """The names of the tools that the model may call now."""
        if self.body.get("tool_choice") in ("none", {"type": "none"}) or "toolConfig" in self.body:
            return []
        tools = [
            each for tool in self.body.get("tools", ()) for each in tool.get("functionDeclarations", [tool])
        ]
        return [tool.get("function", tool)["name"] for tool in tools]

    @property
    def results(self):
        """The text of every tool result in the request."""
        found = []
        for message in self.messages:
            blocks = message.get("content") or message.get("parts")
            for each in [message, *(blocks if isinstance(blocks, list) else ())]:
                if each.get("role") == "tool" or each.get("type") == "tool_result":
                    found.append(each["content"])
                elif each.get("type") == "function_call_output":
                    found.append(each["output"])
                elif "functionResponse" in each:
                    found += each["functionResponse"]["response"].values()
        return found

    @property
    def schema(self):
        return (
            self.body.get("format")
            or self.body.get("response_format", {}).get("json_schema", {}).get("schema")
            or self.body.get("text", {}).get("format", {}).get("schema")
            or self.body.get("output_config", {}).get("format", {}).get("schema")
            or self.body.get("generationConfig", {}).get("responseJsonSchema")
        )


@dataclass
class Raw:
    """Any response: bytes as they are, or else as JSON."""

    body: Any
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


class Fail(Raw):
    def __init__(self, status, message="It failed", headers=None, **fields):
        super().__init__({"error": {"message": message, **fields}}, status, headers or {})


class ModelServer:
    """`respond` takes a `Call`, may be async, and gives a `Say`, a text, a `Fail` or a `Raw`.

    `models` are listed by name; with none, any name passes. `pages` holds other answers by the end of
    their path. `split` cuts a response's bytes into the pieces that are sent.
    """

    def __init__(self, respond=lambda call: Say(), models=(), pages=None, split=None, tls=None):
        self.respond, self.models, self.pages, self.split = respond, models, pages or {}, split
        self.calls = []  # To a model.
        self.requests = []  # Of every kind.
        self.billed = []  # Each `Say` whose ending was sent.
        self.connections = self.streaming = self.most_streaming = 0
        self._tls = tls
        self._tasks = set()

    def seat(self, provider="compat", model="m", **fields):
        path = "" if provider in ("anthropic", "gemini", "ollama", "azure") else "/v1"
        key = {} if provider in _KEYLESS else {"api_key_env": KEY_VARIABLE}
        return SeatSpec(**{"model": f"{provider}/{model}", "base_url": self.url + path, **key, **fields})

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0, ssl=self._tls)
        port = self._server.sockets[0].getsockname()[1]
        self.url = f"http{'s' if self._tls else ''}://127.0.0.1:{port}"
        return self

    async def __aexit__(self, *error):
        await self.vanish()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def vanish(self):
        """Stop listening and drop every connection. `respond` may await it."""
        self._server.close()
        for task in self._tasks:
            task.cancel()
        await asyncio.sleep(0)

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        return asyncio.run_coroutine_threadsafe(self.__aenter__(), self._loop).result()

    def __exit__(self, *error):
        asyncio.run_coroutine_threadsafe(self.__aexit__(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _serve(self, reader, writer):
        self.connections += 1
        self._tasks.add(asyncio.current_task())
        try:
            with suppress(asyncio.IncompleteReadError, OSError, asyncio.CancelledError):
                while not writer.is_closing():
                    await self._answer(await _read(reader), reader, writer)
        finally:
            writer.close()

    async def _answer(self, call, reader, writer):
        self.requests.append(call)
        path = call.path.partition("?")[0]
        answer = next((page for end, page in self.pages.items() if path.endswith(end)), None)
        if answer is None and (call.method != "POST" or path.endswith("/api/show")):
            names = list(self.models)
            listing = {"data": [{"id": name} for name in names], "models": [{"name": name} for name in names]}
            answer = Raw(listing) if path.endswith(("/models", "/tags")) else Fail(404)
        if answer is None:
            call.number = len(self.calls)
            self.calls.append(call)
            answer = self.respond(call)
            answer = await answer if inspect.isawaitable(answer) else answer
        if isinstance(answer, Raw):
            body = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
            writer.write(_head(answer.status, {"content-type": "application/json", **answer.headers}))
            await self._send(writer, [body])
            writer.write(b"0\r\n\r\n")
            return
        self.streaming += 1
        self.most_streaming = max(self.most_streaming, self.streaming)
        try:
            await self._stream(Say(answer) if isinstance(answer, str) else answer, call, reader, writer)
        finally:
            self.streaming -= 1

    async def _stream(self, say, call, reader, writer):
        body, ending = WRITERS[call.dialect](say, call)
        writer.write(_head(200, {"content-type": "text/event-stream"}))
        await self._send(writer, body, say.rate)
        if say.gate:
            await say.gate.wait()
        while say.then == "ping":
            await self._send(writer, [b"\n" if call.dialect == "ollama" else b": ping\n\n"], rate=50)
        if say.then == "hang":
            await reader.read()
        if say.then in ("drop", "hang"):
            writer.close()
            return
        if say.then is None:
            self.billed += [say] if say.error is None else []
            await self._send(writer, ending)
        writer.write(b"0\r\n\r\n")

    async def _send(self, writer, frames, rate=None):
        start = time.monotonic()
        for number, piece in enumerate(self.split(b"".join(frames)) if self.split else frames, 1):
            if piece:
                writer.write(b"%x\r\n%b\r\n" % (len(piece), piece))
                await writer.drain()
            if rate:
                await asyncio.sleep(start + number / rate - time.monotonic())


async def _read(reader):
    first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
    headers = {name.lower(): value for name, _, value in (line.partition(": ") for line in lines)}
    body = await reader.readexactly(int(headers.get("content-length", 0)))
    return Call(*first.split()[:2], headers, json.loads(body) if body else {})


def _head(status, headers):
    lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return f"HTTP/1.1 {status} Status\r\ntransfer-encoding: chunked\r\n{lines}\r\n".encode()


@contextmanager
def streaming_process(text, rate=None, calls=()):
    """The address of a server in another process, which answers every call with `text`, a word to a frame.

    `#N` in the text becomes the call's number, and `#C` the last claim that its prompt lets it challenge.
    Each reply ends with the tool calls in `calls`.
    """
    command = [sys.executable, "-m", "support.servers"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=Path(__file__).parent.parent, text=True, **pipes) as process:
        print(json.dumps({"text": text, "rate": rate, "calls": calls}), file=process.stdin, flush=True)
        yield process.stdout.readline().strip()


if __name__ == "__main__":
    script = Say(**json.loads(sys.stdin.readline()))

    def numbered(call):
        offered = re.findall(r'(C\d+)[^\n:]*, "problem"', call.prompt) or ["C1"]
        return replace(script, text=script.text.replace("#N", str(call.number)).replace("#C", offered[-1]))

    with ModelServer(numbered) as running:
        print(running.url, flush=True)
        sys.stdin.read()
