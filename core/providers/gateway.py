"""The engine's way to every model. One gateway may serve many sessions, which then share its limiters."""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from naysay.config.models import SeatSpec
from naysay.errors import UsageError
from naysay.providers import scripted
from naysay.providers.auth.addresses import address_of, origin_of
from naysay.providers.base import Host, OnText, Prepared, Request
from naysay.providers.catalog.presets import PRESETS
from naysay.providers.catalog.seat_validation import FREE, complete
from naysay.providers.http.rate_limiter import Limiter
from naysay.session.values import Fault, Prompt, Reply

if TYPE_CHECKING:
    from naysay.providers.http.backend import HttpBackend
    from naysay.providers.local.models import LocalModels

_CALLS_AT_ONCE = 32


class Gateway:
    def __init__(self) -> None:
        self._scripts: dict[str, scripted.Script] = {}
        self._limiters: dict[str, Limiter] = {}

    async def prepare(self, seats: Sequence[SeatSpec], host: Host) -> Prepared:
        seats = [complete(seat) for seat in seats]
        for seat in seats:
            if seat.provider == "script":
                self._script(seat)
        networked = [seat for seat in seats if seat.provider in PRESETS]
        prepared = await self._remote.prepare(networked, host) if networked else Prepared([])
        # Last, so that a mistake in another seat is named before a long download.
        if any(seat.provider == "local" for seat in seats):
            await self._local.prepare(seats, host)
        for seat in seats:
            if seat.requests_per_minute:
                self._limiter(seat).limit_to(seat.requests_per_minute)
        ready = iter(prepared.seats)
        return Prepared([next(ready) if s.provider in PRESETS else s for s in seats], prepared.warnings)

    def slot(self, seat: SeatSpec) -> AbstractAsyncContextManager[None]:
        if seat.provider in ("script", "manual"):
            return nullcontext()
        return self._limiter(seat).slot()

    async def call(self, request: Request, on_text: OnText) -> Reply:
        seat = request.seat
        try:
            if seat.provider == "script":
                return await self._script(seat).play(request, on_text)
            return self._heed(seat, await self._remote.call(self._route(seat), request, on_text))
        except UsageError as error:
            return _unsent(error)

    async def embed(self, seat: SeatSpec, text: str) -> Reply:
        try:
            return self._heed(seat, await self._remote.embed(self._route(seat), text))
        except UsageError as error:
            return _unsent(error)

    def worst_case(self, seat: SeatSpec, prompt: Prompt) -> float | None:
        return self._remote.worst_case(seat, prompt) if seat.provider in PRESETS else 0.0

    async def aclose(self) -> None:
        if "_remote" in vars(self):
            await self._remote.aclose()
        if "_local" in vars(self):
            await self._local.aclose()

    @cached_property
    def _remote(self) -> "HttpBackend":
        from naysay.providers.http.backend import HttpBackend

        return HttpBackend()

    @cached_property
    def _local(self) -> "LocalModels":
        from naysay.providers.local.models import LocalModels

        return LocalModels()

    def _route(self, seat: SeatSpec) -> SeatSpec:
        if seat.provider == "local":
            return self._local.route(seat).model_copy(update={"price": FREE})
        if seat.provider not in PRESETS:
            raise UsageError(f"'{seat.model}' is no model that naysay can call. Choose another.")
        return seat

    def _script(self, seat: SeatSpec) -> scripted.Script:
        if seat.model_id not in self._scripts:
            self._scripts[seat.model_id] = scripted.load(seat.model_id)
        return self._scripts[seat.model_id]

    def _limiter(self, seat: SeatSpec) -> Limiter:
        name = origin_of(address_of(seat)) if seat.provider in PRESETS else seat.provider
        if name not in self._limiters:
            self._limiters[name] = Limiter(1 if seat.provider == "local" else _CALLS_AT_ONCE)
        return self._limiters[name]

    def _heed(self, seat: SeatSpec, reply: Reply) -> Reply:
        fault = reply.fault
        if fault and fault.kind == "network" and seat.provider == "local":
            stopped = (
                "The built-in model server stopped, perhaps for lack of memory. A retry starts it again."
            )
            return replace(reply, fault=replace(fault, message=stopped))
        if fault is None:
            self._limiter(seat).relax()
        elif fault.retry_after is not None:
            self._limiter(seat).hold(fault.retry_after)
        elif fault.kind == "rate":
            self._limiter(seat).hold(1)
        return reply


def _unsent(error: UsageError) -> Reply:
    return Reply("error", cost_usd=0, fault=Fault("request", str(error)))
