"""The bottom line, which lists the keys that are available now."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from rich.text import Text

from naysay.tui.framework.actions import BACK, HELP, QUIT, Action
from naysay.tui.framework.canvas import Canvas
from naysay.tui.framework.lines import link


def hint(action: Action) -> Text:
    return link(Text.assemble((action.key, "key"), " ", action.hint), "action", action.id)


def hint_rows(actions: Iterable[Action], width: int) -> list[Text]:
    rows: list[Text] = []
    for text in map(hint, actions):
        if rows and rows[-1].cell_len + 3 + text.cell_len <= width:
            rows[-1].append("   ").append_text(text)
        else:
            rows.append(text)
    return rows


class HintLine(Canvas):
    DEFAULT_CSS = "HintLine { height: 1; dock: bottom; }"
    BASE_STYLE = "bar"

    def __init__(self, hints: Callable[[], tuple[list[Text], list[Action]]]) -> None:
        """`hints` returns the notes that come first, and the actions to show while there is room."""
        super().__init__()
        self._hints = hints

    def draw(self, width: int, height: int) -> list[Text]:
        shown, actions = self._hints()
        # Keep room for the help and for back or quit, however narrow the screen.
        out = BACK if any(action.id == BACK.id for action in actions) else QUIT
        last = [hint(action) for action in actions if action.id in (out.id, HELP.id)]
        room = width - sum(text.cell_len + 2 for text in last)
        for text in [hint(action) for action in actions if action.id not in (BACK.id, HELP.id, QUIT.id)]:
            if sum(other.cell_len + 2 for other in [*shown, text]) <= room:
                shown.append(text)
        return [Text.assemble(" ", Text("  ").join([*shown, *last]))]
