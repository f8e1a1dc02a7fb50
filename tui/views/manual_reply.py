"""The view for a manual seat: it shows the prompt to copy, and takes the reply."""

from typing import ClassVar

from textual import events

from naysay.commands import PasteReply
from naysay.errors import UsageError
from naysay.formats.text_file import read_text
from naysay.limits import MAX_REPLY_BYTES
from naysay.session.state import State
from naysay.tui.feed import Feed
from naysay.tui.framework.actions import Action, handles
from naysay.tui.framework.editor import edit_outside
from naysay.tui.framework.text_view import Page
from naysay.tui.framework.typed_path import path_of
from naysay.tui.labels import seat_name
from naysay.tui.views.base import PageView


class ManualReply(PageView):
    ACTIONS: ClassVar[tuple[Action, ...]] = (
        Action("copy", "y", "copy", "Copy the prompt"),
        Action("manual.save", "w", "save", "Write the prompt to a file"),
        Action("manual.paste", "enter", "paste reply", "Paste or type the reply"),
        Action("manual.read", "f", "from a file", "Read the reply from a file"),
        Action("manual.edit", "e", "$EDITOR", "Write the reply in your own editor"),
    )

    def __init__(self, feed: Feed, seat: str) -> None:
        super().__init__(feed, f"Prompt for {seat_name(feed.state, seat)}")
        self._seat = seat
        self._call = next(call for call in feed.state.awaiting_paste if call.seat == seat)

    def page(self, state: State) -> Page:
        if self._call.id not in state.open_calls:
            self.close()
        prompt = self._call.prompt or state.turns[self._call.turn].prompt
        return [prompt.text if prompt else ""]

    def _submit(self, reply: str) -> None:
        self.feed.submit(PasteReply(self._seat, reply))

    @handles("manual.paste")
    async def action_paste(self, text: str = "") -> None:
        about = "Paste the whole reply, with its closing JSON block if it has one."
        await self.ask.text(f"Reply of {self._seat}", text, about=about, multiline=True, accept=self._submit)

    def on_paste(self, event: events.Paste) -> None:
        self.host.run_worker(self.action_paste(event.text.replace("\r\n", "\n").replace("\r", "\n")))

    @handles("manual.read")
    async def action_read(self) -> None:
        await self.ask.text(
            f"Reply of {self._seat}",
            about="The path of the file that holds it",
            accept=lambda typed: self._submit(read_text(path_of(typed), MAX_REPLY_BYTES)),
        )

    @handles("manual.edit")
    async def action_edit(self) -> None:
        await self.action_paste(await edit_outside(self.app, ""))

    @handles("manual.save")
    async def action_save(self) -> None:
        def save(typed: str) -> None:
            path = path_of(typed)
            try:
                with path.open("x", encoding="utf-8") as file:
                    file.write(self.text_view.text)
            except OSError as error:
                raise UsageError(f"{path} was not written: {error.strerror}. Name another file.") from None
            self.host.show_message(f"The prompt is in {path}.")

        await self.ask.value("Write the prompt to", f"prompt-{self._seat}-{self._call.turn}.txt", "", save)
