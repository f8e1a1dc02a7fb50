"""One claim's whole story on a page of its own, with the ledger's keys."""

from dataclasses import replace

from naysay.session.state import State
from naysay.tui.framework.actions import LIST_DOWN, LIST_UP, Action, handles
from naysay.tui.framework.row_list import Row
from naysay.tui.labels import claim_label
from naysay.tui.views.ledger import LedgerView

_NEXT = Action("thread.next", "right tab", "next claim", "Go to the next claim's thread")
_PREVIOUS = Action("thread.previous", "left shift+tab", "", "Go to the thread of the claim before")


class ThreadView(LedgerView):
    DEFAULT_CSS = """
    ThreadView > RowList { display: none; }
    ThreadView > .detail, ThreadView.-wide > .detail { border: none; max-width: 110; }
    """
    TITLE = "Thread"

    def rows(self, state: State) -> list[Row]:
        rows = super().rows(state)
        self.retitle(self.TITLE)
        return rows

    def show_detail(self) -> None:
        super().show_detail()
        if claim := self._claim:
            self.retitle(f"Thread of {claim.id}: {claim_label(claim).plain}")

    def take_focus(self) -> None:
        self.host.set_focus(self.text_view)

    def actions(self) -> list[Action]:
        hidden = ("claims.add", "detail.down")
        own = [a for a in super().actions() if a not in (LIST_UP, LIST_DOWN) and a.id != "claims.thread"]
        return [_NEXT, _PREVIOUS, *(replace(a, hint="") if a.id in hidden else a for a in own)]

    def _turn_to(self, step: int) -> None:
        if ids := list(self.feed.state.claims):
            self._select = ids[(ids.index(self._claim.id) + step) % len(ids) if self._claim else 0]
            self.update()

    @handles(_NEXT)
    def action_next(self) -> None:
        self._turn_to(1)

    @handles(_PREVIOUS)
    def action_previous(self) -> None:
        self._turn_to(-1)
