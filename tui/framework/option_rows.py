"""Textual's `OptionList`, filled from `Row`s. Use it wherever nothing streams, and `RowList` elsewhere."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from rich.console import Console
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.css.styles import RulesMap
from textual.strip import Strip
from textual.style import Style
from textual.visual import RenderOptions, Visual
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from naysay.tui.framework.lines import left_and_right, strip_of
from naysay.tui.framework.row_list import Row


class _RowVisual(Visual):
    """One line, cut to the list's width, with the row's `aside` at the right edge."""

    def __init__(self, row: Row, console: Console) -> None:
        self._row, self._console = row, console

    def render_strips(
        self, width: int, height: int | None, style: Style, options: RenderOptions
    ) -> list[Strip]:
        line = left_and_right(self._row.text, self._row.aside or Text(), width)
        return [strip_of(line, self._console).apply_style(style.rich_style)]

    def get_optimal_width(self, rules: RulesMap, container_width: int) -> int:
        return container_width

    def get_height(self, rules: RulesMap, width: int) -> int:
        return 1


class OptionRows(OptionList):
    DEFAULT_CSS = """
    OptionRows, OptionRows:focus {
        height: 1fr; border: none; padding: 0; background: transparent; background-tint: 0%;
        scrollbar-size-vertical: 1;
    }
    OptionRows > .option-list--option { padding: 0 2; }
    OptionRows > .option-list--option-highlighted { text-style: bold; }
    OptionRows:nocolor > .option-list--option-highlighted { text-style: reverse !important; }
    """
    # With priority they run in the order typed. Otherwise a quick Enter overtakes the arrow before it.
    BINDINGS: ClassVar[list[BindingType]] = [
        replace(binding, priority=True)
        for binding in Binding.make_bindings(OptionList.BINDINGS)
        if binding.action != "select"
    ]

    def __init__(self, empty: str = "") -> None:
        """`empty` is shown while there are no rows."""
        super().__init__(markup=False)
        self._empty = empty

    @property
    def selected(self) -> str | None:
        return self.highlighted_option.id if self.highlighted_option else None

    def show(self, rows: Sequence[Row], select: str | None = None) -> None:
        """Replace the rows. The cursor goes to `select`, or else stays on the row that it was on.

        A row with no id is a gap, which the cursor skips.
        """
        wanted, nearest, scrolled = select or self.selected, self.highlighted or 0, self.scroll_y
        options = [Option(_RowVisual(row, self.app.console), row.id or None, not row.id) for row in rows]
        self.set_options(options or [Option(self._empty, disabled=True)])
        self.scroll_y = scrolled
        if rows:
            nearest += nearest < len(rows) and not rows[nearest].id
            self.highlighted = next((index for index, row in enumerate(rows) if row.id == wanted), nearest)
