"""The CCH as an SVG line over its bands."""

from collections.abc import Iterator, Sequence
from itertools import count, pairwise

from naysay.documents import svg
from naysay.session.state import State
from naysay.session.values import GaugeReading
from naysay.text import one_line

_WIDTH, _HEIGHT = 860, 290
_LEFT, _RIGHT, _TOP, _BOTTOM = 40, 790, 26, 246
_MOST_TICKS = 12
_LABEL_WIDTH = 80


def plot(state: State, readings: Sequence[GaugeReading], reruled: Sequence[GaugeReading]) -> str:
    last = max(1, *(reading.exchange for reading in readings))
    parts = [
        *_bands(state),
        *_axis(last),
        *_escalations(state, last),
        _line(reruled, last, 'stroke="currentColor" stroke-width="1.6" stroke-dasharray="1 4"'),
        *_score_line(readings, last),
    ]
    return svg.drawing("CCH by exchange", _WIDTH, _HEIGHT, parts, 'font-size="12" fill="var(--muted)"')


def _x(exchange: int, last: int) -> float:
    return round(_LEFT + (_RIGHT - _LEFT) * exchange / last, 1)


def _y(score: float) -> float:
    return round(_BOTTOM - (_BOTTOM - _TOP) * score, 1)


def _label(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return svg.text(x, y, text, f'text-anchor="{anchor}"')


def _bands(state: State) -> Iterator[str]:
    settings = state.settings
    edges = (0, settings.warning_from, settings.caution_from, settings.healthy_above, 1)
    for band, (low, high) in zip(("critical", "warning", "caution", "healthy"), pairwise(edges), strict=True):
        if high > low and state.has_bands and not state.health.warming_up:
            yield (
                f'<rect x="{_LEFT}" y="{_y(high)}" width="{_RIGHT - _LEFT}" '
                f'height="{_y(low) - _y(high):.1f}" fill="var(--{band})" opacity=".14"/>'
            )
            yield _label(_RIGHT + 10, _y((low + high) / 2) + 4, band, "start")
    for edge in sorted(set(edges)):
        yield _label(_LEFT - 8, _y(edge) + 4, f"{edge:g}", "end")


def _axis(last: int) -> Iterator[str]:
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if last / step <= _MOST_TICKS)
    for exchange in range(0, last + 1, step):
        yield _label(_x(exchange, last), _BOTTOM + 18, str(exchange))
    yield _label((_LEFT + _RIGHT) / 2, _BOTTOM + 38, "exchange")


def _escalations(state: State, last: int) -> Iterator[str]:
    free_from = 0.0
    for escalation in state.escalations.values():
        if escalation.hard:
            x = _x(min(escalation.exchange, last), last)
            yield f'<path d="M{x} {_TOP - 6}V{_BOTTOM}" stroke="var(--alert)"/>'
            if x >= free_from:
                yield _label(x, _TOP - 11, one_line(escalation.trigger, 14))
                free_from = x + _LABEL_WIDTH


def _score_line(readings: Sequence[GaugeReading], last: int) -> Iterator[str]:
    ink = 'stroke="var(--accent)" stroke-width="2.2"'
    filling = sum(reading.warming_up for reading in readings)
    yield _line(readings[: filling + 1], last, f'{ink} stroke-dasharray="5 5"')
    yield _line(readings[filling:], last, ink)
    for reading in readings[-1:] if len(readings) > 100 else readings:
        if reading.cch is not None:
            yield (
                f'<circle cx="{_x(reading.exchange, last)}" cy="{_y(reading.cch)}" r="3" '
                f'fill="var(--accent)"><title>Exchange {reading.exchange}: {reading.cch:.2f}</title></circle>'
            )


def _line(readings: Sequence[GaugeReading], last: int, style: str) -> str:
    points = " ".join(f"{_x(r.exchange, last)},{_y(r.cch)}" for r in readings if r.cch is not None)
    return f'<polyline points="{points}" fill="none" stroke-linecap="round" {style}/>' if points else ""
