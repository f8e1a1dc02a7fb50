"""A small card beside a selected id, which says what the id refers to."""

from collections.abc import Awaitable, Callable, Iterator
from itertools import islice
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.strip import Strip

from naysay.documents.model import Prose
from naysay.session.state import State, positions
from naysay.session.state.claim_account import account, reading_of
from naysay.tui import labels
from naysay.tui.framework.actions import Action, handles
from naysay.tui.framework.canvas import Canvas
from naysay.tui.framework.lines import strip_of
from naysay.tui.framework.text_view import blocks_of
from naysay.tui.ids import look_up
from naysay.tui.labels import brief, dotted, who, whose
from naysay.tui.views.base import View
from naysay.tui.views.story import check_body, last_lines, words
from naysay.tui.widgets.id_links import Mention
from naysay.tui.widgets.pane import Pane
from naysay.tui.widgets.positions import holders
from naysay.tui.widgets.turn_blocks import heading

_WIDEST, _MOST_ROWS = 72, 9
_OPEN = Action("card.open", "enter", "open", "Open it in full: its thread, its code or its turn")
_EARLIER = Action("card.earlier", "up left j", "earlier id", "Select the id before")
_LATER = Action("card.later", "down right J", "later id", "Select the next id")
_THREAD = Action("card.thread", "T", "thread", "Open the thread of the claim that it bears on")


def _about(state: State, id: str, kind: str) -> Iterator[Text | Prose]:
    match kind:
        case "claim":
            claim = state.claims[id]
            yield words(claim.judged_text, "bold")
            yield words(claim.verdict and claim.wording, name="Reworded to")
            why = words(account(state, claim), "muted")
            yield Text.assemble(labels.claim_mark(claim), " ", labels.claim_label(claim), "  ", why)
        case "challenge":
            challenge = state.challenges[id]
            aimed = state.claims.get(challenge.target)
            yield words(challenge.problem, "bold")
            yield words(challenge.evidence, name="Evidence")
            by = f" by {who(challenge.answered_by)}" if challenge.answered_by else ""
            yield dotted(labels.challenge_standing(challenge), words(challenge.answer, name=f"reply{by}"))
            yield words(aimed.judged_text if aimed else "", "muted", f"Against {brief(challenge.target)}")
        case "check":
            check = state.checks[id]
            yield dotted(check.kind, labels.check_standing(state, check))
            yield from check_body(check)
            yield words(reading_of(state, check) if check.ruling else "")
            yield words(check.against, "muted", f"Of {check.claim}" if check.claim else "Of")
        case "run":
            call = state.tool_calls[id]
            yield dotted(
                brief(call.tool), call.status, "" if call.tool == "run_python" else brief(call.input)
            )
            yield last_lines(call.output)
        case "question":
            question = state.questions[id]
            yield words(question.text, "bold")
            yield from (words(reply, name=f"Reply by {who(by)}") for by, reply in question.replies)
            yield dotted(question.to and f"to {who(question.to)}", Text(question.status, "muted"))
        case "position":
            now = positions.resolve(state, id)
            seats = positions.camps(state).get(now)
            yield words(state.positions[id].text, "bold")
            held = (
                Text.assemble(("held by ", "muted"), holders(seats)) if seats else Text("given up", "muted")
            )
            yield dotted(Text("" if now == id else f"merged into {brief(now)}", "muted"), held)
        case "ambiguity":
            fork = state.forks[id]
            yield from (words(reading, name=f"Reading {n}") for n, reading in enumerate(fork.readings, 1))
            taken = [(fork.seat, fork.chosen), *fork.taken]
            yield dotted(*(Text(f"{who(by)} took {n}", "muted") for by, n in taken if n))
        case "turn":
            yield heading(state, state.turns[id], named=True)
            yield Prose(state.turns[id].text)


class _Lines(Canvas):
    BASE_STYLE = "bar"
    shown: tuple[Strip, ...] = ()

    def draw(self, width: int, height: int) -> tuple[Strip, ...]:
        return self.shown


class IdCard(View, can_focus=True):
    """While it is open, the pane holds still and shows which id is selected."""

    DEFAULT_CSS = """
    IdCard { position: absolute; margin: 0; padding: 0 1; background: $surface; }
    """
    ACTIONS: ClassVar[tuple[Action, ...]] = (_EARLIER, _LATER, _OPEN, _THREAD)

    def __init__(self, pane: Pane, mention: Mention, go_to: Callable[[str, str], Awaitable[None]]) -> None:
        super().__init__(pane.feed)
        self._pane, self._mention, self._go_to = pane, mention, go_to
        self._lines = _Lines()
        self._followed = pane.top is None
        pane.select(mention)

    def compose(self) -> ComposeResult:
        yield self._lines

    def take_focus(self) -> None:
        self.host.set_focus(self)

    def show(self, state: State) -> None:
        id = self._mention.id
        # A replay may have gone back to before it.
        if not (found := look_up(state, id)) or not self._pane.is_attached:
            self.close()
            return
        self.retitle(f"{id}: {whose(found.seat) if found.seat else 'a'} {found.kind}")
        screen, console = self.host.size, self.app.console
        width = max(8, min(_WIDEST, screen.width - 4))
        blocks = (block for part in _about(state, id, found.kind) if part for block in blocks_of(part))
        lines = list(islice((line for b in blocks for line in b.lines(console, width - 4)), _MOST_ROWS + 1))
        x, y = self._pane.offset_of(self._mention)
        below = screen.height - y - 2
        goes_below = below >= min(len(lines) + 2, y)
        rows = max(1, min(_MOST_ROWS, (below if goes_below else y) - 2))
        if len(lines) > rows:
            lines[rows - 1 :] = [strip_of(Text("…", "muted"), console)]
        self.styles.width, self.styles.height = width, len(lines) + 2
        self.styles.offset = (
            max(0, min(x - 3, screen.width - width - 2)),
            y + 1 if goes_below else y - len(lines) - 2,
        )
        self._lines.shown = tuple(lines)
        self._lines.redraw()

    @property
    def _thread(self) -> str | None:
        state, id = self.feed.state, self._mention.id
        if id in state.claims or id in state.challenges:
            return id
        return next((check.claim for check in state.checks.values() if id in (check.id, check.run)), None)

    def actions(self) -> list[Action]:
        found = look_up(self.feed.state, self._mention.id)
        idle = {_THREAD.id: not self._thread, _OPEN.id: not found}
        return [action for action in super().actions() if not idle.get(action.id)]

    def _move(self, forwards: bool) -> None:
        if mention := self._pane.mention_beside(self._mention, forwards):
            self._mention = mention
            top = self._pane.top
            self._pane.select(mention)
            self._followed &= self._pane.top == top
            self.update()

    @handles(_EARLIER)
    def action_earlier(self) -> None:
        self._move(forwards=False)

    @handles(_LATER)
    def action_later(self) -> None:
        self._move(forwards=True)

    @handles(_OPEN)
    async def action_open(self) -> None:
        self.close()
        await self._go_to("open", self._mention.id)

    @handles(_THREAD)
    async def action_thread(self) -> None:
        self.close()
        await self._go_to("claim", self._thread or "")

    def on_click(self, event: events.Click) -> None:
        self.host.run_worker(self.action_open())

    def close(self) -> None:
        if not self.closed.is_set():
            self._pane.unselect(follow=self._followed)
        super().close()
