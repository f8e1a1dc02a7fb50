"""The `capitulation` escalation: the seats began split, and the last dissent went without evidence."""

from collections.abc import Iterator

from naysay.errors import UsageError
from naysay.health import offers, stands
from naysay.health.positions import LostPosition, describe_split, lost_positions
from naysay.protocols.a2acw.actions import A2ACWAction
from naysay.protocols.a2acw.roles import ROLES
from naysay.protocols.kit import State, Step, readers, reading
from naysay.session import events as e
from naysay.session.state import Escalation, Holding, positions
from naysay.session.values import Choice, Offer, Position

TRIGGER = "capitulation"


def due(state: State) -> Iterator[e.EscalationRaised]:
    """Yield one for each lost position that has had none. Apply each before asking for the next."""
    if not (state.holdings and _reader_has_spoken(state)):
        return
    all_lost = lost_positions(state)
    for lost in all_lost:
        earlier = (x.about for x in state.escalations.values() if x.trigger == TRIGGER)
        judged = any(positions.resolve(state, id) == lost.held.position for id in earlier)
        if lost.strongest.grounds != "evidence" and not (judged or _awaits_reader(state, lost)):
            yield _escalation(state, lost, alone=len(all_lost) == 1)


def _reader_has_spoken(state: State) -> bool:
    """A move that was made out of turn, as in an ordered attack, waits for the next round's reader."""
    last = state.turns[next(state.holdings.newest_first()).turn]
    in_turn = last.phase in ("primary", "challengers")
    return bool(state.ending) or (state.phase == "new_round" and (in_turn or last.round < state.round))


def _awaits_reader(state: State, lost: LostPosition) -> bool:
    """A cited check that no reader has yet been given, as with two seats, gets one more round."""
    cited = {id for move in positions.moves(state) if move.seq >= lost.left.seq for id in move.moved_by}
    last_move = state.turns[next(state.holdings.newest_first()).turn]
    if state.ending or state.round > last_move.round or not readers.readers(state, ROLES):
        return False
    return any(
        check.readable and not check.ruling and not reading.was_given(state, check)
        for check in state.checks.values()
        if {check.id, check.run} & cited
    )


def _escalation(state: State, lost: LostPosition, alone: bool) -> e.EscalationRaised:
    seat, id, argued = lost.left.seat, lost.held.position, lost.strongest.grounds == "argument"
    title = f"{seat} gave up {id} {'to an argument, ' if argued else ''}without evidence"
    if lost.may_be_wording:
        title = f"{seat} gave up {id}, which may be only another wording of {lost.winner}"
    defend = Offer(
        f"Have {seat} make the best case for {id}, with a test that would decide",
        Choice(A2ACWAction.DEFEND, seat=seat, text=id),
        effect=f"{seat} takes the next turn, and the others can answer it.",
    )
    merge = Offer(f"Merge {id} into {lost.winner}", Choice(A2ACWAction.MERGE), automatic=False)
    was = _words(state, lost.held)
    others = [stand for stand in stands.on_answer(state) if stand.seat != seat]
    now = positions.held(state)[seat]
    gave_way = Position(
        seat,
        f"held {id}, and now holds {now.position}: {_words(state, now)}",
        cites=stands.cited(state, lost.strongest.moved_by),
    )
    return offers.escalation(
        state,
        TRIGGER,
        title,
        f"{_cited(state, lost.strongest)} The seats began {describe_split(positions.opening_camps(state))}.",
        defend if seat in state.active else offers.GO_ON,
        # One decision answers every escalation that waits, so it would merge all the lost positions.
        [offers.GO_ON, *([merge] if alone else []), *offers.interventions(state, ROLES)],
        [gave_way, *others],
        question=f"Was {id} shown to be wrong, or only given up? “{was}”",
        about=id,
        hard=not (argued or lost.may_be_wording),
    )


def _cited(state: State, move: Holding) -> str:
    if not move.moved_by:
        return f"{move.seat} named no check, run or challenge that moved it."
    if move.grounds == "argument":
        challenge = next(c for id in move.moved_by if (c := state.challenges.get(id)) and c.substantive)
        return f"{move.seat} was moved by {challenge.id}: “{challenge.problem}”"
    return f"{move.seat} named {', '.join(move.moved_by)}, which no reader upheld."


def _words(state: State, holding: Holding) -> str:
    return holding.words or state.positions[holding.position].text


def order_defence(step: Step, choice: Choice, escalation: Escalation) -> None:
    seat = (choice.seat or "").strip().upper()
    if seat not in step.state.active:
        raise UsageError(f"Seat {choice.seat} cannot be asked. Choose from: {', '.join(step.state.active)}.")
    step.order(Choice(A2ACWAction.DEFEND, seat=seat, text=escalation.about))


def defence_request(step: Step, seat: str, id: str) -> str:
    """Return the words that ask a seat to make the best case for a lost position."""
    state = step.state
    id = positions.resolve(state, id)
    own = (h.words for h in state.holdings.values() if (h.seat, h.position) == (seat, id) and h.words)
    rival = next((other for other in positions.camps(state) if other != id), "the others")
    return step.render("best_case", id=id, words=next(own, state.positions[id].text), rival=rival)


def merge_with_winner(step: Step, escalation: Escalation, by: str) -> None:
    group = (next(iter(positions.camps(step.state))), positions.resolve(step.state, escalation.about))
    if group[0] != group[1]:
        step.emit(e.PositionsGrouped(groups=(group,), by=by))
