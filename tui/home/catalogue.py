"""The failure catalogue: each model's counts, then its entries, then the turn behind one."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar

from rich.text import Text

from naysay.documents.model import Fields, Heading, Paragraph, Prose
from naysay.protocols.panel import catalogue, catalogue_report
from naysay.session.state import State
from naysay.store.catalogue import FAILURES, CatalogueEntry, Tally, tallies
from naysay.store.database import Database
from naysay.text import count_of
from naysay.tui.app import NaysayApp
from naysay.tui.feed import Feed
from naysay.tui.framework.actions import Action, handles
from naysay.tui.framework.row_list import Row
from naysay.tui.framework.screen import ActionScreen
from naysay.tui.framework.text_view import Page
from naysay.tui.labels import brief
from naysay.tui.session.preparing import PreparingScreen
from naysay.tui.views.list_detail import ListDetailView

# Replays a session from one of its turns, which began at that event.
Replay = Callable[[str, int, str], Awaitable[None]]

_REPLAY = Action("catalogue.replay", "enter", "replay", "Replay the session from this turn")


class Catalogue(ListDetailView):
    TITLE = "Failure catalogue"
    EMPTY = catalogue_report.EMPTY
    ACTIONS: ClassVar[tuple[Action, ...]] = (
        Action("catalogue.entries", "enter", "its entries", "List this model's entries, each with its turn"),
    )

    def __init__(
        self,
        database: Database,
        entries: Sequence[CatalogueEntry] | None = None,
        replay: Replay | None = None,
    ) -> None:
        super().__init__(Feed(State(), None))
        self._database, self._replay = database, replay
        self._tallies = tallies(catalogue.entries(database) if entries is None else entries)

    def actions(self) -> list[Action]:
        return super().actions() if self.selected else []

    def rows(self, state: State) -> list[Row]:
        return [
            Row(
                str(index),
                Text(brief(catalogue_report.name_of(tally))),
                Text(count_of(tally.sittings, "sitting"), "muted"),
            )
            for index, tally in enumerate(self._tallies)
        ]

    def detail(self, state: State, id: str) -> Page:
        return [catalogue_report.counts(self._tallies[int(id)]), Paragraph(catalogue_report.READING)]

    @handles("catalogue.entries")
    async def action_entries(self) -> None:
        await self.host.open(_Entries(self._database, self._tallies[int(self.selected or 0)], self._replay))


class _Entries(ListDetailView):
    EMPTY = "Nothing has gone wrong for this model."

    def __init__(self, database: Database, tally: Tally, replay: Replay | None) -> None:
        super().__init__(Feed(State(), None))
        self.retitle(catalogue_report.name_of(tally))
        self._database, self._replay = database, replay
        self._entries = {entry.id: entry for entry in reversed(tally.entries) if entry.kind in FAILURES}

    def actions(self) -> list[Action]:
        entry = self._entries.get(self.selected or "")
        if not (entry and self._replay) or entry.merged:
            return super().actions()
        return [
            replace(_REPLAY, run=partial(self._replay, entry.session, entry.seq, entry.turn)),
            *super().actions(),
        ]

    def rows(self, state: State) -> list[Row]:
        return [
            Row(
                id,
                Text.assemble((f"{FAILURES[entry.kind]:<16}", "warning"), brief(entry.text)),
                Text(brief(catalogue_report.place_of(entry), 30), "muted"),
            )
            for id, entry in self._entries.items()
        ]

    def detail(self, state: State, id: str) -> Page:
        entry = self._entries[id]
        facts = {
            "What": entry.text,
            "Where": f"session {entry.session}, turn {entry.turn}, seat {entry.seat}",
            "Tags": ", ".join(entry.tags),
            "Origin": entry.origin,
        }
        fields = Fields([pair for pair in facts.items() if pair[1]])
        if entry.merged:
            return [fields, Paragraph("It was merged in. Import its session to read the turn.")]
        rows = self._database.query(
            "SELECT text, record FROM turns WHERE session = ? AND id = ?", [entry.session, entry.turn]
        )
        return [
            fields,
            *(
                block
                for text, record in rows
                for block in (Heading("The turn", 3), Prose(text or record or ""))
            ),
        ]


def catalogue_app(database: Database, entries: Sequence[CatalogueEntry]) -> NaysayApp:
    """An app that shows only the catalogue."""

    async def browse(screen: ActionScreen) -> None:
        await screen.open(overlay := Catalogue(database, entries))
        await overlay.closed.wait()
        app.exit()

    app = NaysayApp(lambda: PreparingScreen(browse))
    return app
