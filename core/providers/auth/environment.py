"""Variables from the environment or a `.env` file.

A `.env` file may have come with someone else's folder. So it never enters the environment, where it could
move an address or set a proxy, and `${NAME}` in it is not expanded, which could rename another secret.
"""

import io
import os
from functools import lru_cache
from pathlib import Path

from naysay.formats.text_file import read_text
from naysay.paths import config_folder

MAX_BYTES = 1024 * 1024


def exported(name: str) -> str | None:
    """From the real environment alone."""
    return _trimmed(os.environ.get(name))


def lookup(name: str) -> str | None:
    """Files are read again when they change, so a dead key can be replaced while a session waits."""
    if value := exported(name):
        return value
    for path in (Path(".env").absolute(), config_folder() / ".env"):
        # A folder of this name is a virtual environment.
        if os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises where a folder is unreadable)
            status = path.stat()
            if value := _trimmed(_read(path, status.st_mtime_ns, status.st_size).get(name.upper())):
                return value
    return None


def _trimmed(value: str | None) -> str | None:
    return (value or "").strip().strip("\"'“”‘’\u200b\ufeff").strip() or None


@lru_cache(maxsize=8)
def _read(path: Path, changed: int, size: int) -> dict[str, str | None]:
    from dotenv.parser import parse_stream

    bindings = parse_stream(io.StringIO(read_text(path, MAX_BYTES)))
    return {binding.key.upper(): binding.value for binding in bindings if binding.key}
