"""One queue for everyone who calls a provider, so that a rate limit slows them all and starts no storm."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from naysay.session.values import Fault

_LONGEST_LEARNT_GAP = 5.0


class Limiter:
    def __init__(self, at_once: int) -> None:
        self._places = asyncio.Semaphore(at_once)
        self._queue = asyncio.Lock()
        self._held_until = self._last_start = float("-inf")
        # Seconds between the starts of two calls: as the seats ask, and as refusals have taught.
        self._stated_gap = self._learnt_gap = 0.0

    def limit_to(self, requests_per_minute: float | None) -> None:
        if requests_per_minute:
            self._stated_gap = max(self._stated_gap, 60 / requests_per_minute)

    @asynccontextmanager
    async def slot(self) -> AsyncIterator[None]:
        async with self._places:
            async with self._queue:
                while (wait := self._opens_at() - time.monotonic()) > 0:
                    await asyncio.sleep(wait)
                self._last_start = time.monotonic()
            yield

    def learn(self, fault: Fault | None) -> None:
        """Speed up after a call that went through, and slow down after one that was rate-limited."""
        if fault is None:
            self.relax()
        elif fault.retry_after is not None:
            self.hold(fault.retry_after)
        elif fault.kind == "rate":
            self.hold(1)

    def hold(self, seconds: float) -> None:
        """Stop everyone for this long, then let them through spaced out, or they would all fail again."""
        now = time.monotonic()
        if now >= self._held_until:
            wider = min(_LONGEST_LEARNT_GAP, 2 * seconds, max(2 * self._learnt_gap, seconds / 8))
            # A short wait means that the limit was only just hit, and is no reason to speed up.
            self._learnt_gap = max(self._learnt_gap, wider)
        self._held_until = max(self._held_until, now + seconds)

    def relax(self) -> None:
        """Shorten the gap between calls a little."""
        self._learnt_gap *= 0.9

    def _opens_at(self) -> float:
        return max(self._held_until, self._last_start + max(self._stated_gap, self._learnt_gap))
