"""The full view of the waiting escalations. Their summary is in `widgets/escalation_dock`."""

from collections.abc import Callable, Iterator

from naysay.documents.model import Block, Fields, Heading, Paragraph
from naysay.session.state import Escalation, State
from naysay.tui.feed import Feed
from naysay.tui.framework.actions import Action
from naysay.tui.framework.text_view import Page
from naysay.tui.views.base import PageView
from naysay.tui.views.checks import check_page


class EscalationView(PageView):
    TITLE = "Escalation"

    def __init__(self, feed: Feed, decisions: Callable[[], list[Action]]) -> None:
        super().__init__(feed)
        self._decisions = decisions

    def actions(self) -> list[Action]:
        return [*self._decisions(), *super().actions()]

    def page(self, state: State) -> Page:
        from naysay.health.escalation_account import leading_first, recommendation

        if not state.blocking:
            self.close()
            return ()
        keys = [(self.host.key_for(action), action.help) for action in self._decisions()]
        choices: list[Block] = [Heading("Your choices"), Fields(keys)] if keys else []
        blocks = [block for raised in leading_first(state.waiting_on) for block in _page(state, raised)]
        if advice := recommendation(state.waiting_on):
            blocks.append(Paragraph(f"Recommended: {advice.text}", strong=True))
        return [*blocks, *choices, *_checks(state)]


def _page(state: State, raised: Escalation) -> Iterator[Block]:
    from naysay.health.escalation_account import account, describe

    told = account(state, raised)
    yield Heading(told.title)
    yield Paragraph(f"Trigger: {raised.trigger}, at exchange {raised.exchange}.")
    yield from describe(told)


def _checks(state: State) -> Iterator[Block]:
    """The code and output of each check that the escalations concern or cite."""
    ids = (
        id
        for raised in state.waiting_on
        for id in (raised.about, *(id for position in raised.positions for id in position.cites))
    )
    for id in dict.fromkeys(ids):
        if id in state.checks:
            yield from check_page(state, state.checks[id])
