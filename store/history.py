"""A session's state at any point of its log, for replay."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from naysay.session.events import FactRecorded, Logged
from naysay.session.state import State, apply
from naysay.session.state.state import Items

CHECKPOINT_EVENTS = 1000


@dataclass(frozen=True)
class _Checkpoint:
    """What changed since the previous checkpoint. Whole copies would grow with the square of the log."""

    # The state without its items, lists and shelves.
    frame: State
    items: dict[str, dict[str, Any]]
    shelves: dict[str, dict[str, Any]]
    # The fold only ever appends to its lists.
    lengths: dict[str, int]


class History:
    def __init__(self, session_id: str, log: Iterable[Logged] = ()) -> None:
        self.session_id = session_id
        # `log[n]` has the seq n + 1.
        self.log: list[Logged] = []
        # After the last event. `extend` changes it in place.
        self.state = State(id=session_id)
        self._checkpoints = [self._checkpoint()]
        self.extend(log)

    @property
    def last_seq(self) -> int:
        return len(self.log)

    def extend(self, more: Iterable[Logged]) -> None:
        for logged in more:
            apply(self.state, logged)
            self.log.append(logged)
            if len(self.log) % CHECKPOINT_EVENTS == 0:
                self._checkpoints.append(self._checkpoint())

    def commit_end(self, seq: int) -> int:
        """Find the last event of `seq`'s commit. Replay stops only there, as the live screen did."""
        seq = min(max(seq, 0), self.last_seq)
        while 0 < seq < self.last_seq and self.log[seq].commit == self.log[seq - 1].commit:
            seq += 1
        return seq

    def state_at(self, seq: int) -> State:
        """A new state, with the events up to and including `seq`. The caller may apply more to it."""
        seq = min(max(seq, 0), self.last_seq)
        number = seq // CHECKPOINT_EVENTS
        state = self._checkpoints[number].frame.copy()
        for name, length in self._checkpoints[number].lengths.items():
            setattr(state, name, getattr(self.state, name)[:length])
        for checkpoint in self._checkpoints[: number + 1]:
            for name, items in checkpoint.items.items():
                getattr(state, name).update(items)
            for name, facts in checkpoint.shelves.items():
                state.shelves.setdefault(name, {}).update(facts)
        for logged in self.log[number * CHECKPOINT_EVENTS : seq]:
            apply(state, logged)
        return state

    def _checkpoint(self) -> _Checkpoint:
        emptied: dict[str, Any] = {"shelves": {}}
        items, lengths = {}, {}
        for name, value in vars(self.state).items():
            if isinstance(value, Items):
                emptied[name] = Items()
                if value.changed:
                    items[name] = {id: value[id] for id in value.changed}
                    value.changed.clear()
            elif isinstance(value, list):
                emptied[name], lengths[name] = [], len(value)
        shelves: dict[str, dict[str, Any]] = {}
        for _, _, _, event in self.log[-CHECKPOINT_EVENTS:]:
            if isinstance(event, FactRecorded):
                shelves.setdefault(event.shelf, {})[event.key] = self.state.shelves[event.shelf][event.key]
        return _Checkpoint(replace(self.state, **emptied).copy(), items, shelves, lengths)
