"""Only lower bounds on time are asserted, which no slow machine can break."""

import asyncio
import time

from naysay.providers.http.rate_limiter import Limiter
from support.calls import ask
from support.servers import Fail, ModelServer, Say


async def test_retry_after_holds_every_seat_of_that_provider(gateway, server):
    server.respond = lambda call: Say() if call.number else Fail(429, headers={"retry-after": "0.3"})
    await ask(gateway, server.seat(model="a"))
    await asyncio.gather(ask(gateway, server.seat(model="b")), ask(gateway, server.seat(model="c")))
    refused, *later = server.calls
    assert min(call.at for call in later) - refused.at >= 0.3


async def test_a_hold_leaves_other_providers_alone(gateway, server):
    server.respond = lambda call: Fail(429, headers={"retry-after": "250"})
    await ask(gateway, server.seat())
    async with ModelServer() as other, asyncio.timeout(60):
        assert (await ask(gateway, other.seat())).ending == "stop"


async def test_requests_per_minute_spaces_the_calls(gateway, server):
    start = time.monotonic()
    await asyncio.gather(*(ask(gateway, server.seat(requests_per_minute=1200)) for _ in range(5)))
    assert server.calls[-1].at - start >= 0.2


async def test_twelve_seats_stream_at_once(gateway, server):
    gate = asyncio.Event()

    def respond(call):
        if call.number == 11:
            gate.set()
        return Say(gate=gate)

    server.respond = respond
    async with asyncio.timeout(60):
        await asyncio.gather(*(ask(gateway, server.seat()) for _ in range(12)))
    assert server.most_streaming == 12


async def test_after_a_hold_callers_leave_one_by_one_and_in_order():
    limiter, left, start = Limiter(at_once=8), [], time.monotonic()

    async def call(number):
        async with limiter.slot():
            left.append(number)

    limiter.hold(0.16)
    await asyncio.gather(*map(call, range(5)))
    assert left == [0, 1, 2, 3, 4]
    assert time.monotonic() - start >= 0.16 + 4 * 0.02


async def test_a_short_hold_keeps_the_gap_that_a_long_one_taught():
    limiter = Limiter(at_once=8)
    limiter.hold(0.16)
    await asyncio.sleep(0.17)
    limiter.hold(0.001)
    start = time.monotonic()
    for _ in range(5):
        async with limiter.slot():
            pass
    assert time.monotonic() - start >= 4 * 0.02


async def test_a_caller_that_gives_up_frees_its_place():
    limiter = Limiter(at_once=1)
    limiter.hold(0.05)
    waiting = asyncio.create_task(limiter.slot().__aenter__())
    await asyncio.sleep(0)
    waiting.cancel()
    async with asyncio.timeout(60), limiter.slot():
        assert waiting.cancelled()
