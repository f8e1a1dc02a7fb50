"""The box under the panes that shows an escalation, or another notice, with the keys that answer it."""

from collections.abc import Callable, Sequence

from rich.text import Text

from naysay.tui.feed import Feed
from naysay.tui.framework.actions import Action
from naysay.tui.framework.hint_line import hint_rows
from naysay.tui.framework.lines import clipped
from naysay.tui.labels import brief
from naysay.tui.widgets.feed_canvas import FeedCanvas
from naysay.tui.widgets.notices import Notice


class EscalationDock(FeedCanvas):
    DEFAULT_CSS = "EscalationDock { height: 3; display: none; }"

    def __init__(self, feed: Feed, keys: Callable[[Sequence[str]], list[Action] | str]) -> None:
        """`keys` returns the actions with the given ids, or a sentence on why no key works now."""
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
