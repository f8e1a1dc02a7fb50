"""Saving a roster or a theme in the user's config file, which keeps its other settings and its comments."""

import tomllib
from collections.abc import Callable, Mapping
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from naysay.config.models import SeatSpec
from naysay.config.user_config import Roster, load_user_config
from naysay.errors import UsageError
from naysay.formats.atomic_write import make_folder, write_text
from naysay.formats.text_file import read_text
from naysay.formats.toml_lines import spelling
from naysay.paths import config_path

_MAX_BYTES = 2**20


def save_theme(name: str) -> None:
    def change(config: dict[str, Any]) -> None:
        config[_as_written("theme", config)] = name

    _edit(change)


def save_roster(name: str, roster: Roster) -> None:
    """Add the roster, or replace the seats and hub of the one with that name."""
    seats = tomlkit.array()
    seats.extend(map(_seat, roster.seats))
    seats.multiline(True)

    def change(config: dict[str, Any]) -> None:
        rosters = config.setdefault(_as_written("rosters", config), {})
        if _as_written(name, rosters) not in rosters:
            rosters[name] = {"seats": seats} | ({"hub": _seat(roster.hub)} if roster.hub else {})
            return
        table = rosters[_as_written(name, rosters)]
        table[_as_written("seats", table)] = seats
        table.pop(_as_written("hub", table), None)
        if roster.hub:
            table["hub"] = _seat(roster.hub)

    _edit(change)


def _seat(seat: SeatSpec) -> object:
    written = seat.model_dump(mode="json", exclude_defaults=True)
    if len(written) == 1:
        return seat.model
    table = tomlkit.inline_table()
    table.update(written)
    return table


def _as_written(key: str, table: Mapping[str, Any]) -> str:
    return next((written for written in table if spelling(written) == spelling(key)), key)


def _edit(change: Callable[[dict[str, Any]], None]) -> None:
    """Write the change only if the new file reads as the old one with that change. Raises `UsageError`."""
    path = config_path()
    try:
        load_user_config()
    except UsageError as error:
        raise UsageError(f"Nothing was saved, because the config has a mistake. {error}") from None
    text = read_text(path, _MAX_BYTES) if path.exists() else ""
    try:
        document, expected = tomlkit.parse(text), tomllib.loads(text)
        change(document)
        change(expected)
        edited = tomlkit.dumps(document)
        comments = [line.strip() for line in text.splitlines() if line.lstrip().startswith("#")]
        faithful = tomllib.loads(edited) == expected and all(line in edited for line in comments)
    except (TOMLKitError, ValueError):
        faithful = False
    if not faithful:
        raise UsageError(f"Nothing was saved: this change would lose some of {path}. Edit it by hand.")
    make_folder(path.parent)
    crlf = path.exists() and b"\r" in path.read_bytes()
    write_text(path, edited.replace("\n", "\r\n") if crlf else edited)
