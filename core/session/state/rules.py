"""A table of what each kind of event does to the state."""

from collections.abc import Callable
from typing import Any, TypeVar

from naysay.session.events import Event
from naysay.session.state.state import State

E = TypeVar("E", bound=Event)


class Rules(dict[type[Event], Callable[[State, Any], None]]):
    def __call__(self, rule: Callable[[State, E], None]) -> Callable[[State, E], None]:
        """Register a rule for the type that its `event` is annotated with."""
        self[rule.__annotations__["event"]] = rule
        return rule


def without(ids: tuple[str, ...], *gone: str) -> tuple[str, ...]:
    return tuple(id for id in ids if id not in gone)
