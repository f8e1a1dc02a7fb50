"""The fold: events in, state out. It reads no clock, draws no number and parses no model text."""

from collections.abc import Iterable

from naysay.session.events import Logged
from naysay.session.state import (
    fold_claims,
    fold_developments,
    fold_positions,
    fold_session,
    fold_tools,
    fold_turns,
)
from naysay.session.state.state import State

_RULES = fold_session.RULES | fold_turns.RULES | fold_tools.RULES | fold_claims.RULES | fold_positions.RULES


def apply(state: State, logged: Logged) -> None:
    event = logged.event
    resumes = getattr(event, "status", None) == "running"
    if state.status == "running" and not resumes:
        state.elapsed += max(0.0, logged.at - state.at)
    state.seq, state.at = logged.seq, logged.at
    if rule := _RULES.get(type(event)):
        rule(state, event)
    if type(event) in fold_developments.KEPT:
        fold_developments.keep(state, event)
    if state.holdings and type(event) in fold_positions.CHANGE_GROUNDS:
        fold_positions.refresh(state)


def fold(session_id: str, log: Iterable[Logged]) -> State:
    state = State(id=session_id)
    for logged in log:
        apply(state, logged)
    return state
