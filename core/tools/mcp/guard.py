"""A script that runs an MCP server, and ends it with its children once naysay is gone, even by `kill -9`.

The SDK starts it as the leader of a new process group. It passes the server's messages on, and ends a server
whose message is too large, since the SDK would keep all of it in memory.
"""

import os
import signal
import subprocess
import sys
import threading
from typing import IO

MAX_MESSAGE_BYTES = 8 * 2**20


def _relay(messages: IO[bytes]) -> None:
    while message := messages.readline(MAX_MESSAGE_BYTES):
        if len(message) == MAX_MESSAGE_BYTES:
            os.write(2, f"\nit sent a message of more than {MAX_MESSAGE_BYTES // 2**20} MB\n".encode())
            return
        sys.stdout.buffer.write(message)
        sys.stdout.buffer.flush()


def _run(parent: int, command: list[str]) -> None:
    try:
        server = subprocess.Popen(command, stdout=subprocess.PIPE)
    except OSError as error:
        sys.exit(f"{command[0]}: {error.strerror}")
    relay = threading.Thread(target=_relay, args=[server.stdout], daemon=True)
    relay.start()
    # On Windows the SDK's job object ends the processes, and a launcher may stand between us and naysay.
    while relay.is_alive() and server.poll() is None and (sys.platform == "win32" or os.getppid() == parent):
        relay.join(0.2)
    relay.join(0.2)
    server.kill()
    if sys.platform != "win32":
        os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    _run(int(sys.argv[1]), sys.argv[2:])
