"""CPU for each streamed chunk in a headless session, against a bare httpx loop that parses each chunk.

The server runs in another process, so its time is in neither figure. The session's figure has the engine,
the protocol and the SQLite writer's thread in it.
"""

import asyncio
import json
import tempfile
import time
from pathlib import Path

import httpx

from bench.rows import Row
from naysay.config.models import SeatSpec
from naysay.providers.gateway import Gateway
from naysay.store.database import Database
from support.seats import say
from support.servers import streaming_process
from support.sessions import run, session_spec

SEATS, WORDS, RUNS = 8, 400, 3
# In a round one seat leads, all but two challenge together, and one observes.
STEPS = (1, SEATS - 2, 1)
# No two replies are the same, so that no cache flatters the session.
TEXT = say(" ".join(f"word{number}" + "\n\n" * (number % 50 == 49) for number in range(WORDS)) + "#N")


async def bare(url, rounds):
    async def stream(client):
        body, pieces = {"model": "m", "messages": [], "stream": True}, []
        async with client.stream("POST", f"{url}/v1/chat/completions", json=body) as response:
            async for line in response.aiter_lines():
                if line.startswith("data: {"):
                    pieces += [choice["delta"].get("content") for choice in json.loads(line[6:])["choices"]]

    async with httpx.AsyncClient(trust_env=False, verify=False, timeout=60) as client:
        for together in STEPS * rounds:
            await asyncio.gather(*(stream(client) for _ in range(together)))
    return SEATS * rounds


async def session(url, rounds):
    seats = [SeatSpec(model=f"compat/m{number}", base_url=f"{url}/v1") for number in range(SEATS)]
    spec, gateway = session_spec(seats=seats, max_exchanges=(SEATS - 1) * rounds, health="advise"), Gateway()
    with tempfile.TemporaryDirectory() as folder, Database(Path(folder) / "bench.db") as database:
        state = await run(database, spec, gateway)
    await gateway.aclose()
    assert state.status == "finished"
    assert all(turn.ok for turn in state.turns.values())
    return state.ledger.calls


def microseconds_a_chunk(client, url, rounds):
    before = time.process_time()
    calls = asyncio.run(client(url, rounds))
    return (time.process_time() - before) / (calls * WORDS) * 1e6


def compare(label, chunks_a_second, rounds):
    with streaming_process(TEXT, chunks_a_second) as url:
        pairs = [
            [microseconds_a_chunk(client, url, rounds) for client in (session, bare)] for _ in range(RUNS)
        ]
    ours, theirs = sorted(pairs, key=lambda pair: pair[0] / pair[1])[RUNS // 2]
    figures = f"{ours:.0f} µs against {theirs:.0f} µs"
    return Row(f"Headless CPU a chunk, {label}", "a bare httpx loop", figures, ours / theirs, target=2)


def measure():
    # Imports and templates are paid for once, and not by the chunk.
    compare("warming up", None, 1)
    return [compare("400 a second", 400, 2), compare("unpaced", None, 10)]
