"""The dialogs that change each row of the start screen's set-up."""

import asyncio
from pathlib import Path
from string import ascii_uppercase
from typing import Literal

from naysay.errors import UsageError
from naysay.session.values import Source
from naysay.text import count_of
from naysay.tui.dialogs.file_picker import choose_file, size_of
from naysay.tui.framework.screen import ActionScreen
from naysay.tui.home.model_sources import ModelSources
from naysay.tui.home.seat_editors import SeatEditors
from naysay.tui.home.setup import MENUS, REVIEWS_DRAFTS, Setup, menu


class RowEditors:
    def __init__(self, screen: ActionScreen, setup: Setup) -> None:
        self._screen, self._setup = screen, setup
        self.model_sources = ModelSources(screen, setup)

    async def change(self, row: str) -> str:
        """Open the row's dialog. Return a sentence on what was done, if the row does not show it."""
        setup, seats, ask = self._setup, SeatEditors(self._screen, self._setup), self._screen.ask
        match row.split(" ", 1):
            case ["models" | "more" as group]:
                title, options = MENUS[group]
                if chosen := await ask.choice(title, menu(options)):
                    return await self.change(chosen)
            case ["key"]:
                return await self.model_sources.key()
            case ["agent"]:
                return await self.model_sources.agent()
            case ["download"]:
                return await self.model_sources.download()
            case ["protocol"]:
                await self._protocol()
            case ["seat", index]:
                place = int(index)
                edited = await seats.edit(f"Seat {ascii_uppercase[place]}", setup.seats[place])
                if edited != setup.seats[place]:
                    setup.choose_seats([*setup.seats[:place], edited, *setup.seats[place + 1 :]])
            case ["add"]:
                if seat := await seats.model("Add a seat"):
                    setup.choose_seats([*setup.seats, seat])
            case ["hub"]:
                setup.hub = await (seats.edit("The hub", setup.hub) if setup.hub else seats.model("The hub"))
            case ["roster"]:
                await seats.take_roster()
            case ["save"]:
                return await seats.save_roster()
            case ["theme"]:
                await self._screen.action_theme()
            case ["subject", *_]:
                await self._review()
            case ["sources", *_]:
                await self._attach("evidence", "Attach a source", "Text, Markdown, PDF or CSV, up to 20 MB.")
            case ["literature"]:
                setup.literature = not setup.literature
            case ["answer"]:
                typed = await self._screen.ask.text(
                    "Your own answer", setup.own_answer, about=setup.about(row), optional=True
                )
                setup.own_answer = setup.own_answer if typed is None else typed
            case ["budget"]:
                amount = await self._screen.ask.amount(
                    "Budget", setup.budget_usd, "The most to spend, in dollars"
                )
                setup.budget_usd = amount or setup.budget_usd
        return ""

    def remove(self, row: str) -> None:
        setup = self._setup
        match row.split(" ", 1):
            case ["seat", index]:
                setup.choose_seats([seat for place, seat in enumerate(setup.seats) if place != int(index)])
            case ["hub"]:
                setup.hub = None
            case ["budget"]:
                setup.budget_usd = None
            case ["answer"]:
                setup.own_answer = ""
            case [kind, path]:
                del (setup.subject if kind == "subject" else setup.sources)[Path(path)]

    async def _protocol(self) -> None:
        setup = self._setup
        options = menu({name: (name, summary) for name, summary in setup.summaries.items()})
        if name := await self._screen.ask.choice("Which protocol?", options, default=setup.protocol):
            if setup.subject and name != REVIEWS_DRAFTS:
                raise UsageError(f"A draft is reviewed under {REVIEWS_DRAFTS}. Remove it to use {name}.")
            setup.protocol = name

    async def _review(self) -> None:
        if await self._attach(
            "subject", "Review which draft?", "The work under test: Word, LaTeX, Markdown or PDF."
        ):
            self._setup.protocol = REVIEWS_DRAFTS
            if not self._setup.sources:
                about = "Its claims are checked against this, such as a CSV. Press esc if it has none."
                await self._attach("evidence", "And its data?", about)

    async def _attach(self, role: Literal["evidence", "subject"], title: str, about: str) -> bool:
        setup, file = self._setup, dict[Path, str]()

        def read(path: Path) -> str:
            from naysay.sources import read_sources

            return _size(read_sources(path, role, with_pixels=False), path)

        async def check(path: Path) -> None:
            if any(path.name == other.name for other in (*setup.subject, *setup.sources)):
                raise UsageError(f"A file named {path.name} is attached already. Choose another.")
            file[path.absolute()] = await asyncio.to_thread(read, path)

        if not await choose_file(self._screen, title, about, check, folders=True):
            return False
        if role == "subject":
            setup.subject = file
        else:
            setup.sources |= file
        return True


def _size(sources: list[Source], path: Path) -> str:
    source = sources[0]
    if path.is_dir() or len(sources) > 1:
        return count_of(len(sources), "source" if path.is_dir() else "sheet")
    form = count_of(len(source.pages), "page") if source.form == "pdf" else source.form
    return f"{form}, {size_of(path.stat().st_size)}"
