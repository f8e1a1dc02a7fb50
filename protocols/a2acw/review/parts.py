"""Cutting a long draft into parts that a seat can read whole, one a turn."""

from collections.abc import Sequence
from typing import NamedTuple

from naysay.protocols.kit import Seat, State, Traced, window
from naysay.protocols.kit.images import fit_images
from naysay.protocols.kit.quoting import block
from naysay.protocols.kit.runs import tools_for
from naysay.session.values import Source

# However large the window, one reply cannot do justice to more. This is about twenty pages.
_MOST_TOKENS = 16_000
# For the question, the instructions and the record.
_TASK_TOKENS, _TASK_TOKENS_IF_SMALL = 1500, 600
_TAG_TOKENS = 40
# The rest of the room goes to the data, and to other passages of the draft.
_SHARE_FOR_PART = 0.6
_FEWEST_TOKENS = 150


class Span(NamedTuple):
    source: str
    start: int
    end: int


def drafts(state: State) -> list[Source]:
    """The sources under review that are read from end to end."""
    return [s for s in state.sources.values() if s.role == "subject" and s.form in ("text", "pdf")]


def split(state: State, seat: Seat) -> list[list[Span]]:
    """The parts in which the seat reads the draft, or none if one prompt holds all of it."""
    free = _free_tokens(state, seat)
    sizes = {s.name: window.tokens(s.digest or s.text) + _TAG_TOKENS for s in state.sources.values()}
    own = [sizes[draft.name] for draft in drafts(state)]
    fits = sum(sizes.values()) <= free or max(own, default=0) <= free // len(sizes)
    if fits and sum(own) <= _MOST_TOKENS:
        return []
    limit = max(_FEWEST_TOKENS, min(_MOST_TOKENS, int(free * _SHARE_FOR_PART)))
    parts: list[list[Span]] = []
    room = 0
    for draft in drafts(state):
        start = 0
        while start < len(draft.text):
            end = _end_of_part(draft, start, limit - _TAG_TOKENS)
            size = window.tokens(draft.text[start:end]) + _TAG_TOKENS
            if size > room:
                parts.append([])
                room = limit
            parts[-1].append(Span(draft.name, start, end))
            room, start = room - size, end
    return parts


def quoted(state: State, spans: Sequence[Span], label: str) -> Traced:
    return Traced(
        block("source", state.sources[name].text[start:end], name=name, role="subject", only=label)
        for name, start, end in spans
    )


def _free_tokens(state: State, seat: Seat) -> int:
    spec, room = seat.spec, window.room(seat.spec)
    reserved = window.room_for_tools(spec, tools_for(state, seat, True), True)
    if spec.record == "followup":
        reserved = max(reserved, _TASK_TOKENS_IF_SMALL + 2 * window.reply_tokens(spec))
    task = _TASK_TOKENS_IF_SMALL if window.is_small(spec) else _TASK_TOKENS
    task += window.tokens("\n".join([state.question, *(note.text for note in state.notes.values())]))
    return max(room - reserved, room // 2) - task - fit_images(list(state.sources.values()), spec).tokens


def _end_of_part(draft: Source, start: int, limit: int) -> int:
    """End at a section if one starts late in the part, or else at a page, a paragraph, a line or a word."""
    text = draft.text
    end = min(len(text), start + 4 * limit)
    while window.tokens(text[start:end]) > limit:
        end = start + (end - start) * 9 // 10
    if end == len(text):
        return end
    middle = (start + end) // 2
    starts = (*(region.start for region in draft.regions), *draft.pages)
    candidates = [
        text.rfind("\n#", middle, end) + 1,
        max((at for at in starts if middle < at <= end), default=0),
        *(text.rfind(mark, middle, end) + 1 for mark in ("\n\n", "\n", " ")),
    ]
    return next((at for at in candidates if at > 0), end)
