"""Reading a path that was typed, or dropped on the terminal."""

import os
from pathlib import Path


def path_of(typed: str) -> Path:
    """Return the path, without the quotes or escapes that a terminal adds to a dropped file."""
    path = Path(os.path.expanduser(typed.strip().strip("'\"")))  # noqa: PTH111 (Path's raises on `~nobody`)
    return path if os.path.exists(path) else Path(str(path).replace("\\ ", " "))  # noqa: PTH110
