"""Take the panel's opening split from the final answers of its blind drafts."""

from naysay.answers.comparison import compare
from naysay.answers.final_answer import marked_in
from naysay.protocols.kit import Step, Turn
from naysay.protocols.kit.positions import take_position
from naysay.protocols.panel import versions
from naysay.protocols.panel.assignments import turns_in
from naysay.protocols.panel.facts import PARTS


def record(step: Step) -> None:
    """Log the answers of rival drafts. With several parts, those of the part where they differ most."""
    state = step.state
    if state.holdings or versions.required_form(state) == "code":
        return
    answered = [
        [
            (turn, answer)
            for turn in turns_in(state, "draft", part)
            if turn.ok and (answer := marked_in(turn.text))
        ]
        for part in PARTS.all(state)
    ]
    rivals = [drafts for drafts in answered if len(drafts) > 1]
    for turn, answer in max(rivals, key=lambda drafts: _differ(state.question, drafts), default=[]):
        take_position(step, turn, answer, tracked=False)
    step.measure()


def _differ(question: str, drafts: list[tuple[Turn, str]]) -> int:
    return sum(compare(answer, [drafts[0][1]], question) != "same" for _, answer in drafts)
