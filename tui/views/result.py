"""The protocol's report: the result once the session is over, and how things stand until then."""

from collections.abc import Callable

from naysay.documents.model import Paragraph, unfolded
from naysay.session.state import State
from naysay.tui.feed import Feed
from naysay.tui.framework.actions import Action
from naysay.tui.framework.text_view import Page
from naysay.tui.views.base import PageView


class ResultView(PageView):
    def __init__(self, feed: Feed, next_steps: Callable[[], list[Action]] = list) -> None:
        super().__init__(feed)
        self._next_steps = next_steps

    def actions(self) -> list[Action]:
        return [*self._next_steps(), *super().actions()]

    def page(self, state: State) -> Page:
        self.retitle("Result" if state.over else "Result so far")
        if self.feed.protocol is None:
            return [
                Paragraph(f"The protocol '{state.protocol}' is not installed. Install it to read its result.")
            ]
        from naysay.analysis.reports.report import caveats

        result = [*unfolded(self.feed.protocol.report(state))] or [Paragraph("There is no result yet.")]
        headlines = (n for n, block in enumerate(result[:2], 1) if isinstance(block, Paragraph))
        at = next(headlines, 0)
        return [*result[:at], *map(Paragraph, caveats(state)), *result[at:]]
