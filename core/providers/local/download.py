"""Fetching a model's files from Hugging Face. A download that was cut short goes on where it stopped."""

import asyncio
import contextlib
import hashlib
import os
import time
from collections.abc import Callable
from pathlib import Path

import httpx

from naysay.errors import UsageError
from naysay.providers.http.connections import Connections
from naysay.providers.local.pinned_models import File, PinnedModel

# Attempts in a row that may bring nothing new.
_ATTEMPTS = 4
_PAUSE_SECONDS = 1.0
_REPORT_SECONDS = 0.1
_TIMEOUT = httpx.Timeout(120, connect=15)


async def download(size: PinnedModel, folder: Path, on_progress: Callable[[int], None]) -> None:
    endpoint = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").strip().rstrip("/")
    folder.mkdir(parents=True, exist_ok=True)
    reported = 0.0

    def report(last: bool = False) -> None:
        nonlocal reported
        if last or time.monotonic() - reported > _REPORT_SECONDS:
            reported = time.monotonic()
            on_progress(sum(_length(folder / file.name) for file in size.files))

    async with contextlib.aclosing(Connections()) as connections:
        # Loading the certificates takes long enough to stall the screen.
        client = await asyncio.to_thread(connections.to, endpoint)
        for file in size.files:
            url = f"{endpoint}/{size.repository}/resolve/{size.revision}/{file.name}"
            await _fetch(client, url, file, folder / file.name, report)
    report(last=True)


async def _fetch(
    client: httpx.AsyncClient, url: str, file: File, path: Path, report: Callable[[], None]
) -> None:
    furthest, failures = _length(path), 0
    while _length(path) < file.size:
        try:
            await _fetch_rest(client, url, file, path, report)
            cause = "it ended early"
        except httpx.HTTPStatusError as error:
            cause = f"HTTP {error.response.status_code}"
            if error.response.is_client_error and error.response.status_code != 429:
                failures = _ATTEMPTS
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            cause = str(error) or type(error).__name__
        if _length(path) > furthest:
            furthest, failures = _length(path), 0
        elif (failures := failures + 1) >= _ATTEMPTS:
            raise UsageError(
                f"{url} could not be downloaded ({cause}). Check the network, or set HF_ENDPOINT to a "
                "mirror, and run again: what has arrived is kept."
            )
        await asyncio.sleep(_PAUSE_SECONDS * failures)
    if await asyncio.to_thread(sha256_of, path) != file.sha256:
        path.unlink()
        raise UsageError(f"{url} arrived damaged: its checksum is wrong. It was removed; run again.")


async def _fetch_rest(
    client: httpx.AsyncClient, url: str, file: File, path: Path, report: Callable[[], None]
) -> None:
    headers = {"Accept-Encoding": "identity"} | (
        {"Range": f"bytes={_length(path)}-"} if _length(path) else {}
    )
    async with client.stream(
        "GET", url, headers=headers, follow_redirects=True, timeout=_TIMEOUT
    ) as response:
        response.raise_for_status()
        # A server that ignores the range sends the whole file.
        with path.open("ab" if response.status_code == 206 else "wb") as out:
            async for chunk in response.aiter_bytes():
                # A thread for each small chunk would cost more than the write, and slow the download.
                out.write(chunk)
                report()
                if out.tell() > file.size:
                    return


def _length(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
