"""The small overlays that ask one thing. `Ask` is the way to open them."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Input, Static

from naysay.errors import NaysayError
from naysay.formats.text_file import read_text
from naysay.limits import MAX_REPLY_BYTES
from naysay.text import printable
from naysay.tui.framework.actions import LIST_DOWN, LIST_UP, Action, handles
from naysay.tui.framework.editor import edit_outside
from naysay.tui.framework.line_input import LineInput
from naysay.tui.framework.overlay import Overlay, OverlayScreen
from naysay.tui.framework.row_list import Row, RowList
from naysay.tui.framework.text_area import MultilineInput
from naysay.tui.framework.typed_path import path_of

# Takes what was typed, and may be async. If it raises a `NaysayError`, the dialog shows that and stays.
Accept = Callable[[str], object]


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


class InputDialog(Dialog):
    def __init__(self, title: str, about: str, accept: Accept | None, optional: bool) -> None:
        super().__init__(title, about)
        self._accept, self._optional = accept, optional
        self._fault = Static(classes="fault")
        self._busy = False

    async def offer(self, text: str) -> None:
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
    """Typing replaces its text: a 5 typed after a suggested 4 would make a budget of 45."""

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


class ChoiceDialog(Dialog):
    """A list that narrows as you type."""

    ACTIONS = (LIST_UP, LIST_DOWN)

    def __init__(self, title: str, about: str, rows: Sequence[Row], default: str | None) -> None:
        super().__init__(title, about)
        self._rows = rows
        self._list = RowList("Nothing matches.")
        self._list.can_focus = False
        self._list.BASE_STYLE = "bar"
        self._list.styles.height = max(1, min(len(rows), 12))
        self._list.show(rows, default)

    def compose(self) -> ComposeResult:
        yield from self.about()
        yield LineInput(placeholder="type to narrow the list", hint="↑↓ select  enter to take it")
        yield self._list

    @handles(LIST_UP)
    def action_up(self) -> None:
        self._list.action_move(-1)

    @handles(LIST_DOWN)
    def action_down(self) -> None:
        self._list.action_move(1)

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        if event.value or len(self._list.rows) != len(self._rows):
            rows = matching(self._rows, event.value)
            self._list.show(rows, rows[0].id if rows else None)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        if self._list.selected is not None:
            self.give(self._list.selected)

    def on_row_list_clicked(self, event: RowList.Clicked) -> None:
        self.give(event.id)


def matching(rows: Sequence[Row], typed: str) -> list[Row]:
    """Those that hold every word: first the one with that id, then those that start so."""
    wanted = typed.casefold().strip()

    def words(row: Row) -> str:
        return f"{row.text.plain} {(row.aside or Text()).plain} {row.id}".casefold()

    found = [row for row in rows if all(word in words(row) for word in wanted.split())]
    return sorted(found, key=lambda row: (row.id.casefold() != wanted, not words(row).startswith(wanted)))
