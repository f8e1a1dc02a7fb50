"""The policies that answer escalations in a headless run."""

from collections.abc import Awaitable, Callable
from typing import Literal

from naysay.commands import Command, Decide, End
from naysay.session.actions import CommonAction
from naysay.session.state import State
from naysay.session.values import Choice

# Gets the state when only the human can move the session on. None parks it.
Decider = Callable[[State], Awaitable[Command | None]]
PolicyName = Literal["park", "approve", "end"]


def policy(name: PolicyName) -> Decider:
    async def decide(state: State) -> Command | None:
        if name == "end":
            return End(by="policy")
        safe = all(waiting.recommended and waiting.recommended.automatic for waiting in state.waiting_on)
        return (
            Decide(Choice(CommonAction.APPROVE), by="policy")
            if name == "approve" and state.blocking and safe
            else None
        )

    return decide
