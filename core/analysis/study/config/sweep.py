"""Sweeps: each condition runs once for every combination of the swept settings that bear on it."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, TypeVar

from pydantic import BaseModel

from naysay.analysis.study.config.plan import ONE_SEAT, STANDARD_CONDITIONS
from naysay.config.models import Sandbox, SeatSpec
from naysay.config.seats import place_seats
from naysay.errors import UsageError, suggest
from naysay.formats.toml_file import TomlFile, check_table
from naysay.formats.toml_lines import spelling
from naysay.protocols import registry

Model = TypeVar("Model", bound=BaseModel)

_SEATS = ("seats", "hub", "single")


@dataclass(frozen=True)
class SweepPoint:
    """The models and settings at one point of the sweep."""

    seats: list[SeatSpec]
    hub: SeatSpec | None
    single: SeatSpec
    # The single model is one of the seats, so what changes them changes it.
    single_is_seated: bool
    # By protocol.
    tables: dict[str, dict[str, Any]]
    sandbox: Sandbox
    seed: int | None = None

    def hub_for(self, condition: str) -> SeatSpec | None:
        """Of the standard conditions only `panel` and `review` get the hub. Every other protocol gets it."""
        return self.hub if condition in ("panel", "review") or condition not in STANDARD_CONDITIONS else None


@dataclass(frozen=True)
class Axis:
    file: TomlFile
    # A table of the study file and the keys within it, or only `seed`.
    path: tuple[str, ...]
    values: list[Any]

    @property
    def label(self) -> str:
        return ".".join(self.path[1:] if self.path[0] == "panel" else self.path)

    def bears_on(self, condition: str, setup: SweepPoint) -> bool:
        table = self.path[0]
        if table == "seed":
            return True
        if condition == "matched":
            return self.bears_on("single", setup) or self.bears_on("panel", setup)
        if condition in ONE_SEAT:
            return table == "single" or (table == "seats" and setup.single_is_seated)
        if table == "hub":
            return setup.hub_for(condition) is not None
        if self.path == ("panel", "hub_budget"):
            return condition == "panel" and setup.hub is not None
        return table in ("seats", "a2acw" if condition == "review" else condition.removesuffix("_no_hub"))

    def set(self, setup: SweepPoint, value: Any) -> SweepPoint:
        table = self.path[0]
        if table == "seed":
            if type(value) is not int:
                raise UsageError(f"{self.file.place(('sweep',))}: a seed is a whole number.")
            return replace(setup, seed=value)
        if table in setup.tables:
            settings = self._changed(registry.load(table).settings_model, setup.tables[table], value)
            return replace(
                setup, tables=setup.tables | {table: settings.model_dump(mode="json", exclude_unset=True)}
            )

        def changed(seat: SeatSpec) -> SeatSpec:
            return self._changed(SeatSpec, seat.model_dump(exclude_unset=True), value)

        if table == "hub":
            return replace(setup, hub=setup.hub and changed(setup.hub))
        return replace(
            setup,
            seats=list(map(changed, setup.seats)) if table == "seats" else setup.seats,
            single=changed(setup.single) if self.bears_on("single", setup) else setup.single,
        )

    def _changed(self, model: type[Model], given: dict[str, Any], value: Any) -> Model:
        table = _with(given, self.path[1:], value)
        return place_seats(self.file, check_table(model, table, self.file.place(("sweep",))), ("sweep",))


def axes_of(file: TomlFile, sweep: dict[str, Any], protocols: Sequence[str]) -> list[Axis]:
    axes: dict[tuple[str, ...], Axis] = {}
    with file.at("sweep"):
        for written, values in _leaves(sweep, ()):
            path, name = _whole_path(written, protocols), ".".join(written)
            if not isinstance(values, list) or not values:
                raise UsageError(f"'{name}' must be a list of the values to try, such as [1, 3].")
            if path in axes or len(set(map(_shown, values))) < len(values):
                raise UsageError(f"'{name}' is swept twice, or names a value twice. Remove one.")
            axes[path] = Axis(file, path, values)
    return list(axes.values())


def points_of(
    condition: str, setup: SweepPoint, axes: list[Axis]
) -> Iterator[tuple[dict[str, str], SweepPoint]]:
    own = [axis for axis in axes if axis.bears_on(condition, setup)]
    for values in product(*(axis.values for axis in own)):
        varied = setup
        for axis, value in zip(own, values, strict=True):
            varied = axis.set(varied, value)
        yield {axis.label: _shown(value) for axis, value in zip(own, values, strict=True)}, varied


def _leaves(table: dict[str, Any], above: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    for key, value in table.items():
        path = (*above, *map(spelling, key.split(".")))
        yield from _leaves(value, path) if isinstance(value, dict) else [(path, value)]


def _whole_path(path: tuple[str, ...], protocols: Sequence[str]) -> tuple[str, ...]:
    """Add the table to a bare setting: the first of the protocols that has it, or else `seats`."""
    tables = {spelling(name): name for name in (*protocols, *_SEATS)}
    if path == ("seed",):
        return path
    if len(path) > 1 and path[0] in tables:
        return (tables[path[0]], *path[1:])
    known = {name: registry.load(name).settings_model.model_fields for name in protocols}
    known["seats"] = SeatSpec.model_fields
    for table, fields in known.items():
        if path[0] in fields:
            return (table, *path)
    names = [name for fields in known.values() for name in fields]
    choices = [".".join((table, *path[1:])) for table in tables.values()] if path[1:] else names
    raise UsageError(f"'{'.'.join(path)}' is no setting. {suggest('.'.join(path), ['seed', *choices])}")


def _with(table: Any, keys: tuple[str, ...], value: Any) -> Any:
    inner = table if isinstance(table, dict) else {}
    return inner | {keys[0]: _with(inner.get(keys[0]), keys[1:], value)} if keys else value


def _shown(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"), default=str)
