"""The Octagon's `Protocol` class."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from naysay.config.models import SessionSpec
from naysay.documents.model import Document
from naysay.errors import UsageError
from naysay.protocols.kit import Foreign, Opening, Protocol, State, Step, Turn
from naysay.protocols.octagon import (
    commitment_coding,
    human_actions,
    matrix,
    position_labels,
    progress,
    syntheses,
)
from naysay.protocols.octagon.analysis.result import result_of
from naysay.protocols.octagon.folder_import import read_folder
from naysay.protocols.octagon.phases import HANDLERS
from naysay.protocols.octagon.records import RECORDS
from naysay.protocols.octagon.reply_sections import store_sections
from naysay.protocols.octagon.report import report_of
from naysay.protocols.octagon.rounds import PHASES
from naysay.protocols.octagon.settings import OctagonSettings
from naysay.protocols.octagon.word_matching import passage_with
from naysay.session.state import Escalation
from naysay.session.values import HUB, Choice, Offer
from naysay.text import one_line

# Two syntheses, four lists of positions, and about nine things shown to the seats.
_HUB_TURNS_BESIDES_REPLIES = 15


class Octagon(Protocol):
    name = "octagon"
    uses_tools = True
    title = "Octagon"
    summary = "Blind rounds of rising commitment, with an audit of what each seat reached alone."
    credit = "The Octagon is by Pack3t C0nc3pts, IRP Frameworks Research (2026)."
    settings_model = OctagonSettings
    phases = HANDLERS
    records = RECORDS
    # Seats record no claims, forks or challenges here.
    parts = ("fdi",)
    # It maps where the seats agree and differ, and does not choose among them.
    answer_key = None

    def validate(self, spec: SessionSpec, settings: OctagonSettings) -> None:
        shown = [
            ("the question", spec.question),
            *((f"a {phase} question", text) for phase in PHASES for text in settings.questions(phase)),
            *(("a seat's persona", seat.persona) for seat in spec.seats if seat.persona),
            *(("a claim", claim) for claim in spec.claims),
        ]
        for issue in settings.withheld:
            for place, text in shown:
                if span := passage_with(issue, text, share=1):
                    raise UsageError(
                        f"[octagon] withheld: “{one_line(issue, 80)}” is in {place}, which the seats see: "
                        f"“{one_line(text[slice(*span)])}” Reword one of them."
                    )

    def expected_turns(self, spec: SessionSpec, settings: OctagonSettings) -> int:
        replies = len(PHASES) * len(spec.seats)
        commitments = len(spec.seats) if settings.second_reader else 0
        return 2 * replies + commitments + _HUB_TURNS_BESIDES_REPLIES if spec.hub else replies

    def begin(self, step: Step, opening: Opening) -> None:
        matrix.add_withheld_positions(step)

    def read(self, step: Step, turn: Turn) -> None:
        if turn.phase == position_labels.PHASE and turn.about.startswith(commitment_coding.ABOUT):
            commitment_coding.read(step, turn)
        elif turn.phase == position_labels.PHASE:
            position_labels.read(step, turn)
        elif turn.seat != HUB:
            store_sections(step, turn)
            if turn.phase in PHASES:
                matrix.match_withheld_issues(step, turn)

    def actions(self, state: State) -> Sequence[Offer]:
        return human_actions.on_offer(state)

    def act(self, step: Step, choice: Choice, escalation: Escalation | None) -> None:
        if escalation and escalation.trigger == syntheses.TRIGGER:
            syntheses.decide(step, choice, escalation)
        elif choice.action in (offer.choice.action for offer in self.actions(step.state)):
            human_actions.carry_out(step, choice)
        else:
            super().act(step, choice, escalation)

    def result(self, state: State) -> dict[str, Any]:
        return result_of(state)

    def status(self, state: State) -> str:
        return progress.status(state)

    def board(self, state: State) -> Document:
        return progress.board(state)

    def report(self, state: State) -> Document:
        return report_of(state)

    def read_foreign(self, path: Path) -> Foreign | None:
        return read_folder(self, path) if path.is_dir() else None
