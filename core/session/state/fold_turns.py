"""What events do to turns, calls and the ledger."""

from dataclasses import replace

from naysay.config.backends import backend_of
from naysay.session import events as e
from naysay.session.state.items import Call, Spend, Stream, Turn
from naysay.session.state.rules import Rules, without
from naysay.session.state.state import State
from naysay.session.values import FOLLOW_UP, Reply, Usage

RULES = rule = Rules()
_WITHOUT: dict[str, object] = {"tools": (), "images": False, "temperature": None, "effort": None}


@rule
def _turn_requested(state: State, event: e.TurnRequested) -> None:
    seat = state.seats[event.seat]
    state.turns[event.id] = Turn(
        **vars(event),
        seq=state.seq,
        at=state.at,
        round=state.round,
        follow_up=state.over and event.phase == FOLLOW_UP and event.about in state.notes,
        model=seat.spec.model,
        ledger=Spend(metered=not state.start.imported_from),
    )
    state.seats[event.seat] = replace(seat, last_turn=event.id, nudge_due=seat.nudge_due and not event.nudged)
    state.streams[event.id] = Stream()
    if state.turns[event.id].follow_up:
        # The protocol has finished, and its last turns stay its last.
        state.notes[event.about] = replace(state.notes[event.about], queued=False)
        return
    state.batch = (*state.batch, event.id) if state.batch_step == state.steps else (event.id,)
    state.batch_step = state.steps


@rule
def _call_started(state: State, event: e.CallStarted) -> None:
    turn = state.turns[event.turn]
    state.calls[event.id] = Call(**vars(event), seq=state.seq, at=state.at, seat=turn.seat)
    state.open_calls += (event.id,)
    model = turn.model if event.purpose == "embedding" else event.model
    left_out = (*without(turn.left_out, *event.left_out), *event.left_out)
    state.turns[turn.id] = replace(
        turn, calls=(*turn.calls, event.id), retry_at=None, reason="", model=model, left_out=left_out
    )
    if event.purpose == "prose":
        # A retry replaces the text.
        state.streams[turn.id] = Stream()


@rule
def _text_streamed(state: State, event: e.TextStreamed) -> None:
    text, reasoning = state.streams[event.turn]
    state.streams[event.turn] = Stream(text + event.text, reasoning + event.reasoning)


@rule
def _call_ended(state: State, event: e.CallEnded) -> None:
    call = replace(
        state.calls[event.id],
        reply=event.reply,
        seconds=event.seconds,
        first_text_seconds=event.first_text_seconds,
    )
    state.calls[call.id] = call
    state.open_calls = without(state.open_calls, call.id)
    turn, seat = state.turns[call.turn], state.seats[call.seat]
    state.ledger = _charged(state.ledger, call, event.reply)
    dropped = event.reply.dropped
    # The seat does without them from now on, and a report's methods do not state what was never sent.
    spec = seat.spec.model_copy(update={name: _WITHOUT[name] for name in dropped}) if dropped else seat.spec
    state.seats[call.seat] = replace(seat, spec=spec, ledger=_charged(seat.ledger, call, event.reply))
    state.turns[turn.id] = replace(
        turn,
        ledger=_charged(turn.ledger, call, event.reply),
        dropped=(*without(turn.dropped, *dropped), *dropped),
    )
    if call.purpose == "prose" and turn.id in state.streams:
        state.streams[turn.id] = Stream(event.reply.text, event.reply.reasoning)


def _charged(ledger: Spend, call: Call, reply: Reply) -> Spend:
    usage = reply.usage or Usage()
    unknown = reply.cost_usd is None
    whole = reply.ending in ("stop", "length", "refused")
    # An agent makes calls of its own, so one that broke off with no price may have cost anything.
    unpriced = whole or (call.worst_usd is None and backend_of(call.model.partition("/")[0]).agent)
    return Spend(
        calls=ledger.calls + 1,
        input_tokens=ledger.input_tokens + usage.input_tokens,
        output_tokens=ledger.output_tokens + usage.output_tokens,
        known_usd=ledger.known_usd + (reply.cost_usd or 0.0),
        # An attempt that was turned away is free at any price, so it shows no price to be known.
        priced_calls=ledger.priced_calls
        + (not unknown and (whole or bool(reply.cost_usd) or call.worst_usd is not None)),
        unpriced_calls=ledger.unpriced_calls + (unknown and unpriced),
        broken_calls=ledger.broken_calls + (unknown and not unpriced),
        unreported_usd=ledger.unreported_usd
        + ((reply.most_usd or call.worst_usd or 0.0) if unknown else 0.0),
    )


@rule
def _retry_scheduled(state: State, event: e.RetryScheduled) -> None:
    turn = state.turns[event.turn]
    state.turns[turn.id] = replace(turn, retry_at=state.at + event.seconds, reason=event.reason)


@rule
def _turn_ended(state: State, event: e.TurnEnded) -> None:
    state.turns[event.id] = replace(
        state.turns[event.id],
        outcome=event.outcome,
        text=event.text,
        reasoning=state.streams.pop(event.id).reasoning,
        record=event.record,
        ignored=event.ignored,
        reason=event.reason,
        retry_at=None,
    )
    if not state.turns[event.id].follow_up:
        state.unread += (event.id,)


@rule
def _turn_reopened(state: State, event: e.TurnReopened) -> None:
    turn = state.turns[event.id]
    state.turns[turn.id] = replace(
        turn, outcome=None, text="", reason="", retry_at=None, fresh_from=len(turn.calls)
    )
    state.streams[turn.id] = Stream()
    state.unread = without(state.unread, turn.id)


@rule
def _results_read(state: State, event: e.ResultsRead) -> None:
    for id in state.batch:
        if id in state.unread:
            turn = state.turns[id]
            seat = state.seats[turn.seat]
            state.seats[turn.seat] = replace(seat, failures=0 if turn.ok else seat.failures + 1)
    state.unread = ()


@rule
def _exchange_counted(state: State, event: e.ExchangeCounted) -> None:
    turn = state.turns[event.turn]
    state.exchanges.append(turn.id)
    state.sighted.append(state.sighted[-1] + (not turn.blind))
    state.turns[turn.id] = replace(turn, exchange=state.exchange)
