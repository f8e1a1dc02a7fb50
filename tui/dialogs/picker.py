"""A dialog that suggests as you type, and also takes what it did not suggest."""

from collections.abc import Callable, Sequence
from functools import partial

from textual.app import ComposeResult
from textual.widgets import Input

from naysay.tui.framework.actions import Action
from naysay.tui.framework.dialogs import Accept, InputDialog
from naysay.tui.framework.line_input import LineInput
from naysay.tui.framework.row_list import Row, RowList


class Picker(InputDialog):
    """A row's id is the text that it stands for. One that ends in a slash leads on to more."""

    DEFAULT_CSS = "Picker > RowList { height: 10; }"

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
        self._list = RowList("Nothing matches. Enter takes what you typed.")
        self._list.can_focus = False
        self._list.BASE_STYLE = "bar"
        self._list.show(suggest(""))

    def compose(self) -> ComposeResult:
        yield from self.about()
        yield self._line
        yield self._list
        yield self._fault

    def actions(self) -> list[Action]:
        return [
            Action("list.up", "up", "", "Select the row above", run=partial(self._list.action_move, -1)),
            Action("list.down", "down", "", "Select the row below", run=partial(self._list.action_move, 1)),
            Action("picker.complete", "tab", "complete", "Type the selected row", run=self._complete),
        ]

    def suggest_again(self) -> None:
        rows = self._suggest(self._line.value.strip())
        self._list.show(rows, rows[0].id if rows else None)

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

    def on_row_list_clicked(self, event: RowList.Clicked) -> None:
        event.stop()
        self._take()
