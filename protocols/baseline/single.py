"""One model, one pass."""

from typing import Any, ClassVar

from naysay.protocols.baseline import answer_request
from naysay.protocols.baseline.answer_request import AnswerSettings
from naysay.protocols.baseline.base import SEAT, OneSeatProtocol
from naysay.protocols.kit import State, Step, settings_of


def answer(step: Step) -> None:
    step.ask(SEAT, "answer", content=True, blind=True)
    step.goto("read")


def read(step: Step) -> None:
    answer_request.ask_where_missing(
        step, step.state.last_asked, settings_of(step.state, AnswerSettings).answer_type
    )
    step.goto("close")


class Single(OneSeatProtocol):
    name = "single"
    title = "One pass"
    settings_model = AnswerSettings
    phases: ClassVar = {"answer": answer, "read": read, "close": Step.finish}
    records = (answer_request.StatedAnswer, answer_request.StatedNumber)

    def task_settings(self, answer_type: str, tests: str) -> dict[str, Any]:
        return {"answer_type": answer_type}

    def result(self, state: State) -> dict[str, Any]:
        turn = next(iter(state.turns.values()), None)
        return {"answer": answer_request.with_final_answer(state, turn) if turn and turn.ok else None}
