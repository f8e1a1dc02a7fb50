"""The escalation in which the moderator allows or refuses an agent's use of one of its own tools.

An approval is kept on this machine, since a log's word for one may be someone else's. It is good for one
request, and outlasts a park: the turn then starts afresh, and the agent may ask the same again.
"""

import hashlib
from pathlib import Path

from naysay.errors import UsageError
from naysay.health import offers
from naysay.paths import config_folder
from naysay.protocols.kit import Step
from naysay.providers.base import AgentToolUse
from naysay.session import events as e
from naysay.session.actions import CommonAction
from naysay.session.state import Escalation, State, Turn
from naysay.session.values import Choice, Offer

TRIGGER = "agent"
_ALLOW = Offer(
    "Allow it, once",
    Choice(CommonAction.RUN_CODE),
    automatic=False,
    effect="The agent makes this one call, and its turn goes on.",
)
_REFUSE = Offer("Refuse it, and go on", Choice(CommonAction.SKIP_CODE))


def request(state: State, turn: Turn, use: AgentToolUse) -> e.EscalationRaised:
    title = f"Let seat {turn.seat} ({turn.model}) use its {use.kind} tool?"
    detail = f"It has no sandbox. The agent describes the call as:\n\n{use.arguments}"
    return offers.escalation(state, TRIGGER, title, detail, _ALLOW, (_ALLOW, _REFUSE), about=turn.id)


def approve(state: State, escalation: Escalation, by: str) -> None:
    if by != "human":
        raise UsageError("Only the moderator can approve an agent's request.")
    file = _file(state, escalation)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.touch()


def take_answer(state: State, asked: e.EscalationRaised) -> bool | None:
    """The moderator's answer to this request in this turn, if there is one. An approval is used up."""
    same = (x for x in state.escalations.values() if (x.about, x.detail) == (asked.about, asked.detail))
    if (latest := max(same, key=lambda escalation: escalation.seq, default=None)) is None:
        return None
    try:
        _file(state, latest).unlink()
    except FileNotFoundError:
        return False if latest.choice == _REFUSE.choice else None
    return True


def take_back(step: Step, turn: Turn) -> None:
    """Close the request of a turn that is stopped or retried. It counts as no answer."""
    if asking := tuple(x.id for x in step.state.waiting_on if (x.trigger, x.about) == (TRIGGER, turn.id)):
        step.emit(e.EscalationDecided(ids=asking, choice=Choice(CommonAction.CONTINUE), by="human"))


def _file(state: State, escalation: Escalation) -> Path:
    key = repr((state.id, escalation.id, escalation.title, escalation.detail))
    return config_folder() / "approved-code" / hashlib.sha256(key.encode()).hexdigest()
