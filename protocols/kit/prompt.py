"""Building a seat's prompt from what it may see, within its window.

The order is question, sources, earlier turns, passages for this task, the human's notes, task. A seat's
prompts grow by appending, so that a provider's cache serves most of each: what does not change comes first,
and old turns go in large blocks. Room goes to the task, the question and the notes; then to the sources;
then to earlier turns, newest first.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple

from naysay.config.models import SeatSpec
from naysay.protocols.kit import window
from naysay.protocols.kit.excerpts import fit_sources
from naysay.protocols.kit.images import fit_images
from naysay.protocols.kit.quoting import block
from naysay.protocols.kit.window import size
from naysay.session.parts import Message, Part
from naysay.session.state import Note
from naysay.session.values import Prompt, Source
from naysay.text import count_of

# Earlier turns keep this share of the room against long sources. A small window's get no more,
# because a small model's time goes on reading its prompt.
_EARLIER_SHARE = 0.25
_LEAST_OF_A_TURN = 128
# Dropping turns in a block never leaves fewer than this, if so many fit.
FEWEST_AFTER_DROP = 8
# About how many turns are added between two prompts of one seat.
_TURNS_BETWEEN = 3
# A task's size is rounded up to this share of the room, so that it seldom changes what sources get.
_TASK_STEP = 1 / 6


class Earlier(NamedTuple):
    """Something said before, which goes when room is short."""

    id: str
    label: str
    text: str


_NOTE_AUTHORS = {"human": "the human coordinator", "agent": "the coordinator's AI agent"}


@dataclass(frozen=True)
class Material:
    system: Sequence[Part]
    question: str
    task: Sequence[Part]
    sources: Sequence[Source] = ()
    # Earlier turns, and between them the runs that they made.
    earlier: Sequence[Earlier | Part] = ()
    # Runs that the seat must see: its own checks, and the moderator's.
    results: Sequence[Part] = ()
    notes: Sequence[Note] = ()
    # The claims under test. With the question, they pick a long source's passages.
    claims: Sequence[str] = ()
    # The oldest earlier turn in the seat's last prompt. This one starts there too, if it can.
    started_at: str = ""


class Fitted(NamedTuple):
    prompt: Prompt
    shown: tuple[str, ...]
    left_out: tuple[str, ...]


def fit(material: Material, seat: SeatSpec, reserved: int) -> Fitted:
    """Build the prompt. `reserved` tokens are kept free for a follow-up call."""
    limit, small = max(window.room(seat) - reserved, window.room(seat) // 2), window.is_small(seat)
    images = fit_images(material.sources, seat)
    limit -= images.tokens
    question = block("question", material.question)
    notes = [block("note", note.text, id=note.id, by=_NOTE_AUTHORS[note.by]) for note in material.notes]
    earlier = [
        each if isinstance(each, Part) else block("earlier", each.text, id=each.id, label=each.label)
        for each in material.earlier
    ]
    fixed = size([*material.system, question, *images.parts])
    changing = size([*material.task, *material.results, *notes])
    share, step = int(limit * _EARLIER_SHARE), int(limit * _TASK_STEP) + 1

    def for_sources(free: int) -> int:
        return max(free - share, free // 2) if earlier else free

    free = limit - fixed - changing
    steady = None if small else for_sources(limit - fixed - (changing // step + 1) * step)
    topic = "\n".join([material.question[:4000], *material.claims])
    task = " ".join(part.text for part in material.task) if material.sources else ""
    sources = fit_sources(material.sources, topic, task, for_sources(free), steady)
    left_out = [*sources.left_out, *images.left_out]
    free -= size([*sources.opening, *sources.for_task])

    kept = _kept(earlier, min(free, share) if small else free, material.started_at)
    if earlier and not kept and free > _LEAST_OF_A_TURN:
        # It is what the seat answers, so it may pass the share, and is cut rather than dropped.
        kept = [window.cut_to(earlier[-1], free)]
        left_out += [] if kept == earlier[-1:] else [f"the middle of {earlier[-1].ref}"]
    dropped = earlier[: len(earlier) - len(kept)]
    for kind, noun in (("earlier", "earlier turn"), ("check", "earlier run")):
        if ids := [part.ref for part in dropped if part.kind == kind]:
            left_out.append(f"{count_of(len(ids), noun)}, up to {ids[-1]}")

    user = (
        *_stable([question, *sources.opening, *images.parts]),
        *kept,
        *sources.for_task,
        *material.results,
        *notes,
        *material.task,
    )
    system = [Message("system", tuple(material.system))] if material.system else []
    prompt = Prompt(messages=[*system, Message("user", user)])
    prompt, cuts = window.shrink(prompt, limit + len(kept) + len(notes) + 8)
    shown = (
        *(source.name for source in material.sources),
        *(part.ref for part in (*kept, *material.results)),
        *(note.id for note in material.notes),
    )
    return Fitted(prompt, shown, (*left_out, *cuts))


def _kept(earlier: list[Part], free: int, started_at: str) -> list[Part]:
    """The newest turns. Once they no longer all fit, half the room is cleared, to be filled by appending."""
    needs = list(accumulate(size([turn]) for turn in reversed(earlier)))
    count = fitting = sum(need <= free for need in needs)
    if fitting < len(earlier):
        newest = [turn.ref for turn in reversed(earlier)][:fitting]
        half = max(sum(need <= free // 2 for need in needs), min(fitting, FEWEST_AFTER_DROP))
        count = newest.index(started_at) + 1 if started_at in newest else half
    kept = earlier[len(earlier) - count :]
    # A cache mark costs money, so it goes only where the next prompt has room to append.
    return _stable(kept) if kept and needs[count - 1] + _TURNS_BETWEEN * needs[0] <= free else kept


def _stable(parts: list[Part]) -> list[Part]:
    return [*parts[:-1], replace(parts[-1], stable=True)]
