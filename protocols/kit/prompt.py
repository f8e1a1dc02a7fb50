"""Building a seat's prompt from what it may see, within its window.

The order is question, sources, earlier turns, the human's notes, task. What does not change comes first,
for the provider's cache. Room goes to the task, the question and the notes; then to the sources, whole
or as their best passages; then to earlier turns, newest first.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from naysay.config.models import SeatSpec
from naysay.protocols.kit import window
from naysay.protocols.kit.window import block, tokens
from naysay.session.state import Note
from naysay.session.values import Prompt, Source
from naysay.text import count_of

# Earlier turns keep this share of the room against long sources. A small window's get no more,
# because a small model's time goes on reading its prompt.
_EARLIER_SHARE = 0.25
_LEAST_OF_A_TURN = 128


class Earlier(NamedTuple):
    """Something said before, which goes when room is short."""

    id: str
    label: str
    text: str


@dataclass(frozen=True)
class Material:
    system: str
    question: str
    task: str
    sources: Sequence[Source] = ()
    earlier: Sequence[Earlier] = ()
    notes: Sequence[Note] = ()


class Fitted(NamedTuple):
    prompt: Prompt
    shown: tuple[str, ...]
    left_out: tuple[str, ...]


def fit(material: Material, seat: SeatSpec, reserved: int) -> Fitted:
    """`reserved` tokens are kept free for a follow-up call."""
    limit = max(window.room(seat) - reserved, window.room(seat) // 2)
    question = block("question", material.question)
    notes = [block("note", note.text, id=note.id, by="the human coordinator") for note in material.notes]
    free = limit - sum(map(tokens, (material.system, question, material.task, *notes)))

    earlier = [block("earlier", turn.text, id=turn.id, label=turn.label) for turn in material.earlier]
    share = int(limit * _EARLIER_SHARE)
    # Fixed, not what the turns so far need, so that the passages chosen change seldom.
    for_sources = max(free - share, free // 2) if earlier else free
    sources, left_out = _sources(material, for_sources)
    free -= sum(map(tokens, sources))
    kept = _newest(earlier, min(free, share) if window.is_small(seat) else free)
    if earlier and not kept and free > _LEAST_OF_A_TURN:
        # It is what the seat answers, so it may pass the share, and is cut rather than dropped.
        kept = [window.cut_to(earlier[-1], free)]
        left_out += [] if kept == earlier[-1:] else [f"the middle of {material.earlier[-1].id}"]
    dropped = material.earlier[: len(earlier) - len(kept)]
    if dropped:
        left_out.append(f"{count_of(len(dropped), 'earlier turn')}, up to {dropped[-1].id}")

    stable = "\n\n".join([question, *sources]) + "\n\n"
    prompt = Prompt(material.system, stable + "\n\n".join([*kept, *notes, material.task]))
    prompt, cuts = window.shrink(prompt, limit + len(kept) + len(notes) + 8)
    shown = (
        *(source.name for source in material.sources),
        *(turn.id for turn in material.earlier[len(dropped) :]),
        *(note.id for note in material.notes),
    )
    return Fitted(prompt, shown, (*left_out, *cuts))


def _newest(blocks: list[str], free: int) -> list[str]:
    kept: list[str] = []
    for text in reversed(blocks):
        free -= tokens(text)
        if free < 0:
            break
        kept.append(text)
    return kept[::-1]


def _sources(material: Material, free: int) -> tuple[list[str], list[str]]:
    """Each gets an equal share, and a short one leaves what it does not need to the longer ones."""
    blocks: dict[str, str] = {}
    left_out = []
    shortest_first = sorted(material.sources, key=lambda source: len(source.digest or source.text))
    for index, source in enumerate(shortest_first):
        query = f"{material.question[:4000]}\n{material.task}"
        text, parts = _excerpt(source, query, free // (len(shortest_first) - index) - 32)
        blocks[source.name] = block("source", text, name=source.name, role=source.role, only=parts)
        free -= tokens(blocks[source.name])
        if parts:
            left_out.append(f"{source.name}, but for {parts}")
    return [blocks[source.name] for source in material.sources], left_out


def _excerpt(source: Source, query: str, free: int) -> tuple[str, str]:
    """The text that fits, and which parts it is unless it is whole."""
    from naysay.sources.passages import best_passages

    text = source.digest or source.text
    if len(text) < 4 * free and tokens(text) <= free:
        return text, "its columns and a sample" if source.digest else ""
    if free < 32:
        return "", "its name"
    sample = text[:20_000]
    chars = int(free * len(sample) / tokens(sample))
    while True:
        excerpt = best_passages(source, query, chars)
        if tokens(excerpt.text) <= free or chars < 64:
            return excerpt.text, excerpt.parts
        chars = chars * 4 // 5
