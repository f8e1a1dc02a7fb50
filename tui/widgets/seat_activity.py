"""What a seat is doing and what it has used, in a few words."""

import math
from typing import NamedTuple

from naysay.session.state import Seat, State, Turn

CUT_OFF = {"truncated": "cut off at its limit", "incomplete": "cut off"}


class Activity(NamedTuple):
    mark: str
    words: str
    tone: str
    speaking: bool = False


def activity(state: State, seat: Seat, now: float) -> Activity:
    turn = state.turns.get(seat.last_turn or "")
    # A seat can have several turns open, and the last asked may be the first to end.
    turn = next((state.turns[id] for id in state.streams if state.turns[id].seat == seat.letter), turn)
    if turn and turn.outcome is None:
        return _open_activity(state, turn, now)
    if seat.benched is not None:
        return Activity("✗", "sits out", "bad")
    if turn is None:
        return Activity("○", "waiting", "muted")
    if turn.ok:
        return Activity("○", "done", "muted")
    return Activity("✗", "cut off" if turn.outcome in CUT_OFF else str(turn.outcome), "bad")


def _open_activity(state: State, turn: Turn, now: float) -> Activity:
    call = state.calls[turn.calls[-1]] if turn.calls and turn.calls[-1] in state.open_calls else None
    tools = [state.tool_calls[id] for id in state.open_tool_calls if id in turn.tool_calls]
    if running := [tool.id for tool in tools if tool.running]:
        return Activity("●", f"running {', '.join(running[:3])}", "accent", speaking=True)
    if any(raised.about in turn.tool_calls for raised in state.waiting_on):
        return Activity("?", "needs your approval", "warning", speaking=True)
    if call is None and turn.retry_at:
        return Activity("↻", f"retrying in {max(0, math.ceil(turn.retry_at - now))} s", "caution")
    if call is None:
        return Activity("◌", "queued", "muted")
    if call.manual:
        return Activity("✎", "needs your reply", "warning", speaking=True)
    if call.purpose != "prose":
        return Activity("●", "recording", "accent", speaking=True)
    return Activity("●", "streaming" if state.streams[turn.id].text else "thinking", "accent", speaking=True)


def figures(state: State, seat: Seat, now: float) -> list[str]:
    """Return the last turn's tokens and time, and the seat's total cost, where they are known."""
    turn = state.turns.get(seat.last_turn or "")
    found = []
    if turn and turn.outcome and turn.ledger.output_tokens:
        found.append(f"{turn.ledger.output_tokens:,} tok")
    calls = [state.calls[id] for id in turn.calls] if turn else []
    if calls and calls[-1].id in state.open_calls:
        found.append(f"{max(0, now - calls[-1].at):.0f} s")
    elif turn and turn.outcome and (seconds := sum(call.seconds or 0 for call in calls)) >= 0.05:
        found.append(f"{seconds:.1f} s")
    if seat.ledger.calls and seat.ledger.cost_usd != 0:
        found.append(seat.ledger.label)
    return found
