"""The three gates that an answer must pass to be released. A gate that cannot be decided counts as failed."""

from collections import Counter
from typing import NamedTuple

from naysay.protocols.kit import State
from naysay.protocols.panel import answer_checks
from naysay.protocols.panel.facts import PILOT, Ballot, current, standing_ballot
from naysay.protocols.panel.hub import examinations
from naysay.text import count_of

UNSETTLED = ("queued", "asked", "answered", "open")
_OUTCOME_WORDS = {"not_run": "not run"}


class Gate(NamedTuple):
    # None where there is no such gate.
    holds: bool | None
    reads: str
    # It does not hold yet only because the panel has not reached that step.
    waiting: bool = False


class Gates(NamedTuple):
    agreed: Gate
    hub_clear: Gate
    checks_ok: Gate

    @property
    def passed(self) -> bool:
        return all(gate.holds is not False for gate in self)

    def by_name(self) -> dict[str, Gate]:
        return self._asdict()


def gates(state: State) -> Gates:
    found = Gates(_agreed(standing_ballot(state)), _hub_clear(state), _checks_ok(state))
    if run := PILOT.get(state):
        return Gates(*(_as_recorded(gate, run.gates[name]) for name, gate in found.by_name().items()))
    return found


def _as_recorded(gate: Gate, holds: bool) -> Gate:
    return gate if gate.holds in (None, holds) else Gate(holds, "as the pilot recorded it")


def support(ballot: Ballot) -> str:
    voters = len(ballot.seats("ready", "not ready", "unreadable"))
    ready = f"{len(ballot.seats('ready'))} of {voters} ready"
    return ready if ballot.labs is None else f"{ready}, {count_of(ballot.labs, 'lab')}"


def _agreed(ballot: Ballot | None) -> Gate:
    if ballot is None:
        return Gate(False, "no vote yet", waiting=True)
    return Gate(ballot.agreed, support(ballot) if ballot.quorum else "no quorum")


def _hub_clear(state: State) -> Gate:
    if state.hub is None:
        return Gate(None, "no hub")
    turns = examinations(state) if current(state) else []
    if turns and turns[-1].outcome not in (None, "ok"):
        return Gate(
            False, f"its reply was {turns[-1].outcome}" if turns[-1].outcome != "failed" else "it failed"
        )
    unsettled = [question for question in state.questions.values() if question.status in UNSETTLED]
    if turns and unsettled:
        waiting = any(question.status != "open" for question in unsettled)
        return Gate(False, f"{count_of(len(unsettled), 'question')} open", waiting)
    if not turns or not turns[-1].ok or turns[-1].id in state.unread:
        return Gate(False, "not heard yet", waiting=True) if state.hub.active else Gate(False, "it sits out")
    return Gate(True, "nothing open")


def _checks_ok(state: State) -> Gate:
    outcomes = Counter(check.outcome for check in answer_checks.standing(state))
    outcomes["to run"] = outcomes.pop("running", 0) + len(answer_checks.outstanding(state))
    if not (outcomes := +outcomes):
        return Gate(True, "nothing checked")
    reads = ", ".join(f"{count} {_OUTCOME_WORDS.get(name, name)}" for name, count in sorted(outcomes.items()))
    return Gate(outcomes.keys() == {"passed"}, reads, waiting=outcomes.keys() - {"passed"} == {"to run"})
