"""The panel's `result`, and the intermediate answers that a study grades."""

from typing import Any, NamedTuple

from naysay.protocols.kit import State
from naysay.protocols.panel.assignments import turns_in
from naysay.protocols.panel.disagreement import dispute, lost_positions
from naysay.protocols.panel.facts import PILOT, VERSIONS, current, last_ballot, standing_ballot
from naysay.protocols.panel.gates import gates
from naysay.session.values import HUB


class Attendance(NamedTuple):
    answered: int
    seats: int

    @property
    def label(self) -> str:
        return f"{self.answered} of {self.seats} answered"


def attendance(state: State) -> Attendance:
    """Count the active seats whose last vote was readable or, before any vote, that gave any reply."""
    ended = [turn for turn in state.turns.values() if turn.outcome and not turn.follow_up]
    heard = {turn.seat: True for turn in ended if turn.ok}
    heard |= {turn.seat: turn.ok for turn in ended if turn.phase == "vote"}
    return Attendance(sum(heard.get(letter, False) for letter in state.active), len(state.roster))


def final_answer(state: State) -> str | None:
    """Return the answer, or None if there is none yet or the panel ended without a quorum."""
    version, ballot = current(state), last_ballot(state)
    no_quorum = (ballot and not ballot.quorum) or (state.ending and state.ending.failed)
    return version.text if version and not no_quorum else None


def released(state: State) -> bool:
    return final_answer(state) is not None and gates(state).passed


def flagged(state: State) -> bool:
    """Return whether there is an answer that fails a gate."""
    return final_answer(state) is not None and not gates(state).passed


def first_answer(state: State) -> str | None:
    """Return the answer as first assembled, before any critique."""
    return next((version.text for version in VERSIONS.all(state).values()), None)


def answer_before_hub(state: State) -> str | None:
    """Return the answer that the hub first saw, or the final answer if it saw none."""
    seen = next((VERSIONS.get(state, turn.about) for turn in turns_in(state, "hub")), None)
    return seen.text if seen else final_answer(state)


def sent_back(state: State) -> bool:
    """Return whether the hub asked a question, or a check failed on an answer that it saw."""
    seen = {turn.about for turn in turns_in(state, "hub")}
    failed = any(check.outcome == "failed" and check.about in seen for check in state.checks.values())
    return failed or any(question.asker == HUB for question in state.questions.values())


def deadlocked(state: State) -> bool:
    """Return whether the rounds ran out without agreement, at any tier."""
    ballot = standing_ballot(state)
    return state.last_escalation("deadlock") is not None or bool(
        state.over and ballot and ballot.quorum and not ballot.agreed
    )


def result(state: State) -> dict[str, Any]:
    found, ballot, version = gates(state).by_name(), standing_ballot(state), current(state)
    return {
        "answered": attendance(state).label,
        "answer": final_answer(state),
        "released": released(state),
        "gates": {name: gate.holds for name, gate in found.items()},
        "gate_notes": {name: gate.reads for name, gate in found.items()},
        "dispute": dispute(state),
        "author": version.author if version else None,
        "rounds": state.round,
        "labs": ballot.labs if ballot else 0,
        "votes": [vote.model_dump() for vote in ballot.votes] if ballot else [],
        "lost_positions": [lost._asdict() for lost in lost_positions(state)],
    } | ({"pilot": run.model_dump(exclude={"gates"})} if (run := PILOT.get(state)) else {})
