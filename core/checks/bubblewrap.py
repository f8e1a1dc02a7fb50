"""The bubblewrap command line: an empty file system with an interpreter, the data and a scratch folder."""

import re
import subprocess
from collections.abc import Iterable
from functools import cache
from pathlib import Path

SCRATCH_BYTES = 64 * 2**20
_WORKING_FOLDER = "/scratch"
_SYSTEM_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", "/usr/share/zoneinfo")


def wrap(
    python: Path, data: Iterable[Path], filter_descriptor: int, libraries: Iterable[Path] = ()
) -> list[str]:
    """Return the bwrap arguments that go before the interpreter's command line."""
    command = ["bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    command += ["--seccomp", str(filter_descriptor), "--hostname", "sandbox", "--dev", "/dev"]
    size = ["--size", str(SCRATCH_BYTES)] if _can_size_folders() else []
    for folder in ("/tmp", _WORKING_FOLDER):
        command += [*size, "--tmpfs", folder]
    # The system's choice among builds of a library, such as BLAS, is made by links kept here.
    alternatives = map(str, Path("/etc/alternatives").glob("lib*.so*"))
    for path in dict.fromkeys(
        [*_SYSTEM_LIBRARIES, *alternatives, *map(str, [*files_of(python), *libraries])]
    ):
        command += ["--ro-bind-try", path, path]
    real = str(python.resolve())
    command += ["--ro-bind", real, real]
    if real != str(python):
        command += ["--symlink", real, str(python)]
    # The loader finds an interpreter's own libraries by this link. The rest of /proc stays out.
    command += ["--symlink", real, "/proc/self/exe"]
    for file in data:
        command += ["--ro-bind", str(file), f"{_WORKING_FOLDER}/{file.name}"]
    return [*command, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", _WORKING_FOLDER, "--"]


def files_of(python: Path) -> list[Path]:
    """Find an environment's libraries without running it, since a session file may name any program."""
    prefixes = [python.parent.parent, python.resolve().parent.parent]
    settings = prefixes[0] / "pyvenv.cfg"
    if settings.is_file() and (home := re.search(r"(?m)^home *= *(/.+)$", settings.read_text())):
        prefixes.append(Path(home[1].strip()).parent)
    return [settings, *(prefix / folder for prefix in prefixes for folder in ("lib", "lib64"))]


@cache
def _can_size_folders() -> bool:
    return b"--size" in subprocess.run(["bwrap", "--help"], capture_output=True, check=False).stdout
