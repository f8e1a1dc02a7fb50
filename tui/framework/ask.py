"""Asking the user for one thing in a dialog. Each answer is None if they go back.

A dialog is imported when it opens, so that screens are drawn sooner.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from naysay.errors import UsageError
from naysay.text import one_line, printable
from naysay.tui.framework.overlay import OverlayScreen
from naysay.tui.framework.row_list import Row

if TYPE_CHECKING:
    from naysay.tui.framework.input_dialogs import Accept


class Ask:
    def __init__(self, screen: OverlayScreen) -> None:
        self._screen = screen

    async def confirm(self, title: str, about: str, yes: str = "go ahead") -> bool:
        from naysay.tui.framework.dialogs import Confirm

        return await Confirm(title, about, yes).run(self._screen) is not None

    async def text(
        self,
        title: str,
        text: str = "",
        *,
        about: str = "",
        multiline: bool = False,
        optional: bool = False,
        accept: Accept | None = None,
    ) -> str | None:
        """Ask for text. If `accept` raises a `NaysayError`, the dialog shows it and keeps what was typed."""
        from naysay.tui.framework.input_dialogs import LineDialog, TextDialog

        return await (TextDialog if multiline else LineDialog)(title, about, text, accept, optional).run(
            self._screen
        )

    async def value(
        self, title: str, suggested: str, about: str, accept: Accept, optional: bool = False
    ) -> str | None:
        """Ask for a short value, with a suggestion that typing replaces."""
        from naysay.tui.framework.input_dialogs import SuggestingDialog

        return await SuggestingDialog(title, about, suggested, accept, optional).run(self._screen)

    async def choice(
        self,
        title: str,
        options: Sequence[tuple[str, str] | Row],
        *,
        default: str | None = None,
        about: str = "",
    ) -> str | None:
        """Ask for one of `options`, which are rows or (id, label) pairs, and return its id."""
        from naysay.tui.framework.choice_dialog import ChoiceDialog

        rows = [
            row if isinstance(row, Row) else Row(row[0], Text(printable(one_line(row[1], 200))))
            for row in options
        ]
        return await ChoiceDialog(title, about, rows, default).run(self._screen)

    async def amount(
        self,
        title: str,
        default: float | None = None,
        about: str = "",
        accept: Callable[[float], object] = float,
    ) -> float | None:
        text = "" if default is None else f"{default:.10g}"
        typed = await self.value(title, text, about, lambda typed: accept(_number(typed)))
        return None if typed is None else _number(typed)


def _number(typed: str) -> float:
    try:
        number = float(typed.strip().removeprefix("$"))
    except ValueError:
        number = math.nan
    if not 0 < number < math.inf:
        raise UsageError(
            f"'{printable(one_line(typed, 40))}' is not a number above zero. Write it like 5 or 2.50."
        )
    return number
