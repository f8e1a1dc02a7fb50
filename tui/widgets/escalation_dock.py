"""The box under the panes that shows an escalation, or another notice, with the keys that answer it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from rich.cells import chop_cells
from rich.text import Text

from naysay.text import count_of
from naysay.tui.feed import Feed
from naysay.tui.framework.actions import Action
from naysay.tui.framework.hint_line import hint, hint_rows
from naysay.tui.framework.lines import Passage, clipped, edge
from naysay.tui.labels import brief
from naysay.tui.widgets.feed_canvas import FeedCanvas
from naysay.tui.widgets.notices import Notice

# The screen's rows that the dock leaves to the header, the footer and a strip of the panes.
_ROWS_LEFT = 9
# It grows to this many rows, or to half of a taller screen.
_USUAL_ROWS = 20
# Left to the full view where the keys would take more than two rows. They still work.
_LESSER_KEYS = ("rotate", "replace", "verify", "challenge", "remark")


class EscalationDock(FeedCanvas):
    DEFAULT_CSS = "EscalationDock { height: 3; display: none; }"

    def __init__(self, feed: Feed, keys: Callable[[Sequence[str]], list[Action] | str]) -> None:
        """`keys` returns the actions with the given ids, or a sentence on why no key works now."""
        super().__init__(feed)
        self._keys = keys
        self._notice: Notice | None = None
        # The escalations for which the moderator shrank it.
        self._shrunk_for: tuple[str, ...] = ()
        self._shown_whole: list[str] = []

    def show(self, notice: Notice | None) -> None:
        self._notice, self._shown_whole = notice, []
        self.display = notice is not None
        self.redraw()

    def toggle_shrunk(self) -> None:
        waiting = self.feed.state.blocking
        self._shrunk_for = () if self._shrunk_for == waiting else waiting
        self.redraw()

    def shows_whole(self, text: str) -> bool:
        """Whether every character of this text, which waits for approval, is on screen."""
        return text in self._shown_whole

    def draw(self, width: int, height: int) -> list[Text]:
        self._shown_whole = []
        if (notice := self._notice) is None:
            return []
        room, title = max(width - 4, 8), Text(brief(notice.title, 300), notice.tone)
        shrunk = bool(notice.passages) and self._shrunk_for == self.feed.state.blocking
        rows, hidden = ([], 0) if shrunk else self._rows(notice, title, room)
        self.styles.height = len(rows) + 2
        drawn = self.framed(title, rows, notice.tone)
        if notice.passages:
            keys = self._keys(["details", "shrink"])
            hints = [] if isinstance(keys, str) else keys
            if shrunk:
                hints = [replace(key, hint="bring it back") if key.id == "shrink" else key for key in hints]
            more = [Text(count_of(hidden, "more line"), "muted")] if hidden else []
            drawn[-1] = edge("╰─╯", Text("   ").join([*more, *map(hint, hints)]), width, notice.tone)
        return drawn

    def _rows(self, notice: Notice, title: Text, room: int) -> tuple[list[Text], int]:
        """The rows inside the frame, and how many more there was no room for."""
        keys = self._keys(notice.actions)
        if not isinstance(keys, str) and len(hint_rows(keys, room)) > 2:
            keys = [key for key in keys if key.id not in _LESSER_KEYS]
        foot = [
            row for text in notice.advice for row in _at_most(self._wrapped(Passage(text), room), 3, room)
        ]
        foot += [Text(keys, "aside")] if isinstance(keys, str) else hint_rows(keys, room)

        lines = [line for line in notice.detail[:3000].splitlines() if line.strip()]
        passages = [*(Passage(Text(brief(line, 1500))) for line in lines), *notice.passages]
        if notice.passages and title.cell_len > room:
            # The frame cuts a long title, which may say who asks for what.
            passages.insert(0, Passage(title, rank=2))
        wrapped = [self._wrapped(passage, room) for passage in passages]
        tall = self.screen.size.height
        spare = max(2, min(tall - _ROWS_LEFT, max(_USUAL_ROWS, tall // 2)) - 2 - len(foot))
        shares = _shares(passages, [len(rows) for rows in wrapped], spare)
        body: list[Text] = []
        for passage, rows, share in zip(passages, wrapped, shares, strict=True):
            body += _at_most(rows, share, room)
            if passage.verbatim and share == len(rows):
                self._shown_whole.append(passage.text.plain)
        if notice.passages and len(body) < spare:
            body.append(Text())
        return [*body, *foot], sum(map(len, wrapped)) - sum(shares)

    def _wrapped(self, passage: Passage, room: int) -> list[Text]:
        if passage.verbatim:
            lines = passage.text.plain.expandtabs(4).split("\n")
            return [Text(row) for line in lines for row in chop_cells(line, room) or [""]]
        indent = min(passage.indent, room // 2)
        head, rest = passage.text[:indent], passage.text[indent:]
        rows = rest.wrap(self.app.console, room - indent)
        for row in rows:
            row.rstrip()
        return [Text.assemble(" " * indent if number else head, row) for number, row in enumerate(rows)]


def _shares(passages: Sequence[Passage], needs: Sequence[int], spare: int) -> list[int]:
    """Deal out the spare rows one at a time. A passage's next row counts as one rank lower than its last."""
    turns = sorted(
        (-2 if passage.verbatim and not passage.rank else passage.rank + row, row, index)
        for index, passage in enumerate(passages)
        for row in range(needs[index])
    )
    shares = [0] * len(passages)
    for *_, index in turns[:spare]:
        shares[index] += 1
    return shares


def _at_most(rows: list[Text], count: int, room: int) -> list[Text]:
    if len(rows) <= count or not count:
        return rows[:count]
    return [*rows[: count - 1], clipped(Text.assemble(rows[count - 1], " …"), room)]
