"""Running a program that cannot outlive us.

Run as a script, this file starts the program and ends it, with its children, when its own stdin closes.
The system closes that pipe however we die, even by `kill -9`.
"""

import asyncio
import contextlib
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path

_KEPT_BYTES = 4000
_RELAY, _RELAY_LINES = "--relay", "--relay-lines"
_MAX_LINE_BYTES = 8 * 2**20
# For a program to see its stdin close, and finish what it is writing to disk.
_GRACE_SECONDS = 0.5
_PR_SET_CHILD_SUBREAPER = 36


class GuardedProcess:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self._process = process
        self._output = b""
        self._reader = asyncio.create_task(self._read())

    @classmethod
    async def start(cls, command: Sequence[str], env: Mapping[str, str] | None = None) -> "GuardedProcess":
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-IS", __file__, *command),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=env,
            start_new_session=True,
        )
        return cls(process)

    @property
    def running(self) -> bool:
        return not self._reader.done()

    @property
    def last_words(self) -> str:
        return self._output.decode("utf-8", "replace").strip().rpartition("\n")[2]

    async def wait(self) -> int:
        await asyncio.shield(self._reader)
        return await self._process.wait()

    async def stop(self) -> None:
        if self._process.stdin:
            self._process.stdin.close()
        await self.wait()

    async def _read(self) -> None:
        while self._process.stdout and (chunk := await self._process.stdout.read(65536)):
            self._output = (self._output + chunk)[-_KEPT_BYTES:]


def relayed(command: Sequence[str], limit_lines: bool = False) -> list[str]:
    """The guard's command line for a program that is spoken to on stdin. The guard passes the bytes on.

    `limit_lines` ends a program that writes too long a line, for a reader that would keep it all in memory.
    """
    return [sys.executable, "-IS", __file__, _RELAY_LINES if limit_lines else _RELAY, *command]


def _hold(command: list[str], relay: bool, limit_lines: bool) -> int:
    # Python may be built without ctypes.
    if sys.platform == "linux" and find_spec("_ctypes"):
        import ctypes

        # Orphans then come to the guard, even those that left the program's group, as agents' shells do.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        stdin = subprocess.PIPE if relay else subprocess.DEVNULL
        stdout = subprocess.PIPE if limit_lines else None
        child = subprocess.Popen(command, stdin=stdin, stdout=stdout, start_new_session=True)
    except OSError as error:
        print(error, file=sys.stderr)
        return 1
    # A program that has stopped reading must not keep the guard from seeing its own stdin close.
    chunks: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def end() -> None:
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(child.pid)], capture_output=True, check=False)
        else:
            with contextlib.suppress(OSError):
                os.killpg(child.pid, signal.SIGKILL)

    def end_with_stdin() -> None:
        while chunk := os.read(0, 65536):
            chunks.put(chunk)
        chunks.put(b"")
        time.sleep(_GRACE_SECONDS if relay else 0)
        end()

    def pass_on() -> None:
        if child.stdin:
            with contextlib.suppress(OSError), child.stdin as pipe:
                while chunk := chunks.get():
                    pipe.write(chunk)
                    pipe.flush()

    def pass_back() -> None:
        if child.stdout:
            with contextlib.suppress(OSError), open(1, "wb", closefd=False) as pipe:
                while 0 < len(line := child.stdout.readline(_MAX_LINE_BYTES)) < _MAX_LINE_BYTES:
                    pipe.write(line)
                    pipe.flush()
                if line:
                    print(f"\nit sent a message of more than {_MAX_LINE_BYTES // 2**20} MB", file=sys.stderr)
                    end()

    signal.signal(signal.SIGTERM, lambda *_: end())
    output = threading.Thread(target=pass_back, daemon=True)
    output.start()
    for work in (end_with_stdin, pass_on):
        threading.Thread(target=work, daemon=True).start()
    status = child.wait()
    end()
    _end_orphans()
    output.join(_GRACE_SECONDS)
    return status if status >= 0 else 128 - status


def _end_orphans() -> None:
    """Kill the guard's remaining children, and then theirs as they come to it. Only Linux lists any."""
    while orphans := [pid for pid, parent in _parents() if parent == os.getpid()]:
        for pid in orphans:
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)


def _parents() -> Iterator[tuple[int, int]]:
    for stat in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError, IndexError):
            yield int(stat.name), int((stat / "stat").read_bytes().rpartition(b")")[2].split()[1])


if __name__ == "__main__":
    relaying = sys.argv[1] in (_RELAY, _RELAY_LINES)
    sys.exit(_hold(sys.argv[1 + relaying :], relaying, sys.argv[1] == _RELAY_LINES))
