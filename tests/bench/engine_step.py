"""The CPU that an A2ACW exchange costs late in a long session, against early in it."""

import asyncio
import tempfile
import time
from itertools import count, pairwise
from pathlib import Path
from statistics import median

from bench.rows import Row
from bench.sessions import DEFAULTS
from naysay.engine import policy
from naysay.session.events import ExchangeCounted
from naysay.store.database import Database
from support.arguments import argue
from support.seats import Seats
from support.sessions import session_spec, start

EARLY, LATE, SPAN, ROTATION = 200, 2000, 90, 6


async def _cpu_at_each_exchange(database):
    calls, times = count(), []

    def respond(asked):
        asked.ordinal = next(calls)
        return argue(asked)

    def note(commit):
        times.extend(time.process_time() for logged in commit if isinstance(logged.event, ExchangeCounted))

    engine = await start(
        database,
        session_spec(seats=3, max_exchanges=LATE + SPAN, **DEFAULTS),
        Seats(respond, count_turns=False),
    )
    engine.subscribe(note)
    await engine.run(decide=policy("approve"))
    return times


def measure():
    with tempfile.TemporaryDirectory() as folder, Database(Path(folder) / "bench.db") as database:
        times = asyncio.run(_cpu_at_each_exchange(database))
    early, late = (
        median(after - before for before, after in pairwise(times[at - SPAN : at + SPAN : ROTATION]))
        / ROTATION
        for at in (EARLY, LATE)
    )
    figures = f"{late * 1000:.1f} ms against {early * 1000:.1f} ms an exchange"
    return [Row(f"An engine step at {LATE:,} exchanges", f"At {EARLY}", figures, late / early, 1.5)]
