"""What every event has, and the table of kinds."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import ClassVar, NamedTuple, TypeVar, dataclass_transform


@dataclass(frozen=True, kw_only=True)
class Event:
    """Its subclasses share these three methods, since generating them for each would slow every start."""

    KIND: ClassVar[str]
    VERSION: ClassVar[int] = 1

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if type(self) is type(other) else NotImplemented

    def __hash__(self) -> int:
        return hash(tuple(getattr(self, each.name) for each in fields(self)))

    def __repr__(self) -> str:
        shown = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
        return f"{type(self).__qualname__}({', '.join(shown)})"


class Logged(NamedTuple):
    """An event in its place. Events with the same `commit` were written together or not at all."""

    seq: int
    commit: int
    at: float
    event: Event


EVENT_TYPES: dict[str, type[Event]] = {}
E = TypeVar("E", bound=Event)


@dataclass_transform(frozen_default=True, kw_only_default=True, field_specifiers=(field,))
def with_fields(cls: type[E]) -> type[E]:
    """Make a subclass of `Event` a frozen dataclass."""
    # Without a docstring, `dataclass` would build one from the signature, which is slow.
    cls.__doc__ = cls.__doc__ or cls.__name__
    return dataclass(frozen=True, kw_only=True, eq=False, repr=False)(cls)


@dataclass_transform(frozen_default=True, kw_only_default=True, field_specifiers=(field,))
def event(kind: str, version: int = 1) -> Callable[[type[E]], type[E]]:
    def register(cls: type[E]) -> type[E]:
        cls.KIND, cls.VERSION = kind, version
        EVENT_TYPES[kind] = cls
        return with_fields(cls)

    return register


@with_fields
class UnknownEvent(Event):
    """A kind that this release does not know. It is kept, and changes no state."""

    kind: str
    version: int
    data: str
