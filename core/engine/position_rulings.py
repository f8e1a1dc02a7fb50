"""The moderator's rulings on positions, and their own answer."""

from naysay.engine.arguments import find, written
from naysay.errors import UsageError
from naysay.protocols.kit import Step
from naysay.session import events as e
from naysay.session.state import Holding, State, positions
from naysay.session.values import HUMAN, Choice


def merge(step: Step, position: str, into: str) -> None:
    state = step.state
    kept, merged = (
        positions.resolve(state, find(state.positions, "position", id).id) for id in (into, position)
    )
    if kept == merged:
        raise UsageError(f"They are one position already, {kept}.")
    step.emit(e.PositionsGrouped(groups=((kept, merged),), by=HUMAN))
    # A capitulation that waits is answered if its lost position turns out to be the one that won.
    held = positions.camps(state)
    waiting = (x for x in state.waiting_on if x.trigger == "capitulation")
    if ids := tuple(x.id for x in waiting if positions.resolve(state, x.about) in held):
        step.emit(e.EscalationDecided(ids=ids, choice=Choice("merge"), by="human"))


def split(step: Step, position: str, seat: str | None) -> None:
    """Give one seat's answer a position of its own or, with no seat, undo the merges."""
    state = step.state
    named = find(state.positions, "position", position).id
    id = positions.resolve(state, named)
    holdings = [holding for holding in state.holdings.values() if holding.position == id]
    if seat:
        return _split_seat(step, id, holdings, find(state.seats, "seat", seat).letter)
    merged = [p for p in state.positions.values() if p.merged_into == id and named in (id, p.id)]
    if not merged:
        raise UsageError(f"Nothing was merged into {id}. Name the seat to split off: {_seats(holdings)}.")
    for each in merged:
        turns = tuple(holding.turn for holding in holdings if holding.stated == each.id)
        step.emit(e.PositionSplit(id=each.id, text=each.text, turns=turns))
    return None


def _split_seat(step: Step, id: str, holdings: list[Holding], seat: str) -> None:
    state, own = step.state, [holding for holding in holdings if holding.seat == seat]
    if not own:
        raise UsageError(f"Seat {seat} never held {id}. These did: {_seats(holdings)}.")
    if len(own) == len(holdings):
        raise UsageError(f"Only {seat} has held {id}, so it is a position of its own already.")
    new = _former_id(state, own, holdings) or state.positions.next_id("P")
    text = next((holding.words for holding in own if holding.words), state.positions[id].text)
    step.emit(e.PositionSplit(id=new, text=text, turns=tuple(holding.turn for holding in own)))


def _former_id(state: State, own: list[Holding], holdings: list[Holding]) -> str | None:
    """Return the id that this seat's answer had before it was merged, if no other seat shared it."""
    id = own[0].stated
    shared = any(holding.stated == id for holding in holdings if holding not in own)
    return id if state.positions[id].merged_into and not shared else None


def _seats(holdings: list[Holding]) -> str:
    return ", ".join(sorted({holding.seat for holding in holdings}))


def note_own_answer(step: Step, text: str) -> None:
    step.emit(e.OwnAnswerNoted(text=written(text, "answer")))
