"""Saving a key in the config folder's `.env`, which only the user may read."""

import io
from pathlib import Path

from dotenv.parser import parse_stream

from naysay.formats.atomic_write import make_folder, replacing
from naysay.formats.text_file import read_text
from naysay.paths import config_folder
from naysay.providers.auth.environment import MAX_BYTES
from naysay.providers.auth.keys import ApiKey


def keys_file() -> Path:
    return config_folder() / ".env"


def save_key(key: ApiKey) -> None:
    """Set the key's variable, and keep the file's other lines. Raises `UsageError`."""
    path = keys_file()
    make_folder(path.parent)
    bindings = parse_stream(io.StringIO(read_text(path, MAX_BYTES) if path.is_file() else ""))
    kept = "".join(each.original.string for each in bindings if (each.key or "").upper() != key.variable)
    lines = [kept.rstrip("\r\n"), f"{key.variable}={key.value}\n"]
    with replacing(path, mode=0o600) as draft:
        draft.write_bytes("\n".join(filter(None, lines)).encode())
