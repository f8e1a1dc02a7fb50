"""How many threads the built-in models use. With more threads than free cores, Ollama crawls."""

import os
import re
import sys
from pathlib import Path

from naysay.errors import UsageError

_MOST_BY_DEFAULT = 8
_CONTAINER_QUOTA = Path("/sys/fs/cgroup/cpu.max")


def thread_count() -> int:
    if given := os.environ.get("NAYSAY_LOCAL_THREADS", "").strip():
        if not re.fullmatch(r"[1-9][0-9]{0,2}", given):
            raise UsageError(
                f"NAYSAY_LOCAL_THREADS is '{given}'. Set it to a whole number from 1, or unset it."
            )
        return int(given)
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    busy = 0 if sys.platform == "win32" else round(os.getloadavg()[0])
    # Half, because two logical cores often share a real one, and the screen needs its share.
    return max(1, min(_MOST_BY_DEFAULT, cores // 2, cores - busy, _quota() or cores))


def _quota() -> int | None:
    try:
        allowed, period = _CONTAINER_QUOTA.read_text().split()
        return max(1, int(allowed) // int(period))
    except (OSError, ValueError):
        return None
