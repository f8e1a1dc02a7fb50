"""The screen and the checks that come before a session's first call."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.widgets import Static

from naysay.errors import suggest
from naysay.paths import config_path
from naysay.tui.dialogs.progress import confirmed
from naysay.tui.framework.actions import BACK, HELP, PALETTE, QUIT, THEME
from naysay.tui.framework.app import BaseScreen
from naysay.tui.framework.screen import ActionScreen
from naysay.tui.session.keys import BY_ID

if TYPE_CHECKING:
    from naysay.engine.launch import Launch


class PreparingScreen(ActionScreen):
    """The backdrop while a session gets ready."""

    DEFAULT_CSS = (
        "PreparingScreen > Static { dock: top; background: $surface; color: $accent; text-style: bold; }"
    )

    def __init__(self, begin: Callable[[ActionScreen], Awaitable[None]]) -> None:
        super().__init__()
        self._begin = begin

    def compose(self) -> ComposeResult:
        yield Static(" naysay")
        yield self.hint_line

    def on_mount(self) -> None:
        self.run_worker(self._begin(self))


async def agrees_to_start(screen: ActionScreen, launch: Launch) -> bool:
    """Show the cost estimate, and return whether to start. Ask if a model is remote or a source has notes."""
    from naysay.engine.source_fit import fit_warnings
    from naysay.providers.catalog.seat_validation import stays_here

    state = launch.engine.state
    specs = (*(seat.spec for seat in state.seats.values()), state.settings.embedder)
    has_new_notes = not state.calls and (
        any(source.notes for source in state.sources.values()) or bool(fit_warnings(state))
    )
    needs_reading = has_new_notes or not all(stays_here(spec) for spec in specs if spec)
    if not needs_reading or state.done or not launch.briefing:
        if launch.briefing:
            screen.show_message("\n".join(launch.briefing))
        return True
    title = "Before it goes on" if state.calls else "Before the first call"
    return await confirmed(screen.app, title, "\n\n".join(launch.briefing), "start")


def check_keys(screen: BaseScreen) -> None:
    """Report unknown action names in `[keys]`, except dotted ones, whose modules may not be loaded."""
    known = [*BY_ID, *(action.id for action in (BACK, HELP, PALETTE, QUIT, THEME))]
    for id in screen.app.key_bindings:
        if "." not in id and id not in known:
            screen.show_error(f"{config_path()}: [keys] has no action '{id}'. {suggest(id, known)}")
