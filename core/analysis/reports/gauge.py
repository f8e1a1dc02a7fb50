"""The gauge over a whole session, and how far apart the seats' wording was."""

import math
from collections.abc import Sequence
from statistics import fmean

from naysay.analysis.reports.plot import plot
from naysay.documents.model import Document, Figure, Heading, Paragraph, Table
from naysay.health.what_if import what_if
from naysay.session.state import State
from naysay.session.values import PARTS, GaugeReading
from naysay.store.annotations import rulings_of
from naysay.store.recording import StoredRecording
from naysay.text import count_of

_SAMPLES = 10
_MOST_PAIRS = 10


def describe(state: State) -> str:
    """The opening split and the latest CCH, or nothing if neither was measured."""
    reading, found = state.health, []
    if reading.split is not None:
        found.append(f"opening split {reading.split:.2f}")
    if reading.cch is not None:
        found.append(", ".join(filter(None, (f"CCH {reading.cch:.2f}", _band(state, reading)))))
    return " · ".join(found)


def _band(state: State, reading: GaugeReading) -> str:
    return "warming up" if reading.warming_up else state.shown_band(reading) or ""


def _figure(value: float | None) -> str:
    return "–" if value is None else f"{value:.2f}"


def _by_exchange(readings: Sequence[GaugeReading]) -> list[GaugeReading]:
    """Keep the last reading of each exchange. A ruling causes a second one."""
    return list({reading.exchange: reading for reading in readings if reading.exchange}.values())


def _sampled(readings: Sequence[GaugeReading]) -> Sequence[GaugeReading]:
    """Pick evenly spaced readings, ending with the last."""
    stride = math.ceil(len(readings) / _SAMPLES) or 1
    return readings[::-stride][::-1]


def section(recording: StoredRecording) -> Document:
    state = recording.state
    readings = _by_exchange(state.readings)
    scores = [reading.cch for reading in readings if reading.cch is not None]
    if not scores:
        return _divergence(readings)
    rulings = {id: bool(ruling.substantive) for id, ruling in rulings_of(recording.annotations).items()}
    reruled = _by_exchange(what_if(recording.history.log, rulings, {})) if rulings else []
    summary = (
        f"The CCH ranged from {min(scores):.2f} to {max(scores):.2f}, with a mean of {fmean(scores):.2f}. "
        "It measures the friction in a session, not whether its conclusions are true, and its bands are "
        f"nominal.{_caveat(state)}"
    )
    if rescored := [reading.cch for reading in reruled if reading.cch is not None]:
        summary += f" Under the readers' rulings its mean would be {fmean(rescored):.2f}."
    caption = "CCH after each exchange, dashed while its window fills. Upright lines mark hard escalations."
    rows = [
        [
            str(reading.exchange),
            _figure(reading.cch),
            _band(state, reading),
            *(_figure(getattr(reading, part)) for part in PARTS),
        ]
        for reading in _sampled(readings)
    ]
    return [
        Heading("The gauge"),
        Paragraph(summary),
        Figure(
            plot(state, readings, reruled),
            caption + (" The dotted line follows the readers' rulings." if reruled else ""),
        ),
        Table(
            [
                "Exchange",
                "CCH",
                "Band",
                "Ambiguity (AFR)",
                "Challenges (CF)",
                "Verified (EVR)",
                "Distance (FDI)",
            ],
            rows,
        ),
        *_divergence(readings),
    ]


def _caveat(state: State) -> str:
    if not state.settings.checkable:
        return " The question was marked as having nothing to check, so EVR is left out."
    if state.health.evr == 0:
        return " No claim in its last window was verified, which holds it down."
    return ""


def embedder_failure(state: State) -> str:
    last_tries = {call.turn: call.reply for call in state.calls.values() if call.purpose == "embedding"}
    faults = [reply.fault for reply in last_tries.values() if reply and reply.fault]
    if not faults:
        return ""
    return (
        f"The embedder failed on {len(faults):,} of {count_of(len(last_tries), 'turn')}, so readings that "
        f"needed those measure distance by words. {faults[-1].message}"
    )


def _divergence(readings: Sequence[GaugeReading]) -> Document:
    measured = [reading for reading in readings if reading.distances]
    if not measured:
        return []
    last = measured[-1]
    blocks: Document = [
        Heading("Divergence"),
        Paragraph(
            f"The distance between seats, by their {last.distance_by}: 0 is the same, and 1 nothing shared."
            + (" It measures wording, not stance." if last.distance_by == "words" else "")
        ),
    ]
    pairs = sorted({pair for reading in measured for pair in reading.distances})
    if len(pairs) <= _MOST_PAIRS:
        samples = _sampled(measured)
        over_time = {"–".join(pair): [reading.distances.get(pair) for reading in samples] for pair in pairs}
        blocks.append(_heatmap(["Exchange", *(str(reading.exchange) for reading in samples)], over_time))
    else:
        letters = sorted(set("".join(last.distances)))
        matrix = {a: [last.distances.get(min(a, b) + max(a, b)) for b in letters] for a in letters}
        blocks.append(_heatmap([f"Exchange {last.exchange}", *letters], matrix))
    return blocks


def _heatmap(columns: list[str], rows: dict[str, list[float | None]]) -> Table:
    return Table(
        columns,
        [[name, *map(_figure, values)] for name, values in rows.items()],
        [[None, *values] for values in rows.values()],
    )
