"""Compute the gauge's reading from a session's state."""

from collections.abc import Sequence
from itertools import takewhile
from statistics import fmean

from naysay.health import score
from naysay.health.distance import distances
from naysay.session.state import Claim, State, Turn, positions
from naysay.session.values import GaugePart, GaugeReading


def window(state: State) -> list[Turn]:
    """Return the turns of the most recent exchanges, which the gauge is measured over."""
    return [state.turns[id] for id in state.exchanges[-state.settings.window :]]


def window_claims(state: State) -> list[Claim]:
    """The claims made since the window opened, oldest first."""
    before = state.exchange - state.settings.window
    return list(takewhile(lambda claim: before <= 0 or claim.exchange > before, state.claims.newest_first()))[
        ::-1
    ]


def challenged(state: State, turn: Turn) -> bool:
    return any(state.challenges[id].counts for id in turn.challenges)


def since_challenge(state: State) -> int:
    """Count the exchanges since the last substantive challenge, leaving out blind ones."""
    return state.sighted_since(state.challenged_at)


def measure(state: State) -> GaugeReading:
    settings, turns = state.settings, window(state)
    pairs, distance_by = distances(state, turns)
    measures: dict[GaugePart, float | None] = {
        "afr": _share([bool(turn.forks) for turn in turns]),
        "cf": _share([challenged(state, turn) for turn in turns if not turn.blind]),
        "evr": _share([claim.verified for claim in window_claims(state)]) if settings.checkable else None,
        "fdi": fmean(pairs.values()) if pairs else None,
    }
    measures = {part: value if part in state.start.parts else None for part, value in measures.items()}
    cch, since = score.cch(measures, settings), since_challenge(state)
    shown = {part: None if value is None else round(value, 4) for part, value in measures.items()}
    return GaugeReading(
        exchange=state.exchange,
        afr=shown["afr"],
        cf=shown["cf"],
        evr=shown["evr"],
        fdi=shown["fdi"],
        cch=cch,
        cch_raw=score.cch_raw(measures),
        band=score.band(cch, settings, lapsing=since >= settings.nudge_after) if state.has_bands else None,
        since_challenge=since,
        warming_up=len(turns) < settings.window,
        distances=pairs,
        distance_by=distance_by,
        split=positions.opening_split(state),
    )


def _share(marks: Sequence[bool]) -> float | None:
    return sum(marks) / len(marks) if marks else None
