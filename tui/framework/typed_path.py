"""Reading a path that was typed, or dropped on the terminal."""

import os
from pathlib import Path


def path_of(typed: str) -> Path:
    """A path as typed, or as a terminal writes a file that is dropped on it."""
    path = Path(os.path.expanduser(typed.strip().strip("'\"")))  # noqa: PTH111 (Path's raises on `~nobody`)
    return path if os.path.exists(path) else Path(str(path).replace("\\ ", " "))  # noqa: PTH110
