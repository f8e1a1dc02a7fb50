"""What happens between requests: results are read, rules run, and the protocol takes its next step."""

from naysay.health import escalation_rules, offers
from naysay.protocols.kit import Step, reading
from naysay.session import events as e
from naysay.session.state import State, Turn
from naysay.session.values import Fault

FAILURES_IN_A_ROW = 3
LIMIT_REACHED = "the limit of exchanges was reached"
# Faults that bench a seat at once.
_FINAL = ("key", "quota", "model", "network")
# If the seat worked before, the user is asked to mend these, so that the session does not go on without it.
_LOST = ("key", "network")


def read_results(step: Step) -> None:
    state = step.state
    if not state.unread:
        return
    turns = [turn for turn in state.last_asked if turn.id in state.unread]
    checks = sorted((state.checks[id] for id in state.unread if id in state.checks), key=lambda c: c.seq)
    step.emit(e.ResultsRead())
    for turn in turns:
        if turn.ok:
            if turn.content:
                step.emit(e.ExchangeCounted(turn=turn.id))
            reading.apply_rulings(step, turn)
            if not reading.is_alone(turn):
                step.protocol.read(step, state.turns[turn.id])
            step.measure()
    for check in checks:
        step.protocol.read_check(step, check)
    step.measure()
    if not state.ending:
        lost = [turn.seat for turn in turns if not turn.ok and _bench(step, turn)]
        if lost and len(state.active) >= step.protocol.min_seats:
            title = f"Lost the key or the connection of {', '.join(lost)}"
            step.fail(title, "Mend it and try again, or go on without.", [offers.GO_ON])


def _bench(step: Step, turn: Turn) -> bool:
    """Bench the seat if this turn calls for it, and say whether a seat that worked before was lost."""
    state = step.state
    seat, fault = state.seats[turn.seat], _last_fault(state, turn)
    if seat.benched:
        return False
    if fault and fault.kind in _FINAL:
        step.emit(e.SeatBenched(letter=seat.letter, reason=fault.message))
        earlier = (t for t in state.turns.values() if (t.seat, t.model) == (turn.seat, turn.model))
        return fault.kind in _LOST and any(t.ok for t in earlier)
    if seat.failures >= FAILURES_IN_A_ROW:
        reason = f"{seat.failures} turns in a row gave no usable reply ({turn.outcome}: {turn.reason})"
        step.emit(e.SeatBenched(letter=seat.letter, reason=reason))
    return False


def _last_fault(state: State, turn: Turn) -> Fault | None:
    reply = state.calls[turn.calls[-1]].reply if turn.calls else None
    return reply.fault if reply and turn.outcome == "failed" else None


def apply_rules(step: Step) -> None:
    state = step.state
    if state.busy or state.blocking or state.over or state.ending:
        return
    limit = state.settings.max_exchanges
    if limit and state.exchange >= limit:
        step.emit(e.EndOrdered(reason=LIMIT_REACHED))
    elif len(state.active) < step.protocol.min_seats and not state.start.imported_from:
        step.fail(f"{len(state.active)} of {len(state.roster)} seats can answer")
    else:
        for event in escalation_rules.due(state, step.protocol.roles):
            step.emit(event)
        step.protocol.rules(step)


def advance(step: Step) -> None:
    step.emit(e.StepTaken())
    if step.state.ending is None:
        step.protocol.advance(step)
    elif step.state.ending.at_once:
        step.finish()
    else:
        step.protocol.close(step)


def refresh_result(step: Step) -> None:
    """Record the result again if a ruling or a check after the end has changed it."""
    state = step.state
    if step.commit and state.over and (result := step.protocol.result(state)) != state.result:
        step.emit(e.ResultRecorded(result=result))
