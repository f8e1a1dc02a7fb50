"""Raising a call's reply cap after reasoning used it up, and lowering it to fit the budget."""

from bisect import bisect_left
from collections.abc import Callable

from naysay.protocols.kit import window
from naysay.session.state import Call, State, Turn
from naysay.session.values import Reply

# Under this many tokens a reply would probably be cut, so the session asks for more money instead.
_LOWEST = 1024
# A retry is worth buying only with this many times the cap that was used up.
_LEAST_GAIN = 1.25


def mostly_reasoning(reply: Reply) -> bool:
    if reply.usage and reply.usage.reasoning_tokens:
        return 2 * reply.usage.reasoning_tokens > reply.usage.output_tokens
    # Hidden reasoning leaves no trace but a short text.
    return len(reply.reasoning) > len(reply.text) or not reply.text.strip()


def cap_of(state: State, call: Call) -> int:
    return call.max_tokens or window.reply_tokens(state.seats[call.seat].spec)


def last_cut(state: State, turn: Turn) -> Call | None:
    """The turn's latest call that reached its cap."""
    calls = (state.calls[id] for id in reversed(turn.calls[turn.fresh_from :]))
    return next((call for call in calls if call.reply and call.reply.ending == "length"), None)


def raised(state: State, cut: Call) -> int | None:
    """The cap to ask again with, or None if asking again would not help."""
    seat, had = state.seats[cut.seat].spec, cap_of(state, cut)
    usual = window.reply_tokens(seat)
    if not cut.reply or cut.reply.fault or had > usual:
        return None
    if had < usual:
        return usual
    if not (seat.retry_max_tokens and mostly_reasoning(cut.reply)):
        return None
    prompt = cut.prompt or state.turns[cut.turn].prompt
    sent = max(
        cut.reply.usage.input_tokens if cut.reply.usage else 0, window.size(prompt.parts if prompt else ())
    )
    more = min(seat.retry_max_tokens, usual + window.room(seat) - sent)
    return more if more >= _LEAST_GAIN * had else None


def lowered(state: State, turn: Turn, cap: int, affordable: Callable[[int], bool]) -> int | None:
    """The highest affordable cap below `cap` that is still of use."""
    lowest = _LOWEST
    if cut := last_cut(state, turn):
        usual = window.reply_tokens(state.seats[turn.seat].spec)
        lowest = max(usual, int(_LEAST_GAIN * cap_of(state, cut)))
    caps = range(lowest, cap)
    fitting = bisect_left(caps, True, key=lambda each: not affordable(each))
    return caps[fitting - 1] if fitting else None
