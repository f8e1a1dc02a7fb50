"""Which seats may have seen more in a blind turn than the log shows."""

from naysay.config.backends import backend_of
from naysay.session.state.items import Turn
from naysay.session.state.state import State


def unconfined_seats(state: State) -> list[str]:
    """The letters of the seats that answered a blind turn as an agent that was not confined."""
    return sorted({t.seat for t in state.turns.values() if t.blind and t.ok and not was_confined(state, t)})


def unconfined_warning(state: State) -> str | None:
    if not (seats := unconfined_seats(state)):
        return None
    who = f"seat {seats[0]} was an agent" if len(seats) == 1 else f"seats {', '.join(seats)} were agents"
    return f"{who} that naysay could not confine, and may have read files, or other seats' replies"


def was_confined(state: State, turn: Turn) -> bool:
    if not backend_of(turn.model.partition("/")[0]).agent:
        return True
    # A replaced agent's settings are no longer in the state. A tool that ran outweighs any setting.
    spec = state.seats[turn.seat].spec
    used_a_tool = any(state.tool_calls[id].status == "ok" for id in turn.tool_calls)
    return spec.model == turn.model and spec.confined and not used_a_tool
