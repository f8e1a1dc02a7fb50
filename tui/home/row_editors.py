"""The dialogs that change each row of the start screen's set-up."""

import asyncio
from pathlib import Path
from typing import Literal

from naysay.config.models import SeatSpec
from naysay.config.session_spec import seat_spec
from naysay.errors import UsageError
from naysay.providers.catalog.seat_validation import complete
from naysay.session.values import Source
from naysay.text import count_of
from naysay.tui.dialogs.file_picker import choose_file, size_of
from naysay.tui.dialogs.model_picker import choose_model
from naysay.tui.framework.screen import ActionScreen
from naysay.tui.home.setup import REVIEWS_DRAFTS, Setup


class RowEditors:
    def __init__(self, screen: ActionScreen, setup: Setup) -> None:
        self._screen, self._setup = screen, setup

    async def change(self, row: str) -> None:
        setup = self._setup
        match row.split(" ", 1):
            case ["protocol", name]:
                if setup.subject and name != REVIEWS_DRAFTS:
                    raise UsageError(f"A draft is reviewed under {REVIEWS_DRAFTS}. Remove it to use {name}.")
                setup.protocol = name
            case ["seat", index]:
                if seat := await self._model(f"In place of {setup.seats[int(index)].model}"):
                    setup.seats[int(index)] = seat
            case ["add"]:
                if seat := await self._model("Add a seat"):
                    setup.seats.append(seat)
            case ["hub"]:
                setup.hub = await self._model("The hub") or setup.hub
            case ["roster"]:
                await self._roster()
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

    def remove(self, row: str) -> None:
        setup = self._setup
        match row.split(" ", 1):
            case ["seat", index]:
                del setup.seats[int(index)]
            case ["hub"]:
                setup.hub = None
            case ["budget"]:
                setup.budget_usd = None
            case [kind, path]:
                del (setup.subject if kind == "subject" else setup.sources)[Path(path)]

    async def _model(self, title: str) -> SeatSpec | None:
        setup, chosen = self._setup, list[SeatSpec]()

        def check(model: str) -> None:
            seat = seat_spec(model, [*setup.seats, setup.hub] if setup.hub else setup.seats)
            complete(seat)
            chosen.append(seat)

        await choose_model(self._screen, title, check, setup.available)
        return next(iter(chosen), None)

    async def _roster(self) -> None:
        setup = self._setup
        rosters = setup.available.config.rosters if setup.available else {}
        options = [(name, f"{name}: {', '.join(s.label for s in r.seats)}") for name, r in rosters.items()]
        if name := await self._screen.ask.choice("Which roster?", options):
            setup.seats, setup.hub = list(rosters[name].seats), rosters[name].hub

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
