"""Lending naysay's own pandas, NumPy and SciPy to sandboxed code."""

import contextlib
import re
import subprocess
import sys
from functools import cache
from importlib.util import cache_from_source, find_spec
from pathlib import Path

# The address space that their shared libraries and BLAS buffers take before any data is read.
MEMORY_MB = 512
# Each library, with the module of it that code most often imports.
_USUAL_IMPORTS = {"numpy": "numpy", "pandas": "pandas", "scipy": "scipy.stats"}
_NAMED = re.compile(rf"\b(?:{'|'.join(_USUAL_IMPORTS)})\b")


def named_in(code: str) -> set[str]:
    return set(_NAMED.findall(code))


@cache
def folders() -> tuple[Path, ...]:
    """The folders that they are installed in."""
    return tuple(dict.fromkeys(filter(None, map(_folder_of, _USUAL_IMPORTS))))


def _folder_of(library: str) -> Path | None:
    spec = find_spec(library)
    return Path(spec.origin).parent.parent if spec and spec.origin else None


@cache
def compile_once(library: str) -> None:
    """Import the library outside the sandbox if it has no bytecode yet.

    uv installs none, and the sandbox cannot write any, so every run would spend seconds compiling it again.
    """
    module, folder = _USUAL_IMPORTS[library], _folder_of(library)
    if folder and not Path(cache_from_source(folder.joinpath(*module.split("."), "__init__.py"))).exists():
        with contextlib.suppress(OSError, subprocess.TimeoutExpired):
            command = [sys.executable, "-I", "-c", f"import {module}"]
            subprocess.run(command, capture_output=True, timeout=120, check=False)
