"""Asking for one of a session's things: a seat, a claim, a model, a higher limit, or an offer's details."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from rich.text import Text

from naysay.commands import Extend
from naysay.config.models import SeatSpec
from naysay.errors import UsageError
from naysay.session.actions import CommonAction
from naysay.session.state import Seat, State
from naysay.session.values import Choice, Offer
from naysay.text import sum_of_money
from naysay.tui.app import app_of
from naysay.tui.dialogs.progress import with_host
from naysay.tui.framework.ask import Ask
from naysay.tui.framework.row_list import Row
from naysay.tui.labels import brief, brief_statement, claim_standing, seat_name, seat_style

# Actions whose text is one line, and what to ask for.
_LINES: dict[str, str] = {
    CommonAction.CHALLENGE: "What is wrong with it, and how do you know?",
    CommonAction.VERIFY: "Your source: a reference, a link, or what you did to check it",
}


class SessionAsk(Ask):
    async def seat(
        self, title: str, state: State, default: str | None = None, among: Sequence[Seat] | None = None
    ) -> str | None:
        rows = [
            Row(
                seat.letter,
                Text(seat_name(state, seat.letter), seat_style(seat.letter)),
                Text("sits out" if seat.benched else brief(seat.role), "muted"),
            )
            for seat in (state.roster if among is None else among)
        ]
        return await self.choice(title, rows, default=default)

    async def claim(self, title: str, state: State, default: str | None = None) -> str | None:
        rows = [
            Row(claim.id, Text(brief_statement(f"{claim.id} {claim.judged_text}")), claim_standing(claim))
            for claim in state.claims.newest_first()
        ]
        if not rows:
            raise UsageError("No claim has been made yet.")
        return await self.choice(title, rows, default=default)

    async def model(self, title: str, default: str | None = None) -> SeatSpec | None:
        """Ask for a model, check its name and key, and prepare it for calls."""
        ready: list[SeatSpec] = []

        async def prepare(name: str) -> None:
            models, spec = app_of(self._screen).models, SeatSpec(model=name)
            if models is None:
                raise UsageError("No model can be called from a recording.")
            prepared = await with_host(self._screen, lambda host: models.prepare([spec], host))
            if prepared is None:
                raise UsageError("It was not made ready. Try again, or name another model.")
            ready.extend(prepared.seats)
            for warning in prepared.warnings:
                self._screen.show_error(warning)

        about = "Name it as provider/model, such as ollama/qwen3:8b, local/small or manual/me."
        await self.value(title, default or "", about, prepare)
        return ready[0] if ready else None

    async def further(self, state: State, accept: Callable[[Extend], object]) -> None:
        """Ask for a higher limit on exchanges, or a higher budget."""
        limit, budget = state.settings.max_exchanges, state.budget_usd
        limits = [("exchanges", f"The limit on exchanges, now {limit}")] if limit else []
        limits.append(
            (
                "budget",
                f"The budget, now {sum_of_money(budget)}" if budget else "The budget; there is none yet",
            )
        )

        def extend(exchanges: float) -> None:
            if not exchanges.is_integer():
                raise UsageError("The limit on exchanges is a whole number.")
            accept(Extend(max_exchanges=int(exchanges)))

        match await self.choice("Raise what?", limits):
            case "exchanges":
                await self.amount(
                    "Exchanges in all", (limit or 0) + 10, f"{state.exchange} are used.", extend
                )
            case "budget":
                await self.amount(
                    "Budget in all, in dollars",
                    budget and budget * 2,
                    f"Spent so far: {state.ledger.label}.",
                    lambda dollars: accept(Extend(budget_usd=dollars)),
                )

    async def needs(self, offer: Offer, state: State, accept: Callable[[Choice], object]) -> None:
        """Ask for each detail that the offer needs, and pass the completed choice to `accept`."""
        choice, title = offer.choice, offer.label[:1].upper() + offer.label[1:]
        if "claim" in offer.needs:
            if (claim := await self.claim(f"{title}: which claim?", state, choice.claim)) is None:
                return
            choice = replace(choice, claim=claim)
        if "seat" in offer.needs:
            among = _seats_for(choice, state)
            if (seat := await self.seat(f"{title}: which seat?", state, choice.seat, among)) is None:
                return
            choice = replace(choice, seat=seat)
        if "model" in offer.needs:
            if (spec := await self.model(f"{title}: which model?", choice.model)) is None:
                return
            choice = replace(choice, model=spec.model)
        if "amount" in offer.needs:
            if "text" not in offer.needs:
                await self.amount(title, choice.amount, accept=lambda n: accept(replace(choice, amount=n)))
                return
            if (amount := await self.amount(title, choice.amount)) is None:
                return
            choice = replace(choice, amount=amount)
        if "text" not in offer.needs:
            accept(choice)
            return
        about = known.current_text if (known := state.claims.get(choice.claim or "")) else ""
        await self.text(
            title,
            choice.text or "",
            about=f"{brief(about, 300)}\n\n{_LINES.get(choice.action, '')}".strip(),
            multiline=choice.action not in _LINES,
            accept=lambda text: accept(replace(choice, text=text)),
        )


def _seats_for(choice: Choice, state: State) -> list[Seat]:
    if choice.action == CommonAction.ATTACK and (claim := state.claims.get(choice.claim or "")):
        return [seat for seat in state.roster if seat.active and seat.letter != claim.seat]
    return [*state.roster, state.hub] if state.hub and choice.action == CommonAction.REPLACE else state.roster
