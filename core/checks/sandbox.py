"""Running a model's Python within limits, in bubblewrap on Linux or Seatbelt on macOS."""

import contextlib
import json
import os
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import IO, Literal

from naysay.checks import bubblewrap, libraries, sandbox_advice, seatbelt
from naysay.checks.seccomp import one_process_filter
from naysay.config.models import Sandbox
from naysay.session.values import Source
from naysay.sources.tables import with_separator
from naysay.text import one_line

MAX_OUTPUT_BYTES = 2**20
# Code that only waits uses no CPU, so it also has this many times its CPU limit by the clock.
_WALL_CLOCK_FACTOR = 3
_ENVIRONMENT = {
    "LC_ALL": "C.UTF-8",
    # Numerical libraries would spend the memory limit on a thread for every core.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",
}
_DEFAULTS = Sandbox()

# `untested` is a fault of the tests, and `not_run` one of the machine.
Ending = Literal["completed", "crashed", "exited", "limit", "untested", "not_run"]


@dataclass(frozen=True)
class Execution:
    ending: Ending
    # Why it did not complete, in one line.
    problem: str = ""
    stdout: str = ""
    stderr: str = ""
    # The sources that the code opened.
    read: tuple[Source, ...] = ()


def available() -> bool:
    return _obstacle() is None


def advice() -> str:
    """Say why there is no sandbox and how to get one. Empty if there is one."""
    return _obstacle() or ""


@cache
def _obstacle() -> str | None:
    if _on_macos():
        fault = seatbelt.self_test(_probe)
        return fault and f"Seatbelt, the sandbox of macOS, failed naysay's test: {fault}."
    if sys.platform == "win32":
        return "There is no sandbox for Windows. Run naysay in WSL 2, with bubblewrap."
    if sys.platform != "linux" or one_process_filter() is None:
        return "The sandbox needs macOS, or Linux on x86-64 or Arm64."
    if not shutil.which("bwrap"):
        return sandbox_advice.to_install()
    trial = _execute("pass", None, (), _DEFAULTS, contained=True)
    return None if trial.ending == "completed" else sandbox_advice.to_repair(trial.problem)


def _on_macos() -> bool:
    return sys.platform == "darwin"


def _probe(code: str) -> tuple[str, str]:
    trial = _execute(code, None, (), _DEFAULTS, contained=True)
    return trial.stdout, trial.problem


def description() -> str:
    return "Seatbelt, which passed naysay's test on this machine" if _on_macos() else "bubblewrap"


def run_code(
    code: str,
    tests: str | None = None,
    sources: Sequence[Source] = (),
    sandbox: Sandbox = _DEFAULTS,
    unsafe: bool = False,
    stop: threading.Event | None = None,
) -> Execution:
    """Run code and its tests, which passed if the ending is `completed`. It blocks, and never raises.

    `unsafe` lets the code run where there is no sandbox. Where there is one, it is always used.
    Setting `stop` kills it.
    """
    if not (available() or unsafe):
        return Execution("not_run", f"There is no sandbox. {advice()}")
    return _execute(code, tests, sources, sandbox, available(), stop)


def interpreter(sandbox: Sandbox) -> Path | None:
    """Find the Python that `sandbox` names, by its path, its environment's folder or a command."""
    if sandbox.python is None:
        return Path(sys.executable).resolve()
    named = Path(sandbox.python).expanduser()
    places = (named, named / "bin/python", named / "Scripts/python.exe")
    return next((Path(found).absolute() for place in places if (found := shutil.which(place))), None)


