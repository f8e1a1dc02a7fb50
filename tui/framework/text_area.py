"""A text field of several lines."""

import asyncio

from textual import events
from textual.widgets import TextArea

from naysay.text import printable
from naysay.tui.framework.text_entry import TextEntry


class MultilineInput(TextArea, TextEntry):
    EDITING_KEYS = TextEntry.EDITING_KEYS | {"up", "down", "pageup", "pagedown"}

    async def caught_up(self) -> None:
        """Wait for the keys that were typed before this one."""
        done = asyncio.Event()
        if self.call_later(done.set):
            await done.wait()

    def on_paste(self, event: events.Paste) -> None:
        event.text = printable(event.text.replace("\r\n", "\n").replace("\r", "\n"))
