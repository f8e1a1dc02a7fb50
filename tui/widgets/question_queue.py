"""The side column's list of questions."""

from rich.text import Text

from naysay.session.state import State
from naysay.tui.framework.lines import link
from naysay.tui.labels import brief_statement, question_mark
from naysay.tui.widgets.feed_canvas import FeedCanvas


def queue_title(state: State) -> str:
    return f"Hub queue {state.hub_used}/{state.hub_limit}"


class QuestionQueue(FeedCanvas):
    DEFAULT_CSS = "QuestionQueue { height: 1fr; min-height: 3; }"
    LINK = ("action", "queue")

    def draw(self, width: int, height: int) -> list[Text]:
        state = self.feed.state
        questions = [state.questions[id] for id in state.queue]
        pending = [question for question in questions if question.status not in ("resolved", "dropped")]
        shown = [*pending, *(q for q in reversed(questions) if q.status == "resolved")]
        rows = [
            link(
                Text.assemble(question_mark(q), f" {q.id} ", (brief_statement(q.text, width), "muted")),
                "question",
                q.id,
            )
            for q in shown[: height - 2]
        ]
        if len(shown) > len(rows) > 1:
            rows[-1] = link(Text(f"and {len(shown) - len(rows) + 1} more", "muted"), "action", "queue")
        return self.framed(Text(queue_title(state), "bold"), rows or [Text("No questions yet.", "muted")])
