"""The part of a report that tells how the seats split and moved."""

from naysay.documents.model import Bullets, Document, Heading, Paragraph, Table
from naysay.health.positions import describe_grounds, summary
from naysay.session.state import State, positions
from naysay.text import one_line


def headline(state: State) -> Document:
    return [Paragraph(sentence, strong=True)] if (sentence := summary(state)) else []


def section(state: State) -> Document:
    blocks = [*_camps(state), *_moves(state)]
    if own := state.own_answer:
        when = "before any seat spoke" if own.first else "after the seats had begun"
        blocks.append(Paragraph(f"The moderator's own answer, noted {when}: {one_line(own.text, 600)}"))
    return [Heading("Positions"), *blocks] if blocks else []


def _camps(state: State) -> Document:
    if not state.holdings:
        return []
    opened, now = positions.opening_camps(state), positions.camps(state)
    if not positions.tracks_moves(state):
        rows = [(state.positions[id].text, ", ".join(seats)) for id, seats in opened.items()]
        return [Table(("Blind answer", "Given by"), rows)]
    table = Table(
        ("Position", "At first", "At the end" if state.over else "Now"),
        [
            (f"{p.id}: {p.text}", ", ".join(opened.get(p.id, "–")), ", ".join(now.get(p.id, "–")))
            for p in positions.live(state)
        ],
    )
    merged = [
        f"{p.id} (“{p.text}”) counts as {p.merged_into}, by the ruling of {describe_ruler(p.merged_by)}."
        for p in state.positions.values()
        if p.merged_into
    ]
    return [table, *([Bullets(merged)] if merged else [])]


def describe_ruler(by: str | None) -> str:
    return f"the {by}" if by and len(by) > 1 else f"seat {by}"


def _moves(state: State) -> Document:
    lines = [
        f"{move.seat} moved from {move.previous} to {move.position} in exchange {move.exchange} "
        f"({move.turn}), {describe_grounds(state, move)}."
        for move in positions.moves(state)
    ]
    return [Bullets(lines)] if lines else []
