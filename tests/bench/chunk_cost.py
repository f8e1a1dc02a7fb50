"""CPU for each streamed chunk in `naysay run --headless`, against a bare httpx loop with its calls.

Each side is a process, run once long and once short, so that start-up cancels. The server is another process.
"""

import resource
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

from bench.rows import Row
from bench.sessions import apart, session_file
from naysay.store.database import Database
from support.arguments import challenge, claim
from support.seats import say
from support.servers import streaming_process
from support.streams import Say
from support.terminal import NAYSAY, usual_environment

SEATS, CHUNKS, SHORT, LONG = 8, 400, 8, 88


def reply():
    """Prose and a record, in `CHUNKS` pieces. No two are the same, so no cache flatters the session."""
    record = {
        "position": "No",
        "claims": [claim("Site #N had a bad year.")],
        "challenges": [challenge("#C") | {"problem": "Site #N was picked after its worst year."}],
    }
    draw = Random(1)
    words = ["".join(draw.choices("etaoinshrdlcum", k=draw.randint(2, 9))) for _ in range(CHUNKS)]
    words = [word + ".\n\n" * (number % 50 == 49) for number, word in enumerate(words)]
    return say(" ".join(["#N", *words[len(Say(say("#N", **record)).pieces) :]]), **record)


def cpu_seconds(command, **environment):
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(command, env=usual_environment() | environment, capture_output=True, check=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def both_sides(url, exchanges):
    """The CPU seconds of a session with the default settings, those of the bare loop, and their calls."""
    with tempfile.TemporaryDirectory() as folder:
        command = [NAYSAY, "run", session_file(folder, url, SEATS), "--max-exchanges", str(exchanges)]
        ours = cpu_seconds([*command, "--headless", "--on-escalation", "approve"], **apart(folder))
        with Database(Path(apart(folder)["NAYSAY_DB"])) as database:
            state = database.load(database.resolve("last"))
    assert state.exchange >= exchanges and all(turn.ok for turn in state.turns.values())
    steps = Counter(
        (turn.at, nth) for turn in state.turns.values() for nth in range(len(turn.calls))
    ).values()
    bare = [sys.executable, str(Path(__file__).with_name("bare_httpx.py")), url, *map(str, steps)]
    return ours, cpu_seconds(bare), len(state.calls)


def microseconds_a_chunk(url, exchanges):
    long, short = both_sides(url, exchanges), both_sides(url, SHORT)
    ours, bare, calls = (more - less for more, less in zip(long, short, strict=True))
    return [seconds / (calls * CHUNKS) * 1e6 for seconds in (ours, bare)]


def compare(label, chunks_a_second, exchanges, runs):
    with streaming_process(reply(), chunks_a_second) as url:
        pairs = [microseconds_a_chunk(url, exchanges) for _ in range(runs)]
    ours, bare = sorted(pairs, key=lambda pair: pair[0] / pair[1])[runs // 2]
    figures = f"{ours:.0f} µs against {bare:.0f} µs"
    return Row(f"Headless CPU a chunk, {label}", "A bare httpx loop", figures, ours / bare, target=2)


def measure():
    # Python compiles each module once, and no measured run may pay for that.
    with streaming_process(reply()) as url:
        both_sides(url, SHORT)
    return [compare("unpaced", None, LONG, runs=5), compare("400 a second", 400, 3 * SHORT, runs=1)]
