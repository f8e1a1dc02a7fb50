"""The list of a recording's annotations."""

from datetime import datetime
from typing import ClassVar

from rich.text import Text

from naysay.documents.model import Fields, Heading, Paragraph, Prose
from naysay.session.state import State
from naysay.store.annotations import Annotation, verdict_of
from naysay.tui.framework.actions import Action, handles
from naysay.tui.framework.row_list import Row
from naysay.tui.framework.text_view import Page
from naysay.tui.labels import brief, seat_name
from naysay.tui.replay.annotations import AnnotationActions
from naysay.tui.replay.player import Player
from naysay.tui.views.list_detail import ListDetailView


class AnnotationList(ListDetailView):
    TITLE = "Annotations"
    EMPTY = "None yet. In the replay, c comments, b bookmarks, # tags and u rules on a challenge."
    ACTIONS: ClassVar[tuple[Action, ...]] = (
        Action("annotations.go", "enter", "go there", "Go to what it is about"),
        Action("annotations.remove", "d delete", "remove", "Remove the annotation"),
    )

    def __init__(self, player: Player, annotator: AnnotationActions) -> None:
        super().__init__(player)
        self._player, self._annotator = player, annotator

    def _find(self, id: str | None) -> Annotation:
        return next(each for each in self._annotator.held if each.id == id)

    def actions(self) -> list[Action]:
        return super().actions() if self.selected else []

    def rows(self, state: State) -> list[Row]:
        return [
            Row(
                each.id,
                Text.assemble(
                    (f"{brief(each.target, 8) or each.seq:<5} ", "bold"),
                    (f"{each.kind:<9}", "caution"),
                    brief(each.summary),
                ),
                Text(f" {brief(each.author, 24)}", "muted"),
            )
            for each in self._annotator.held
        ]

    def detail(self, state: State, id: str) -> Page:
        annotation, whole = self._find(id), self._player.history.state
        written = datetime.fromtimestamp(annotation.at).strftime("%Y-%m-%d %H:%M")
        page: Page = [
            *([Paragraph(annotation.summary, strong=True)] if annotation.summary else []),
            Fields([("By", annotation.author), ("Written", written)]),
        ]
        if turn := whole.turns.get(annotation.target):
            return [*page, Heading(f"Turn {turn.id} of {seat_name(whole, turn.seat)}", 3), Prose(turn.text)]
        if challenge := whole.challenges.get(annotation.target):
            title = f"Challenge {challenge.id}, recorded as {verdict_of(challenge.substantive)}"
            return [*page, Heading(title, 3), Paragraph(challenge.problem)]
        return page

    @handles("annotations.go")
    def action_go(self) -> None:
        annotation = self._find(self.selected)
        self.close()
        self._annotator.go_to(self._player.playback.place_of(annotation), annotation.target)

    @handles("annotations.remove")
    async def action_remove(self) -> None:
        annotation = self._find(self.selected)
        title = f"Remove this {annotation.kind} by {annotation.author}?"
        if await self.ask.confirm(title, brief(annotation.summary, 300), "remove it"):
            await self._annotator.remove(annotation)
            self.show(self.feed.state)
