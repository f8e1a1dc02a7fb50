"""The view of a session's seats, costs, sources and question."""

from collections.abc import Iterable, Sequence

from naysay.documents.model import Bullets, Document, Fields, Heading, Paragraph, Prose, Table
from naysay.session.state import Spend, State, Turn
from naysay.store.usage import token_labels, turns_of
from naysay.text import count_of, sum_of_money
from naysay.tui.feed import Feed
from naysay.tui.framework.text_view import Page
from naysay.tui.views.base import PageView


def _figures(state: State, ledger: Spend, turns: Iterable[Turn]) -> list[str]:
    return [str(ledger.calls), *token_labels(state, ledger, turns), ledger.label]


class CostsView(PageView):
    def __init__(self, feed: Feed, briefing: Sequence[str]) -> None:
        super().__init__(feed, f"Session {feed.state.id}")
        self._briefing = briefing

    def page(self, state: State) -> Page:
        seats = list(state.seats.values())
        rows = [
            [seat.letter, seat.spec.model, *_figures(state, seat.ledger, turns_of(state, seat.letter))]
            for seat in seats
        ]
        budget = f"of a budget of {sum_of_money(state.budget_usd)}" if state.budget_usd else "with no budget"
        page: Document = [
            Heading("Seats and cost"),
            Table(
                ["Seat", "Model", "Calls", "Tokens in", "Tokens out", "Cost"],
                [*rows, ["all", budget, *_figures(state, state.ledger, state.turns.values())]],
            ),
        ]
        if state.ledger.unreported_usd:
            more = f"${state.ledger.unreported_usd:.4f}"
            page.append(
                Paragraph(f"Calls that reported no cost may add up to {more}. The budget counts that.")
            )
        if out := [(seat.letter, seat.benched) for seat in seats if seat.benched]:
            page += [Heading("Sitting out"), Fields(out)]
        if self._briefing:
            page += [Heading("At the start"), Bullets(self._briefing)]
        if state.sources:
            sources = [
                (s.name, f"{s.role}, {'withheld' if s.withheld else count_of(len(s.text), 'character')}")
                for s in state.sources.values()
            ]
            page += [Heading("Sources"), Fields(sources)]
            if notes := [f"{s.name}: {note}" for s in state.sources.values() for note in s.notes]:
                page.append(Bullets(notes))
        return [*page, Heading("Question"), Prose(state.question)]
