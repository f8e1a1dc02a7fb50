"""A study's two kinds of plot, as SVG that takes its colours from the page."""

import math
from collections.abc import Callable, Sequence

from naysay.analysis.statistics import Estimate
from naysay.documents import svg
from naysay.text import one_line

_WIDTH, _MARGIN, _ROW = 800, 24, 30
_CHARACTER, _LABEL_CHARS = 7.2, 56
_INK = "var(--accent)"

EstimateRow = tuple[str, Estimate]


def intervals(
    title: str,
    rows: Sequence[EstimateRow],
    ticks: Sequence[float],
    written: Callable[[float], str],
    null: float | None = None,
) -> str:
    """Plot one estimate a line. Those whose interval holds the `null` value are drawn faint."""
    labels = [one_line(label, _LABEL_CHARS) for label, _ in rows]
    left, bottom = max(map(len, labels)) * _CHARACTER + 2 * _MARGIN, 8 + _ROW * len(rows)

    def x(value: float) -> float:
        return round(left + (_WIDTH - _MARGIN - left) * (value - ticks[0]) / (ticks[-1] - ticks[0]), 1)

    parts = [_rule(f"M{x(tick)} 4V{bottom}") + _text(x(tick), bottom + 18, written(tick)) for tick in ticks]
    if null is not None:
        parts.append(f'<path d="M{x(null)} 4V{bottom}" stroke="currentColor" stroke-dasharray="3 3"/>')
    for index, (label, (_, estimate)) in enumerate(zip(labels, rows, strict=True)):
        y = 6 + _ROW * (index + 0.5)
        colour = "var(--muted)" if null is not None and estimate.low <= null <= estimate.high else _INK
        parts.append(_text(left - _MARGIN, y + 4, label, "end", "currentColor"))
        parts.append(_mark(f"M{x(estimate.low)} {y}H{x(estimate.high)}", x(estimate.value), y, colour))
    return _svg(title, bottom + 28, parts)


def around_zero(rows: Sequence[EstimateRow]) -> list[float]:
    """Choose round ticks, centred on zero, that cover every interval."""
    reach = max(max(abs(estimate.low), abs(estimate.high)) for _, estimate in rows)
    step = next(step for step in (0.01, 0.02, 0.05, 0.1, 0.25) if 4 * step >= reach)
    return [step * number for number in range(-4, 5)]


def accuracy_by_spend(
    points: Sequence[tuple[str, float, Estimate]], unit: str, written: Callable[[float], str]
) -> str:
    """Plot each arm's accuracy against its cost an item. Some arm's cost must be above zero."""
    most = max(spend for _, spend, _ in points) * 1.15
    power = 10.0 ** math.floor(math.log10(most / 5))
    step = next(digit * power for digit in (1, 2, 5, 10) if 5 * digit * power >= most)
    left, right, top, bottom = 52, _WIDTH - _MARGIN, 14, 264
    steps = math.ceil(most / step)

    def x(spend: float) -> float:
        return round(left + (right - left) * spend / (steps * step), 1)

    def y(share: float) -> float:
        return round(bottom - (bottom - top) * share, 1)

    parts = [_text((left + right) / 2, bottom + 40, f"{unit} per item")]
    for share in (0, 0.25, 0.5, 0.75, 1):
        parts += [_rule(f"M{left} {y(share)}H{right}"), _text(left - 8, y(share) + 4, f"{share:.0%}", "end")]
    parts += [_text(x(number * step), bottom + 20, written(number * step)) for number in range(steps + 1)]
    taken: list[tuple[float, float, float]] = []
    for name, spend, estimate in points:
        label, at = one_line(name, 36), x(spend)
        width = len(label) * _CHARACTER
        start = at + 10 if at + 10 + width < _WIDTH else at - 10 - width
        line = y(estimate.value) + 4
        # A label that would lie on another moves toward the middle until it is free.
        while any(
            start < to and since < start + width and abs(line - other) < 14 for since, to, other in taken
        ):
            line += 14 if estimate.value > 0.5 else -14
        taken.append((start, start + width, line))
        # With caps, since a matched arm's interval lies on its panel's.
        whisker = f"M{at - 4:.1f} {y(estimate.low)}h8m-4 0V{y(estimate.high)}m-4 0h8"
        parts.append(_mark(whisker, at, y(estimate.value), _INK))
        parts.append(
            _text(
                at + 10 if start > at else at - 10,
                line,
                label,
                "start" if start > at else "end",
                "currentColor",
            )
        )
    return _svg(f"Accuracy by {unit} per item", bottom + 48, parts)


def _svg(title: str, height: float, parts: Sequence[str]) -> str:
    return svg.drawing(title, _WIDTH, height, parts, 'font-size="13"')


def _text(x: float, y: float, text: str, anchor: str = "middle", colour: str = "var(--muted)") -> str:
    return svg.text(x, y, text, f'text-anchor="{anchor}" fill="{colour}"')


def _rule(path: str) -> str:
    return f'<path d="{path}" stroke="var(--line)"/>'


def _mark(interval: str, x: float, y: float, colour: str) -> str:
    return (
        f'<path d="{interval}" stroke="{colour}" stroke-width="2.5" stroke-linecap="round"/>'
        f'<circle cx="{x}" cy="{y}" r="5" fill="{colour}"/>'
    )
