"""One running agent: its process, its empty folder, and the protocol's requests to it."""

import asyncio
import logging
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

# The SDK's untyped connection. Its typed one drops a turn's usage, and rejects updates newer than itself.
from acp.connection import Connection
from acp.exceptions import RequestError

from naysay.config.mcp_servers import with_full_paths
from naysay.config.models import SeatSpec
from naysay.errors import UsageError, suggest
from naysay.providers.agents.conversation import Conversation, Json, table
from naysay.providers.agents.recipes import Setup, command_of, recipe_of, title_of
from naysay.providers.local.subprocess_guard import relayed

PROTOCOL_VERSION = 1
_KEPT_BYTES = 4000
_CANCEL_SECONDS = 3
_EXIT_SECONDS = 10

# The SDK logs a trace when an agent's pipe breaks, which the seat's fault already says.
logging.getLogger("acp").addHandler(logging.NullHandler())


class AgentProcess:
    """Holds one conversation at a time."""

    def __init__(self, seat: SeatSpec) -> None:
        self._seat = seat
        self._root = Path(tempfile.mkdtemp(prefix="naysay-agent-"))
        self._folder = self._root / "work"
        self._folder.mkdir()
        recipe = recipe_of(seat)
        self._setup = recipe.setup(self._root, seat.agent_tools) if recipe else Setup()
        self._process: asyncio.subprocess.Process | None = None
        self._stderr = b""
        self._abilities: Json = {}
        self._conversation: Conversation | None = None
        self._session_id: str | None = None
        self._prompt: asyncio.Task[Any] | None = None
        self.ready = False

    @property
    def running(self) -> bool:
        return self._process is not None and not self._draining.done()

    @property
    def last_words(self) -> str:
        """The end of what it wrote to stderr, without a stack trace's lines."""
        lines = self._stderr.decode("utf-8", "replace").splitlines()
        return " ".join([line for line in lines if line.strip() and not line[0].isspace()][-2:])

    async def start(self) -> None:
        # The agent runs in its own folder, where the command's relative paths would name nothing.
        program, *arguments = with_full_paths({"command": list(command_of(self._seat))}, os.path.abspath)[
            "command"
        ]
        words = [shutil.which(program) or program, *arguments]
        self._process = process = await asyncio.create_subprocess_exec(
            *relayed([*words, *self._setup.arguments]),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=self._folder,
            env=os.environ | self._setup.env | {"PWD": str(self._folder)},
            start_new_session=True,
        )
        assert process.stdin and process.stderr
        self._draining = asyncio.create_task(self._drain(process.stderr))
        self._connection = Connection(self._handle, process.stdin, process.stdout)
        hello = await self._ask(
            "initialize",
            protocolVersion=PROTOCOL_VERSION,
            # Without `notices`, some agents put their warnings into the reply.
            clientCapabilities={
                "fs": {"readTextFile": False, "writeTextFile": False},
                "terminal": False,
                "session": {"notices": {}},
            },
            clientInfo={"name": "naysay", "version": version("naysay")},
        )
        if hello.get("protocolVersion") != PROTOCOL_VERSION:
            raise UsageError(
                f"{title_of(self._seat)} speaks version {hello.get('protocolVersion')} of the Agent Client "
                f"Protocol, and naysay version {PROTOCOL_VERSION}. Update the older of the two."
            )
        self._abilities = table(table(hello.get("agentCapabilities")).get("sessionCapabilities"))
        self.ready = True

    async def converse(self, seat: SeatSpec, prompt: str, conversation: Conversation) -> Json:
        """Send a prompt in a fresh conversation, and return the agent's last answer. `finish` must follow."""
        opened = await self._ask("session/new", cwd=str(self._folder), mcpServers=[], _meta=self._setup.meta)
        self._session_id = session = opened.get("sessionId")
        await self._configure(seat, opened, conversation)
        self._conversation, conversation.sent, conversation.folder = conversation, True, str(self._folder)
        self._prompt = asyncio.create_task(
            self._ask("session/prompt", sessionId=session, prompt=[{"type": "text", "text": prompt}])
        )
        # If the call is cancelled, `finish` still needs to see the turn end.
        answer: Json = await asyncio.shield(self._prompt)
        return answer

    async def finish(self) -> None:
        """End the conversation and empty the folder. An agent that does not stop when told to is ended."""
        prompt, session = self._prompt, self._session_id
        self._conversation = self._prompt = self._session_id = None
        try:
            async with asyncio.timeout(_CANCEL_SECONDS):
                if prompt and not prompt.done():
                    await self._connection.send_notification("session/cancel", {"sessionId": session})
                with suppress(RequestError):
                    if prompt:
                        await prompt
                    if session and self._abilities.get("close") is not None:
                        await self._ask("session/close", sessionId=session)
            for left in self._folder.iterdir():
                if left.is_dir() and not left.is_symlink():
                    shutil.rmtree(left)
                else:
                    left.unlink()
        except OSError:
            await self.stop()

    async def stop(self) -> int | None:
        """End the process, and return its exit status."""
        self.ready, status = False, None
        if self._process and self._process.stdin:
            self._process.stdin.close()
            with suppress(OSError):
                await self._connection.close()
            # `wait` needs every pipe read to its end. Outside Linux, a stray child may hold one open.
            with suppress(TimeoutError):
                async with asyncio.timeout(_EXIT_SECONDS):
                    if self._process.stdout:
                        await self._process.stdout.read()
                    await asyncio.shield(self._draining)
                    status = await self._process.wait()
        shutil.rmtree(self._root, ignore_errors=True)
        return status

    async def _ask(self, method: str, **parameters: Any) -> Json:
        return table(await self._connection.send_request(method, parameters))

    async def _configure(self, seat: SeatSpec, opened: Json, conversation: Conversation) -> None:
        """Choose the mode, the model and the effort, by whichever means the agent offers."""
        options = {option.get("category"): option for option in map(table, opened.get("configOptions") or ())}
        model = seat.model_id.partition("/")[2]
        for category, wanted in (
            ("mode", self._setup.mode),
            ("model", model),
            ("thought_level", seat.effort),
        ):
            if not wanted:
                continue
            if option := options.get(category):
                if wanted == option.get("currentValue"):
                    continue
                try:
                    chosen = await self._ask(
                        "session/set_config_option",
                        sessionId=self._session_id,
                        configId=option["id"],
                        value=wanted,
                    )
                except RequestError:
                    advice = suggest(wanted, _values(option))
                    raise UsageError(f"{title_of(seat)} has no {option['id']} '{wanted}'. {advice}") from None
                # Another model may offer other efforts.
                options |= {
                    each.get("category"): each for each in map(table, chosen.get("configOptions") or ())
                }
            elif category == "model" and opened.get("models"):
                await self._ask("session/set_model", sessionId=self._session_id, modelId=wanted)
            elif category == "model":
                raise UsageError(f"{title_of(seat)} offers no choice of model. Write agent/{seat.agent}.")
            elif category == "mode" and table(opened.get("modes")).get("currentModeId") not in (None, wanted):
                await self._ask("session/set_mode", sessionId=self._session_id, modeId=wanted)
        current = table(options.get("model")).get("currentValue") or table(opened.get("models")).get(
            "currentModelId"
        )
        conversation.served = model or (str(current) if current else None)

    async def _handle(self, method: str, parameters: Any, is_notification: bool) -> Json | None:
        given = table(parameters)
        conversation = self._conversation if given.get("sessionId") == self._session_id else None
        if method == "session/request_permission":
            return {
                "outcome": await conversation.permission(given) if conversation else {"outcome": "cancelled"}
            }
        if not is_notification:
            # Such as reading a file or opening a terminal, which naysay never offered.
            raise RequestError.method_not_found(method)
        if method == "session/update" and conversation:
            conversation.update(table(given.get("update")))
        return None

    async def _drain(self, stderr: asyncio.StreamReader) -> None:
        while chunk := await stderr.read(65536):
            self._stderr = (self._stderr + chunk)[-_KEPT_BYTES:]


def _values(option: Json) -> Iterator[str]:
    """The values of an option, whose choices may come in groups."""
    for choice in map(table, option.get("options") or ()):
        yield from _values(choice) if "options" in choice else [str(choice.get("value"))]