def _execute(
    code: str,
    tests: str | None,
    sources: Sequence[Source],
    sandbox: Sandbox,
    contained: bool,
    stop: threading.Event | None = None,
) -> Execution:
    python = interpreter(sandbox)
    if python is None:
        return Execution("not_run", f"There is no Python at {sandbox.python}. Mend `sandbox.python`.")
    data = {Path(source.name).name: source for source in sources if not source.withheld}
    mark = secrets.token_hex(16)
    # Only code that names one gets the libraries, and their memory.
    named = libraries.named_in(f"{code}\n{tests}")
    lent = libraries.folders() if named and not sandbox.python else ()
    for library in sorted(named) if lent else ():
        libraries.compile_once(library)
    job = {"code": code, "tests": tests, "mark": mark, "data": list(data)} | {
        "cpu_seconds": sandbox.cpu_seconds,
        "memory_bytes": (sandbox.memory_mb + (libraries.MEMORY_MB if named else 0)) * 2**20,
        "libraries": list(map(str, lent)),
        "file_bytes": bubblewrap.SCRATCH_BYTES,
    }
    harness = Path(__file__).with_name("harness.py").read_text("utf-8")
    command = [str(python), "-IBu" if sandbox.python else "-IBuS", "-Xutf8", "-c", harness]
    try:
        with contextlib.ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
            for name, source in data.items():
                (folder / name).write_bytes(_file_of(source))
                (folder / name).chmod(0o444)
            stdin = stack.enter_context(_temporary_file(json.dumps(job).encode()))
            stdout, stderr = (stack.enter_context(_temporary_file(b"")) for _ in range(2))
            passed: list[int] = []
            if contained and _on_macos():
                command = seatbelt.wrap(python, folder, [*bubblewrap.files_of(python), *lent]) + command
            elif contained:
                passed.append(stack.enter_context(_temporary_file(one_process_filter() or b"")).fileno())
                command = bubblewrap.wrap(python, folder.iterdir(), passed[0], lent) + command
            process = subprocess.Popen(
                command,
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                cwd=folder,
                env=_ENVIRONMENT | {name: os.environ[name] for name in {"SYSTEMROOT"} & set(os.environ)},
                pass_fds=passed,
                start_new_session=True,
            )
            overrun = _wait_within_limits(process, (stdout, stderr), sandbox, stop)
            return _interpret(_text_of(stdout), _text_of(stderr), mark, data, overrun, sandbox)
    except (OSError, ValueError) as error:
        return Execution("not_run", f"The code could not be started: {error}")


def _file_of(source: Source) -> bytes:
    """The copy that code opens. A table has the separator that its name promises."""
    text = with_separator(source.text, source.separator) if source.form == "table" else source.text
    return text.encode()


def _temporary_file(content: bytes) -> IO[bytes]:
    file = tempfile.TemporaryFile()  # noqa: SIM115
    file.write(content)
    file.seek(0)
    return file


def _text_of(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read(MAX_OUTPUT_BYTES).decode("utf-8", "replace")


def _wait_within_limits(
    process: subprocess.Popen[bytes],
    outputs: Sequence[IO[bytes]],
    sandbox: Sandbox,
    stop: threading.Event | None,
) -> str | None:
    """Wait for the process to end. Return the limit that stopped it, if one did."""
    seconds = sandbox.cpu_seconds * _WALL_CLOCK_FACTOR
    deadline = time.monotonic() + seconds
    try:
        while True:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(0.05)
            if sum(os.fstat(file.fileno()).st_size for file in outputs) > MAX_OUTPUT_BYTES:
                return f"{MAX_OUTPUT_BYTES // 2**20} MB of output"
            if process.returncode is not None:
                # bubblewrap reports a signal as a shell does.
                signalled = (-process.returncode, process.returncode - 128)
                out_of_cpu = sys.platform != "win32" and signal.SIGXCPU in signalled
                return f"{sandbox.cpu_seconds} s of CPU" if out_of_cpu else None
            if time.monotonic() > deadline or (stop and stop.is_set()):
                return f"{seconds} s"
    finally:
        if sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.wait()


def _interpret(
    stdout: str, stderr: str, mark: str, data: dict[str, Source], overrun: str | None, sandbox: Sandbox
) -> Execution:
    stderr, *marked = stderr.split(f"\n{mark}")
    reports: dict[str, str] = {}
    read: list[Source] = []
    for part in marked:
        line, _, rest = part.partition("\n")
        stderr += rest
        with contextlib.suppress(ValueError):
            kind, text = json.loads(line)
            reports[kind] = text
            if kind == "read":
                read.append(data[text])

    ending: Ending
    if "started" not in reports:
        ending, problem = "not_run", f"Python did not start: {stderr or overrun}"
    elif overrun or "memory" in reports:
        ending, problem = (
            "limit",
            f"it ran past the limit of {overrun or f'{sandbox.memory_mb} MB of memory'}",
        )
    elif "completed" in reports:
        ending, problem = "completed", ""
    elif "crashed" in reports:
        ending, problem = "crashed", reports["crashed"]
    elif "untested" in reports:
        ending, problem = "untested", reports["untested"] or "no assertion was reached"
    else:
        ending, problem = "exited", "it exited before its end"
    return Execution(ending, one_line(problem, 200), stdout, stderr, tuple(read))
