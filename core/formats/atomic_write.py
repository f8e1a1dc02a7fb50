"""Writing a user's file whole or not at all."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from naysay.errors import UsageError


@contextmanager
def replacing(path: Path, mode: int | None = None) -> Iterator[Path]:
    """Yield an empty temporary file, which replaces `path` if the block raises nothing.

    Without a `mode`, the file keeps its permissions.
    """
    target = path.resolve()
    draft = target.with_name(f".naysay-{secrets.token_hex(4)}")
    try:
        if path.exists() and not path.is_file():
            raise UsageError(f"{path} is not an ordinary file. Name a file to write.")
        draft.touch(mode or (target.stat().st_mode & 0o777 | 0o600 if target.exists() else 0o666))
        yield draft
        draft.replace(target)
    except FileNotFoundError:
        raise UsageError(f"{path} cannot be written: the folder {path.parent} does not exist.") from None
    except OSError as error:
        raise UsageError(f"{path} cannot be written: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def make_folder(path: Path) -> None:
    """Make a folder for the user alone, unless it exists."""
    try:
        path.mkdir(0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"The folder {path} cannot be made: {error.strerror}.") from None


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_bytes(text.encode(errors="replace"))
