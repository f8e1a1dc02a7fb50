"""The bottom line: what the keys do now."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, cast

from rich.text import Text

from naysay.tui.framework.actions import BACK, COPY, HELP, QUIT, Action
from naysay.tui.framework.canvas import Canvas, link

if TYPE_CHECKING:
    from naysay.tui.framework.screen import ActionScreen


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
    GROUND = "bar"

    def draw(self, width: int, height: int) -> list[Text]:
        stage = cast("ActionScreen", self.screen)
        by_key: dict[str, Action] = {}
        for action in stage.offered():
            if action.keys and not stage.edits(action.keys.split()[0]):
                by_key.setdefault(action.key, action)
        actions = [action for action in by_key.values() if action.hint]
        # The way out and the help are the last to be left off.
        out = BACK if any(action.id == BACK.id for action in actions) else QUIT
        last = [hint(action) for action in actions if action.id in (out.id, HELP.id)]
        room = width - sum(text.cell_len + 2 for text in last)
        shown = [Text(note, "muted")] if (note := getattr(stage.focused, "hint", "")) else []
        if stage.selections and COPY.id in (action.id for action in by_key.values()):
            shown.append(Text.assemble((stage.key_for(COPY), "key"), " copy the selection"))
        for text in [hint(action) for action in actions if action.id not in (BACK.id, HELP.id, QUIT.id)]:
            if sum(other.cell_len + 2 for other in [*shown, text]) <= room:
                shown.append(text)
        return [Text.assemble(" ", Text("  ").join([*shown, *last]))]
