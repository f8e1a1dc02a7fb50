"""The panel's view: its gates, its votes, and each version of the answer."""

from collections.abc import Iterator
from typing import ClassVar

from rich.console import Group
from rich.text import Text

from naysay.documents.model import Block, Heading, Paragraph, Prose
from naysay.protocols.panel import report
from naysay.protocols.panel.facts import BALLOTS, VERSIONS, Ballot, Version, current
from naysay.protocols.panel.gates import gates
from naysay.session.state import State
from naysay.tui.feed import Feed
from naysay.tui.framework.actions import COPY, Action, handles
from naysay.tui.framework.canvas import LinkClicked
from naysay.tui.framework.text_view import Page
from naysay.tui.labels import brief, brief_statement, seat_style
from naysay.tui.protocols.panel_diff import changes
from naysay.tui.views.base import PageView

_TONES = {"✓": "good", "✗": "bad", "?": "warning"}
_EARLIER = Action("panel.earlier", "left", "earlier", "Show the version before this one")
_LATER = Action("panel.later", "right", "later", "Show the version after this one")
_DIFF = Action("panel.diff", "d", "diff on/off", "Mark what changed, or show the answer as written")
_TURN = Action("panel.turn", "enter", "its turn", "Go to the turn that wrote this version")


class PanelView(PageView):
    ACTIONS: ClassVar[tuple[Action, ...]] = (_EARLIER, _LATER, _DIFF, _TURN, COPY)

    def __init__(self, feed: Feed) -> None:
        super().__init__(feed)
        # None follows the answer as it stands.
        self._chosen: str | None = None
        self._diffing = True

    @property
    def version(self) -> Version | None:
        return VERSIONS.get(self.feed.state, self._chosen or "") or current(self.feed.state)

    def actions(self) -> list[Action]:
        versions = VERSIONS.count(self.feed.state)
        return super().actions() if versions > 1 else [_TURN, COPY] if versions else []

    def page(self, state: State) -> Page:
        self.retitle(" · ".join(["Panel", *report.attendance(state), report.stage(state)]))
        version = self.version
        ballots = [b for b in BALLOTS.all(state).values() if version and b.version == version.id]
        return [
            Group(*_gate_lines(state)),
            *([Group(*_vote_lines(ballots[-1]))] if ballots else []),
            *(self._answer(state, version) if version else [Paragraph("There is no answer yet.")]),
            *report.split(state),
            *report.lost(state),
            *report.parts(state),
            *report.digest(state),
        ]

    def _answer(self, state: State, version: Version) -> Iterator[Block | Group]:
        standing = "The answer" if version == current(state) else "Not the answer"
        yield Heading(f"{standing}: {report.version_line(version)}", 3)
        before = VERSIONS.get(state, version.follows or "")
        marked = changes(before.text, version.text) if before and self._diffing else None
        yield Group(*marked) if marked else Prose(version.text)
        if version.why:
            yield Paragraph(f"Why it changed: {brief(version.why, 400)}")

    def _step(self, by: int) -> None:
        ids = list(VERSIONS.all(self.feed.state))
        place = ids.index(self.version.id) + by if self.version else 0
        chosen, standing = ids[max(0, min(len(ids) - 1, place))], current(self.feed.state)
        self._chosen = None if standing and chosen == standing.id else chosen
        self.show(self.feed.state)

    @handles("panel.earlier")
    def action_earlier(self) -> None:
        self._step(-1)

    @handles("panel.later")
    def action_later(self) -> None:
        self._step(1)

    @handles("panel.diff")
    def action_diff(self) -> None:
        self._diffing = not self._diffing
        self.show(self.feed.state)

    @handles("panel.turn")
    def action_turn(self) -> None:
        if self.version:
            self.host.post_message(LinkClicked("turn", self.version.turn))
            self.close()

    @handles("copy")
    def action_copy(self) -> None:
        self.host.copy(self.host.get_selected_text() or (self.version.text if self.version else ""))


def _gate_lines(state: State) -> Iterator[Text]:
    for name, gate in gates(state).by_name().items():
        mark = report.mark(gate)
        yield Text.assemble((f"{mark} {report.GATE_NAMES[name]:<11}", _TONES.get(mark, "muted")), gate.reads)


def _vote_lines(ballot: Ballot) -> Iterator[Text]:
    yield Text(report.ballot_line(ballot), "muted")
    for vote in ballot.votes:
        mark = report.VOTE_MARKS[vote.stance]
        yield Text.assemble(
            (brief(vote.seat), seat_style(vote.seat)),
            (f" {mark} {vote.stance:<11}", _TONES.get(mark, "muted")),
            (f"weight {vote.weight:<5.3g}", "muted"),
            brief_statement(vote.objection, 300),
        )
