"""One model, one pass."""

from typing import Any, ClassVar

from naysay.protocols.baseline import finals
from naysay.protocols.baseline.finals import AnswerSettings
from naysay.protocols.baseline.solo import SEAT, Solo
from naysay.protocols.kit import State, Step, settings_of


def answer(step: Step) -> None:
    step.ask(SEAT, "answer", content=True, blind=True)
    step.goto("read")


def read(step: Step) -> None:
    finals.ask_where_missing(step, step.state.last_asked, settings_of(step.state, AnswerSettings).answer_type)
    step.goto("close")


class Single(Solo):
    name = "single"
    title = "One pass"
    settings_model = AnswerSettings
    phases: ClassVar = {"answer": answer, "read": read, "close": Step.finish}
    records = (finals.StatedAnswer, finals.StatedNumber)

    def result(self, state: State) -> dict[str, Any]:
        turn = next(iter(state.turns.values()), None)
        return {"answer": finals.completed(state, turn) if turn and turn.ok else None}
