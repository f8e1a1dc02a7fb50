"""Our own Ollama: on a free loopback port, with its own home, and apart from any that the user runs."""

import asyncio
import contextlib
import os
import shutil
import socket
import time
from collections.abc import Sequence
from dataclasses import dataclass

import httpx

from naysay.errors import UsageError
from naysay.providers.local.cache import Cache
from naysay.providers.local.pinned_models import File, PinnedModel
from naysay.providers.local.subprocess_guard import GuardedProcess
from naysay.text import one_line

_START_SECONDS = 120
_INHERITED = ("PATH", "TMPDIR", "TEMP", "TMP", "SYSTEMROOT")


@dataclass(frozen=True)
class Server:
    cache: Cache
    url: str
    process: GuardedProcess

    @classmethod
    async def start(cls, cache: Cache) -> "Server":
        with socket.create_server(("127.0.0.1", 0)) as probe:
            address = f"127.0.0.1:{probe.getsockname()[1]}"
        home = str(cache.root / "home")
        env = {name: os.environ[name] for name in _INHERITED if name in os.environ} | {
            "HOME": home,
            "USERPROFILE": home,
            "OLLAMA_HOST": address,
            "OLLAMA_MODELS": str(cache.models),
            "OLLAMA_NO_CLOUD": "1",
            # Pruning at start-up would delete the files that another process is importing.
            "OLLAMA_NOPRUNE": "1",
            "OLLAMA_KEEP_ALIVE": "30m",
            # More slots would keep more prompts only with OLLAMA_MULTIUSER_CACHE, which crashes this runner.
            "OLLAMA_NUM_PARALLEL": "1",
        }
        server = cls(
            cache, f"http://{address}", await GuardedProcess.start([str(cache.ollama), "serve"], env)
        )
        try:
            await server._answering()
        except BaseException:
            await server.process.stop()
            raise
        return server

    async def import_model(self, size: PinnedModel, files: Sequence[File], **options: object) -> None:
        """Have Ollama make the model from these files in its download folder. `options` go in the request."""
        await asyncio.to_thread(self._offer_files, size, files)
        digests = {file.name: f"sha256:{file.sha256}" for file in files}
        body = {"model": size.served_as, "files": digests, "stream": False, **options}
        try:
            async with self._client() as client:
                cause = (await client.post("/api/create", json=body, timeout=None)).text
        except httpx.HTTPError:
            cause = "Ollama stopped"
        if not self.cache.has(size):
            raise UsageError(
                f"local/{size.name} could not be imported ({one_line(cause, 300)}). Check the free memory "
                f"and the space in {self.cache.root}, and run again: the download is kept."
            )

    def _offer_files(self, size: PinnedModel, files: Sequence[File]) -> None:
        """Ollama imports from its own store. A link there saves it a copy of the weights."""
        for file in files:
            blob, downloaded = self.cache.blob(file.sha256), self.cache.downloads(size) / file.name
            blob.parent.mkdir(parents=True, exist_ok=True)
            blob.unlink(missing_ok=True)
            try:
                blob.hardlink_to(downloaded)
            except OSError:
                shutil.copyfile(downloaded, blob)

    async def _answering(self) -> None:
        deadline = time.monotonic() + _START_SECONDS
        async with self._client() as client:
            while self.process.running and time.monotonic() < deadline:
                with contextlib.suppress(httpx.HTTPError):
                    if (await client.get("/api/version")).is_success:
                        return
                await asyncio.sleep(0.05)
        raise UsageError(
            f"The built-in model server did not start ({one_line(self.process.last_words, 300)}). "
            f"Run again; if it still fails, delete {self.cache.runtime} to have it installed afresh."
        )

    def _client(self) -> httpx.AsyncClient:
        # Plain HTTP on loopback needs neither the user's proxy nor certificates, which are slow to load.
        return httpx.AsyncClient(base_url=self.url, trust_env=False, verify=False)
