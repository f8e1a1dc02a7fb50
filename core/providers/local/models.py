"""Getting the built-in models ready, and routing their seats to the server."""

import asyncio
import shutil
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

import filelock

from naysay.config.models import SeatSpec
from naysay.errors import UsageError
from naysay.providers.base import Host
from naysay.providers.catalog.seat_validation import FREE, complete
from naysay.providers.local.cache import Cache
from naysay.providers.local.download import download, sha256_of
from naysay.providers.local.pinned_models import QUANTISATION, SIZES, File, PinnedModel
from naysay.providers.local.runtime import install_runtime
from naysay.providers.local.server import Server
from naysay.providers.local.threads import thread_count

# An import holds the download, a converted copy, that copy's draft and the quantised model at once.
_ROOM_TIMES = 3.2
# Our own conversion holds the download, the quantised model and Ollama's copy of that.
_ROOM_TIMES_CONVERTED = 2.2
# What SmolLM3's makers recommend.
_SAMPLING = {"temperature": 0.6, "top_p": 0.95, "stop": ["<|im_end|>"]}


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
                # Reasoning aloud takes minutes on a CPU, so it is off unless the seat asks for it.
                "extra": {**({} if seat.effort else {"think": False}), **seat.extra, "options": options},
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
                await self._import(size, server, host)
                await asyncio.to_thread(self._cache.tidy, size)

    async def _import(self, size: PinnedModel, server: Server, host: Host) -> None:
        label, folder = f"Importing local/{size.name}", self._cache.downloads(size)
        host.progress(label, 0, None)
        if not size.needs_conversion:
            await server.import_model(size, size.files, quantize=QUANTISATION)
            return
        from naysay.providers.local.chat_template import ollama_template

        converted = folder / "model.gguf"
        steps = await asyncio.to_thread(_conversion, folder, converted)
        while step := await asyncio.to_thread(next, steps, None):
            host.progress(label, size.download_bytes * step[0] // step[1], size.download_bytes)
        file = File(converted.name, converted.stat().st_size, await asyncio.to_thread(sha256_of, converted))
        template = ollama_template(folder / "chat_template.jinja")
        await server.import_model(size, [file], template=template, parameters=_SAMPLING)

    async def _fetch(self, size: PinnedModel, host: Host) -> None:
        folder, label = self._cache.downloads(size), f"Downloading local/{size.name}"
        room = size.download_bytes * (_ROOM_TIMES_CONVERTED if size.needs_conversion else _ROOM_TIMES)
        needed = room - sum(file.stat().st_size for file in folder.glob("*"))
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


def _conversion(folder: Path, target: Path) -> Iterator[tuple[int, int]]:
    from naysay.providers.local.conversion import convert

    return convert(folder, target)


def _size_of(seat: SeatSpec) -> PinnedModel:
    return SIZES[complete(seat).model_id]
