"""Running a program that cannot outlive us.

Run as a script, this file starts the program and ends it, with its children, when its own stdin closes.
The system closes that pipe however we die, even by `kill -9`.
"""

import asyncio
import contextlib
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence

_KEPT_BYTES = 4000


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


def _hold(command: list[str]) -> int:
    try:
        child = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True)
    except OSError as error:
        print(error)
        return 1

    def end() -> None:
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(child.pid)], capture_output=True, check=False)
        else:
            with contextlib.suppress(OSError):
                os.killpg(child.pid, signal.SIGKILL)

    def end_with_stdin() -> None:
        os.read(0, 1)
        end()

    signal.signal(signal.SIGTERM, lambda *_: end())
    threading.Thread(target=end_with_stdin, daemon=True).start()
    status = child.wait()
    end()
    return status


if __name__ == "__main__":
    sys.exit(_hold(sys.argv[1:]))
