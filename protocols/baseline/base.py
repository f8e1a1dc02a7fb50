"""What the one-seat protocols share."""

from typing import Any

from naysay.config.models import SessionSpec
from naysay.documents.model import Document, Heading, Paragraph, Prose
from naysay.errors import UsageError
from naysay.protocols.kit import Protocol, State

SEAT = "A"


class OneSeatProtocol(Protocol):
    """Base of the one-seat protocols. An empty `summary` keeps them off the start screen."""

    uses_tools = True
    min_seats = 1
    parts = ()

    def validate(self, spec: SessionSpec, settings: Any) -> None:
        if len(spec.seats) > 1:
            raise UsageError(f"The {self.name} protocol takes one seat, not {len(spec.seats)}.")

    def expected_turns(self, spec: SessionSpec, settings: Any) -> int:
        return 1

    def report(self, state: State) -> Document:
        answer = self.result(state)["answer"]
        return [Heading("Answer"), Prose(answer) if answer else Paragraph("There is no answer.")]
