"""The panel's `Protocol` class, which connects its phases and reports to the engine."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

from naysay.config.models import SeatSpec, SessionSpec
from naysay.documents.model import Document
from naysay.protocols.kit import Foreign, Opening, Protocol, State, Step, Turn
from naysay.protocols.panel import catalogue, drafting, hub, outcome, release, report, rounds
from naysay.protocols.panel.facts import RESERVES, ROUND_LIMITS, Reserves, RoundLimits
from naysay.protocols.panel.records import RECORDS
from naysay.protocols.panel.settings import PanelSettings, check_session, panel_settings
from naysay.session.state import Escalation
from naysay.session.values import Choice
from naysay.store.database import Database

_READERS: Mapping[str, Callable[[Step, Turn], None]] = {
    "critique": rounds.read_critique,
    "revise": rounds.read_revision,
    "hub": hub.read_examination,
    "reply": hub.read_reply,
    "correct": hub.read_correction,
}


class Panel(Protocol):
    name = "panel"
    uses_tools = True
    title = "Peer-critique panel"
    summary = "Peers draft, critique and revise an answer, which has to earn its release."
    credit = "After George W. Lott's peer-critique panel."
    settings_model = PanelSettings
    records = RECORDS
    parts = ("cf", "evr", "fdi")
    shuffle_letters = True
    phases: ClassVar[Mapping[str, Callable[[Step], None]]] = {
        "decompose": drafting.decompose,
        "review": drafting.review,
        "bid": drafting.bid,
        "draft": drafting.draft,
        "pick": drafting.pick,
        "assemble": drafting.assemble,
        "conclude": drafting.conclude,
        "critique": rounds.critique,
        "revise": rounds.revise,
        "vote": rounds.vote,
        "hub": hub.hub,
        "reply": hub.reply,
        "correct": hub.correct,
        "release": release.release,
        "ship": release.ship,
    }

    def validate(self, spec: SessionSpec, settings: PanelSettings) -> None:
        check_session(spec, settings)

    def expected_turns(self, spec: SessionSpec, settings: PanelSettings) -> int:
        seats, parts = len(spec.seats), min(2, settings.max_parts)
        drafting_turns = 2 + seats + 3 * parts + 1
        return drafting_turns + min(2, settings.max_rounds) * 2 * seats + (3 if spec.hub else 0)

    def reserves(self, settings: PanelSettings) -> Sequence[SeatSpec]:
        return settings.tiers.seats()

    def recall(self, database: Database, settings: PanelSettings) -> dict[str, Any]:
        return catalogue.recall(database) if settings.catalogue else {}

    def begin(self, step: Step, opening: Opening) -> None:
        ROUND_LIMITS.put(step, RoundLimits(last_round=panel_settings(step.state).max_rounds))
        RESERVES.put(step, Reserves(seats=tuple(opening.reserves)))
        if step.state.hub and panel_settings(step.state).catalogue:
            catalogue.freeze_digests(step, opening)

    def read(self, step: Step, turn: Turn) -> None:
        if reader := _READERS.get(turn.phase):
            reader(step, turn)

    def act(self, step: Step, choice: Choice, escalation: Escalation | None) -> None:
        release.act(step, choice)

    def result(self, state: State) -> dict[str, Any]:
        return outcome.result(state)

    def task_settings(self, answer_type: str, tests: str) -> dict[str, Any]:
        if answer_type == "code":
            return {"form": "code", "tests": tests or None}
        return {"form": "number" if answer_type == "number" else "final"}

    def status(self, state: State) -> str:
        return report.status(state)

    def board(self, state: State) -> Document:
        return report.board(state)

    def report(self, state: State) -> Document:
        return report.report(state)

    def read_foreign(self, path: Path) -> Foreign | None:
        from naysay.protocols.panel.pilot_import import read_pilot

        return read_pilot(self, path)
