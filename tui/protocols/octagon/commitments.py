"""The view of each seat's criteria and honesty marks, with who judged them."""

from typing import ClassVar

from rich.text import Text

from naysay.documents.model import Bullets, Heading, Paragraph
from naysay.protocols.octagon.commitments import MARKS, commitments, judges_text
from naysay.protocols.octagon.facts import CodedCriterion
from naysay.session.state import State
from naysay.tui.framework.actions import Action, handles
from naysay.tui.framework.row_list import Row
from naysay.tui.framework.text_view import Page
from naysay.tui.labels import seat_name, seat_style
from naysay.tui.protocols.octagon.corrections import CorrectionDialogs
from naysay.tui.views.list_detail import ListDetailView

_VERDICTS = {"pass": "Viable", "fail": "Not viable"}


class CommitmentsView(ListDetailView):
    TITLE = "Criteria and honesty"
    ACTIONS: ClassVar[tuple[Action, ...]] = (
        Action("octagon.criterion", "enter", "criterion", "Correct this seat's criteria", live=True),
        Action("octagon.honesty", "m", "honesty mark", "Give or take away an honesty mark", live=True),
    )

    def rows(self, state: State) -> list[Row]:
        stated = {seat.letter: commitments(state, seat.letter) for seat in state.roster}
        return [
            Row(
                letter,
                Text(seat_name(state, letter), seat_style(letter)),
                Text(f"{each.falsifiability} · {len(each.honesty)} of {len(MARKS)}"),
            )
            for letter, each in stated.items()
        ]

    def detail(self, state: State, id: str) -> Page:
        stated = commitments(state, id)
        criteria = [_criterion_text(criterion) for criterion in stated.criteria]
        marks = [f"{MARKS[mark.name].capitalize()}: “{mark.quotation}”" for mark in stated.honesty]
        return [
            Heading(f"Criteria, judged by {judges_text(stated.criteria_by)}", 3),
            Bullets(criteria) if criteria else Paragraph("None."),
            Heading(f"Honesty marks, judged by {judges_text(stated.honesty_by)}", 3),
            Bullets(marks) if marks else Paragraph("None."),
        ]

    @handles("octagon.criterion")
    async def action_criterion(self) -> None:
        await CorrectionDialogs(self.feed, self.ask).criterion(self.selected or "")

    @handles("octagon.honesty")
    async def action_honesty(self) -> None:
        await CorrectionDialogs(self.feed, self.ask).honesty(self.selected or "")


def _criterion_text(criterion: CodedCriterion) -> str:
    condition = f" if {criterion.threshold}" if criterion.threshold else ""
    return f"{_VERDICTS[criterion.kind]}{condition}: “{criterion.quotation}”"
