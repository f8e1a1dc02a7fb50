"""The sandbox on macOS: Seatbelt's command line, and the test that it must pass on the user's machine."""

import contextlib
import shutil
import socket
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

_SYSTEM_FOLDERS = (
    "/System/Library",
    "/System/Cryptexes",
    "/System/Volumes/Preboot/Cryptexes",
    "/usr/lib",
    "/usr/share",
    "/private/var/db/dyld",
    "/private/var/db/timezone",
    # Homebrew's and MacPorts' Pythons load libraries from other packages.
    "/opt/homebrew/Cellar",
    "/usr/local/Cellar",
    "/opt/local/lib",
)
# What is not allowed here is denied: the network, other processes, system services and starting a child.
_PROFILE = """(version 1)
(deny default)
(allow process-exec {readable})
(allow file-read* file-map-executable {readable})
(allow file-read-metadata)
(allow file-read* (literal "/") (literal "/dev/random") (literal "/dev/urandom"))
(allow file-read* file-write-data (literal "/dev/null"))
(allow file-read* file-write* (subpath (param "SCRATCH")))
(allow signal (target self))
(allow process-info* (target self))
(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.")
  (sysctl-name-prefix "kern.os")
  (sysctl-name "kern.hostname" "kern.version" "kern.argmax" "kern.usrstack64" "kern.maxfilesperproc"))
"""
_PROBE = """
import socket
open("inside", "w").close()
for attempt in (
    lambda: open({outside!r}, "w").close(),
    lambda: print(open({private!r}).read()),
    lambda: socket.create_connection(("127.0.0.1", {port}), 2).close(),
):
    try:
        attempt()
    except OSError:
        pass
print("tried")
"""


def wrap(python: Path, scratch: Path, libraries: Iterable[Path]) -> list[str]:
    """Return the sandbox-exec arguments that go before the interpreter's command line."""
    # A framework build's `python` starts a program in the Resources folder, which loads the file `Python`.
    framework = [folder for folder in python.resolve().parents if folder.suffix == ".framework"]
    # Seatbelt matches paths with their links resolved, and /tmp and /var are links.
    readable = [*map(Path, _SYSTEM_FOLDERS), python, *framework, *libraries]
    paths = dict.fromkeys(path.resolve() for path in readable)
    # Paths go in as parameters, so that no character in one can change the profile.
    parameters = {f"READ{number}": path for number, path in enumerate(paths)}
    profile = _PROFILE.format(readable=" ".join(f'(subpath (param "{name}"))' for name in parameters))
    command = [shutil.which("sandbox-exec") or "/usr/bin/sandbox-exec", "-p", profile]
    for name, path in (parameters | {"SCRATCH": scratch.resolve()}).items():
        command += ["-D", f"{name}={path}"]
    return command


def self_test(run: Callable[[str], tuple[str, str]]) -> str | None:
    """Try to write, read and connect outside the sandbox. Return what is wrong, or None if all three failed.

    `run` runs code in the sandbox, and gives its output and any problem. Each result is seen from outside.
    """
    try:
        with tempfile.TemporaryDirectory() as folder, socket.create_server(("127.0.0.1", 0)) as listener:
            outside, private = Path(folder, "written"), Path(folder, "private")
            private.write_text("private")
            port = listener.getsockname()[1]
            output, problem = run(_PROBE.format(outside=str(outside), private=str(private), port=port))
            escapes = ["write a file"] if outside.exists() else []
            escapes += ["read a file"] if "private" in output else []
            listener.setblocking(False)
            with contextlib.suppress(BlockingIOError):
                listener.accept()[0].close()
                escapes.append("open a connection")
    except OSError as error:
        return f"the test could not be set up: {error}"
    if escapes:
        return f"code could {' and '.join(escapes)} outside it"
    return None if "tried" in output else problem or "the test did not run to its end"
