"""Writing a follow-up question for the seats of a session that has ended."""

import re
from collections.abc import Callable

from naysay.commands import AskFollowUp
from naysay.session.state import State
from naysay.text import sum_of_money
from naysay.tui.framework.screen import ActionScreen

_TO_ONE_SEAT = re.compile(r"@(\w+)[\s,:]*")


async def ask_follow_up(screen: ActionScreen, state: State, accept: Callable[[AskFollowUp], object]) -> bool:
    """Pass the question to `accept`, and return whether one was asked."""
    from naysay.engine.follow_up import seats_to_ask

    def read(typed: str) -> None:
        to = _TO_ONE_SEAT.match(typed)
        question = AskFollowUp(typed[to.end() :], to[1]) if to else AskFollowUp(typed)
        seats_to_ask(state, question.to)
        accept(question)

    last = seats_to_ask(state, None)[-1].letter
    budget = f" of the {sum_of_money(state.budget_usd)} budget" if state.budget_usd else ""
    about = (
        f"Each seat answers once, from the sources, the turns and the result. Start with @{last} to ask "
        f"one seat. The result stays as it is.\n\nSpent so far: {state.ledger.label}{budget}."
    )
    return await screen.ask.text("Ask a follow-up question", about=about, accept=read) is not None
