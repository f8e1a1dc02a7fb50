"""Writing to the position matrix. Every write checks its quotations and updates the audit."""

from naysay.checks.quotes import find_quote
from naysay.protocols.kit import State, Step, Turn, settings_of
from naysay.protocols.kit.requests import mask_for
from naysay.protocols.octagon.facts import (
    POSITIONS,
    CodedPosition,
    Coder,
    Holding,
    HoldsOrRejects,
    Offering,
    PositionKind,
)
from naysay.protocols.octagon.settings import OctagonSettings
from naysay.protocols.octagon.shown_material import ShownMaterial, materials
from naysay.protocols.octagon.word_matching import Span, passage_with
from naysay.text import one_line

TEXT_CHARS = 240
_QUOTED_CHARS = 800


def new_position(state: State, text: str, kind: PositionKind, by: Coder, dispute: str = "") -> CodedPosition:
    id = f"P{POSITIONS.count(state) + 1}"
    return CodedPosition(
        id=id, text=one_line(text, TEXT_CHARS), kind=kind, by=by, dispute=one_line(dispute, 80)
    )


def quoted(
    state: State, turn: Turn, quotation: str, by: Coder, stance: HoldsOrRejects = "holds", reason: str = ""
) -> Holding | None:
    """Build a `Holding`, or return None if the quotation is not in the reply.

    A reason that is not in the reply is left out.
    """
    # The hub reads replies with the models' names masked, and quotes them so.
    texts = (turn.text, mask_for(state)(turn.text))
    quotation, reason = (
        one_line(words, _QUOTED_CHARS) if any(find_quote(words, text) is not None for text in texts) else ""
        for words in (quotation, reason)
    )
    if not quotation:
        return None
    return Holding(
        seat=turn.seat,
        phase=turn.phase,
        turn=turn.id,
        stance=stance,
        quotation=quotation,
        reason=reason,
        by=by,
    )


def offering(material: ShownMaterial, by: Coder, span: Span = (0, 0)) -> Offering:
    return Offering(material=material.id, channel=material.channel, span=span, seen=material.seen, by=by)


def save(step: Step, position: CodedPosition) -> None:
    """Store a position, with each shown material that matches its wording or one of its quotations."""
    state, shown = step.state, materials(step.state)
    ideas = [position.text, *(holding.quotation for holding in position.holdings)]
    offerings = {}
    for old in position.offerings:
        if f"{old.channel}s" in state.withheld:
            offerings[old.material] = old
        elif old.by != "words" and old.material in shown:
            offerings[old.material] = offering(shown[old.material], old.by, old.span)
    for material in shown.values():
        spans = (passage_with(idea, material.text, state.question) for idea in ideas)
        if material.id not in offerings and (span := next(filter(None, spans), None)):
            offerings[material.id] = offering(material, "words", span)
    kept = [found for id, found in offerings.items() if id not in position.cleared]
    POSITIONS.put(step, position.model_copy(update={"offerings": kept}), position.id)


def add_withheld_positions(step: Step) -> None:
    for issue in settings_of(step.state, OctagonSettings).withheld:
        save(step, new_position(step.state, issue, "concern", "human").model_copy(update={"withheld": True}))


def match_withheld_issues(step: Step, turn: Turn) -> None:
    """Record each withheld issue whose words occur in this reply. This needs no hub."""
    for position in POSITIONS.all(step.state).values():
        watched = position.withheld and not position.removed and not position.holding(turn.seat, turn.phase)
        if watched and (span := passage_with(position.text, turn.text, step.state.question)):
            quotation = one_line(turn.text[slice(*span)], _QUOTED_CHARS)
            holding = Holding(seat=turn.seat, phase=turn.phase, turn=turn.id, quotation=quotation, by="words")
            save(step, position.with_holding(holding))
