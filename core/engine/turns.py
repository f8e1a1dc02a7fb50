"""What an open turn needs next, worked out from the log alone. So a resumed turn goes on where it was."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any, Literal

from naysay.config.models import SeatSpec
from naysay.health.distance import RECENT_CHARS
from naysay.protocols.kit import Step, window
from naysay.protocols.kit.replies import SplitReply, split_reply
from naysay.protocols.kit.requests import followup_prompt
from naysay.session import events as e
from naysay.session.state import Call, Stream, Turn
from naysay.session.values import Outcome, Prompt, Purpose, Reply

FIRST_BACKOFF_SECONDS = 0.5
_LONGEST_BACKOFF_SECONDS = 30
_CUT_RETRIES = _OVERFLOW_RETRIES = _EMBEDDING_RETRIES = 2


@dataclass(frozen=True)
class NextCall:
    seat: SeatSpec
    purpose: Purpose
    prompt: Prompt
    schema: dict[str, Any] | None = None
    left_out: tuple[str, ...] = ()


def next_move(step: Step, turn: Turn) -> NextCall | None:
    """The turn's next call, after any backoff that it logs. Or None, having ended the turn."""
    made = [step.state.calls[id] for id in turn.calls[turn.fresh_from :]]
    attempts = [(c, c.reply) for c in made if c.reply and c.reply.ending != "interrupted"]
    replies = [reply for call, reply in attempts if call.purpose != "embedding"]
    finished = [reply for reply in replies if reply.ending == "stop"]
    said = _split(step, turn, finished[0].text) if finished else SplitReply("")

    outcome = None
    if replies and replies[-1].ending != "stop":
        since = replies[replies.index(finished[-1]) + 1 :] if finished else replies
        outcome = _after_fault(step, turn, since)
        # A follow-up that fails takes nothing from a reply that can stand without it.
        stands = finished and turn.record_spec and (said.record is not None or turn.record_spec.optional)
        if outcome and not stands:
            text = said.prose if finished else _split(step, turn, replies[-1].text).prose
            return _end(step, turn, outcome[0], text, reason=outcome[1])
    if not finished:
        return _first_call(step, turn)
    if not finished[0].text.strip():
        return _end(step, turn, "empty", reason="the reply had no text")

    taken = said
    if spec := turn.record_spec:
        seat = step.state.seats[turn.seat].spec
        always = turn.prose and seat.record == "followup" and spec.instruction
        wanted = always or said.doubt or (said.record is None and not spec.optional)
        if wanted and len(finished) == 1 and not outcome:
            fault = said.fault if "```" in finished[0].text else ""
            return _followup(step, turn, finished[0].text, fault or said.doubt)
        second = _split(step, turn, finished[1].text) if len(finished) > 1 else said
        # An empty answer to a doubt must not cost the turn what it did record.
        if second.record is not None and (any(second.record.values()) or not said.doubt):
            taken = second
        if taken.record is None and not spec.optional:
            return _end(step, turn, "unreadable", said.prose, reason=f"no valid record: {second.fault}")

    embedder = step.state.settings.embedder
    embedded = [reply for call, reply in attempts if call.purpose == "embedding"]
    if embedder and turn.content and said.prose and _to_embed(step, turn, embedder, embedded):
        return NextCall(embedder, "embedding", Prompt("", said.prose[-RECENT_CHARS:]))
    return _end(step, turn, "ok", said.prose, taken.record, ignored=taken.ignored)


def _to_embed(step: Step, turn: Turn, embedder: SeatSpec, tried: list[Reply]) -> bool:
    """The turn stands without its vector, but the gauge then changes its measure, so a fault is retried."""
    if not tried:
        return True
    fault = tried[-1].fault
    if not (fault and fault.retryable) or len(tried) > min(embedder.retries, _EMBEDDING_RETRIES):
        return False
    _back_off(step, turn, tried)
    return True


def _split(step: Step, turn: Turn, text: str) -> SplitReply:
    name = turn.record_spec.name if turn.record_spec else None
    model = next((model for model in step.protocol.records if model.__name__ == name), None)
    return (
        split_reply(text, model, turn.record_spec.schema if turn.record_spec else None)
        if model
        else SplitReply(text.strip(), fault="the protocol no longer reads it")
    )


def _end(
    step: Step,
    turn: Turn,
    outcome: Outcome,
    text: str = "",
    record: dict[str, Any] | None = None,
    reason: str = "",
    ignored: tuple[str, ...] = (),
) -> NextCall | None:
    step.emit(
        e.TurnEnded(id=turn.id, outcome=outcome, text=text, record=record, reason=reason, ignored=ignored)
    )
    return None


def _first_call(step: Step, turn: Turn) -> NextCall:
    record_only = not turn.prose and step.state.seats[turn.seat].spec.record == "followup"
    return _call(
        step, turn, "record" if record_only and turn.record_spec else "prose", turn.prompt or Prompt("", "")
    )


