"""Show an exchange's seat the positions, and log the one that it then takes."""

import re
from itertools import islice

from naysay.protocols.a2acw import blind_opening, visible_turns
from naysay.protocols.a2acw.position_records import PositionUpdate
from naysay.protocols.kit import State, Step, Turn
from naysay.protocols.kit.positions import matching, take_position
from naysay.session.state import positions
from naysay.text import one_line

FIELDS = tuple(PositionUpdate.model_fields)

_POSITIONS_SHOWN, _GROUNDS_SHOWN = 12, 6
# "P2", "position p2: no effect" or "no effect (P2)". A bare number is an answer, and never an id.
_POSITION_ID = re.compile(
    r"\W*(?:position\W*(?:P-?)?|P-?)(\d{1,6})\W*?(?:$|[:,(=–—“\"-].*)|.*[(\[]P(\d{1,6})[)\]]\W*",
    re.IGNORECASE,
)
_NO_ANSWER = re.compile(r"\W*(?:unchanged|(?:the )?same(?: as before)?|n/a|null)?\W*", re.IGNORECASE)
_CITED_ID = re.compile(r"(?<![^\W_])([KUX])[-_ #]?0*(\d{1,9})(?![^\W_])", re.IGNORECASE)


def prompt_section(step: Step, seat: str, can_cite: bool) -> str:
    """List the positions, and the latest checks and challenges that a change of position could cite."""
    state = step.state
    camps = positions.camps(state)
    given_up = [position.id for position in positions.live(state) if position.id not in camps]
    lines = [
        f"{id} (held by {', '.join(camps.get(id, ['nobody']))}): {state.positions[id].text}"
        for id in [*sorted(camps, key=list(state.positions).index), *given_up[::-1]][:_POSITIONS_SHOWN]
    ]
    checks = islice((c for c in visible_turns.recent(state.checks) if c.claim and c.result), _GROUNDS_SHOWN)
    challenges = islice((c for c in visible_turns.recent(state.challenges) if c.substantive), _GROUNDS_SHOWN)
    own = positions.held(state).get(seat)
    return step.render(
        "positions",
        positions="\n".join(lines),
        can_cite=can_cite,
        own=own and own.position,
        citable=[
            *(f"{check.id} (a check of {check.claim})" for check in list(checks)[::-1]),
            *(f"{c.id} (by {c.seat}, against {c.target})" for c in list(challenges)[::-1]),
        ],
        small=visible_turns.is_small(state, seat),
    )


def read(step: Step, turn: Turn) -> None:
    """Log the position in an exchange's record. A seat that names none keeps the one it had."""
    state = step.state
    if not blind_opening.has_positions(state):
        return
    record = step.record(turn, PositionUpdate)
    words, cited = one_line(record.position, blind_opening.MAX_POSITION_CHARS), _cited(state, record.moved_by)
    named = _POSITION_ID.fullmatch(words)
    if named and (id := f"P{int(named[1] or named[2])}") in state.positions:
        take_position(step, turn, "", id=id, moved_by=cited)
    elif words and (not (named or _NO_ANSWER.fullmatch(words)) or matching(state, words)):
        take_position(step, turn, words, moved_by=cited)


def _cited(state: State, moved_by: str) -> tuple[str, ...]:
    """Return the checks, runs and challenges that `moved_by` names. They must exist already."""
    ids = dict.fromkeys(f"{letter.upper()}{number}" for letter, number in _CITED_ID.findall(moved_by[:2000]))
    return tuple(id for id in ids if id in state.checks or id in state.tool_calls or id in state.challenges)
