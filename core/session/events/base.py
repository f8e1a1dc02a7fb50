"""What every event has, and the table of kinds."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple, TypeVar, dataclass_transform


@dataclass(frozen=True, kw_only=True)
class Event:
    KIND: ClassVar[str]
    VERSION: ClassVar[int] = 1


class Logged(NamedTuple):
    """An event in its place. Events with the same `commit` were written together or not at all."""

    seq: int
    commit: int
    at: float
    event: Event


EVENT_TYPES: dict[str, type[Event]] = {}
E = TypeVar("E", bound=Event)


@dataclass_transform(frozen_default=True, kw_only_default=True, field_specifiers=(field,))
def event(kind: str, version: int = 1) -> Callable[[type[E]], type[E]]:
    def register(cls: type[E]) -> type[E]:
        cls.KIND, cls.VERSION = kind, version
        EVENT_TYPES[kind] = cls
        return dataclass(frozen=True, kw_only=True)(cls)

    return register


@dataclass(frozen=True, kw_only=True)
class UnknownEvent(Event):
    """A kind that this release does not know. It is kept, and changes no state."""

    kind: str
    version: int
    data: str
