"""Turning one turn into blocks: its heading, tool calls, reasoning, prose and chips."""

from collections.abc import Iterator

from rich.text import Text

from naysay.session.events import ChallengeAnswered, QuestionChanged
from naysay.session.state import State, Turn
from naysay.text import count_of
from naysay.tui.framework.blocks import GAP, Block, Chip, Rule, plain_pieces
from naysay.tui.framework.markdown_stream import MarkdownSplitter
from naysay.tui.ids import look_up
from naysay.tui.labels import brief, brief_statement, dotted, seat_name, seat_style, who
from naysay.tui.widgets.chips import chips_of
from naysay.tui.widgets.seat_activity import CUT_OFF
from naysay.tui.widgets.tool_lines import tool_blocks

_RECORD_VALUES = 12


class TurnBlocks:
    """Caches one turn's blocks. Its heading and chips are rebuilt only when more than text has changed."""

    def __init__(self, named: bool) -> None:
        self._named = named
        self._splitter = MarkdownSplitter()
        self._frame_for: object = None
        self._head: list[Block] = []
        self._tail: list[Block] = []
        self._body_for: object = None
        self._body: list[Block] = []

    def blocks(self, state: State, turn: Turn, revision: int, unfolded: bool) -> list[Block]:
        if self._frame_for != revision:
            self._frame_for = revision
            self._head, self._tail = list(self._above(state, turn)), list(_below(state, turn))
        text, reasoning = state.streams.get(turn.id) or (turn.text, turn.reasoning)
        wanted = (text, reasoning, turn.outcome is None, unfolded)
        if self._body_for != wanted:
            self._body_for = wanted
            self._body = [
                *_reasoning(reasoning, unfolded, turn.outcome is None),
                *self._splitter.blocks(text, turn.outcome is None),
            ]
        return [*self._head, *self._body, *([GAP] if self._body and self._tail else []), *self._tail]

    def _above(self, state: State, turn: Turn) -> Iterator[Block]:
        yield Rule(heading(state, turn, self._named))
        if turn.dropped:
            yield Chip(
                Text("✂", "caution"), Text("rejected", "caution"), turn.dropped_note, ("prompt", turn.id)
            )
        if turn.left_out:
            words = brief("; ".join(turn.left_out), 400)
            yield Chip(Text("✂", "caution"), Text("left out", "caution"), words, ("prompt", turn.id))
        yield from tool_blocks(state, turn)


def heading(state: State, turn: Turn, named: bool) -> Text:
    # A phase that is named for the role says nothing more.
    phase = turn.role if turn.phase.upper() in (turn.role, f"{turn.role}S") else turn.phase
    role = turn.role if named and turn.role != phase else ""
    ordered = "nudged" if turn.nudged else turn.origin if turn.origin in ("adversarial", "audit") else ""
    phase = "" if phase in (ordered, f"round{turn.round}") else phase
    name = seat_name(state, turn.seat) if turn.model == state.seats[turn.seat].spec.model else ""
    return dotted(
        Text(name or brief(f"{turn.seat} {turn.model}"), seat_style(turn.seat)) if named else None,
        Text.assemble((brief(turn.id), seat_style(turn.seat)), *_addressed(state, turn)),
        Text(f"round {turn.round}", "muted") if turn.round else None,
        Text(ordered, "warning"),
        Text(brief(role), "muted"),
        Text(brief(phase.replace("_", " ")), "muted"),
        Text("blind", "muted") if turn.blind and phase != "blind" else None,
    )


def _addressed(state: State, turn: Turn) -> Iterator[tuple[str, str]]:
    """Yield the words "to B, you", for those whose claims, challenges or questions the turn took up."""
    aimed = (state.challenges[id].target for id in turn.challenges)
    # The moderator's claims are on trial, and a challenge to one is no word to the moderator.
    ids = [id for id in aimed if id not in state.human_claim_ids]
    ids += [reply.id for reply in turn.replies if isinstance(reply, ChallengeAnswered | QuestionChanged)]
    seats = {found.seat for id in ids if (found := look_up(state, id))} - {turn.seat, ""}
    for index, seat in enumerate(sorted(seats)):
        yield from ((", " if index else " to ", "muted"), (who(seat), seat_style(seat)))


def _reasoning(reasoning: str, unfolded: bool, growing: bool) -> list[Block]:
    if not reasoning:
        return []
    size = count_of(reasoning.count(" ") + 1, "word")
    fold = Chip(
        Text("▾" if unfolded else "▸", "muted"), Text(f"reasoning, {size}", "aside"), "", ("action", "fold")
    )
    return [fold, *plain_pieces(reasoning.strip(), "aside", growing), GAP] if unfolded else [fold]


def _below(state: State, turn: Turn) -> Iterator[Block]:
    chips = list(chips_of(state, turn))
    if turn.ok and not (turn.text.strip() or chips):
        chips = list(_record_chips(turn)) or [Chip(Text("·", "muted"), Text("nothing raised", "muted"))]
    yield from chips
    if turn.ignored:
        words = brief(f"in its record: {', '.join(turn.ignored)}", 400)
        yield Chip(Text("!", "caution"), Text("ignored", "caution"), words, ("prompt", turn.id), rows=4)
    if turn.outcome not in (None, "ok") or turn.retry_at:
        tone = "bad" if turn.outcome else "caution"
        word = CUT_OFF.get(turn.outcome or "", turn.outcome or "will retry")
        mark = Text("✗" if turn.outcome else "↻", tone)
        yield Chip(mark, Text(word, tone), brief(turn.reason, 800), ("prompt", turn.id), rows=16)


def _record_chips(turn: Turn) -> Iterator[Chip]:
    """Show the fields of a turn that has a record and no prose, such as a vote."""
    for key, value in list((turn.record or {}).items())[:_RECORD_VALUES]:
        if value or value is False:
            head, words = Text(brief(key.replace("_", " "))), brief_statement(_plainly(value), 600)
            yield Chip(Text("·", "muted"), head, words, ("prompt", turn.id), rows=4)


def _plainly(value: object, depth: int = 0) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict) and depth < 3:
        return ", ".join(
            f"{key} {_plainly(item, depth + 1)}" for key, item in value.items() if item is not None
        )
    if isinstance(value, list) and depth < 3:
        return ("; " if depth == 0 else ", ").join(_plainly(item, depth + 1) for item in value)
    return str(value)
