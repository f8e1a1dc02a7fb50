"""Finding ids such as C3 in text, and what each refers to."""

import re
from typing import NamedTuple

from rich.text import Text

from naysay.session.state import State, positions
from naysay.session.values import HUMAN
from naysay.tui.framework.lines import link
from naysay.tui.labels import seat_style

# An ellipsis may have cut off some of the digits.
ID = re.compile(r"\b[A-Z]\d+\b(?!…|\.\d)", re.ASCII)


class Referent(NamedTuple):
    kind: str
    # The seat that made it, if one did.
    seat: str = ""

    @property
    def style(self) -> str:
        return seat_style(self.seat) if self.seat else "accent"


def look_up(state: State, id: str) -> Referent | None:
    for kind, items in (
        ("claim", state.claims),
        ("challenge", state.challenges),
        ("run", state.tool_calls),
        ("turn", state.turns),
        ("ambiguity", state.forks),
    ):
        if id in items:
            return Referent(kind, _seat(state, items[id].seat))
    if id in state.checks:
        return Referent("check", _seat(state, state.checks[id].by))
    if id in state.questions:
        return Referent("question", _seat(state, state.questions[id].asker))
    # Where moves are not tracked no seat is told of positions, and a panel's P1 is a part of its answer.
    if id in state.positions and positions.tracks_moves(state):
        return Referent("position")
    return None


def _seat(state: State, name: str) -> str:
    return name if name in state.seats or name == HUMAN else ""


def with_links(state: State, text: Text, unless: str = "") -> Text:
    """Give each id in the text its author's colour, and make a click on it open what it refers to."""
    linked = text[:0]
    at = 0
    for match in ID.finditer(text.plain):
        if match[0] != unless and (found := look_up(state, match[0])):
            id = text[match.start() : match.end()]
            id.stylize(found.style)
            id.stylize("underline")
            linked.append_text(text[at : match.start()]).append_text(link(id, "open", match[0]))
            at = match.end()
    return linked.append_text(text[at:])
