"""A protocol: a state machine from a session's state to new events."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from naysay.config.models import SeatSpec, SessionSpec, Settings
from naysay.documents.model import Document, Fields
from naysay.errors import UsageError
from naysay.limits import MIN_SEATS
from naysay.protocols.kit.records import Record
from naysay.session.events import Logged
from naysay.session.roles import Roles
from naysay.session.state import Check, Escalation, State, Turn
from naysay.session.values import PARTS, Choice, GaugePart, Offer
from naysay.store.database import Database

if TYPE_CHECKING:
    from naysay.protocols.kit.step import Step


@dataclass(frozen=True)
class Opening:
    """What a new session starts with, besides its state. Shelve whatever a later step needs."""

    # What `Protocol.recall` gave.
    memory: dict[str, Any] = field(default_factory=dict)
    # What `Protocol.reserves` gave, checked and complete.
    reserves: Sequence[SeatSpec] = ()


@dataclass(frozen=True)
class Foreign:
    """A recording made from another tool's files."""

    log: Sequence[Logged]
    # What was skipped or missing.
    warnings: Sequence[str] = ()


class Protocol:
    """Holds no state of its own. Only `recall` and `read_foreign` may read files or the database."""

    name: ClassVar[str]
    title: ClassVar[str] = ""
    # One line for the start screen, and one on whose protocol it is.
    summary: ClassVar[str] = ""
    credit: ClassVar[str] = ""
    settings_model: ClassVar[type[Settings]] = Settings
    # One handler a phase; a session starts in the first. A handler runs when no request is open and
    # nothing waits on the human. It must ask, escalate, finish or go to another phase.
    # Phase names are stored in the log: keep an alias for one that is renamed.
    phases: ClassVar[Mapping[str, Callable[["Step"], None]]] = {}
    # Every record that it asks for. Their class names are stored too.
    records: ClassVar[Sequence[type[Record]]] = ()
    # The parts of the gauge that those records can supply.
    parts: ClassVar[tuple[GaugePart, ...]] = PARTS
    # What its roles mean to nudges, ordered attacks and the screen.
    roles: ClassVar[Roles] = Roles()
    # Its own view on the screen, as "module:Class". Only the screen imports it. The default shows `report`.
    view: ClassVar[str] = ""
    min_seats: ClassVar[int] = MIN_SEATS
    # Its exchanges and blind turns are offered tools, with no `tools` list to ask for them.
    uses_tools: ClassVar[bool] = False
    shuffle_letters: ClassVar[bool] = False
    # The key of `result` that a study grades. None for a protocol that reaches no single answer.
    answer_key: ClassVar[str | None] = "answer"
    # Its own formats for `naysay export`.
    exports: ClassVar[Mapping[str, Callable[[State], str]]] = {}

    @property
    def prompt_folder(self) -> Path:
        return Path(inspect.getfile(type(self))).parent / "prompts"

    # Before the first call

    def default_question(self, settings: Any) -> str:
        """The question of a session that gives none."""
        return ""

    def validate(self, spec: SessionSpec, settings: Any) -> None:
        """Raise `UsageError` for a session that cannot work."""

    def expected_turns(self, spec: SessionSpec, settings: Any) -> int | None:
        """About how many turns a whole session takes, for the estimate of its cost."""
        return None

    def checks_drafts(self, settings: Any) -> bool:
        """Whether the subject gets the checks of `naysay check`, for `state.draft_checks`."""
        return False

    def extra_turns(self, state: State) -> int:
        """Turns to add to `expected_turns`, once the sources are read and the seats' windows are known."""
        return 0

    def briefing(self, state: State) -> list[str]:
        """Sentences to add to what the user is told before a new session's first call."""
        return []

    def reserves(self, settings: Any) -> Sequence[SeatSpec]:
        """Models that may be seated later, to be checked with the rest."""
        return ()

    def recall(self, database: Database, settings: Any) -> dict[str, Any]:
        """What earlier sessions hand to a new one, as JSON."""
        return {}

    def begin(self, step: "Step", opening: Opening) -> None:
        """Add to the session's first commit. The seats, sources and the human's claims are in."""

    # The state machine

    def advance(self, step: "Step") -> None:
        self.phases[step.state.phase](step)

    def read(self, step: "Step", turn: Turn) -> None:
        """Turn an `ok` turn into facts. Turns come in request order, before the next phase handler."""

    def read_check(self, step: "Step", check: Check) -> None:
        """Take note of a check that has ended, or that the human has struck."""

    def rules(self, step: "Step") -> None:
        """Raise the protocol's own triggers. This runs before every step, so it must not raise one twice."""

    def actions(self, state: State) -> Sequence[Offer]:
        """What the human can ask for now, outside any escalation."""
        return ()

    def act(self, step: "Step", choice: Choice, escalation: Escalation | None) -> None:
        """Carry out one of its `actions`, or one of its own offers in `escalation`.

        `escalation.decided_by` tells the human from a policy.
        Turns may be open, so leave work that asks seats to a later step, by `step.order` or `step.goto`.
        A `UsageError` refuses the choice and changes nothing.
        """
        raise UsageError(f"The {self.name} protocol has no action '{choice.action}'.")

    def close(self, step: "Step") -> None:
        """Runs in place of the phase handler once an end is ordered and calls may still be made."""
        step.finish()

    def result(self, state: State) -> dict[str, Any]:
        """The session's `result`, as JSON. A session can be ended at any step, so any state may come."""
        return {}

    # In a study

    def task_settings(self, answer_type: str, tests: str) -> dict[str, Any]:
        """Return settings that fit a run to its task. `tests` are a code task's visible assertions."""
        return {}

    def answer(self, state: State) -> str | None:
        """Return a finished session's answer, for a study to grade, or None if it reached none.

        Give the answer alone, or a whole reply that states it. The default is `result[answer_key]`.
        """
        result = state.result or {}
        # A result may lack the key because turns failed. Otherwise every run would be paid for in vain.
        if result and self.answer_key not in result and all(turn.ok for turn in state.turns.values()):
            raise UsageError(
                f"The {self.name} protocol gives no answer to grade: the result of session {state.id} has no "
                f"'{self.answer_key}'. Add that key to its result(), or override its answer()."
            )
        answer = result.get(self.answer_key or "")
        if isinstance(answer, list):
            return "; ".join(map(str, answer))
        return None if answer is None else str(answer)

    # For people

    def status(self, state: State) -> str:
        """One line on where the session stands."""
        return state.phase

    def board(self, state: State) -> Document:
        """A few short lines for the live screen's side column."""
        return []

    def report(self, state: State) -> Document:
        """The result so far, for the screen and every report."""
        return [Fields([(key, str(value)) for key, value in state.result.items()])] if state.result else []

    def read_foreign(self, path: Path) -> Foreign | None:
        """A recording from `path`, or None if that is no form of this protocol's."""
        return None
