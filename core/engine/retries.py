"""Whether a call that failed is made again, after how long, and with how small a window."""

from collections import Counter

from naysay.config.models import SeatSpec
from naysay.engine import reply_cap
from naysay.protocols.kit import Step, window
from naysay.session import events as e
from naysay.session.state import Turn
from naysay.session.values import Outcome, Prompt, Reply

FIRST_BACKOFF_SECONDS = 0.5
_LONGEST_BACKOFF_SECONDS = 30
_CUT_RETRIES = _OVERFLOW_RETRIES = _EMBEDDING_RETRIES = 2


def after_fault(step: Step, turn: Turn, faulty: list[Reply]) -> tuple[Outcome, str] | None:
    """Schedule a retry and return None, or return the outcome and reason for giving up."""
    reply, seat = faulty[-1], step.state.seats[turn.seat].spec
    fault, said = reply.fault, reply.fault.message if reply.fault else ""
    kinds = Counter(earlier.fault.kind for earlier in faulty if earlier.fault)
    if reply.ending == "length":
        return _after_length(step, turn, reply)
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


def _after_length(step: Step, turn: Turn, reply: Reply) -> tuple[Outcome, str] | None:
    cut = reply_cap.last_cut(step.state, turn)
    assert cut is not None
    spent = "reasoning used up" if reply.reasoning and not reply.text.strip() else "the reply reached"
    reached = f"{spent} the cap of {reply_cap.cap_of(step.state, cut):,} tokens"
    if not (more := reply_cap.raised(step.state, cut)):
        return "truncated", reply.fault.message if reply.fault else f"{reached}; raise max_tokens"
    if turn.retry_at is None:
        step.emit(e.RetryScheduled(turn=turn.id, seconds=0, reason=f"{reached}, so it gets {more:,}"))
    return None


def retry_embedding(step: Step, turn: Turn, embedder: SeatSpec, faulty: list[Reply]) -> bool:
    """Schedule a retry if one is due, since the gauge changes its measure when a vector is missing."""
    fault = faulty[-1].fault
    if not (fault and fault.retryable) or len(faulty) > min(embedder.retries, _EMBEDDING_RETRIES):
        return False
    _back_off(step, turn, faulty)
    return True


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
    refused = step.state.calls[turn.calls[-1]]
    sent = refused.prompt or turn.prompt or Prompt("", "")
    # Whatever the server named, the next call must ask for less than the one that it refused.
    size = window.tokens(sent.text) * 3 // 4
    too_much = size + min(window.reply_tokens(seat), size)
    told = seat.model_copy(update={"context": named})
    asks_less = window.room(told) < size or window.reply_tokens(told) < reply_cap.cap_of(step.state, refused)
    context = named if named and asks_less else too_much
    step.emit(e.WindowLearned(letter=turn.seat, context=max(512, min(context, named or context))))
    step.emit(e.RetryScheduled(turn=turn.id, seconds=0, reason="the prompt was past the model's window"))
