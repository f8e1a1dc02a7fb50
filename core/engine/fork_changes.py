"""Turns the changes asked of a fork, by flag or on screen, into the events that start it."""

import copy
import re
import time
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from naysay.commands import AddNote, Command, Extend, ReplaceSeat
from naysay.config.models import SeatSpec
from naysay.engine.arguments import find
from naysay.engine.command_handlers import carry_out
from naysay.errors import UsageError
from naysay.formats.toml_file import check_table
from naysay.protocols import registry
from naysay.protocols.kit import Step
from naysay.session.events import Logged, SettingsChanged
from naysay.session.state import Seat, State
from naysay.session.values import HUB

_LETTERED = re.compile(r"\s*(\w+)\s*=(.*)", re.DOTALL)


@dataclass(frozen=True)
class ForkChanges:
    seats: Sequence[str] = ()
    hub: str | None = None
    notes: Sequence[str] = ()
    budget_usd: float | None = None
    max_exchanges: int | None = None
    settings: Sequence[str] = ()

    def events(self, state: State) -> list[Logged]:
        step = Step(registry.load(state.protocol), state, time.time())
        if self.settings:
            given = check_table(step.protocol.settings_model, self._table(state), "--set").model_dump(
                mode="json"
            )
            step.emit(SettingsChanged(changes={k: v for k, v in given.items() if v != state.table.get(k)}))
        for command in list(self._commands(state)):
            carry_out(step, command)
        return step.commit

    def _table(self, state: State) -> dict[str, Any]:
        table = copy.deepcopy(state.table)
        for assignment in self.settings:
            key, equals, value = assignment.partition("=")
            if not equals:
                raise UsageError(f"--set {assignment}: give a value, as in --set window=10")
            *path, name = key.strip().lower().replace("-", "_").removeprefix(f"{state.protocol}.").split(".")
            inner = table
            for part in path:
                if not isinstance(inner.get(part), dict):
                    inner[part] = {}
                inner = inner[part]
            inner[name] = _value(value)
        return table

    def _commands(self, state: State) -> Iterator[Command]:
        named = [found.groups() for seat in self.seats if (found := _LETTERED.fullmatch(seat))]
        models = {find(state.seats, "seat", letter).letter: model for letter, model in named}
        in_order = [seat for seat in self.seats if not _LETTERED.fullmatch(seat)]
        free = sorted(seat.letter for seat in state.roster if seat.letter not in models)
        if len(in_order) > len(free):
            raise UsageError(f"--seat: the session has {len(state.roster)} seats, and a fork cannot add one.")
        models |= dict(zip(free, in_order, strict=False)) | ({HUB: self.hub} if self.hub else {})
        for letter, model in models.items():
            yield ReplaceSeat(letter, _successor(state.seats.get(letter), model.strip()))
        yield from map(AddNote, self.notes)
        yield Extend(self.budget_usd, self.max_exchanges)


def _value(text: str) -> Any:
    """Parse a setting's value as TOML, except that a word needs no quotes."""
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (tomllib.TOMLDecodeError, RecursionError):
        return text.strip()


def _successor(seat: Seat | None, model: str) -> SeatSpec:
    """The seat with another model. It keeps its persona, and its server if the provider is the same."""
    spec = SeatSpec(model=model)
    if seat is None:
        return spec
    server = ("base_url", "api_key_env", "api_version") if spec.provider == seat.spec.provider else ()
    return spec.model_copy(update={name: getattr(seat.spec, name) for name in ("persona", *server)})
