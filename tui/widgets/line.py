"""One line to type on."""

from textual import events
from textual.widgets import Input

from naysay.text import printable


class Line(Input):
    DEFAULT_CSS = """
    Line, Line:focus { height: 1; border: none; padding: 0 1; background: $surface; background-tint: 0%; }
    Line > .input--placeholder { color: $text-muted; }
    """

    def __init__(
        self, value: str = "", *, placeholder: str = "", hint: str = "", id: str | None = None
    ) -> None:
        super().__init__(value, placeholder=placeholder, id=id, select_on_focus=False)
        # For the hint line, while it has the focus.
        self.hint = hint
        self.cursor_blink = False

    def on_paste(self, event: events.Paste) -> None:
        """Textual would keep the first line alone."""
        event.text = printable(" ".join(event.text.splitlines()))
