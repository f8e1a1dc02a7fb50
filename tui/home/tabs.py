"""The top line of the start screen and the library, with a tab for each."""

from typing import cast

from rich.text import Text

from naysay.tui.framework.actions import HELP, Action
from naysay.tui.framework.canvas import Canvas
from naysay.tui.framework.lines import left_and_right, link
from naysay.tui.framework.screen import ActionScreen

NEW = Action("library.new", "ctrl+l n", "", "Go to the start screen, for a new session")
LIBRARY = Action("start.library", "ctrl+l", "library", "Open the library of recorded sessions")


class HomeTabs(Canvas):
    DEFAULT_CSS = "HomeTabs { height: 1; dock: top; }"
    BASE_STYLE = "bar"

    def __init__(self, other: Action) -> None:
        """`other` is the action that opens the other screen."""
        super().__init__()
        self._other = other
        self._unfinished = 0

    def count(self, unfinished: int) -> None:
        self._unfinished = unfinished
        self.redraw()

    def draw(self, width: int, height: int) -> list[Text]:
        screen = cast(ActionScreen, self.screen)
        waiting = f" · {self._unfinished} unfinished" if self._unfinished else ""
        tabs = [
            link(Text.assemble(" ", (screen.key_for(action), "key"), f" {name} "), "action", action.id)
            if action is self._other
            else Text(f" {name} ", "badge.accent")
            for action, name in ((NEW, "New session"), (LIBRARY, f"Library{waiting}"))
        ]
        # Its first key is a character, which is only text while a field is being typed in.
        keys = next(action.keys for action in screen.offered() if action.id == HELP.id).split() or [""]
        help = link(Text.assemble((keys[-1], "key"), " help "), "action", HELP.id)
        return [left_and_right(Text("  ").join([Text.assemble(" ", ("naysay", "key")), *tabs]), help, width)]
