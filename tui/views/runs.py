"""Every tool call with its code and output. The moderator can run Python here, and show it to the seats."""

from collections.abc import Iterator
from typing import ClassVar

from rich.text import Text

from naysay.commands import RunPython, ShareRun
from naysay.documents.model import Block, Code, Heading, Paragraph
from naysay.session.state import State, ToolCall
from naysay.session.values import HUMAN
from naysay.tui.feed import Feed
from naysay.tui.framework.actions import Action, handles
from naysay.tui.framework.ask import Ask
from naysay.tui.framework.overlay import OverlayScreen
from naysay.tui.framework.row_list import Row
from naysay.tui.framework.text_view import Page
from naysay.tui.labels import brief, who
from naysay.tui.views.list_detail import ListDetailView
from naysay.tui.widgets.tool_lines import run_line

_NEW = Action("runs.new", ">", "run Python", "Run Python of your own on the sources", live=True)
_EDIT = Action("runs.edit", "e", "edit and run", "Edit a copy of this code, and run it as yours", live=True)
_SHARE = Action("runs.share", "s", "show the seats", "Show this code and its output to every seat", live=True)
_ROW_CELLS = 160


async def write_python(screen: OverlayScreen, feed: Feed, code: str = "") -> str | None:
    """Ask for code and start it. Return the run's id, or None if the moderator backs out."""
    files = brief(", ".join(feed.state.sources), 300)
    about = f"It can open {files}. " if files else ""
    written = await Ask(screen).text(
        "Run Python",
        code,
        about=f"{about}The seats see nothing of it until you show them.",
        multiline=True,
        accept=lambda code: feed.submit(RunPython(code)),
    )
    own = (call.id for call in feed.state.tool_calls.newest_first() if call.seat == HUMAN)
    return None if written is None else next(own)


def run_page(state: State, call: ToolCall) -> Iterator[Block]:
    is_code = call.tool == "run_python"
    cited = [f"{check.claim or check.id}" for check in state.checks.values() if check.run == call.id]
    facts = [
        call.status if call.seconds is None else f"{call.status} in {call.seconds:.1f} s",
        f"read {', '.join(call.result.data)}" if call.result and call.result.data else "",
        f"cited for {', '.join(cited)}" if cited else "",
        call.turn or ("shown to the seats" if call.shared else "not shown to the seats"),
    ]
    yield Heading(f"{call.id}: {brief(call.tool, 80)}, by {who(call.seat)}")
    yield Paragraph(" · ".join(filter(None, facts)))
    yield from (Heading("Code" if is_code else "Arguments", 3), Code(call.input, "python" if is_code else ""))
    if call.result:
        yield from (Heading("Output", 3), Code(call.output))


class RunsView(ListDetailView):
    TITLE = "Tool calls"
    EMPTY = "No tool has been called yet."
    ACTIONS: ClassVar[tuple[Action, ...]] = (_SHARE, _EDIT, _NEW)

    def rows(self, state: State) -> list[Row]:
        return [
            Row(call.id, run_line(call, _ROW_CELLS), Text(who(call.seat), "muted"))
            for call in state.tool_calls.values()
        ]

    def detail(self, state: State, id: str) -> Page:
        return list(run_page(state, state.tool_calls[id]))

    def actions(self) -> list[Action]:
        call = self.feed.state.tool_calls.get(self.selected or "")
        can = {
            _EDIT.id: call and call.tool == "run_python",
            _SHARE.id: call and call.seat == HUMAN and call.result and not call.shared,
        }
        return [action for action in super().actions() if can.get(action.id, True)]

    @handles(_NEW)
    async def action_new(self) -> None:
        await self._write("")

    @handles(_EDIT)
    async def action_edit(self) -> None:
        await self._write(self.feed.state.tool_calls[self.selected or ""].input)

    @handles(_SHARE)
    def action_share(self) -> None:
        self.feed.submit(ShareRun(self.selected or ""))
        self.host.show_message(f"Each seat will see {self.selected} from its next turn.")

    async def _write(self, code: str) -> None:
        if id := await write_python(self.host, self.feed, code):
            self._select = id
            self.update()
