"""The hub's coding. It comes after `cross`, so no position and no withheld issue can colour a synthesis.

Round by round the hub lists the new positions and then codes each reply against the list, which keeps one
name for one idea. Then it codes each seat's criteria and honesty marks, and last it reads what the seats
were shown, for the audit.

Asked for a quotation, a small model copies the list or makes one up. So it picks from the reply's sentences.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from naysay.checks.quotes import find_quote
from naysay.protocols.kit import Record, State, Step, Turn
from naysay.protocols.kit.requests import mask_for
from naysay.protocols.kit.window import is_small
from naysay.protocols.octagon import commitment_coding, matrix
from naysay.protocols.octagon.facts import (
    CODED,
    CODING_RUN,
    POSITIONS,
    Coded,
    CodedPosition,
    CodingRun,
    PositionKind,
    positions,
)
from naysay.protocols.octagon.records import MaterialCoding, PositionList, ReplyCoding
from naysay.protocols.octagon.rounds import CODING, PHASES, asked, replies
from naysay.protocols.octagon.shown_material import ShownMaterial, materials
from naysay.protocols.octagon.word_matching import could_show, passage_at, passage_with, sentences_by_likeness
from naysay.session.values import HUB
from naysay.text import words

PHASE = CODING
_STAGES = (("registration", "round1"), ("round2",), ("round3",), ("cross",))
_SMALL_LIST, _SENTENCES_OFFERED = 10, 12
_PICKABLE = re.compile(r'[^"\\]{1,200}')

# What to ask the hub, by the turn's `about`.
Batch = dict[str, Callable[[str], None]]


def begin(step: Step) -> None:
    CODING_RUN.put(step, CodingRun(since=step.state.seq))
    step.goto(PHASE)


def is_done(step: Step) -> bool:
    """Ask the hub for the next batch of coding, and return whether none is left.

    What the hub fails to code stays uncoded, and the result says so.
    """
    state, run = step.state, CODING_RUN.get(step.state)
    if not (run and state.hub and state.hub.active):
        return True
    unanswered = commitment_coding.due(state)
    tried = {
        turn.about
        for turn in asked(state, PHASE)
        if (turn.ok and turn.about not in unanswered) or turn.seq > run.since
    }
    for batch in _batches(step):
        if due := [about for about in batch if about not in tried]:
            for about in due:
                batch[about](about)
            return False
    return True


def uncoded(state: State) -> list[Turn]:
    return [turn for phase in PHASES for turn in replies(state, phase) if not CODED.get(state, turn.id)]


def unaudited(state: State) -> list[ShownMaterial]:
    return [
        material for material in materials(state).values() if not CODED.get(state, f"shown {material.id}")
    ]


def _batches(step: Step) -> Iterator[Batch]:
    state = step.state
    for stage in _STAGES:
        if turns := [turn for phase in stage for turn in replies(state, phase)]:
            if not _hub_picks_sentences(state) or _unlisted_sentences(state, turns):
                yield {f"list {stage[-1]} up to {turns[-1].id}": partial(_ask_for_list, step, turns)}
            yield {turn.id: partial(_ask_of_reply, step, turn) for turn in turns}
    yield {
        about: partial(commitment_coding.ask, step, author)
        for about, author in commitment_coding.due(state).items()
    }
    if positions(state):
        yield {
            f"shown {id}": partial(_ask_of_material, step, shown) for id, shown in materials(state).items()
        }


def _listed(state: State) -> list[CodedPosition]:
    return [position for position in POSITIONS.all(state).values() if not position.removed]


def _hub_picks_sentences(state: State) -> bool:
    """Whether the hub must pick quotations from a list: it is small, and its record follows a schema."""
    spec = state.seats[HUB].spec
    return is_small(spec) and spec.record == "followup"


def _sentences(state: State, turns: list[Turn], like: str) -> list[str]:
    """Return the sentences that a small hub may pick from, the most similar to `like` first."""
    if not _hub_picks_sentences(state):
        return []
    found = sentences_by_likeness(like, {turn.id: mask_for(state)(turn.text) for turn in turns})
    return list(dict.fromkeys(text for _, text in found if _PICKABLE.fullmatch(text)))


def _ask(
    step: Step, template: str, record: type[Record], about: str, picks: Sequence[str] = (), **values: Any
) -> None:
    state = step.state
    small = is_small(state.seats[HUB].spec)
    listed = _listed(state)
    if small:
        listed = sorted(listed, key=lambda p: (not p.withheld, not p.holdings))[:_SMALL_LIST]
    ids = [position.id for position in listed]
    picked = dict.fromkeys(("positions.text", "taken.quotation"), picks[:_SENTENCES_OFFERED]) if picks else {}
    step.ask(
        HUB,
        template,
        record,
        prose=False,
        origin="audit",
        about=about,
        ids={"taken.position": ids, "offered.position": ids} | picked,
        omit=("positions.dispute", "taken.reason", *(["unlisted"] if picks and ids else [])) if small else (),
        with_sources=False,
        with_notes=False,
        listed=[position.model_dump(include={"id", "text", "dispute"}) for position in listed],
        picks=bool(picks),
        **values,
    )


def _unlisted_sentences(state: State, turns: list[Turn]) -> list[str]:
    known = [position.text for position in _listed(state)]
    sentences = _sentences(state, [turn for turn in turns if turn.phase != "registration"], state.question)

    def alike(one: str, other: str) -> bool:
        return bool(passage_with(one, other, state.question) or passage_with(other, one, state.question))

    return [text for text in sentences if not any(alike(text, idea) for idea in known)]


def _ask_for_list(step: Step, turns: list[Turn], about: str) -> None:
    picks = _unlisted_sentences(step.state, turns)
    _ask(step, "list_positions", PositionList, about, picks, replies=[turn.text for turn in turns])


def _ask_of_reply(step: Step, turn: Turn, about: str) -> None:
    sentences = _sentences(step.state, [turn], " ".join(known.text for known in _listed(step.state)))
    _ask(step, "code_reply", ReplyCoding, about, sentences, reply=turn.text, shown=[turn.id])


def _ask_of_material(step: Step, material: ShownMaterial, about: str) -> None:
    # In a block of its own kind, a note or a source is left out of an export that withholds them.
    tag = material.channel if material.channel in ("note", "source") else "peer"
    _ask(step, "code_material", MaterialCoding, about, tag=tag, text=material.text)


def read(step: Step, turn: Turn) -> None:
    state = step.state
    if turn.about in state.turns:
        found = list(_read_reply(step, state.turns[turn.about], step.record(turn, ReplyCoding)))
    elif material := materials(state).get(turn.about.removeprefix("shown ")):
        found = list(_read_material(step, material, step.record(turn, MaterialCoding)))
    else:
        for listed in step.record(turn, PositionList).positions:
            if words(listed.text):
                position = _position(state, listed.text, listed.kind, listed.dispute)
                matrix.save(
                    step, _with_its_authors(state, position) if _hub_picks_sentences(state) else position
                )
        return
    CODED.put(step, Coded(misquotations=found.count(False)), turn.about)


def _with_its_authors(state: State, position: CodedPosition) -> CodedPosition:
    """Add a holding for each seat whose reply contains the picked sentence."""
    for reply in (turn for phase in PHASES for turn in replies(state, phase)):
        wrote = position.text in _sentences(state, [reply], "") and not position.holding(
            reply.seat, reply.phase
        )
        if wrote and (holding := matrix.quoted(state, reply, position.text, "hub")):
            position = position.with_holding(holding)
    return position


def _read_reply(step: Step, reply: Turn, coding: ReplyCoding) -> Iterator[bool]:
    """Apply the hub's coding of a reply. Yield, for each entry, whether its quotation was valid."""
    state = step.state
    for taken in coding.taken:
        position = _current(state, taken.position)
        holding = matrix.quoted(state, reply, taken.quotation, "hub", taken.stance, taken.reason)
        if position and _hub_picks_sentences(state):
            # A picked sentence is always in the reply, so that alone is no check.
            fits = could_show(taken.quotation, position.text, taken.stance == "rejects", state.question)
            holding = holding if fits else None
        yield holding is not None
        standing = position.holding(reply.seat, reply.phase) if position else None
        if position and holding and not (standing and standing.by == "human"):
            matrix.save(step, position.with_holding(holding))
    for unlisted in coding.unlisted:
        holding = matrix.quoted(state, reply, unlisted.quotation, "hub")
        yield holding is not None
        if holding and words(unlisted.text):
            position = _position(state, unlisted.text, unlisted.kind)
            if not position.holding(reply.seat, reply.phase):
                matrix.save(step, position.with_holding(holding))


def _read_material(step: Step, material: ShownMaterial, coding: MaterialCoding) -> Iterator[bool]:
    for offered in coding.offered:
        position, at = _current(step.state, offered.position), find_quote(offered.quotation, material.text)
        yield at is not None
        if position and at is not None:
            found = matrix.offering(material, "hub", passage_at(at, material.text))
            matrix.save(step, position.model_copy(update={"offerings": [found, *position.offerings]}))


def _position(state: State, text: str, kind: PositionKind, dispute: str = "") -> CodedPosition:
    """The position that has these words, or a new one."""
    new = matrix.new_position(state, text, kind, "hub", dispute)
    same = (
        _current(state, id) for id, old in POSITIONS.all(state).items() if words(old.text) == words(new.text)
    )
    return next(filter(None, same), new)


def _current(state: State, id: str) -> CodedPosition | None:
    """Look up a position, following any merge. Return None if the human has removed it."""
    position = POSITIONS.get(state, id.strip().upper())
    if position and position.merged_into:
        return _current(state, position.merged_into)
    return position if position and not position.removed else None
