"""What the moderator said to the seats, drawn so that it stands apart from their replies."""

from collections.abc import Iterator
from dataclasses import dataclass

from rich.console import Console
from rich.text import Text
from textual.strip import Strip

from naysay.session.state import Challenge, Note, Question, State, ToolCall
from naysay.session.values import HUMAN
from naysay.tui.framework.blocks import Block, wrapped
from naysay.tui.framework.lines import clipped, link, strip_of
from naysay.tui.labels import brief, brief_statement, challenge_standing, dotted, who

Intervention = Note | Question | Challenge | ToolCall
_MOST_CHARS = 1200


@dataclass(frozen=True, eq=False)
class ModeratorBlock(Block):
    head: Text
    words: str
    target: tuple[str, str] | None = None

    def lines(self, console: Console, width: int) -> list[Strip]:
        room = max(2, width - 2)
        rows = [*self.head.wrap(console, room), *map(Text, wrapped(self.words, room))]
        texts = [Text.assemble(("▌ ", "accent"), clipped(row, room)) for row in rows]
        return [strip_of(link(text, *self.target) if self.target else text, console) for text in texts]


def interventions(state: State) -> Iterator[Intervention]:
    yield from state.notes.values()
    yield from (question for question in state.questions.values() if question.asker == HUMAN)
    yield from (challenge for challenge in state.challenges.values() if challenge.seat == HUMAN)
    yield from (state.tool_calls[id] for id in state.shared_runs)


def lands_on(state: State, item: Intervention, seat: str) -> bool:
    """Whether it belongs in that seat's pane. What is for no one seat, or not yet, belongs in them all."""
    match item:
        case Note() | Question():
            return item.to in (None, seat)
        case Challenge():
            aimed = state.claims.get(item.target)
            # Which seat defends the moderator's own claim is known only once one answers.
            defender = aimed.seat if aimed and aimed.seat != HUMAN else item.answered_by
            return seat in (defender, item.answered_by) or defender not in state.seats
    return True


def moderator_block(item: Intervention) -> ModeratorBlock:
    standing: Text | None = None
    target: tuple[str, str] | None = None
    match item:
        case Note():
            whose = "Your agent's" if item.by == "agent" else "Your"
            name, words = f"{whose} note to {who(item.to)}{', queued' if item.queued else ''}", item.text
        case Question():
            name, words = f"Your question {item.id}" + (f" to {who(item.to)}" if item.to else ""), item.text
            standing, target = Text(item.status, "muted"), ("question", item.id)
        case Challenge():
            name, words = f"Your challenge {item.id} → {item.target}", f"{item.problem} {item.evidence}"
            standing, target = challenge_standing(item), ("claim", item.id)
        case ToolCall():
            name, words, target = f"Your run {item.id}, shown to the seats", item.gist, ("run", item.id)
    head = dotted(Text(brief(name), "key"), standing)
    return ModeratorBlock(head, brief_statement(words, _MOST_CHARS), target)
