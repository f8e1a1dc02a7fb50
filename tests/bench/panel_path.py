"""A whole panel of seats with a fixed delay, against its critical path."""

import asyncio
import tempfile
import time
from pathlib import Path

from bench.rows import Row
from naysay.store.database import Database
from support.panels import HUB_SEAT, panel_spec
from support.scenarios.panel import respond
from support.sessions import run

DELAY = 0.5
# The calls that must follow each other, by the protocol. It is stated, not read from the log, so that
# calls which ran one after another without need would show.
PATH = "decompose review bid draft pick assemble critique revise vote hub reply correct vote hub"


async def delayed(asked):
    await asyncio.sleep(DELAY)
    return respond(asked)


async def timed(database, seats):
    started = time.perf_counter()
    state = await run(database, panel_spec(seats, hub=HUB_SEAT), delayed)
    seconds = time.perf_counter() - started
    assert state.result["released"] and {turn.phase for turn in state.turns.values()} == set(PATH.split())
    return seconds, state.ledger.calls


def measure():
    rows, path = [], len(PATH.split()) * DELAY
    with tempfile.TemporaryDirectory() as folder, Database(Path(folder) / "bench.db") as database:
        # Imports and templates load once a process, and belong to start-up.
        asyncio.run(run(database, panel_spec(hub=HUB_SEAT), respond))
        for seats in (4, 12):
            seconds, calls = asyncio.run(timed(database, seats))
            measured = f"Wall time of a panel of {seats} ({calls} calls of {DELAY} s)"
            rows.append(
                Row(
                    measured,
                    "its critical path",
                    f"{seconds:.2f} s against {path:.2f} s",
                    seconds / path,
                    1.2,
                )
            )
    return rows
