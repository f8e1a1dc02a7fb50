"""Finding a seat's key, and deciding where it may go."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

from naysay.config.models import SeatSpec
from naysay.errors import UsageError
from naysay.formats.atomic_write import write_text
from naysay.paths import config_folder
from naysay.providers.auth import environment
from naysay.providers.auth.addresses import on_this_machine, origin_of, own_address
from naysay.providers.catalog.presets import PRESETS
from naysay.providers.http.stream_filter import HIDDEN


@dataclass(frozen=True)
class ApiKey:
    variable: str
    value: str = field(repr=False)

    def hidden_in(self, message: str) -> str:
        if len(self.value) < 4:
            return message
        for form in (self.value, quote(self.value, safe=""), self.value.replace("/", "\\/")):
            message = message.replace(form, HIDDEN)
        return message


def find_key(seat: SeatSpec) -> ApiKey | None:
    """None if the seat can do without. Raises `UsageError` if it needs a key and has no usable one."""
    preset = PRESETS[seat.provider]
    variables = (seat.api_key_env,) if seat.api_key_env else preset.keys
    for variable in variables:
        if value := environment.lookup(variable):
            if not re.fullmatch("[!-~]+", value):
                raise UsageError(
                    f"{variable} has a space, a line break or a non-ASCII character inside it, "
                    "so it is not a key. Copy the key again."
                )
            return ApiKey(variable, value)
    if seat.api_key_env or preset.hosted:
        raise UsageError(
            f"'{seat.model}' needs a key, and {' or '.join(variables)} is not set. "
            f"Set it in the environment, in ./.env or in {config_folder() / '.env'}."
        )
    return None


class Consents:
    """The addresses that the user has let each key go to. They are kept in the config folder alone."""

    def __init__(self) -> None:
        self._given: set[tuple[str, str]] = set()

    def allow(self, key: ApiKey, address: str) -> bool:
        pair = (key.variable, origin_of(address))
        if pair in self._given or on_this_machine(address) or _is_its_own(*pair):
            return True
        return pair[1] in _remembered().get(key.variable, [])

    def add(self, key: ApiKey, address: str) -> bool:
        """False if it could not be saved, and so holds for this run only."""
        self._given.add((key.variable, origin_of(address)))
        remembered = _remembered()
        remembered.setdefault(key.variable, []).append(origin_of(address))
        path = consents_file()
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_text(path, json.dumps(remembered, indent=2) + "\n")
        except (OSError, UsageError):
            return False
        return True


def consents_file() -> Path:
    return config_folder() / "consents.json"


def _remembered() -> dict[str, list[str]]:
    """A file that cannot be read grants nothing."""
    try:
        stored = json.loads(consents_file().read_bytes())
        return {variable: origins for variable, origins in stored.items() if isinstance(origins, list)}
    except (OSError, ValueError, AttributeError, RecursionError):
        return {}


def _is_its_own(variable: str, origin: str) -> bool:
    for preset in PRESETS.values():
        if variable in preset.keys:
            own = own_address(preset)
            return own is not None and origin == origin_of(own)
    return False
