"""Where the question is typed. Enter submits it, and a pasted one keeps its lines."""

from textual import events
from textual.message import Message

from naysay.tui.framework.text_area import MultilineInput


class QuestionInput(MultilineInput):
    DEFAULT_CSS = """
    QuestionInput, QuestionInput:focus {
        height: 4; padding: 0 1; background: $background; scrollbar-size-vertical: 1;
        border: round $border-blurred; border-title-color: $foreground;
    }
    QuestionInput:focus { border: round $accent; }
    QuestionInput .text-area--placeholder { color: $text-muted; }
    """

    class Submitted(Message):
        pass

    class KeyPasted(Message):
        def __init__(self, text: str) -> None:
            super().__init__()
            self.text = text

    def __init__(self) -> None:
        super().__init__(placeholder="What should the models argue about?", highlight_cursor_line=False)
        self.border_title = "Question"
        self.cursor_blink = False
        self.hint = "enter to start"

    def on_paste(self, event: events.Paste) -> None:
        """Keep an API key out of the question, where it would be shown, logged and sent to the seats."""
        from naysay.providers.auth.pasted_key import is_key

        if is_key(event.text):
            event.prevent_default()
            event.stop()
            self.post_message(self.KeyPasted(event.text))

    def on_key(self, event: events.Key) -> None:
        if event.key == "enter":
            self.post_message(self.Submitted())
        elif event.key in ("shift+enter", "ctrl+j"):
            self.insert("\n")
        elif event.key == "down" and self.navigator.is_last_wrapped_line(self.cursor_location):
            self.screen.focus_next()
        else:
            return
        event.prevent_default()
        event.stop()
