"""A dialog that suggests as you type, and also takes what it did not suggest."""

from collections.abc import Callable, Sequence

from textual.app import ComposeResult
from textual.widgets import Input, OptionList

from naysay.tui.framework.actions import LIST_DOWN, LIST_UP, Action, handles
from naysay.tui.framework.input_dialogs import Accept, InputDialog
from naysay.tui.framework.line_input import LineInput
from naysay.tui.framework.option_rows import OptionRows
from naysay.tui.framework.row_list import Row


class Picker(InputDialog):
    """Each row's id is the text that it submits. An id that ends in a slash is completed instead."""

    DEFAULT_CSS = "Picker > OptionRows { height: 10; }"
    ACTIONS = (LIST_UP, LIST_DOWN, Action("picker.complete", "tab", "complete", "Type the selected row"))

    def __init__(
        self,
        title: str,
        about: str,
        placeholder: str,
        suggest: Callable[[str], Sequence[Row]],
        accept: Accept,
    ) -> None:
        super().__init__(title, about, accept, optional=False)
        self._suggest = suggest
        self._line = LineInput(placeholder=placeholder, hint="↑↓ select  enter to take it")
        self._list = OptionRows("Nothing matches. Enter takes what you typed.")
        self._list.can_focus = False
        self._list.show(suggest(""))

    def compose(self) -> ComposeResult:
        yield from self.about()
        yield self._line
        yield self._list
        yield self._fault

    def suggest_again(self) -> None:
        rows = self._suggest(self._line.value.strip())
        self._list.show(rows, rows[0].id if rows else None)

    @handles(LIST_UP)
    def action_up(self) -> None:
        self._list.action_cursor_up()

    @handles(LIST_DOWN)
    def action_down(self) -> None:
        self._list.action_cursor_down()

    @handles("picker.complete")
    def _complete(self) -> None:
        self._line.value = self._list.selected or self._line.value
        self._line.action_end()

    def _take(self) -> None:
        if (self._list.selected or "").endswith("/"):
            self._complete()
        else:
            self.host.run_worker(self._submit_with_progress(self._list.selected or self._line.value.strip()))

    async def _submit_with_progress(self, text: str) -> None:
        self.border_subtitle = "reading…"
        await self.offer(text)
        self.border_subtitle = ""

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        self._fault.display = False
        self.suggest_again()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        self._take()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        self._take()
