"""The help overlay and the command palette, which both list the available actions."""

from __future__ import annotations

from collections.abc import Sequence

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult

from naysay.documents.model import Block, Fields, Heading
from naysay.text import printable
from naysay.tui.framework.actions import BACK, PALETTE, Action, handles
from naysay.tui.framework.ask import Ask
from naysay.tui.framework.choice_dialog import ChoiceDialog
from naysay.tui.framework.overlay import Overlay, OverlayScreen
from naysay.tui.framework.row_list import Row
from naysay.tui.framework.text_view import TextView


class Help(Overlay):
    DEFAULT_CSS = "Help { max-width: 100; }"
    TITLE = "Help"
    ACTIONS = (Action("help.more", "pagedown space", "read on", "Read on"),)

    def __init__(self, sections: list[tuple[str, list[Action]]], legend: Sequence[tuple[str, str]]) -> None:
        super().__init__()
        self._sections, self._legend = sections, legend

    @handles("help.more")
    def action_more(self) -> None:
        self.query_one(TextView).scroll_pages(1)

    def compose(self) -> ComposeResult:
        page: list[RenderableType] = [_section(*section) for section in self._sections if section[1]]
        note = "To rebind a key, give it the name on the right, under [keys] in your config file."
        legend: list[Block] = [Heading("Marks", 3), Fields(self._legend)] if self._legend else []
        yield TextView([*page, Text(note, "muted"), *legend])


def _section(heading: str, actions: list[Action]) -> Table:
    table = Table(box=None, padding=(0, 1, 0, 0), expand=True, header_style="bold")
    table.add_column(width=7, style="key", no_wrap=True)
    table.add_column(Text(heading), ratio=1)
    table.add_column(style="muted", justify="right", no_wrap=True)
    for action in actions:
        table.add_row(Text(action.key), Text(printable(action.help)), Text(printable(action.id)))
    return table


async def choose_action(screen: OverlayScreen, offered: Sequence[Action]) -> Action | None:
    if screen.overlays and isinstance(screen.overlays[-1], ChoiceDialog):
        return None
    actions: dict[str, Action] = {}
    for action in offered:
        if action.id not in (PALETTE.id, BACK.id):
            actions.setdefault(action.id, action)
    rows = [Row(id, Text(printable(action.help)), Text(action.key, "key")) for id, action in actions.items()]
    return actions.get(await Ask(screen).choice("Do what?", rows) or "")