def _followup(step: Step, turn: Turn, reply: str, fault: str) -> NextCall:
    prompt = followup_prompt(step.templates, turn, turn.prompt or Prompt("", ""), reply, fault)
    return _call(step, turn, "record", prompt)


def _call(step: Step, turn: Turn, purpose: Purpose, prompt: Prompt) -> NextCall:
    seat = step.state.seats[turn.seat].spec
    cap = window.reply_tokens(seat)
    if purpose == "record":
        cap = max(cap, seat.backend.min_record_tokens)
    if seat.max_tokens and cap != seat.max_tokens:
        seat = seat.model_copy(update={"max_tokens": cap})
    # The window may have shrunk since the prompt was made: a server named it, or another model took the seat.
    prompt, left_out = window.shrink(prompt, window.room(seat) + 32)
    schema = turn.record_spec.schema if turn.record_spec and purpose == "record" else None
    return NextCall(seat, purpose, prompt, schema, left_out)


def _after_fault(step: Step, turn: Turn, faulty: list[Reply]) -> tuple[Outcome, str] | None:
    """How the turn ends, or None if the call is to be made again."""
    reply, seat = faulty[-1], step.state.seats[turn.seat].spec
    fault, said = reply.fault, reply.fault.message if reply.fault else ""
    kinds = Counter(earlier.fault.kind for earlier in faulty if earlier.fault)
    if reply.ending == "length":
        spent = "reasoning used up" if reply.reasoning and not reply.text.strip() else "the reply reached"
        return (
            "truncated",
            said or f"{spent} the cap of {window.reply_tokens(seat):,} tokens; raise max_tokens",
        )
    if reply.ending == "refused":
        return "refused", said or "the model or its provider declined"
    if reply.ending == "cut":
        if sum(earlier.ending == "cut" for earlier in faulty) > _CUT_RETRIES or (
            fault and not fault.retryable
        ):
            return "incomplete", said or "the stream was cut"
    elif fault and fault.kind == "overflow" and kinds["overflow"] <= _OVERFLOW_RETRIES:
        _learn_window(step, turn, fault.context)
        return None
    # Waiting out a rate limit is no sign of a broken seat, so it counts as half a try.
    elif not (fault and fault.retryable) or len(faulty) - kinds["rate"] / 2 > seat.retries:
        return "failed", said or "the call failed"
    _back_off(step, turn, faulty)
    return None


def _back_off(step: Step, turn: Turn, faulty: list[Reply]) -> None:
    if turn.retry_at is None:
        fault = faulty[-1].fault
        backoff = FIRST_BACKOFF_SECONDS * 2 ** (len(faulty) - 1) * step.random(turn.id).uniform(0.8, 1.2)
        seconds = max(min(backoff, _LONGEST_BACKOFF_SECONDS), (fault and fault.retry_after) or 0)
        reason = fault.message if fault else "the stream was cut"
        step.emit(e.RetryScheduled(turn=turn.id, seconds=seconds, reason=reason))


def _learn_window(step: Step, turn: Turn, named: int | None) -> None:
    if turn.retry_at is not None:
        return
    seat = step.state.seats[turn.seat].spec
    sent = step.state.calls[turn.calls[-1]].prompt or turn.prompt or Prompt("", "")
    # Whatever the server named, the next call must ask for less than the one that it refused.
    size = window.tokens(sent.text) * 3 // 4
    too_much = size + min(window.reply_tokens(seat), size)
    told = seat.model_copy(update={"context": named})
    asks_less = window.room(told) < size or window.reply_tokens(told) < window.reply_tokens(seat)
    context = named if named and asks_less else too_much
    step.emit(e.WindowLearned(letter=turn.seat, context=max(512, min(context, named or context))))
    step.emit(e.RetryScheduled(turn=turn.id, seconds=0, reason="the prompt was past the model's window"))


def break_off(step: Step, call: Call, ending: Literal["stopped", "interrupted"]) -> None:
    """End a call that will bring no reply. What it cost is unknown, unless it was free."""
    stream = step.state.streams.get(call.turn, Stream()) if call.purpose == "prose" else Stream()
    reply = Reply(ending, stream.text, stream.reasoning)
    step.emit(e.CallEnded(id=call.id, reply=replace(reply, cost_usd=0) if call.worst_usd == 0 else reply))


def stop_turn(step: Step, turn: Turn, reason: str) -> None:
    stop_calls(step, turn)
    _end(step, turn, "stopped", _split(step, turn, step.state.streams[turn.id].text).prose, reason=reason)


def stop_calls(step: Step, turn: Turn) -> None:
    for id in turn.calls:
        if id in step.state.open_calls:
            break_off(step, step.state.calls[id], "stopped")
