"""One model with a panel's budget: samples, a majority vote or a pick, then a critique of its own answer."""

from typing import Any, ClassVar

from pydantic import Field

from naysay.answers.code_blocks import has_function
from naysay.answers.final_answer import AnswerType, ballot_in, marked_in
from naysay.config.models import SessionSpec
from naysay.documents.model import Document, Heading, Table
from naysay.protocols.baseline import answer_request
from naysay.protocols.baseline.base import SEAT, OneSeatProtocol
from naysay.protocols.kit import Earlier, Record, State, Step, Turn, settings_of
from naysay.session.events import SeatReturned
from naysay.text import one_line


class MatchedSettings(answer_request.AnswerSettings):
    samples: int = Field(default=5, ge=1)


class Pick(Record):
    best: str = Field(description="the id of the candidate most likely to be right")


def sample(step: Step) -> None:
    for _ in range(settings_of(step.state, MatchedSettings).samples):
        step.ask(SEAT, "answer", content=True, blind=True)
    step.goto("pick")


def pick(step: Step) -> None:
    """Ask for missing final answers.

    For code, have the model pick one, since programs rarely match exactly.
    """
    state = step.state
    answer_request.ask_where_missing(step, _ok_turns(state, "sample"), _type(state))
    rivals = [Earlier(turns[0].id, "candidate", code) for code, turns in _by_answer(state).items()]
    if _type(state) == "code" and len(rivals) > 1:
        step.random("order").shuffle(rivals)
        step.ask(SEAT, "pick", Pick, prose=False, earlier=rivals, ids={"best": [each.id for each in rivals]})
    step.goto("critique")


def critique(step: Step) -> None:
    if chosen := _chosen(step.state):
        answer = answer_request.with_final_answer(step.state, chosen)
        step.ask(SEAT, "critique", content=True, blind=True, shown=[chosen.id], answer=answer)
    step.goto("close")


def _type(state: State) -> AnswerType:
    return settings_of(state, MatchedSettings).answer_type or "string"


def _ok_turns(state: State, phase: str) -> list[Turn]:
    return [turn for turn in state.turns.values() if turn.ok and turn.phase == phase]


def _by_answer(state: State) -> dict[str, list[Turn]]:
    """Group the samples by answer, most common first. Ties keep the order of sampling."""
    voters: dict[str, list[Turn]] = {}
    for turn in _ok_turns(state, "sample"):
        if ballot := ballot_in(answer_request.with_final_answer(state, turn), _type(state), state.question):
            voters.setdefault(ballot, []).append(turn)
    return dict(sorted(voters.items(), key=lambda entry: -len(entry[1])))


def _chosen(state: State) -> Turn | None:
    samples = _ok_turns(state, "sample")
    picks = {Step.record(turn, Pick).best.upper() for turn in _ok_turns(state, "pick")}
    ranked = [turns[0] for turns in _by_answer(state).values()]
    return next(iter([turn for turn in samples if turn.id in picks] or ranked or samples), None)


def _restates(critique: str, type: AnswerType) -> bool:
    """Return whether the critique gives an answer of its own. "Looks right" or a quoted line does not."""
    if ballot_in(critique, type) is None:
        return False
    return has_function(critique) if type == "code" else type == "number" or marked_in(critique) is not None


class Matched(OneSeatProtocol):
    name = "matched"
    title = "Samples and self-critique"
    credit = "The compute-matched baseline of George W. Lott's peer-critique panel pilot."
    settings_model = MatchedSettings
    phases: ClassVar = {"sample": sample, "pick": pick, "critique": critique, "close": Step.finish}
    records = (Pick, answer_request.StatedAnswer, answer_request.StatedNumber)

    def expected_turns(self, spec: SessionSpec, settings: MatchedSettings) -> int:
        return settings.samples + (2 if settings.answer_type == "code" else 1)

    def read(self, step: Step, turn: Turn) -> None:
        # Samples are independent: those that fail must not bench a seat that has given a good one.
        if step.state.seats[SEAT].failures:
            step.emit(SeatReturned(letter=SEAT))

    def task_settings(self, answer_type: str, tests: str) -> dict[str, Any]:
        return {"answer_type": answer_type}

    def result(self, state: State) -> dict[str, Any]:
        chosen = _chosen(state)
        last = next(
            (turn for turn in _ok_turns(state, "critique") if _restates(turn.text, _type(state))), chosen
        )
        return {
            "answer": answer_request.with_final_answer(state, last) if last else None,
            "samples": settings_of(state, MatchedSettings).samples,
            "votes": {ballot: len(turns) for ballot, turns in _by_answer(state).items()},
            "chosen": chosen.id if chosen else None,
        }

    def report(self, state: State) -> Document:
        rows = [
            (one_line(ballot, 60), ", ".join(turn.id for turn in turns))
            for ballot, turns in _by_answer(state).items()
        ]
        tally: Document = [Heading("Samples"), Table(("Answer", "Given in"), rows)] if rows else []
        return [*super().report(state), *tally]
