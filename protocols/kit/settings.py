"""A protocol's own settings, typed."""

from typing import Any, TypeVar

from naysay.config.models import Settings
from naysay.session.state import State

S = TypeVar("S", bound=Settings)

_last: dict[type[Settings], tuple[dict[str, Any], Any]] = {}


def settings_of(state: State, model: type[S]) -> S:
    # The fold replaces the table whenever it changes, so its identity shows that it has not.
    known = _last.get(model)
    if known is None or known[0] is not state.table:
        known = _last[model] = (state.table, model.model_validate(state.table))
    settings: S = known[1]
    return settings
