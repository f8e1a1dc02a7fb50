"""The view that explains each of the gauge's numbers."""

from dataclasses import replace

from naysay.commands import SetCheckable
from naysay.session.state import State
from naysay.tui.framework.actions import Action, handles
from naysay.tui.framework.text_view import Page
from naysay.tui.views.base import PageView

_CHECKABLE = Action(
    "gauge.checkable", "c", "", "Say whether the question has anything to check (EVR)", live=True
)


class GaugeView(PageView):
    TITLE = "Health"
    ACTIONS = (_CHECKABLE, *PageView.ACTIONS)

    def page(self, state: State) -> Page:
        from naysay.health.explain import explain

        return explain(state)

    def actions(self) -> list[Action]:
        hint = "nothing to check" if self.feed.state.settings.checkable else "count verified claims again"
        return [
            replace(action, hint=hint) if action is _CHECKABLE else action for action in super().actions()
        ]

    @handles("gauge.checkable")
    def action_checkable(self) -> None:
        self.feed.submit(SetCheckable(not self.feed.state.settings.checkable))
