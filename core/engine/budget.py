"""Keeping spending within a budget. A call counts at its worst case until its cost is known."""

import asyncio

from naysay.health import offers
from naysay.session.actions import CommonAction
from naysay.session.events import EscalationRaised
from naysay.session.state import State
from naysay.session.values import Choice, Offer
from naysay.text import sum_of_money


def spent(state: State) -> float:
    return state.ledger.known_usd + state.ledger.unreported_usd


def in_flight(state: State) -> float:
    """The worst that the calls now running could cost."""
    return sum(state.calls[id].worst_usd or 0 for id in state.open_calls)


def _within(limit: float | None, used: float, worst: float | None) -> bool:
    if limit is None or worst == 0:
        return True
    # A seat with no price may still report what it cost.
    return used < limit if worst is None else used + worst <= limit


def affordable(state: State, worst: float | None) -> bool:
    return _within(state.budget_usd, spent(state) + in_flight(state), worst)


def exhausted(state: State, seat: str, worst: float | None) -> EscalationRaised:
    budget = state.budget_usd or 0
    more = float(f"{2 * max(budget, spent(state) + (worst or 0)):.2g}")
    detail = f"{state.ledger.label} is spent."
    if state.ledger.unreported_usd:
        detail += (
            f" Calls that reported no cost may have taken up to ${state.ledger.unreported_usd:.4f} more."
        )
    if worst:
        detail += (
            f" Seat {seat}'s next call could cost up to ${worst:.4f}, which is more than is left."
            " A lower max_tokens lowers that."
        )
    recommended = Offer(
        f"Raise the budget to {sum_of_money(more)}",
        Choice(CommonAction.RAISE_BUDGET, amount=more),
        automatic=False,
    )
    other = Offer(
        "Raise the budget", Choice(CommonAction.RAISE_BUDGET, amount=more), ("amount",), automatic=False
    )
    return offers.escalation(
        state,
        "budget",
        f"The budget of {sum_of_money(budget)} cannot cover the next call",
        detail,
        recommended,
        [other],
        question="Is the session worth more money?",
    )


class SharedBudget:
    """One budget for many sessions in one event loop. A session parks if it refuses a call."""

    # The reason that such a session gives for parking.
    reason = "the shared budget"

    def __init__(self, limit: float | None, spent: float = 0.0) -> None:
        self.limit, self.spent = limit, spent
        self.exhausted = False
        self._held: list[float] = []
        self._released = asyncio.Event()

    async def hold(self, worst: float | None) -> bool:
        """Reserve a call's worst cost, and return whether it fits. Waits if running calls may make room."""
        while not _within(self.limit, self.spent + sum(self._held), worst):
            if not self._held:
                self.exhausted = True
                return False
            self._released.clear()
            await self._released.wait()
        self._held.append(worst or 0)
        return True

    def release(self, worst: float | None, cost: float | None) -> None:
        self._held.remove(worst or 0)
        self.spent += (worst or 0) if cost is None else cost
        self._released.set()
