"""A straw poll: every seat answers alone, and the human says when to stop polling."""

from collections import Counter
from typing import Any, Literal

from naysay.protocols.kit import Choice, Offer, Protocol, Record, State, Step, Turn


class Vote(Record):
    vote: Literal["yes", "no"]
    reason: str


def poll(step: Step) -> None:
    step.goto("poll", step.state.round + 1)
    for seat in step.state.active:
        step.ask(seat, "vote", Vote, content=True)
    step.goto("count")


def count(step: Step) -> None:
    end, again = Offer("End", Choice("end")), Offer("Poll again", Choice("continue"))
    step.escalate("counted", f"The count is {tally(step.state)}", recommended=end, offers=[again])
    step.goto("poll")


def tally(state: State) -> dict[str, int]:
    return dict(Counter(Step.record(turn, Vote).vote for turn in state.last_asked if turn.ok))


class StrawPoll(Protocol):
    name = "poll"
    title = "Straw poll"
    summary = "Every seat votes alone."
    records = (Vote,)
    parts = ("evr", "fdi")
    phases = {"poll": poll, "count": count}

    def read(self, step: Step, turn: Turn) -> None:
        step.claim(turn, step.record(turn, Vote).reason)

    def result(self, state: State) -> dict[str, Any]:
        return tally(state)

    def answer(self, state: State) -> str | None:
        """Give a study the winning vote. A tie is no answer."""
        votes = Counter(state.result)
        return None if votes["yes"] == votes["no"] else votes.most_common(1)[0][0]


PROTOCOL = StrawPoll()
