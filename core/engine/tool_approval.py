"""Asking the moderator before a tool call runs.

A log may come from someone else, so its word that a call was approved is not enough. An approval is also
kept on this machine, under the exact question that was answered, and is good for one start.
"""

import hashlib
from pathlib import Path

from naysay.engine.tool_loop import end_call
from naysay.health import offers
from naysay.paths import config_folder
from naysay.protocols.kit import Step
from naysay.session import events as e
from naysay.session.actions import CommonAction
from naysay.session.state import Escalation, State, ToolCall
from naysay.session.values import Choice, Offer
from naysay.tools.base import Approval

TRIGGER = "tool"


def for_repeat(call: ToolCall, usual: Approval | None) -> Approval:
    """The question for a call that was cut off, and may have had its effect."""
    warning = (
        "It was running when the session stopped, and may have taken effect. Running it again repeats it."
    )
    return Approval(
        f"Run {call.id} ({call.tool}) again?", f"{warning}\n\n{usual.detail if usual else call.arguments}"
    )


def request(state: State, call: ToolCall, asked: Approval) -> e.EscalationRaised:
    run = Offer("Run it", Choice(CommonAction.RUN_CODE), automatic=False)
    skip = Offer("Decline it, and go on", Choice(CommonAction.SKIP_CODE))
    return offers.escalation(state, TRIGGER, asked.title, asked.detail, run, (run, skip), about=call.id)


def given(state: State, call: ToolCall, asked: Approval) -> bool:
    return call.approved and _file(state, call, asked).exists()


def approve(step: Step, escalation: Escalation) -> None:
    call = step.state.tool_calls[escalation.about]
    file = _file(step.state, call, Approval(escalation.title, escalation.detail))
    file.parent.mkdir(parents=True, exist_ok=True)
    file.touch()
    step.emit(e.ToolCallApproved(id=call.id))


def decline(step: Step, id: str) -> None:
    again = (
        " again. It was interrupted, and its result is unknown" if step.state.tool_calls[id].starts else ""
    )
    end_call(step, id, "declined", f"The moderator declined to run this call{again}.")


def _file(state: State, call: ToolCall, asked: Approval) -> Path:
    key = repr((state.id, call.id, call.starts, call.tool, call.arguments, asked.title, asked.detail))
    return config_folder() / "approved-code" / hashlib.sha256(key.encode()).hexdigest()
