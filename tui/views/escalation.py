"""The full view of the waiting escalations. Their summary is in `widgets/escalation_dock`."""

from collections.abc import Callable, Iterator

from naysay.documents.model import Block, Fields, Heading, Paragraph, Prose
from naysay.session.state import Escalation, State
from naysay.tui.feed import Feed
from naysay.tui.framework.actions import Action
from naysay.tui.framework.text_view import Page
from naysay.tui.labels import seat_name, who
from naysay.tui.views.base import PageView
from naysay.tui.views.checks import check_page

# Their details hold what would run, which must be shown as it is.
_QUOTE_CODE = ("code", "tool", "agent")


class EscalationView(PageView):
    TITLE = "Escalation"

    def __init__(self, feed: Feed, decisions: Callable[[], list[Action]]) -> None:
        super().__init__(feed)
        self._decisions = decisions

    def actions(self) -> list[Action]:
        return [*self._decisions(), *super().actions()]

    def page(self, state: State) -> Page:
        if not state.blocking:
            self.close()
            return ()
        keys = [(self.host.key_for(action), action.help) for action in self._decisions()]
        choices: list[Block] = [Heading("Your choices"), Fields(keys)] if keys else []
        return [*(block for raised in state.waiting_on for block in _page(state, raised)), *choices]


def _page(state: State, raised: Escalation) -> Iterator[Block]:
    yield Heading(raised.title)
    yield Paragraph(f"Trigger: {raised.trigger}, at exchange {raised.exchange}.")
    if raised.detail:
        yield Paragraph(raised.detail, verbatim=raised.trigger in _QUOTE_CODE)
    if offer := raised.recommended:
        yield Paragraph(f"Recommended: {offer.label}", strong=True)
        if offer.choice.text and offer.choice.text not in raised.detail + offer.label:
            yield Prose(offer.choice.text)
    for held in raised.positions:
        yield Heading(seat_name(state, held.seat) if held.seat in state.seats else who(held.seat), 3)
        yield Paragraph(held.text + (f"\nEvidence: {held.evidence}" if held.evidence else ""))
    if raised.about in state.checks:
        yield from check_page(state, state.checks[raised.about])
