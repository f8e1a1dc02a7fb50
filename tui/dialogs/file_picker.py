"""Choosing a file: by typing its path, from a list, or by dropping it on the terminal."""

import os
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from pathlib import Path

from rich.text import Text

from naysay.tui.dialogs.picker import Picker
from naysay.tui.framework.row_list import Row
from naysay.tui.framework.screen import ActionScreen
from naysay.tui.framework.typed_path import path_of
from naysay.tui.labels import brief

_MOST_LISTED = 2000


def size_of(count: int) -> str:
    return f"{count / 1e6:.1f} MB" if count >= 100_000 else f"{count / 1e3:.1f} kB"


def _completions(typed: str) -> list[Row]:
    folder, slash, start = typed.rpartition("/")
    found = []
    with suppress(OSError, ValueError), os.scandir(path_of(folder + slash)) as entries:
        named = (entry for entry in entries if entry.name.casefold().startswith(start.casefold()))
        shown = (entry for entry in named if start or not entry.name.startswith("."))
        for entry in islice(shown, _MOST_LISTED):
            with suppress(OSError):
                found.append((f"{entry.name}/" if entry.is_dir() else entry.name, entry.stat().st_size))
    found.sort(key=lambda pair: (pair[0] != start, pair[0].endswith("/"), pair[0].casefold()))
    return [
        Row(
            folder + slash + name,
            Text(brief(name)),
            None if name[-1] == "/" else Text(size_of(size), "muted"),
        )
        for name, size in found
    ]


def _with_whole_folder(typed: str) -> list[Row]:
    folder, slash, start = typed.rpartition("/")
    rows = _completions(typed)
    if folder and start in ("", ".") and path_of(folder).is_dir():
        rows.insert(0 if start else len(rows), Row(f"{folder}{slash}.", Text(". (this whole folder)")))
    return rows


async def choose_file(
    screen: ActionScreen, title: str, about: str, accept: Callable[[Path], object], folders: bool = False
) -> bool:
    """Ask for a file and pass it to `accept`, which may be async. Return whether one was accepted."""
    placeholder = "type a path, or drop a file here"
    picker = Picker(
        title,
        about,
        placeholder,
        _with_whole_folder if folders else _completions,
        lambda typed: accept(path_of(typed)),
    )
    await screen.open(picker)
    await picker.closed.wait()
    return picker.answer is not None
