"""A turn's calls, sorted by what each was for."""

from typing import Literal, NamedTuple

from naysay.protocols.kit.requests import is_followup
from naysay.session.state import Call, State, Turn
from naysay.session.values import Reply

# The seat's answer to the turn's prompt, the follow-up that asks for its record, and the answer's embedding.
Goal = Literal["answer", "followup", "embedding"]


class Attempts(NamedTuple):
    """What the calls for one goal have brought back."""

    # The replies that came whole, oldest first.
    whole: list[Reply]
    # The replies since then, each of which failed or fell short.
    faulty: list[Reply]


def attempts(state: State, turn: Turn, goal: Goal) -> Attempts:
    """Calls that a dead process interrupted do not count, nor those from before the moderator's retry."""
    found = Attempts([], [])
    for call in (state.calls[id] for id in turn.calls[turn.fresh_from :]):
        if not call.reply or call.reply.ending == "interrupted" or _goal(call) != goal:
            continue
        if call.reply.ending == "stop":
            found.whole.append(call.reply)
            found.faulty.clear()
        else:
            found.faulty.append(call.reply)
    return found


def _goal(call: Call) -> Goal:
    if call.purpose == "embedding":
        return "embedding"
    # A turn that wants no prose asks for its record at once, and that call is its answer.
    return "followup" if call.purpose == "record" and is_followup(call.prompt) else "answer"
