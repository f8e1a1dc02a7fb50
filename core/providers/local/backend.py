"""The driver of the built-in models, which it calls over HTTP on their private server."""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import replace

from naysay.config.models import SeatSpec
from naysay.providers.base import Driver, Host, OnText, Prepared, Request
from naysay.providers.http.backend import HttpDriver
from naysay.providers.http.rate_limiter import Limiter
from naysay.providers.local.models import LocalModels
from naysay.session.values import Reply

_STOPPED = "The built-in model server stopped, perhaps for lack of memory. A retry starts it again."


class LocalDriver(Driver):
    def __init__(self) -> None:
        self._models = LocalModels()
        self._http = HttpDriver()
        self._limiter = Limiter(1)

    async def prepare(self, seats: Sequence[SeatSpec], host: Host) -> Prepared:
        await self._models.prepare(seats, host)
        for seat in seats:
            self._limiter.limit_to(seat.requests_per_minute)
        return Prepared(list(seats))

    def slot(self, seat: SeatSpec) -> AbstractAsyncContextManager[None]:
        return self._limiter.slot()

    async def call(self, request: Request, on_text: OnText) -> Reply:
        routed = replace(request, seat=self._models.route(request.seat))
        return self._explained(await self._http.call(routed, on_text))

    async def embed(self, seat: SeatSpec, text: str) -> Reply:
        return self._explained(await self._http.embed(self._models.route(seat), text))

    async def aclose(self) -> None:
        await self._http.aclose()
        await self._models.aclose()

    def _explained(self, reply: Reply) -> Reply:
        self._limiter.learn(reply.fault)
        if reply.fault and reply.fault.kind == "network":
            return replace(reply, fault=replace(reply.fault, message=_STOPPED))
        return reply
