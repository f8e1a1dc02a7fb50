"""Getting the built-in models ready, and routing their seats to the server."""

import asyncio
import shutil
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

import filelock

from naysay.config.models import SeatSpec
from naysay.errors import UsageError
from naysay.providers.base import Host
from naysay.providers.catalog.seat_validation import FREE, complete
from naysay.providers.local.cache import Cache
from naysay.providers.local.download import download
from naysay.providers.local.pinned_models import SIZES, PinnedModel
from naysay.providers.local.runtime import install_runtime
from naysay.providers.local.server import Server
from naysay.providers.local.threads import thread_count

# An import holds the download, a converted copy, that copy's draft and the quantised model at once.
_ROOM_TIMES = 3.2


class LocalModels:
    def __init__(self) -> None:
        self._cache = Cache()
        self._server: Server | None = None
        self._threads = 1
        self._preparing = asyncio.Lock()

    async def prepare(self, seats: Sequence[SeatSpec], host: Host) -> None:
        """Install what the `local/` seats lack, with consent, and start the server. Raises `UsageError`."""
        sizes = list(dict.fromkeys(_size_of(seat) for seat in seats if seat.backend.built_in))
        if not sizes:
            return
        async with self._preparing:
            if self._server is None:
                self._threads = thread_count()
            try:
                if question := self._question(sizes):
                    if not await host.consent(question):
                        raise UsageError(f"{question}\nNothing was downloaded. Add --yes to agree.")
                    async with self._alone(host):
                        await self._install(sizes, host)
                await self._serve()
            except OSError as error:
                raise UsageError(
                    f"The built-in models cannot be kept in {self._cache.root}: {error.strerror or error}. "
                    "Make room there, or set NAYSAY_CACHE to another folder."
                ) from None

    def route(self, seat: SeatSpec) -> SeatSpec:
        """The `ollama/` seat that reaches a prepared `local/` one."""
        if self._server is None:
            raise UsageError(f"{seat.model} has not been started.")
        options = {"num_thread": self._threads, **seat.extra.get("options", {})}
        return complete(seat).model_copy(
            update={
                "model": f"ollama/{_size_of(seat).served_as}",
                "base_url": self._server.url,
                "api_key_env": None,
                "price": FREE,
                "extra": {**seat.extra, "options": options},
            }
        )

    async def aclose(self) -> None:
        server, self._server = self._server, None
        if server:
            await server.process.stop()

    def _question(self, sizes: list[PinnedModel]) -> str | None:
        needs = [
            f"local/{size.name} ({size.model}, {size.download} from Hugging Face)"
            for size in sizes
            if not self._cache.has(size)
        ]
        if not self._cache.has_runtime():
            needs.append("Ollama (about 25 MB from conda-forge)")
        return f"Download {' and '.join(needs)} into {self._cache.root}?" if needs else None

    @asynccontextmanager
    async def _alone(self, host: Host) -> AsyncIterator[None]:
        """One process installs at a time. The system frees the lock of one that dies."""
        self._cache.root.mkdir(parents=True, exist_ok=True)
        lock = filelock.AsyncFileLock(self._cache.root / "install.lock", run_in_executor=False)
        try:
            await lock.acquire(blocking=False)
        except filelock.Timeout:
            host.progress("Waiting for another naysay's download", 0, None)
            await lock.acquire(poll_interval=0.25)
        try:
            yield
        finally:
            await lock.release()

    async def _install(self, sizes: list[PinnedModel], host: Host) -> None:
        if not self._cache.has_runtime():
            host.progress("Installing Ollama", 0, None)
            await install_runtime(self._cache)
        server = await self._serve()
        for size in sizes:
            if not self._cache.has(size):
                await self._fetch(size, host)
                host.progress(f"Importing local/{size.name}", 0, None)
                await server.import_model(size)
                await asyncio.to_thread(self._cache.tidy, size)

    async def _fetch(self, size: PinnedModel, host: Host) -> None:
        folder, label = self._cache.downloads(size), f"Downloading local/{size.name}"
        needed = size.download_bytes * _ROOM_TIMES - sum(file.stat().st_size for file in folder.glob("*"))
        if (free := shutil.disk_usage(self._cache.root).free) < needed:
            raise OSError(
                f"local/{size.name} needs {needed / 1e9:.1f} GB to install, and {free / 1e9:.1f} GB is free"
            )
        await download(size, folder, lambda done: host.progress(label, done, size.download_bytes))

    async def _serve(self) -> Server:
        if self._server is None or not self._server.process.running:
            await self.aclose()
            self._server = await Server.start(self._cache)
        return self._server


def _size_of(seat: SeatSpec) -> PinnedModel:
    return SIZES[complete(seat).model_id]
