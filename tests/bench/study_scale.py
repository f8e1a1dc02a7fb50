"""A study of 1,000 runs against one of 100, through the command and a server on loopback."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import chdir

from bench.rows import Row
from naysay.store.database import Database
from support.commands import NAYSAY
from support.servers import streaming_process
from support.studies import sums, verdicts, write_study

FEW, MANY = 100, 1000
REPLY = "Adding the two numbers takes one step. " * 25 + "\nFINAL: 1000"


def run_study(url, runs):
    """Seconds from start to report, and the peak resident memory in MB."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        path = write_study(sums(runs), ["single"], url=url)
        command = [*NAYSAY, "study", "run", path, "-y"]
        apart = {"NAYSAY_DB": "bench.db", "NAYSAY_CONFIG": folder, "NAYSAY_DISCOVER": "0"}
        start = time.monotonic()
        process = subprocess.Popen(
            command, env=os.environ | apart, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.monotonic() - start, status
        with Database(path.with_name("bench.db")) as database:
            assert status == 0 and len(verdicts(database)) == runs
    return seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def measure(few=FEW, many=MANY):
    with streaming_process(REPLY) as url:
        (short, small), (long, large) = run_study(url, few), run_study(url, many)
    study, against = f"a study of {many:,} runs", f"one of {few:,}"
    return [
        Row(f"Time for {study}", against, f"{long:.1f} s against {short:.1f} s", long / short, 12),
        Row(f"Memory for {study}", against, f"{large:.0f} MB against {small:.0f} MB", large, 400, unit=" MB"),
    ]
