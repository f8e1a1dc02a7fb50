"""`run_python` against a bare Python that runs the same pandas code."""

import asyncio
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bench.rows import Row
from naysay.store.database import Database
from support.sessions import run, session_spec
from support.tools import calling

RUNS = 7
CODE = """\
import pandas as pd
scores = pd.read_csv("scores.csv")
print(scores.groupby("arm").score.describe())"""


def _table(rows=10_000):
    draw = random.Random(1)
    return "id,arm,score\n" + "".join(f"{n},{'ab'[n % 2]},{draw.gauss(60, 9):.1f}\n" for n in range(rows))


def _as_a_tool(database, folder):
    """From the reply that asks for the run to the start of the call that carries its result."""
    spec = session_spec(sources=[str(folder / "scores.csv")], max_exchanges=1, second_reader=False)
    state = asyncio.run(run(database, spec, calling(CODE)))
    call = state.tool_calls["U1"]
    assert call.status == "ok", call.output
    return state.calls["A2"].at - call.at


def _bare(folder):
    started = time.perf_counter()
    subprocess.run([sys.executable, "-c", CODE], cwd=folder, capture_output=True, check=True)
    return time.perf_counter() - started


def measure():
    with tempfile.TemporaryDirectory() as name, Database(Path(name, "bench.db")) as database:
        folder = Path(name)
        (folder / "scores.csv").write_text(_table())
        pairs = [(_as_a_tool(database, folder), _bare(folder)) for _ in range(RUNS)]
    ours, bare = map(statistics.median, zip(*pairs, strict=True))
    figures = f"{ours * 1000:.0f} ms against {bare * 1000:.0f} ms"
    return [Row("`run_python` with pandas, on 10,000 rows", "a bare Python", figures, ours / bare, 1.5)]
