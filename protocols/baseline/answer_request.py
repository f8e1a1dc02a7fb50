"""A reply that marks no final answer is asked for it once, as a panel's is.

Without this, a comparison would partly measure who keeps to a format.
"""

from collections.abc import Iterable

from pydantic import Field

from naysay.answers.final_answer import AnswerType, answer_in
from naysay.protocols.baseline.base import SEAT
from naysay.protocols.kit import Record, Settings, State, Step, Turn

PHASE = "final"


class AnswerSettings(Settings):
    # None takes the reply as it comes.
    answer_type: AnswerType | None = None


class StatedAnswer(Record):
    final: str = Field(description="the final answer alone, in the form that the question asks for")


class StatedNumber(Record):
    final: float = Field(description="the final number alone")


def ask_where_missing(step: Step, turns: Iterable[Turn], type: AnswerType | None) -> None:
    for turn in list(turns):
        if type and type != "code" and turn.ok and answer_in(turn.text, type) is None:
            record = StatedNumber if type == "number" else StatedAnswer
            step.ask(SEAT, "final", record, prose=False, phase=PHASE, about=turn.id, answer=turn.text)


def with_final_answer(state: State, turn: Turn) -> str:
    """Return the turn's text, adding the final answer from a follow-up request if there was one."""
    for later in state.turns.values():
        if later.about == turn.id and later.ok and later.record:
            return f"{turn.text}\n\nFINAL: {str(later.record['final']).removesuffix('.0')}"
    return turn.text
