"""A program in a real pseudo-terminal, seen from the keyboard's side. Memory and CPU are read from /proc."""

import fcntl
import os
import pty
import select
import signal
import struct
import subprocess
import sys
import termios
import time
from pathlib import Path

NAYSAY = str(Path(sys.executable).with_name("naysay"))
# Without its bytecode cache, Python starts several times slower than it does for a user.
_UNUSUAL = ("COLUMNS", "LINES", "NO_COLOR", "PYTHONDONTWRITEBYTECODE")


def usual_environment():
    return {name: value for name, value in os.environ.items() if name not in _UNUSUAL}


class Terminal:
    def __init__(self, command, size=(200, 50), **environment):
        self.master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
        self.seen = bytearray()
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            command,
            env=usual_environment() | {"TERM": "xterm-256color", "COLORTERM": "truecolor"} | environment,
            start_new_session=True,
            **dict.fromkeys(("stdin", "stdout", "stderr"), slave),
        )
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()
        if self.master is not None:
            os.close(self.master)

    def send(self, text):
        os.write(self.master, text.encode())

    def read(self, seconds):
        """What is painted next, or nothing if that long passes first."""
        if not select.select([self.master], [], [], max(0, seconds))[0]:
            return b""
        try:
            painted = os.read(self.master, 1 << 16)
        except OSError:
            painted = b""
        if not painted:
            raise EOFError(self.seen[-3000:].decode(errors="replace"))
        self.seen += painted
        del self.seen[: -(1 << 18)]
        return painted

    def wait_for(self, words, patience=60):
        """Seconds from the program's start until the words were painted."""
        deadline = time.perf_counter() + patience
        while words.encode() not in self.seen:
            assert time.perf_counter() < deadline, f"{words!r} was never painted"
            self.read(1)
        return time.perf_counter() - self.started

    def watch(self, seconds):
        deadline = time.perf_counter() + seconds
        while (left := deadline - time.perf_counter()) > 0:
            self.read(left)

    def hang_up(self):
        """As when the terminal's window is closed."""
        os.close(self.master)
        self.master = None
        self.process.send_signal(signal.SIGHUP)

    @property
    def cpu_seconds(self):
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    @property
    def peak_mb(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) / 1024
