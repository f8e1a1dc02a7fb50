"""A protocol's own facts, typed, kept in the log."""

from typing import TYPE_CHECKING, Generic, TypeVar

from pydantic import BaseModel

from naysay.session.events import FactRecorded
from naysay.session.state import State
from naysay.session.state.items import Fact

if TYPE_CHECKING:
    from naysay.protocols.kit.step import Step

M = TypeVar("M", bound=BaseModel)


class Shelf(Generic[M]):
    """Facts of one kind, by key, oldest first. Its name and its model's fields are stored data.

    Values are shared among copies of the state: put a changed copy, and never change one in place.
    """

    def __init__(self, name: str, model: type[M]) -> None:
        self.name, self.model = name, model

    def put(self, step: "Step", value: M, key: str = "") -> None:
        step.emit(FactRecorded(shelf=self.name, key=key, value=value.model_dump(mode="json")))

    def get(self, state: State, key: str = "") -> M | None:
        fact = state.shelves.get(self.name, {}).get(key)
        return self._parsed(fact) if fact else None

    def all(self, state: State) -> dict[str, M]:
        return {key: self._parsed(fact) for key, fact in state.shelves.get(self.name, {}).items()}

    def count(self, state: State) -> int:
        return len(state.shelves.get(self.name, ()))

    def _parsed(self, fact: Fact) -> M:
        if not isinstance(fact.parsed, self.model):
            fact.parsed = self.model.model_validate(fact.value)
        parsed: M = fact.parsed
        return parsed
