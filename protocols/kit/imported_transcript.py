"""Writing a recording of a deliberation that took place elsewhere."""

from collections.abc import Sequence
from typing import Any

from naysay.config.models import SeatSpec
from naysay.protocols.kit.protocol import Foreign, Protocol
from naysay.protocols.kit.step import Step
from naysay.session import events as e
from naysay.session.state import State, Turn
from naysay.session.values import Origin, Outcome


class ImportedTranscript:
    """Add seats, turns and, through `step`, their facts; then `finish`. Prompts and timing stay missing."""

    def __init__(
        self,
        protocol: Protocol,
        question: str,
        name: str,
        at: float,
        settings: dict[str, Any] | None = None,
        tags: Sequence[str] = (),
    ) -> None:
        """`name` is the file's or folder's, and `at` the time to file the session under."""
        self.step = Step(protocol, State(), at)
        self._log: list[e.Logged] = []
        table = protocol.settings_model.model_validate(settings or {}).model_dump(mode="json")
        self.step.emit(
            e.SessionStarted(
                protocol=protocol.name,
                question=question,
                seed=0,
                settings=table,
                parts=protocol.parts,
                tags=tuple(tags),
                imported_from=name,
            )
        )

    def seat(self, letter: str, spec: SeatSpec) -> None:
        self.step.emit(e.SeatTaken(letter=letter, spec=spec))

    def next_step(self, phase: str, round: int | None = None) -> Step:
        """Close the commit so far, and open one that replay shows as the next step."""
        self._close_step()
        self.step.emit(e.StepTaken())
        self.step.goto(phase, round)
        return self.step

    def turn(
        self,
        seat: str,
        text: str,
        *,
        record: dict[str, Any] | None = None,
        outcome: Outcome = "ok",
        reason: str = "",
        role: str = "",
        origin: Origin = "organic",
        content: bool = False,
        blind: bool = False,
        about: str = "",
    ) -> Turn:
        step, id = self.step, self.step.state.turns.next_id("T")
        step.emit(
            e.TurnRequested(
                id=id,
                seat=seat,
                role=role,
                phase=step.state.phase,
                origin=origin,
                prompt=None,
                content=content,
                blind=blind,
                about=about,
            )
        )
        step.emit(e.TurnEnded(id=id, outcome=outcome, text=text, record=record, reason=reason))
        if content and outcome == "ok":
            step.emit(e.ExchangeCounted(turn=id))
        return step.state.turns[id]

    def finish(self, warnings: Sequence[str] = ()) -> Foreign:
        self._close_step()
        self.step.finish("imported")
        return Foreign([*self._log, *self.step.commit], warnings)

    def _close_step(self) -> None:
        step = self.step
        if step.state.unread:
            step.emit(e.ResultsRead())
        step.measure()
        self._log += step.commit
        self.step = Step(step.protocol, step.state, step.now)
