"""Opening a long recording and seeking in it, against a short one and against plain SQLite and JSON."""

import json
import random
import sqlite3
import statistics
import tempfile
import time
import tracemalloc
from contextlib import closing
from pathlib import Path

from bench.rows import Row
from naysay.session import events as e
from naysay.session.values import GaugeReading
from naysay.store.database import Database
from naysay.store.recording import recording_of
from support.logs import Log

SHORT, LONG = 10_000, 100_000
SEEKS = 200


def record(database, id, events):
    """Synthetic turns of 1,600 characters, each streamed in 40 batches, with a claim and a reading."""
    log = Log(database, id)
    while len(log.log) < events:
        n = len(log.state.turns) + 1
        log.turn(f"Reply {n:05} goes on. " * 76, seat="AB"[n % 2], prompt="Context. " * 400, chunks=40)
        claim = e.ClaimMade(id=f"C{n}", seat="A", text=f"Claim {n}.", origin="organic", turn=f"T{n}")
        log.commit(claim, e.HealthMeasured(reading=GaugeReading(exchange=n, cch=0.5)))
    log.close()


def seconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def parse_only(path):
    with closing(sqlite3.connect(path)) as connection:
        return [
            json.loads(data)
            for (data,) in connection.execute("SELECT data FROM events WHERE session = 'long'")
        ]


def seek_ms(database):
    histories = [recording_of(database, id).history for id in ("long", "short")]
    draw = random.Random(1).randrange
    pairs = [[seconds(each.state_at, draw(each.last_seq)) for each in histories] for _ in range(SEEKS)]
    return [1000 * statistics.median(times) for times in zip(*pairs, strict=True)]


def bytes_per_event(database, id):
    tracemalloc.start()
    recording = recording_of(database, id)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return held / recording.history.last_seq


def measure():
    with tempfile.TemporaryDirectory() as folder, Database(Path(folder) / "bench.db") as database:
        record(database, "short", SHORT)
        record(database, "long", LONG)
        opened = min(seconds(recording_of, database, "long") for _ in range(3))
        parsed = min(seconds(parse_only, database.path) for _ in range(3))
        far, near = seek_ms(database)
        large, small = (bytes_per_event(database, id) for id in ("long", "short"))
    return [
        Row(
            "Opening 100,000 events",
            "reading their JSON alone",
            f"{opened:.2f} s against {parsed:.2f} s",
            opened / parsed,
            6,
        ),
        Row(
            "A seek in 100,000 events", "one in 10,000", f"{far:.1f} ms against {near:.1f} ms", far / near, 2
        ),
        Row(
            "Memory an event at 100,000",
            "at 10,000",
            f"{large:,.0f} B against {small:,.0f} B",
            large / small,
            1.1,
        ),
    ]
