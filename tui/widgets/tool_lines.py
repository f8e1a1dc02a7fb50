"""A turn's tool calls in a pane: one line each, after anything that the seat wrote on the way."""

from collections.abc import Iterator
from dataclasses import dataclass

from rich.console import Console
from rich.text import Text
from textual.strip import Strip

from naysay.session.state import State, ToolCall, Turn
from naysay.tui.framework.blocks import GAP, Block, plain_pieces
from naysay.tui.framework.lines import clipped, link, strip_of
from naysay.tui.labels import brief

# No tick, since a run that finished has passed nothing.
_MARKS = {
    "ok": ("»", "accent"),
    "running": ("●", "accent"),
    "waiting": ("◌", "muted"),
    "error": ("!", "warning"),
}
_SHORT_NAMES = {
    "run_python": "python",
    "search_sources": "search",
    "read_source": "read",
    "search_literature": "papers",
    "look_up_work": "paper",
}
_NARROW, _LEAST_OF_INPUT = 60, 10


def run_line(call: ToolCall, width: int) -> Text:
    """The call and its result in `width` cells. The result gets room before the arguments do."""
    mark, tone = _MARKS.get(call.status, ("✗", "muted"))
    name = _SHORT_NAMES.get(call.tool, call.tool) if width < _NARROW else call.tool
    head = Text.assemble((mark, tone), " ", (brief(call.id), "bold"), " ", brief(name, 40))
    told = call.status in ("ok", "error")
    result = Text(f" → {brief(call.gist)}", "warning" if call.status == "error" else "")
    result = result if told else Text(f" {call.status}", tone)
    # The start of a program is its imports, which say nothing.
    asked = Text("" if call.tool == "run_python" else f" {brief(call.input)}", "muted")
    room = width - head.cell_len
    room = max(room - result.cell_len, room // 2)
    return clipped(
        Text.assemble(head, clipped(asked, room) if room >= _LEAST_OF_INPUT else "", result), width
    )


@dataclass(frozen=True, eq=False)
class ToolLine(Block):
    call: ToolCall

    @property
    def target(self) -> tuple[str, str]:
        return "run", self.call.id

    def lines(self, console: Console, width: int) -> list[Strip]:
        return [strip_of(link(run_line(self.call, width), *self.target), console)]


def tool_blocks(state: State, turn: Turn) -> Iterator[Block]:
    current, last = turn.calls[turn.fresh_from :], None
    for call in (state.tool_calls[id] for id in turn.tool_calls):
        if call.call and call.call in current:
            reply = state.calls[call.call].reply
            if call.call != last and reply and reply.text.strip():
                yield from plain_pieces(reply.text.strip(), "aside")
            last = call.call
            yield ToolLine(call)
    if last:
        yield GAP
