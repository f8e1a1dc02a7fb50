"""Seats that a file gives: a script's path is relative to the file, and a mistake gets its line."""

from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

from naysay.config.mcp_servers import with_full_paths
from naysay.config.models import SeatSpec
from naysay.formats.toml_file import TomlFile
from naysay.formats.toml_lines import Keys
from naysay.providers.catalog.seat_validation import complete

Value = TypeVar("Value")


def place_seats(file: TomlFile, value: Value, at: Keys = ()) -> Value:
    """Validate every seat inside `value`, and make its paths relative to `file` absolute."""
    placed: Any = value
    if isinstance(value, SeatSpec):
        placed = _place_seat(file, value, at)
    elif isinstance(value, BaseModel):
        given = {name: getattr(value, name) for name in sorted(value.model_fields_set)}
        placed = value.model_copy(update=place_seats(file, given, at))
    elif isinstance(value, dict):
        placed = {key: place_seats(file, inner, (*at, key)) for key, inner in value.items()}
    elif isinstance(value, list | tuple):
        placed = type(value)(place_seats(file, inner, (*at, index)) for index, inner in enumerate(value))
    return placed  # type: ignore[no-any-return]


def _place_seat(file: TomlFile, seat: SeatSpec, at: Keys) -> SeatSpec:
    with file.at(*at, "model"):
        seat = seat.model_copy(update={"model": complete(seat).model})
    if seat.backend.scripted:
        path = Path(file.beside(seat.model_id))
        if path.suffix or path.is_file():
            return seat.model_copy(update={"model": f"script/{path}"})
    if seat.command:
        placed = with_full_paths({"command": list(seat.command)}, file.beside)
        return seat.model_copy(update={"command": tuple(placed["command"])})
    return seat
