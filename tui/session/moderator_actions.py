"""The moderator's actions on a live session, outside any escalation."""

import asyncio

from naysay import commands
from naysay.errors import UsageError
from naysay.session.state import Seat
from naysay.text import count_of
from naysay.tui.dialogs import claim_rulings
from naysay.tui.dialogs.session_ask import SessionAsk
from naysay.tui.feed import Feed
from naysay.tui.framework.actions import ActionOwner, handles
from naysay.tui.framework.screen import ActionScreen
from naysay.tui.framework.typed_path import path_of
from naysay.tui.labels import seat_name
from naysay.tui.session.decisions import confirm_end
from naysay.tui.widgets.pane_grid import PaneGrid


class ModeratorActions(ActionOwner):
    def __init__(self, screen: ActionScreen, feed: Feed, grid: PaneGrid) -> None:
        self._screen, self._feed, self._grid = screen, feed, grid

    @handles("pause")
    def action_pause(self) -> None:
        self._feed.submit(commands.Pause(not self._feed.state.paused))

    @handles("step")
    def action_step(self) -> None:
        self._feed.submit(commands.StepOnce())

    @handles("pace")
    def action_pace(self) -> None:
        self._feed.submit(commands.SetPace(not self._feed.hold_rounds))

    @handles("end")
    async def action_end(self) -> None:
        if await confirm_end(self._screen):
            self._feed.submit(commands.End())

    @handles("challenge")
    async def action_challenge(self) -> None:
        if claim := await SessionAsk(self._screen).claim("Challenge which claim?", self._feed.state):
            await claim_rulings.challenge(self._screen, self._feed, claim)

    @handles("verify")
    async def action_verify(self) -> None:
        if claim := await SessionAsk(self._screen).claim("Verify which claim?", self._feed.state):
            await claim_rulings.verify(self._screen, self._feed, claim)

    @handles("claim")
    async def action_claim(self) -> None:
        await claim_rulings.add_claim(self._screen, self._feed)

    @handles("own_answer")
    async def action_own_answer(self) -> None:
        from naysay.tui.views.positions import ask_own_answer

        await ask_own_answer(self._screen.ask, self._feed)

    @handles("python")
    async def action_python(self) -> None:
        from naysay.tui.views.runs import RunsView, write_python

        if id := await write_python(self._screen, self._feed):
            await self._screen.open(RunsView(self._feed, id))

    @handles("attach")
    async def action_attach(self) -> None:
        from naysay.sources import read_sources

        async def attach(typed: str) -> None:
            if not typed.strip():
                raise UsageError("Type the path of a file or a folder.")
            sources = await asyncio.to_thread(read_sources, path_of(typed))
            if taken := [source.name for source in sources if source.name in self._feed.state.sources]:
                raise UsageError(f"A source named {taken[0]} is attached already. Rename the file.")
            lines = []
            for source in sources:
                self._feed.submit(commands.AttachSource(source))
                lines += [
                    f"Attached {source.name}, {count_of(len(source.text), 'character')}.",
                    *source.notes,
                ]
            self._screen.show_message("\n".join(lines))

        about = "The path of a document, table, figure or folder. Every seat's provider will receive it."
        await self._screen.ask.text("Attach a source", about=about, accept=attach)

    @handles("session.key")
    async def action_key(self) -> None:
        from naysay.tui.dialogs.key_entry import add_key

        if await add_key(self._screen):
            self._screen.show_message("The key is saved. Retry or replace a seat to use it.")

    @handles("raise")
    async def action_raise(self) -> None:
        await SessionAsk(self._screen).further(self._feed.state, self._feed.submit)

    async def _seat(self, title: str, fit: list[Seat], none: str) -> str | None:
        """Return the selected seat if it is in `fit`, or the only one in `fit`, or else ask."""
        letters = [seat.letter for seat in fit]
        if not letters:
            raise UsageError(none)
        if self._grid.picked and self._grid.letter in letters:
            return self._grid.letter
        if len(letters) == 1:
            return letters[0]
        return await SessionAsk(self._screen).seat(title, self._feed.state, self._grid.letter, fit)

    def _seats(self) -> list[Seat]:
        return [seat for seat in self._feed.state.seats.values() if not seat.left]

    def _asked(self) -> set[str]:
        state = self._feed.state
        return {state.turns[id].seat for id in state.streams}

    @handles("stop")
    async def action_stop(self) -> None:
        fit = [seat for seat in self._seats() if seat.letter in self._asked()]
        if self._grid.picked:
            fit = [seat for seat in fit if seat.letter == self._grid.letter]
        none = f"{self._grid.letter} is not replying." if self._grid.picked else "No seat is replying."
        if seat := await self._seat("Stop which seat?", fit, none):
            self._feed.submit(commands.StopSeat(seat))

    @handles("retry")
    async def action_retry(self) -> None:
        state = self._feed.state
        stuck = self._asked() | {state.turns[id].seat for id in state.batch if not state.turns[id].ok}
        fit = [seat for seat in self._seats() if seat.letter in stuck or seat.benched is not None]
        if self._grid.picked:
            fit = [state.seats[self._grid.letter]]
        if seat := await self._seat("Retry which seat?", fit, "No seat has a turn that is open or failed."):
            self._feed.submit(commands.RetrySeat(seat))

    @handles("replace")
    async def action_replace(self) -> None:
        seat = await self._seat("Replace which seat?", self._seats(), "There is no seat.")
        if seat and (
            spec := await SessionAsk(self._screen).model(f"Replace {seat_name(self._feed.state, seat)} with")
        ):
            self._feed.submit(commands.ReplaceSeat(seat, spec))

    @handles("reply")
    async def action_reply(self) -> None:
        from naysay.tui.views.manual_reply import ManualReply

        waiting = {call.seat for call in self._feed.state.awaiting_paste}
        fit = [seat for seat in self._seats() if seat.letter in waiting]
        if seat := await self._seat("Reply for which seat?", fit, "No manual seat waits for a reply."):
            await self._screen.open(ManualReply(self._feed, seat))
