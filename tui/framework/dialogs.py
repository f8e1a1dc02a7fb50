"""The base class of dialogs, and the yes-or-no dialog. `Ask` opens them."""

from dataclasses import replace

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from naysay.text import printable
from naysay.tui.framework.actions import Action, handles
from naysay.tui.framework.overlay import Overlay, OverlayScreen


class Dialog(Overlay):
    DEFAULT_CSS = """
    Dialog { width: 80; max-width: 100%; height: auto; max-height: 90%; padding: 0 1; background: $surface; }
    Dialog LineInput, Dialog LineInput:focus { background: $background; }
    Dialog .about { height: auto; max-height: 50vh; margin-bottom: 1; scrollbar-size-vertical: 1; }
    Dialog .fault { color: $error; display: none; }
    """

    def __init__(self, title: str, about: str = "") -> None:
        super().__init__(title)
        # None until it is answered, and so if it is closed unanswered.
        self.answer: str | None = None
        self._about = about

    def about(self) -> ComposeResult:
        if self._about:
            yield VerticalScroll(Static(Content(printable(self._about))), classes="about", can_focus=False)

    async def run(self, screen: OverlayScreen) -> str | None:
        """Open the dialog and wait for its answer, which is None if the user goes back."""
        await screen.open(self)
        await self.closed.wait()
        return self.answer

    def give(self, answer: str) -> None:
        self.answer = answer
        self.close()


class Confirm(Dialog):
    """Asks yes or no. The answer is "yes" or None."""

    ACTIONS = (
        Action("dialog.yes", "enter y", "", "Go ahead"),
        Action("dialog.no", "n", "", "Leave it"),
        Action("dialog.down", "down pagedown", "", "Read on"),
        Action("dialog.up", "up pageup", "", "Read back"),
    )

    def __init__(self, title: str, about: str, yes: str) -> None:
        super().__init__(title, about)
        self._yes = yes

    def compose(self) -> ComposeResult:
        yield from self.about()
        yield Static(
            Content.assemble(("enter", "b $accent"), f" {self._yes}   ", ("esc", "b $accent"), " go back")
        )

    def actions(self) -> list[Action]:
        yes, *others = self.ACTIONS
        return [replace(yes, hint=self._yes), *others]

    @handles("dialog.yes")
    def action_yes(self) -> None:
        self.give("yes")

    @handles("dialog.no")
    def action_no(self) -> None:
        self.close()

    @handles("dialog.down")
    def action_down(self) -> None:
        for about in self.query(VerticalScroll):
            about.scroll_page_down()

    @handles("dialog.up")
    def action_up(self) -> None:
        for about in self.query(VerticalScroll):
            about.scroll_page_up()
