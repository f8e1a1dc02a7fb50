"""Routes each call to the driver of its seat's backend.

One gateway may serve many sessions, which then share its connections and rate limiters.
"""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from pkgutil import resolve_name

from naysay.config.backends import Backend
from naysay.config.models import SeatSpec
from naysay.errors import UsageError
from naysay.providers.base import Driver, Host, OnText, Prepared, Request
from naysay.providers.catalog.seat_validation import complete
from naysay.session.values import Fault, Prompt, Reply


class Gateway:
    def __init__(self) -> None:
        self._drivers: dict[Backend, Driver] = {}

    async def prepare(self, seats: Sequence[SeatSpec], host: Host) -> Prepared:
        ready, warnings = [complete(seat) for seat in seats], []
        # Files first and built-in models last, so that a mistake is named before a request or a download.
        backends = dict.fromkeys(seat.backend for seat in ready)
        for backend in sorted(backends, key=lambda each: (each.built_in, each.networked)):
            places = [place for place, seat in enumerate(ready) if seat.backend is backend]
            prepared = await self._driver(backend).prepare([ready[place] for place in places], host)
            warnings += prepared.warnings
            for place, seat in zip(places, prepared.seats, strict=True):
                ready[place] = seat
        return Prepared(ready, warnings)

    def slot(self, seat: SeatSpec) -> AbstractAsyncContextManager[None]:
        return self._driver(seat.backend).slot(seat)

    async def call(self, request: Request, on_text: OnText) -> Reply:
        try:
            return await self._driver(request.seat.backend).call(request, on_text)
        except UsageError as error:
            return _unsent(error)

    async def embed(self, seat: SeatSpec, text: str) -> Reply:
        try:
            return await self._driver(seat.backend).embed(seat, text)
        except UsageError as error:
            return _unsent(error)

    def worst_case(self, seat: SeatSpec, prompt: Prompt) -> float | None:
        return self._driver(seat.backend).worst_case(seat, prompt)

    async def aclose(self) -> None:
        for driver in list(self._drivers.values()):
            await driver.aclose()

    def _driver(self, backend: Backend) -> Driver:
        if backend not in self._drivers:
            self._drivers[backend] = resolve_name(backend.driver)()
        return self._drivers[backend]


def _unsent(error: UsageError) -> Reply:
    return Reply("error", cost_usd=0, fault=Fault("request", str(error)))
