"""Several lines to type on."""

import asyncio

from textual import events
from textual.widgets import TextArea

from naysay.text import printable


class MultilineInput(TextArea):
    async def caught_up(self) -> None:
        """Wait for the keys that were typed before this one."""
        done = asyncio.Event()
        if self.call_later(done.set):
            await done.wait()

    def on_paste(self, event: events.Paste) -> None:
        event.text = printable(event.text.replace("\r\n", "\n").replace("\r", "\n"))
