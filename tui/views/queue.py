"""The queue of questions, for the human to add to, edit and reorder."""

from typing import ClassVar

from rich.text import Text

from naysay.commands import AskQuestion, EditQuestion, MoveQuestion
from naysay.documents.model import Fields, Heading, Paragraph, Prose
from naysay.session.state import State
from naysay.tui.framework.actions import Action, handles
from naysay.tui.framework.row_list import Row
from naysay.tui.framework.text_view import Page
from naysay.tui.labels import brief_statement, question_mark, who
from naysay.tui.views.list_detail import ListDetailView
from naysay.tui.widgets.question_queue import queue_title

_ADD = Action("queue.add", "i", "add", "Add a question; yours cost nothing of the hub's budget", live=True)


class QueueView(ListDetailView):
    EMPTY = "No questions yet."
    ACTIONS: ClassVar[tuple[Action, ...]] = (
        _ADD,
        Action("queue.edit", "e", "edit", "Reword the question", live=True),
        Action("queue.drop", "d", "drop", "Drop the question", live=True),
        Action("queue.resolve", "v", "resolve", "Mark the question resolved", live=True),
        Action("queue.reopen", "r", "reopen", "Put the question back in the queue", live=True),
        Action("queue.earlier", "[ shift+up", "earlier", "Move the question up", live=True),
        Action("queue.later", "] shift+down", "later", "Move the question down", live=True),
        Action("queue.address", "@", "address", "Put the question to another seat", live=True),
    )

    def rows(self, state: State) -> list[Row]:
        self.retitle(f"{queue_title(state)} of its budget used")
        return [
            Row(
                q.id,
                Text.assemble(question_mark(q), f" {q.id} ", brief_statement(q.text)),
                Text(q.status, "muted"),
            )
            for q in (state.questions[id] for id in state.queue)
        ]

    def detail(self, state: State, id: str) -> Page:
        question = state.questions[id]
        to = who(question.to) if question.to else "whoever answers next"
        return [
            Paragraph(question.text, strong=True),
            Fields([("Asked by", who(question.asker)), ("To", to), ("Status", question.status)]),
            *(
                part
                for by, text in question.replies
                for part in (Heading(f"{who(by)} replied", 3), Prose(text))
            ),
        ]

    def actions(self) -> list[Action]:
        return [action for action in super().actions() if self.selected or action is _ADD]

    @property
    def _question(self) -> str:
        return self.selected or ""

    @handles("queue.add")
    async def action_add(self) -> None:
        await self.ask.text("Your question", accept=lambda text: self.feed.submit(AskQuestion(text)))

    @handles("queue.edit")
    async def action_edit(self) -> None:
        id = self._question
        text = " ".join(self.feed.state.questions[id].text.split())
        await self.ask.text(
            f"Reword {id}", text, accept=lambda text: self.feed.submit(EditQuestion(id, text))
        )

    @handles("queue.address")
    async def action_address(self) -> None:
        id = self._question
        if seat := await self.ask.seat(f"Put {id} to", self.feed.state, self.feed.state.questions[id].to):
            self.feed.submit(EditQuestion(id, to=seat))

    @handles("queue.drop")
    def action_drop(self) -> None:
        self.feed.submit(EditQuestion(self._question, status="dropped"))

    @handles("queue.resolve")
    def action_resolve(self) -> None:
        self.feed.submit(EditQuestion(self._question, status="resolved"))

    @handles("queue.reopen")
    def action_reopen(self) -> None:
        self.feed.submit(EditQuestion(self._question, status="queued"))

    @handles("queue.earlier")
    def action_earlier(self) -> None:
        self.feed.submit(MoveQuestion(self._question, -1))

    @handles("queue.later")
    def action_later(self) -> None:
        self.feed.submit(MoveQuestion(self._question, 1))
