"""A headless run's progress, on stderr."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from naysay.cli.options import agree, agree_to_trust, tell
from naysay.providers.base import Host
from naysay.session import events as e
from naysay.session.state import State
from naysay.text import one_line

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID


class ProgressBars:
    """Downloads: bars on a terminal, and otherwise a line at each tenth."""

    def __init__(self) -> None:
        self._progress: Progress | None = None
        self._tasks: dict[str, TaskID] = {}
        self._tenths: dict[str, int] = {}

    def host(self, yes: bool, trusted: bool = False) -> Host:
        async def consent(question: str) -> bool:
            self.stop()
            return agree(question, yes)

        async def trust(question: str, yes_agrees: bool) -> bool:
            return agree_to_trust(question, yes_agrees, yes, trusted)

        return Host(consent, self._draw if sys.stderr.isatty() else self._tell, trust)

    def stop(self) -> None:
        if self._progress:
            self._progress.stop()
        self._progress, self._tasks = None, {}

    def _tell(self, label: str, done: int, total: int | None) -> None:
        tenth = 10 * done // total if total else 0
        if self._tenths.get(label) != tenth:
            self._tenths[label] = tenth
            tell(f"{label}: {10 * tenth}%" if total else f"{label}…")

    def _draw(self, label: str, done: int, total: int | None) -> None:
        from rich.console import Console
        from rich.markup import escape
        from rich.progress import Progress

        if self._progress is None:
            self._progress = Progress(console=Console(stderr=True), transient=True)
            self._progress.start()
        if label not in self._tasks:
            self._tasks[label] = self._progress.add_task(escape(label), total=total)
        self._progress.update(self._tasks[label], completed=done, total=total)


def narrate(state: State, commit: Sequence[e.Logged]) -> None:
    for logged in commit:
        if line := _line(state, logged.event):
            tell(line)


def _line(state: State, event: e.Event) -> str:
    match event:
        case e.TurnEnded(id=id):
            turn = state.turns[id]
            said = turn.text if turn.ok else f"{turn.outcome}: {turn.reason}"
            cut = f" [left out: {one_line('; '.join(turn.left_out), 80)}]" if turn.left_out else ""
            cut += f" [{turn.dropped_note}]" if turn.dropped else ""
            said = one_line(said, 100 if turn.ok else 400) or "ok"
            return f"{id:>4} {turn.seat} {turn.role or turn.phase}: {said}{cut}"
        case e.RetryScheduled(turn=id):
            why = one_line(event.reason, 200)
            return f"{id:>4} {state.turns[id].seat} tries again in {event.seconds:.1f} s: {why}"
        case e.CheckEnded(id=id, result=result):
            return f"{id:>4} check {result.outcome}: {result.detail}"
        case e.ToolCallEnded(id=id):
            call = state.tool_calls[id]
            return f"{id:>4} {call.seat} {one_line(call.tool, 40)} {call.status}: {one_line(call.gist, 100)}"
        case e.SeatBenched():
            return f"Seat {event.letter} sits out: {one_line(event.reason, 400)}"
        case e.EscalationRaised():
            return f"{'Escalation' if event.hard else 'For review'} ({event.trigger}): {event.title}"
        case e.EscalationDecided():
            return f"Decided by the {event.by}: {event.choice.action}"
    return ""
