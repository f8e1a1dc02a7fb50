"""A2ACW's phases, in order. A round is the PRIMARY, the CHALLENGERs together, the OBSERVER, then the hub."""

from dataclasses import replace
from itertools import islice, takewhile

from naysay.health.gauge import challenged
from naysay.protocols.a2acw import (
    apply_record,
    blind_opening,
    capitulation,
    escalation_rules,
    position_grouping,
    requests,
    roles,
    visible_turns,
)
from naysay.protocols.a2acw.actions import A2ACWAction
from naysay.protocols.a2acw.review import audits, checklist, docket, first_read, fixes, merging, trial
from naysay.protocols.a2acw.roles import CHALLENGER, COORDINATOR, OBSERVER, PRIMARY
from naysay.protocols.a2acw.settings import settings
from naysay.protocols.kit import Step, Turn, reading
from naysay.session import events as e
from naysay.session.actions import CommonAction
from naysay.session.values import ENDED, Choice


def opening(step: Step) -> None:
    if settings(step.state).review:
        waits = first_read.ask(step) or merging.ask(step) or checklist.offer(step)
    else:
        waits = docket.prepare(step) or blind_opening.ask(step) or position_grouping.ask(step)
    if not waits:
        audits.offer(step)
        step.goto("new_round")


def new_round(step: Step) -> None:
    """Start the next round. No seat is asked yet, so a note typed during a hold reaches the first prompt."""
    state = step.state
    if settings(state).review:
        trial.begin_round(step)
        return
    failed = [turn for turn in visible_turns.this_round(state, "primary") if not turn.ok]
    if state.round == 0:
        roles.seat_dissenters(step)
    step.goto("primary", state.round + 1)
    if failed:
        roles.rotate(step, f"{failed[0].seat}'s turn as PRIMARY was {failed[0].outcome}")
    elif roles.rounds_left(state) <= 0:
        roles.rotate(step, "in turn")


def primary(step: Step) -> None:
    if step.take_order(CommonAction.ROTATE):
        roles.rotate(step, "on command")
    roles.fill(step, "the seats changed")
    about = ""
    if not settings(step.state).review:
        docket.choose_focus(step)
    elif claim := docket.focus(step.state):
        about = claim.id
    else:
        # The moderator settled it while the round was held.
        step.goto("new_round")
        return
    _mark_quiet_seats(step)
    requests.exchange(step, roles.holders(step.state, PRIMARY)[0], PRIMARY, "primary", about)
    step.goto("challengers")


def challengers(step: Step) -> None:
    state = step.state
    if not all(turn.ok for turn in visible_turns.this_round(state, "primary")):
        return step.goto("new_round")
    if settings(state).review and not docket.focus(state):
        # The PRIMARY gave the claim up, so only its checks are left to read.
        return step.goto("observer")
    limit = state.settings.max_exchanges
    for seat in roles.holders(state, CHALLENGER)[: limit and limit - state.exchange]:
        requests.exchange(step, seat, CHALLENGER, "challengers")
    return step.goto("observer")


def observer(step: Step) -> None:
    for seat in roles.holders(step.state, OBSERVER):
        requests.observation(step, seat)
    step.goto("hub")


def hub(step: Step) -> None:
    if step.state.hub and step.state.hub.active:
        requests.hub_questions(step)
    step.goto("grouping" if position_grouping.is_due(step.state) else "new_round")


def grouping(step: Step) -> None:
    position_grouping.ask(step)
    step.goto("new_round")


def ask_out_of_turn(step: Step) -> bool:
    """Request any pending attack, defence, deadlock ruling or audit. Return whether one was requested."""
    state = step.state
    apply_record.leave_unanswered_open(step)
    _reassign_failed_attack(step)
    for id, order in list(state.orders.items()):
        if order.action == CommonAction.ATTACK and order.seat in state.active:
            role = PRIMARY if state.seats[order.seat].role == PRIMARY else CHALLENGER
            requests.exchange(step, order.seat, role, "attack", order.claim or "")
            return True
        if order.action == CommonAction.ATTACK:
            step.emit(e.OrderTaken(id=id))
    while defence := step.take_order(A2ACWAction.DEFEND):
        if defence.seat in state.active:
            role = PRIMARY if state.seats[defence.seat].role == PRIMARY else CHALLENGER
            request = capitulation.defence_request(step, defence.seat, defence.text or "")
            requests.exchange(step, defence.seat, role, "defence", defence.text or "", order=request)
            return True
    for dispute in escalation_rules.deadlocks(state):
        for seat in roles.holders(state, COORDINATOR):
            if escalation_rules.awaits_proposal(state, dispute):
                requests.proposal(step, seat, dispute)
                return True
    return audits.run_next(step)


def _reassign_failed_attack(step: Step) -> None:
    """Give a failed attack to another seat, trying each seat once."""
    state = step.state
    failed = list(takewhile(lambda t: t.phase == "attack" and not t.ok, state.turns.newest_first()))
    if not failed or failed[0].outcome == "stopped":
        return
    target = state.claims.get(failed[0].about) or state.turns[failed[0].about]
    spent = {target.seat, *(turn.seat for turn in failed)}
    if seat := next((letter for letter in state.active if letter not in spent), None):
        step.order(Choice(CommonAction.ATTACK, seat=seat, claim=target.id))


def closing(step: Step) -> None:
    state = step.state
    apply_record.leave_unanswered_open(step)
    speakers = roles.holders(state, PRIMARY) or state.active
    closed = bool(state.batch) and _has_closed(state.last_asked[0])
    if not closed and reading.ask_last(step):
        return
    if closed or not (speakers and state.exchanges):
        _note_capitulations(step)
        step.finish()
    elif settings(state).review:
        fixes.ask(step, speakers[0])
    elif not position_grouping.ask(step):
        requests.closing(step, speakers[0])


def _note_capitulations(step: Step) -> None:
    """Leave the last round's notes. One that would have stopped the session is `due` in the result."""
    for raised in capitulation.due(step.state):
        if not (raised.hard and step.state.settings.health == "enforce"):
            step.emit(replace(raised, hard=False, offers=()))


def _has_closed(last: Turn) -> bool:
    """Return whether the closing turn was attempted. One that was stopped before any call was not."""
    return last.phase == "closing" and (bool(last.calls) or last.reason != ENDED)


def _mark_quiet_seats(step: Step) -> None:
    """Mark and nudge each seat that has stopped challenging, even if other seats still do."""
    state, many = step.state, settings(step.state).nudge_alone_after
    for seat in [seat for seat in state.roster if seat.active]:
        exchanges = (state.turns[id] for id in reversed(state.exchanges))
        turns = list(islice((t for t in exchanges if (t.seat, t.role) == (seat.letter, CHALLENGER)), many))
        quiet = len(turns) == many and not any(challenged(state, turn) for turn in turns)
        if quiet != seat.marked:
            step.emit(e.SeatMarked(letter=seat.letter, marked=quiet))
        if quiet and seat.role == CHALLENGER and not (seat.nudge_due or any(turn.nudged for turn in turns)):
            step.emit(e.Nudged(seats=(seat.letter,), alone=True))
