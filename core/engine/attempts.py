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
    for reply in (call.reply for call in _calls(state, turn, goal)):
        if not reply or reply.ending == "interrupted":
            continue
        if reply.ending == "stop":
            found.whole.append(reply)
            found.faulty.clear()
        else:
            found.faulty.append(reply)
    return found


def answering_calls(state: State, turn: Turn) -> list[Call]:
    """The calls behind the whole replies for the turn's answer: one for each round of tools."""
    return [call for call in _calls(state, turn, "answer") if call.reply and call.reply.ending == "stop"]


def _calls(state: State, turn: Turn, goal: Goal) -> list[Call]:
    calls = (state.calls[id] for id in turn.calls[turn.fresh_from :])
    return [call for call in calls if _goal(call) == goal]


def _goal(call: Call) -> Goal:
    if call.purpose == "embedding":
        return "embedding"
    # A turn that wants no prose asks for its record at once, and that call is its answer.
    return "followup" if call.purpose == "record" and is_followup(call.prompt) else "answer"
