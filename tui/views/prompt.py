"""Exactly what a seat was sent for a turn, and what each call brought back."""

from collections.abc import Iterator
from typing import ClassVar

from naysay.documents.model import Block, Bullets, Fields, Heading, Paragraph
from naysay.session.state import Call, State, Turn
from naysay.session.values import Prompt
from naysay.tui.feed import Feed
from naysay.tui.framework.actions import Action, handles
from naysay.tui.framework.text_view import Page
from naysay.tui.views.base import PageView
from naysay.tui.widgets.turn_blocks import heading


class PromptView(PageView):
    ACTIONS: ClassVar[tuple[Action, ...]] = (
        Action("prompt.earlier", "left", "earlier turn", "Show this seat's turn before"),
        Action("prompt.later", "right", "later turn", "Show this seat's next turn"),
        Action("copy", "y", "copy", "Copy the selection, or else the prompt"),
    )

    def __init__(self, feed: Feed, turn: str) -> None:
        super().__init__(feed)
        self._turn = turn

    def page(self, state: State) -> Page:
        if (turn := state.turns.get(self._turn)) is None:
            return [Paragraph("At this point, the turn has not been asked for.")]
        self.retitle(f"Prompt {turn.id}: {heading(state, turn, named=True).plain}")
        return list(_page(state, turn))

    @handles("prompt.earlier")
    def action_earlier(self) -> None:
        self._move(-1)

    @handles("prompt.later")
    def action_later(self) -> None:
        self._move(1)

    def _move(self, step: int) -> None:
        state = self.feed.state
        if turn := state.turns.get(self._turn):
            ids = [other.id for other in state.turns.values() if other.seat == turn.seat]
            self._turn = ids[max(0, min(ids.index(turn.id) + step, len(ids) - 1))]
            self.text_view.show(self.page(state), from_top=True)

    @handles("copy")
    def action_copy(self) -> None:
        turn = self.feed.state.turns.get(self._turn)
        self.host.copy(self.host.get_selected_text() or (turn.prompt.text if turn and turn.prompt else ""))


def _page(state: State, turn: Turn) -> Iterator[Block | str]:
    if turn.left_out:
        yield from (Heading("Left out, to fit the seat's window"), Bullets(turn.left_out))
    if turn.prompt is None:
        yield Paragraph("This turn's prompt was not recorded.")
    else:
        yield from _messages(turn.prompt, 2)
    for number, id in enumerate(turn.calls, 1):
        call = state.calls[id]
        yield from (Heading(f"Call {number}, for the {call.purpose}"), _facts(call))
        if call.prompt:
            yield from _messages(call.prompt, 3)
        if call.reply and call.reply.text:
            yield from (Heading("Raw reply", 3), call.reply.text)


def _messages(prompt: Prompt, level: int) -> Iterator[Block | str]:
    yield from (Heading("System message", level), prompt.system, Heading("User message", level), prompt.user)


def _facts(call: Call) -> Fields:
    if (reply := call.reply) is None:
        return Fields([("Model", call.model), ("Ending", "still open")])
    usage = reply.usage
    pairs = [
        ("Model", call.model),
        ("Served", " by ".join(filter(None, (reply.served, reply.upstream)))),
        ("Ending", reply.ending + (f": {reply.fault.message}" if reply.fault else "")),
        ("Tokens", f"{usage.input_tokens:,} in, {usage.output_tokens:,} out" if usage else "not reported"),
        ("Cost", "unknown" if reply.cost_usd is None else f"${reply.cost_usd:.4f}"),
        ("Time", "" if call.seconds is None else f"{call.seconds:.1f} s"),
    ]
    return Fields([pair for pair in pairs if pair[1]])
