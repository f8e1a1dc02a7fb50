"""Requests to one literature service, within its limits."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version

import httpx

from naysay.errors import UsageError
from naysay.literature.addresses import address_of, variable_of
from naysay.providers.http.connections import Connections

TIMEOUT_SECONDS = 15.0
MAX_REPLY_BYTES = 8 * 2**20
# A request that would have to wait longer for its turn is given up.
_LONGEST_WAIT_SECONDS = 20.0
# After this many failures in a row the service is left alone for a minute, so a long list ends quickly.
_FAILURES_BEFORE_PAUSE, _PAUSE_SECONDS = 3, 60.0


class Unavailable(Exception):
    """The service gave no usable answer. The message names it and says why."""


@dataclass
class _Schedule:
    next_start: float = 0.0
    # The gap between requests that the service's headers ask for.
    stated_gap: float = 0.0
    failures: int = 0
    # Why requests are being held back.
    reason: str = "has too many requests waiting"


# By service and address, for the whole process, since a study runs many sessions at once.
_SCHEDULES: defaultdict[tuple[str, str], _Schedule] = defaultdict(_Schedule)


class Service:
    """Makes one request at a time, which is all that Crossref and arXiv allow without a key."""

    def __init__(self, name: str, connections: Connections, headers: Mapping[str, str] | None = None) -> None:
        self.name, self._connections, self._address = name, connections, address_of(name)
        self._headers = {"user-agent": f"naysay/{version('naysay')}", **(headers or {})}
        self._schedule = _SCHEDULES[name, self._address]
        self._turn = asyncio.Lock()

    async def get(self, path: str, query: Mapping[str, str | int], gap: float) -> bytes | None:
        """Return the reply's body, or None for a 404. The next request starts `gap` seconds later or more."""
        async with self._turn:
            for last_try in (False, True):
                await self._wait(gap)
                response, body = await self._request(path, query)
                status = response.status_code
                self._learn_limit(response.headers)
                if status in (200, 404):
                    self._schedule.failures = 0
                    return body if status == 200 else None
                if status == 429:
                    self._hold(_retry_seconds(response.headers), "has reached its limit on requests")
                elif status < 500 or last_try:
                    break
            why = "has reached its limit on requests" if status == 429 else f"answered with status {status}"
            raise self._failure(why)

    async def _wait(self, gap: float) -> None:
        schedule, now = self._schedule, time.monotonic()
        wait = max(0.0, schedule.next_start - now)
        if wait > _LONGEST_WAIT_SECONDS:
            raise Unavailable(f"{self.name} {schedule.reason}")
        schedule.next_start = now + wait + max(gap, schedule.stated_gap)
        await asyncio.sleep(wait)

    async def _request(self, path: str, query: Mapping[str, str | int]) -> tuple[httpx.Response, bytes]:
        try:
            # The first use loads the certificates, which would hold up the screen.
            client = await asyncio.to_thread(self._connections.to, self._address)
            async with (
                asyncio.timeout(TIMEOUT_SECONDS),
                # Crossref redirects an alias, and OpenAlex a merged work. httpx keeps a key from other hosts.
                client.stream(
                    "GET", self._address + path, params=query, headers=self._headers, follow_redirects=True
                ) as response,
            ):
                body = bytearray()
                async for chunk in response.aiter_bytes():
                    body += chunk
                    if len(body) > MAX_REPLY_BYTES:
                        raise self._failure(f"sent more than {MAX_REPLY_BYTES // 2**20} MB")
                return response, bytes(body)
        except (TimeoutError, httpx.TimeoutException):
            raise self._failure(f"did not answer in {TIMEOUT_SECONDS:g} s") from None
        except (httpx.InvalidURL, httpx.UnsupportedProtocol, ValueError):
            raise Unavailable(f"{self.name} has a bad key or address ({variable_of(self.name)})") from None
        except httpx.HTTPError:
            raise self._failure("could not be reached") from None
        except UsageError as error:
            raise Unavailable(f"{self.name} could not be reached: {str(error).rstrip('.')}") from None

    def _learn_limit(self, headers: httpx.Headers) -> None:
        with suppress(KeyError, ValueError, ZeroDivisionError):
            interval = float(headers["x-rate-limit-interval"].removesuffix("s"))
            self._schedule.stated_gap = interval / int(headers["x-rate-limit-limit"])
            self._hold(self._schedule.stated_gap, "has too many requests waiting")

    def _hold(self, seconds: float, reason: str) -> None:
        if (until := time.monotonic() + seconds) > self._schedule.next_start:
            self._schedule.next_start, self._schedule.reason = until, reason

    def _failure(self, why: str) -> Unavailable:
        self._schedule.failures += 1
        if self._schedule.failures >= _FAILURES_BEFORE_PAUSE:
            self._hold(_PAUSE_SECONDS, why)
        return Unavailable(f"{self.name} {why}")


def _retry_seconds(headers: httpx.Headers) -> float:
    # OpenAlex says when the day's allowance is renewed, whichever limit was reached.
    spent = headers.get("x-ratelimit-remaining") == "0"
    stated = headers.get("retry-after") or (headers.get("x-ratelimit-reset", "") if spent else "")
    return int(stated[:9]) if stated.isdecimal() else 1.0
