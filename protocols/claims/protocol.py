"""The claim graph's state machine: seats work on the graph, and the human decides."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from naysay.config.models import SessionSpec
from naysay.documents.model import Document
from naysay.errors import UsageError
from naysay.protocols.claims import (
    continuation,
    graph_file,
    human_actions,
    persistence,
    questions,
    report,
    resolution,
)
from naysay.protocols.claims.actions import GraphAction
from naysay.protocols.claims.apply_record import merge
from naysay.protocols.claims.graph import Graph
from naysay.protocols.claims.records import AuditDelta, Delta, SmallDelta
from naysay.protocols.claims.requests import ask
from naysay.protocols.claims.schedule import Schedule, turns_left
from naysay.protocols.claims.settings import ClaimsSettings, Seed, settings
from naysay.protocols.claims.turn_kinds import ASSIGNMENTS
from naysay.protocols.claims.validation import ValidatedDelta
from naysay.protocols.kit import Foreign, Opening, Protocol, State, Step, Turn, reading
from naysay.session.events import EndOrdered
from naysay.session.state import Escalation
from naysay.session.values import HUB, Choice, Offer
from naysay.text import count_of

if TYPE_CHECKING:
    from naysay.store.database import Database

_GOING_ON = "What do the open questions of the earlier graph come to?"


def work(step: Step) -> None:
    """Admit the queued questions that are due, and request the next turns."""
    state = step.state
    questions.admit_due(step, seeds_covered=not Schedule(state, persistence.sync_with_ledger(step)).uncovered)
    graph = persistence.graph_of(state)
    assignments = Schedule(state, graph).plan()
    if not assignments:
        # As an order, so that the session can be extended.
        reason = "every question is closed" if turns_left(state) > 0 else "its turns are used up"
        step.emit(EndOrdered(reason=reason))
        _finish(step)
        return
    step.goto("work", state.round + 1)
    for assignment in assignments:
        if assignment.kind == "resolution":
            resolution.take_order(step, assignment.question)
        ask(step, graph, assignment)


def _finish(step: Step) -> None:
    """The graph has no OBSERVER, and its hub takes no other turn, so the hub rules on challenges here."""
    if not reading.ask_last(step, challenges_to=HUB):
        step.finish()


def decide(step: Step) -> None:
    """Put a resolution turn's proposal to the human."""
    if proposal := resolution.unasked(step.state):
        resolution.put_to_human(step, proposal)
    step.goto("work")


def _as_file(state: State) -> str:
    return graph_file.write(persistence.graph_of(state), list(persistence.LOG.all(state).values()))


class Claims(Protocol):
    name = "claims"
    uses_tools = True
    title = "Claim graph"
    summary = "Seats build one shared graph, work where it is most contested, and propose decisions."
    credit = "After Perdura's claim graph, boarding modes and Phase 0 experiments."
    settings_model = ClaimsSettings
    phases: ClassVar[Mapping[str, Callable[[Step], None]]] = {"work": work, "decide": decide}
    records = (Delta, AuditDelta, SmallDelta, reading.LastReading)
    parts = ("cf", "fdi")
    exports: ClassVar[Mapping[str, Callable[[State], str]]] = {"graph": _as_file}

    def default_question(self, settings: ClaimsSettings) -> str:
        seeds = settings.questions
        if len(seeds) == 1:
            return seeds[0].text
        if seeds:
            return (
                f"What are the best answers to these {count_of(len(seeds), 'question')}, taken one at a time?"
            )
        return _GOING_ON if settings.continues else ""

    def expected_turns(self, spec: SessionSpec, settings: ClaimsSettings) -> int:
        return min(settings.turns, settings.max_exchanges or settings.turns)

    def recall(self, database: "Database", settings: ClaimsSettings) -> dict[str, Any]:
        if settings.continues is None:
            return {}
        try:
            return continuation.recall(database, settings.continues).model_dump(mode="json")
        except UsageError as error:
            raise UsageError(f"[claims] continues: {error}") from None

    def begin(self, step: Step, opening: Opening) -> None:
        state, graph = step.state, Graph()
        if opening.memory:
            graph = continuation.inherit(step, continuation.EarlierGraph.model_validate(opening.memory))
        own = [] if state.question == _GOING_ON else [Seed(text=state.question)]
        questions.add_seeds(step, graph, settings(state).questions or own)
        if not questions.open_questions(state, persistence.sync_with_ledger(step)):
            raise UsageError(
                "[claims] continues: that graph has no open question. Give a new one with --question, "
                "or repeat one of its own to open it again."
            )

    def read(self, step: Step, turn: Turn) -> None:
        assignment = ASSIGNMENTS.all(step.state)[turn.id]
        validated = ValidatedDelta(step, persistence.sync_with_ledger(step), turn, assignment)
        persistence.LOG.put(step, validated.entry, turn.id)
        if assignment.kind != "resolution":
            merge(step, turn, assignment, validated)
        elif validated.decision:
            resolution.propose(step, turn, assignment, validated, validated.decision)
            step.goto("decide")

    def actions(self, state: State) -> Sequence[Offer]:
        return human_actions.offers(state)

    def act(self, step: Step, choice: Choice, escalation: Escalation | None) -> None:
        if escalation is None:
            human_actions.carry_out(step, choice)
        else:
            amended = human_actions.wording(choice.text) if choice.action == GraphAction.AMEND else None
            resolution.adopt(step, escalation.about, amended)

    def close(self, step: Step) -> None:
        """A proposal made with the last exchange is still put to the human."""
        if turns_left(step.state) < 1 and resolution.unasked(step.state):
            decide(step)
        else:
            _finish(step)

    def result(self, state: State) -> dict[str, Any]:
        return report.result(state)

    def answer(self, state: State) -> str | None:
        """Return the latest decision on a question that the human asked."""
        result = report.result(state)
        asked = {question["id"] for question in result["questions"] if question["seed"]}
        return next((each["text"] for each in result["decisions"][::-1] if each["question"] in asked), None)

    def status(self, state: State) -> str:
        return report.status(state)

    def board(self, state: State) -> Document:
        return report.board(state)

    def report(self, state: State) -> Document:
        return report.report(state)

    def read_foreign(self, path: Path) -> Foreign | None:
        return continuation.as_recording(self, path)
