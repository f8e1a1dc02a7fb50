"""The gauge under a reader's rulings and other thresholds, next to the recorded one."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, get_args

from rich.console import Console, ConsoleOptions
from rich.text import Text

from naysay.config.models import Settings
from naysay.documents.model import Bullets, Heading, Paragraph, Table
from naysay.errors import UsageError
from naysay.formats.toml_file import check_table
from naysay.health.score import LABELS
from naysay.health.what_if import what_if
from naysay.session.state import State
from naysay.session.values import PARTS, Band, GaugeReading
from naysay.store.annotations import rulings_of
from naysay.tui.framework.actions import Action, handles
from naysay.tui.framework.row_list import Row
from naysay.tui.framework.text_view import Page
from naysay.tui.replay.annotations import AnnotationActions
from naysay.tui.replay.playback_index import describe_annotation
from naysay.tui.replay.player import Player
from naysay.tui.replay.timeline import bar
from naysay.tui.views.base import PageView

_SETTINGS = {
    "window": "exchanges that the gauge looks back over",
    "healthy_above": "the CCH above which it is healthy",
    "caution_from": "the CCH below which it warns",
    "warning_from": "the CCH below which it is critical",
    "nudge_after": "exchanges with no challenge before it warns",
    "lapse_after": "exchanges with no challenge that make a lapse",
    **{f"weights.{part}": f"the weight of {part.upper()}" for part in PARTS},
    **{f"targets.{part}": f"the target range of {part.upper()}" for part in PARTS},
}
# These mean nothing under a protocol whose seats make no challenges.
_SINCE, _LAPSE = "Since a challenge, here", "First lapse"
_CHART_ROWS = 3
_LABEL = 10

# The numbers given for each setting that was changed.
Changes = dict[str, list[float]]


def _numbers(settings: Settings, name: str) -> list[float]:
    value: Any = settings
    for key in name.split("."):
        value = getattr(value, key)
    return list(value) if isinstance(value, tuple) else [value]


def _formatted(numbers: Sequence[float]) -> str:
    return " to ".join(f"{number:g}" for number in numbers)


def _changed(recorded: Settings, changes: Changes) -> Settings:
    table = recorded.model_dump(mode="json", exclude_none=True)
    for name, numbers in changes.items():
        *inside, key = name.split(".")
        if inside == ["targets"] and not (len(numbers) == 2 and 0 < numbers[0] <= numbers[1] < 1):
            raise UsageError("A target is two numbers between 0 and 1, the lower first, such as 0.1 to 0.25.")
        value = [int(number) if number.is_integer() else number for number in numbers]
        (table[inside[0]] if inside else table)[key] = value[0] if len(value) == 1 else value
    settings = check_table(Settings, table, "What if")
    if not settings.warning_from <= settings.caution_from <= settings.healthy_above:
        raise UsageError("The bands must keep their order: warning_from, caution_from, then healthy_above.")
    return settings


@dataclass(frozen=True)
class _Chart:
    label: str
    readings: Sequence[GaugeReading]
    here: int | None = None

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        cells, count = max(1, options.max_width - _LABEL), len(self.readings)
        indexes = [((cell + 1) * count - 1) // cells for cell in range(cells)]
        for row in reversed(range(_CHART_ROWS)):
            label = self.label if row == _CHART_ROWS // 2 else ""
            blocks = (bar(self.readings[index], row, _CHART_ROWS) for index in indexes)
            yield Text.assemble((f"{label:<{_LABEL}}", "muted"), *blocks)
        if self.here is not None:
            cell = next(cell for cell, index in enumerate(indexes) if index >= self.here)
            yield Text(" " * (_LABEL + cell) + "▴", "key")


def _figure(value: float | None) -> str:
    return "–" if value is None else f"{value:.2f}"


def _band(reading: GaugeReading) -> str:
    return "" if reading.warming_up else reading.band or ""


def _figures(readings: Sequence[GaugeReading], here: GaugeReading, lapse_after: int) -> dict[str, str]:
    last_of_each = {reading.exchange: reading for reading in readings}.values()
    bands = Counter(map(_band, last_of_each))
    lapsed = next((reading for reading in readings if reading.since_challenge >= lapse_after), None)
    return {
        "CCH here": f"{_figure(here.cch)} {_band(here)}",
        "CCH at the end": f"{_figure(readings[-1].cch)} {_band(readings[-1])}",
        **{f"{LABELS[part].capitalize()} here": _figure(getattr(here, part)) for part in PARTS},
        _SINCE: str(here.since_challenge),
        _LAPSE: f"exchange {lapsed.exchange}" if lapsed else "none",
        **{f"Exchanges {band}": str(bands[band]) for band in get_args(Band)},
    }


class WhatIf(PageView):
    TITLE = "What if"
    ACTIONS: ClassVar[tuple[Action, ...]] = (
        Action("whatif.rule", "u", "rule on a challenge", "Give your own ruling on a challenge"),
        Action("whatif.set", "s", "set a threshold", "Try another threshold, weight or target"),
        Action("whatif.reset", "r", "reset thresholds", "Go back to the recorded thresholds"),
        *PageView.ACTIONS,
    )

    def __init__(self, player: Player, annotator: AnnotationActions, changes: Changes) -> None:
        """`changes` is edited in place, so that the thresholds outlast this view."""
        super().__init__(player)
        self._history, self._annotator, self._changes = player.history, annotator, changes
        self._recorded = player.history.state.settings
        self._readings: list[GaugeReading] | None = None

    def on_mount(self) -> None:
        self.run_worker(self._recompute())

    async def _recompute(self) -> None:
        rulings = {id: bool(a.substantive) for id, a in rulings_of(self._annotator.held).items()}
        changed = _changed(self._recorded, self._changes).model_dump(mode="json")
        table = {key: changed[key] for name in self._changes for key in name.split(".")[:1]}
        if rulings or table:
            self._readings = None
            self.show(self.feed.state)
            self._readings = await asyncio.to_thread(what_if, list(self._history.log), rulings, table)
        else:
            self._readings = list(self._history.state.readings)
        self.show(self.feed.state)

    def page(self, state: State) -> Page:
        if (supposed := self._readings) is None:
            return [Paragraph("Working it out…")]
        if not (recorded := self._history.state.readings[: len(supposed)]):
            return [Paragraph("This recording has no reading of the gauge.")]
        here = min(len(state.readings), len(recorded)) - 1
        lapses = (self._recorded.lapse_after, _changed(self._recorded, self._changes).lapse_after)
        before, after = (
            _figures(readings, readings[here] if here >= 0 else GaugeReading(), lapse)
            for readings, lapse in zip((recorded, supposed), lapses, strict=True)
        )
        if "cf" not in state.start.parts:
            del after[_SINCE], after[_LAPSE]
        rows = [
            [name, before[name], after[name], "" if before[name] == after[name] else "differs"]
            for name in after
        ]
        return [
            _Chart("recorded", recorded),
            _Chart("what if", supposed, here if here >= 0 else None),
            Table([f"Here is exchange {state.exchange}", "Recorded", "What if", ""], rows),
            Heading("Supposing", 3),
            self._suppositions(),
            Paragraph(
                "Only the gauge is worked out again, from the same turns. To see what the seats would have "
                "said after another nudge or decision, fork the session."
            ),
        ]

    def _suppositions(self) -> Bullets:
        rulings = [describe_annotation(ruling) for ruling in rulings_of(self._annotator.held).values()]
        settings = [
            f"{name} is {_formatted(numbers)}, not {_formatted(_numbers(self._recorded, name))}"
            for name, numbers in self._changes.items()
        ]
        return Bullets([*rulings, *settings] or ["Nothing yet, so the two are the same."])

    @handles("whatif.rule")
    async def action_rule(self) -> None:
        await self._annotator.action_rule()
        await self._recompute()

    @handles("whatif.set")
    async def action_set(self) -> None:
        now = _changed(self._recorded, self._changes)
        rows = [
            Row(name, Text.assemble(f"{name:<15}", (words, "muted")), Text(_formatted(_numbers(now, name))))
            for name, words in _SETTINGS.items()
        ]
        if (name := await self.ask.choice("Try another value of what?", rows)) is None:
            return

        def change(typed: str) -> None:
            try:
                numbers = [float(word) for word in typed.replace(",", " ").replace("to", " ").split()]
            except ValueError:
                raise UsageError(f"Give it in numbers, such as {_formatted(_numbers(now, name))}.") from None
            _changed(self._recorded, self._changes | {name: numbers})
            self._changes[name] = numbers

        about = f"It was {_formatted(_numbers(self._recorded, name))} in the session: {_SETTINGS[name]}."
        if await self.ask.text(name, about=about, accept=change):
            await self._recompute()

    @handles("whatif.reset")
    async def action_reset(self) -> None:
        self._changes.clear()
        await self._recompute()
