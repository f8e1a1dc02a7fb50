"""The vocabulary audit on its own, with a verdict, so that a study can measure how often it is right."""

from typing import Any, ClassVar

from pydantic import Field, field_validator

from naysay.answers.final_answer import Label, label_in
from naysay.documents.model import Document, Fields
from naysay.protocols.baseline.base import SEAT, OneSeatProtocol
from naysay.protocols.kit import Record, State, Step


class Novelty(Record):
    prior_art: list[str] = Field(default=[], description="earlier work that already says it")
    verdict: Label

    @field_validator("verdict", mode="before")
    @classmethod
    def _in_any_spelling(cls, given: Any) -> Any:
        return label_in(str(given)) or given


def audit(step: Step) -> None:
    if step.state.turns:
        step.finish()
    else:
        step.ask(SEAT, "audit", Novelty, content=True, blind=True, origin="audit", role="AUDITOR")


class Audit(OneSeatProtocol):
    name = "audit"
    title = "Prior-art audit"
    phases: ClassVar = {"audit": audit}
    records = (Novelty,)

    def result(self, state: State) -> dict[str, Any]:
        for turn in state.turns.values():
            if turn.ok and not turn.follow_up:
                return {"answer": turn.text, **Step.record(turn, Novelty).model_dump()}
        return {"answer": None, "prior_art": [], "verdict": None}

    def answer(self, state: State) -> str | None:
        verdict = (state.result or {}).get("verdict")
        return f"FINAL: {verdict}" if verdict else None

    def report(self, state: State) -> Document:
        result = self.result(state)
        recalled = [("Prior art (recalled, unchecked)", work) for work in result["prior_art"]]
        return [*super().report(state), Fields([("Verdict", result["verdict"] or "none"), *recalled])]
