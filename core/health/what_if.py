"""Recompute the gauge under other rulings or thresholds, without changing the log."""

from collections.abc import Iterable, Mapping
from typing import Any

from naysay.health.gauge import measure
from naysay.session import events as e
from naysay.session.state import State, apply
from naysay.session.values import HUMAN, GaugeReading


def what_if(
    log: Iterable[e.Logged], rulings: Mapping[str, bool], changes: dict[str, Any]
) -> list[GaugeReading]:
    """Return a new reading for each recorded one. `rulings` says which challenges count as substantive."""
    state, readings = State(), []
    for logged in log:
        event = logged.event
        if isinstance(event, e.ChallengeRuled) and event.id in rulings:
            continue
        apply(state, logged)
        if isinstance(event, e.SessionStarted | e.SettingsChanged):
            apply(state, logged._replace(event=e.SettingsChanged(changes=changes)))
        elif isinstance(event, e.ChallengeMade) and event.id in rulings:
            ruling = e.ChallengeRuled(id=event.id, by=HUMAN, substantive=rulings[event.id], reason="what if")
            apply(state, logged._replace(event=ruling))
        elif isinstance(event, e.HealthMeasured):
            readings.append(measure(state))
    return readings
