"""Dialogs for typing one line or several. A refused answer is explained, and what was typed stays."""

import inspect
from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Input, Static

from naysay.errors import NaysayError
from naysay.formats.text_file import read_text
from naysay.limits import MAX_REPLY_BYTES
from naysay.text import printable
from naysay.tui.framework.actions import Action, handles
from naysay.tui.framework.dialogs import Confirm, Dialog
from naysay.tui.framework.editor import edit_outside
from naysay.tui.framework.line_input import LineInput
from naysay.tui.framework.text_area import MultilineInput
from naysay.tui.framework.typed_path import path_of

# Takes what was typed, and may be async. If it raises a `NaysayError`, the dialog shows that and stays.
Accept = Callable[[str], object]


class InputDialog(Dialog):
    def __init__(self, title: str, about: str, accept: Accept | None, optional: bool) -> None:
        super().__init__(title, about)
        self._accept, self._optional = accept, optional
        self._fault = Static(classes="fault")
        self._busy = False

    async def offer(self, text: str) -> None:
        """Pass the text to `accept`, and close unless it is refused."""
        if self._busy:
            return
        self._busy = True
        try:
            if not (text.strip() or self._optional):
                raise NaysayError("Type something first, or press esc to go back.")
            if self._accept and inspect.isawaitable(result := self._accept(text)):
                await result
        except NaysayError as error:
            self._fault.update(Content(printable(str(error))))
            self._fault.display = True
        else:
            self.give(text)
        finally:
            self._busy = False


class LineDialog(InputDialog):
    def __init__(self, title: str, about: str, text: str, accept: Accept | None, optional: bool) -> None:
        super().__init__(title, about, accept, optional)
        self._line = LineInput(
            printable(text), placeholder="optional" if optional else "", hint="enter to go on"
        )

    def compose(self) -> ComposeResult:
        yield from self.about()
        yield self._line
        yield self._fault

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        self.host.run_worker(self.offer(event.value.strip()))


class SuggestingDialog(LineDialog):
    """Starts with its text selected, so that typing 5 over a suggested 4 gives 5 and not 45."""

    def on_mount(self) -> None:
        self._line.select_on_focus = True
        self._line.select_all()


class TextDialog(InputDialog):
    DEFAULT_CSS = """
    TextDialog { width: 110; height: 1fr; max-height: 34; }
    TextDialog .about { max-height: 4; }
    TextDialog TextArea, TextDialog TextArea:focus {
        height: 1fr; border: none; padding: 0; background: $background; scrollbar-size-vertical: 1;
    }
    """
    ACTIONS: ClassVar[tuple[Action, ...]] = (
        Action("text.save", "ctrl+s", "done", "Use this text"),
        Action("text.load", "ctrl+o", "read a file", "Replace the text with a file's"),
        Action("text.edit", "ctrl+g", "$EDITOR", "Edit the text in your own editor"),
    )

    def __init__(self, title: str, about: str, text: str, accept: Accept | None, optional: bool) -> None:
        super().__init__(title, about, accept, optional)
        self._first = printable(text)
        self._area = MultilineInput(self._first, highlight_cursor_line=False)

    def compose(self) -> ComposeResult:
        yield from self.about()
        yield self._area
        yield self._fault

    @handles("text.save")
    async def action_save(self) -> None:
        await self._area.caught_up()
        await self.offer(self._area.text)

    @handles("text.load")
    async def action_load(self) -> None:
        def load(typed: str) -> None:
            self._area.text = printable(read_text(path_of(typed), MAX_REPLY_BYTES))

        await LineDialog("Read a file", "The file's path", "", load, optional=False).run(self.host)

    @handles("text.edit")
    async def action_edit(self) -> None:
        self._area.text = printable(await edit_outside(self.app, self._area.text))

    @handles("back")
    async def action_back(self) -> None:
        await self._area.caught_up()
        discard = Confirm("Discard your text?", "It has not been used yet.", "discard")
        if self._area.text == self._first or await discard.run(self.host):
            self.close()
