"""What waits on the human. It is docked under the panes, and leaves them readable."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from rich.text import Text

from naysay.session.state import State
from naysay.tui.framework.actions import Action
from naysay.tui.framework.canvas import clipped
from naysay.tui.framework.hint_line import hint_rows
from naysay.tui.labels import brief, seat_name, seat_style, who
from naysay.tui.session.feed import Feed
from naysay.tui.widgets.header import FeedCanvas


@dataclass
class Notice:
    title: str
    tone: str
    detail: str = ""
    # Shown while there is room, and always.
    positions: Sequence[Text] = ()
    advice: Sequence[Text] = ()
    # The ids of the actions whose keys it shows.
    actions: Sequence[str] = field(default_factory=tuple)


def notice(feed: Feed, decisions: Sequence[str] = ()) -> Notice | None:
    state = feed.state
    if feed.problem:
        return Notice("The session cannot be saved, so it is paused", "bad", feed.problem, actions=["quit"])
    if state.over:
        title = "The session has finished" if state.status == "finished" else "The session failed"
        reason = state.ending.reason if state.ending else state.status_reason
        tone = "good" if state.status == "finished" else "bad"
        actions = ["result", "raise", "leave", "quit"]
        return Notice(f"{title}: {reason}" if reason else title, tone, actions=actions)
    if state.blocking:
        return _escalation(state, decisions)
    if calls := state.awaiting_paste:
        seats = ", ".join(dict.fromkeys(seat_name(state, call.seat) for call in calls))
        detail = "Give the prompt to the model yourself, and bring back what it says." if feed.live else ""
        if detail and any(call.purpose == "record" and state.streams[call.turn].text for call in calls):
            detail = (
                "The reply had no readable record. Give the model the follow-up prompt, which asks for it."
            )
        return Notice(f"Waiting for a reply by hand: {seats}", "warning", detail, actions=["reply"])
    return None


def _escalation(state: State, decisions: Sequence[str]) -> Notice:
    first, *others = waiting = state.waiting_on
    positions = [
        Text.assemble((f"{who(held.seat)} ", seat_style(held.seat)), (brief(held.text, 400), "muted"))
        for held in first.positions
    ]
    advice = [Text.assemble(("Also: ", "warning"), brief(raised.title)) for raised in others[:2]]
    if labels := dict.fromkeys(raised.recommended.label for raised in waiting if raised.recommended):
        advice.append(Text.assemble(("Recommended: ", "bold"), brief("; ".join(labels), 400)))
    return Notice(
        f"Escalation: {first.title}", "warning", first.detail, positions, advice, [*decisions, "details"]
    )


class EscalationDock(FeedCanvas):
    DEFAULT_CSS = "EscalationDock { height: 3; display: none; }"

    def __init__(self, feed: Feed, keys: Callable[[Sequence[str]], list[Action] | str]) -> None:
        """`keys` gives the actions with those ids, or the reason that no key acts now."""
        super().__init__(feed)
        self._keys = keys
        self._notice: Notice | None = None

    def show(self, notice: Notice | None) -> None:
        self._notice = notice
        self.display = notice is not None
        self.redraw()

    def draw(self, width: int, height: int) -> list[Text]:
        if (notice := self._notice) is None:
            return []
        console, room = self.app.console, width - 4
        keys = self._keys(notice.actions)
        foot = [row for text in notice.advice for row in self._at_most(list(text.wrap(console, room)), 2)]
        foot += [Text(keys, "aside")] if isinstance(keys, str) else hint_rows(keys, room)
        spare = max(2, self.screen.size.height * 2 // 5 - 2 - len(foot))
        lines = [brief(line, 1500) for line in notice.detail[:3000].splitlines() if line.strip()]
        detail = [row for line in lines for row in Text(line).wrap(console, room)]
        rows = self._at_most(detail, min(spare, 6))
        if len(rows) + len(notice.positions) <= spare or not rows:
            rows += self._at_most([*notice.positions], spare - len(rows))
        self.styles.height = len(rows) + len(foot) + 2
        return self.framed(Text(brief(notice.title, 300), notice.tone), [*rows, *foot], notice.tone)

    def _at_most(self, rows: list[Text], count: int) -> list[Text]:
        if len(rows) <= count:
            return rows
        return [*rows[: count - 1], clipped(Text.assemble(rows[count - 1], " …"), self.size.width - 4)]
