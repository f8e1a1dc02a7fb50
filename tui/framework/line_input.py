"""A one-line text field."""

from textual import events
from textual.geometry import Size
from textual.reactive import Reactive
from textual.widgets import Input

from naysay.text import printable
from naysay.tui.framework.text_entry import TextEntry


class LineInput(Input, TextEntry):
    DEFAULT_CSS = """
    LineInput, LineInput:focus {
        height: 1; border: none; padding: 0 1; background: $surface; background-tint: 0%;
    }
    LineInput > .input--placeholder { color: $text-muted; }
    """

    # Textual's own `virtual_size` would lay out the whole screen at every key.
    virtual_size = Reactive(Size(0, 0))

    def __init__(
        self, value: str = "", *, placeholder: str = "", hint: str = "", id: str | None = None
    ) -> None:
        super().__init__(value, placeholder=placeholder, id=id, select_on_focus=False)
        self.hint = hint
        self.cursor_blink = False

    def on_key(self, event: events.Key) -> None:
        """Submit on Enter here, since a binding could run after keys that were typed later."""
        if event.key == "enter":
            event.stop()
            self.post_message(self.Submitted(self, self.value))

    def on_paste(self, event: events.Paste) -> None:
        """Join pasted lines with spaces. Textual would keep only the first."""
        event.text = printable(" ".join(event.text.splitlines()))
