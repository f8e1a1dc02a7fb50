"""What the human sees while models get ready: progress bars, and questions of consent."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

from rich.text import Text
from textual.app import ComposeResult

from naysay.text import one_line, printable
from naysay.tui.framework.canvas import Canvas
from naysay.tui.framework.lines import left_and_right
from naysay.tui.framework.overlay import Overlay

if TYPE_CHECKING:
    from naysay.providers.base import Host
    from naysay.tui.framework.overlay import OverlayScreen

T = TypeVar("T")


class DownloadBars(Canvas):
    DEFAULT_CSS = "DownloadBars { height: 1; }"

    def __init__(self) -> None:
        super().__init__()
        self._steps: dict[str, tuple[int, int | None]] = {}

    def advance(self, label: str, done: int, total: int | None) -> None:
        self._steps[label] = (done, total)
        self.styles.height = min(10, sum(2 if total else 1 for _, total in self._steps.values()))
        self.redraw()

    def draw(self, width: int, height: int) -> list[Text]:
        lines = []
        for label, (done, total) in self._steps.items():
            share = min(1.0, done / total) if total else 0.0
            size = f" of {total / 1e6:,.0f} MB" if total and total > 1e6 else ""
            lines.append(
                left_and_right(
                    Text(printable(one_line(label))), Text(f"{share:.0%}{size}" if total else ""), width
                )
            )
            if total:
                filled = round(share * width)
                lines.append(Text.assemble(("━" * filled, "accent"), ("─" * (width - filled), "border")))
        return lines[-height:] or [Text("Checking the seats…", "muted")]


class ProgressOverlay(Overlay):
    DEFAULT_CSS = "ProgressOverlay { width: 80; max-width: 100%; height: auto; padding: 1 2; }"
    TITLE = "Getting ready"

    def __init__(self) -> None:
        super().__init__()
        self.bars = DownloadBars()

    def compose(self) -> ComposeResult:
        yield self.bars


async def with_host(screen: OverlayScreen, work: Callable[[Host], Awaitable[T]]) -> T | None:
    """Do the work behind a progress overlay. None if the human closed it, which cancels the work."""
    progress, loop = ProgressOverlay(), asyncio.get_running_loop()
    await screen.open(progress)
    # Paint first: the work starts with slow imports.
    await progress.wait_for_refresh()
    from naysay.providers.base import Host
    from naysay.tui.framework.ask import Ask

    def advance(label: str, done: int, total: int | None) -> None:
        loop.call_soon_threadsafe(progress.bars.advance, label, done, total)

    host = Host(
        consent=lambda question: Ask(screen).confirm("Your consent", question, "agree"),
        progress=advance,
    )
    working, closed = asyncio.ensure_future(work(host)), asyncio.ensure_future(progress.closed.wait())
    try:
        await asyncio.wait([working, closed], return_when=asyncio.FIRST_COMPLETED)
        return working.result() if working.done() else None
    finally:
        closed.cancel()
        working.cancel()
        await asyncio.wait([working])
        if progress.is_attached:
            progress.close()
