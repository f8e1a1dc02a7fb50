"""The overlay shown while models are prepared, with download progress and requests for consent."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from naysay.text import one_line, printable
from naysay.tui.framework.overlay import Overlay, OverlayScreen

if TYPE_CHECKING:
    from textual.widgets import ProgressBar

    from naysay.providers.base import Host
    from naysay.tui.framework.app import BaseApp

T = TypeVar("T")


class ProgressOverlay(Overlay):
    DEFAULT_CSS = """
    ProgressOverlay { width: 80; max-width: 100%; height: auto; max-height: 90%; padding: 1 2; }
    ProgressOverlay Static { height: 1; text-wrap: nowrap; text-overflow: ellipsis; }
    ProgressOverlay ProgressBar, ProgressOverlay Bar { width: 1fr; }
    """
    TITLE = "Getting ready"

    def __init__(self) -> None:
        super().__init__()
        self._waiting = Static("[$text-muted]Checking the seats…")
        self._labels: dict[str, Static] = {}
        self._bars: dict[str, ProgressBar] = {}

    def compose(self) -> ComposeResult:
        yield self._waiting

    def advance(self, label: str, done: int, total: int | None) -> None:
        """Show a step, with a bar once its size is known."""
        from textual.widgets import ProgressBar

        if self.closed.is_set() or not self.is_attached:
            return
        if label not in self._bars:
            self._waiting.display = False
            self._bars[label] = ProgressBar(total, show_eta=False)
            self._labels[label] = Static()
            self.mount(self._labels[label], self._bars[label])
        size = f", {total / 1e6:,.0f} MB" if total and total > 1e6 else ""
        self._labels[label].update(Content(printable(one_line(label)) + size), layout=False)
        self._bars[label].display = bool(total)
        self._bars[label].update(total=total, progress=done)


async def confirmed(app: BaseApp, title: str, question: str, yes: str) -> bool:
    """Ask on whichever screen is in front, once the user is not typing there."""
    from naysay.tui.framework.ask import Ask

    await app.wait_for_pause()
    return await Ask(_in_front(app)).confirm(title, question, yes)


def _in_front(app: BaseApp) -> OverlayScreen:
    assert isinstance(app.screen, OverlayScreen)
    return app.screen


async def with_host(
    screen: OverlayScreen, work: Callable[[Host], Awaitable[T]], cover: bool = True
) -> T | None:
    """Run `work` behind a progress overlay. Closing the overlay cancels it and returns None.

    Without `cover`, the overlay opens only if there is progress to show.
    """
    app, progress, loop = screen.app, ProgressOverlay(), asyncio.get_running_loop()
    steps = asyncio.Queue[tuple[str, int, int | None]]()
    if cover:
        await screen.open(progress)
    # Paint first: the work starts with slow imports.
    await screen.wait_for_refresh()
    from naysay.providers.base import Host

    def advance(label: str, done: int, total: int | None) -> None:
        loop.call_soon_threadsafe(steps.put_nowait, (label, done, total))

    async def show_steps() -> None:
        while step := await steps.get():
            if not progress.is_attached:
                await app.wait_for_pause()
                await _in_front(app).open(progress)
            progress.advance(*step)

    host = Host(
        consent=lambda question: confirmed(app, "Your consent", question, "agree"),
        progress=advance,
        trust=lambda question, yes_agrees: confirmed(app, "An imported session", question, "allow it"),
        attended=True,
    )
    working, closed = asyncio.ensure_future(work(host)), asyncio.ensure_future(progress.closed.wait())
    showing = asyncio.ensure_future(show_steps())
    try:
        await asyncio.wait([working, closed], return_when=asyncio.FIRST_COMPLETED)
        return working.result() if working.done() else None
    finally:
        for task in (showing, closed, working):
            task.cancel()
        await asyncio.wait([working])
        if progress.is_attached:
            progress.close()
