"""The dialog that forks a recording, with another decision, note or model."""

import asyncio
from dataclasses import replace

from naysay.engine.fork_changes import ForkChanges
from naysay.errors import NaysayError, UsageError
from naysay.session.state import State
from naysay.store.forking import check_forkable, fork, fork_point
from naysay.store.recording import StoredRecording
from naysay.tui.archive import Archive
from naysay.tui.dialogs.model_picker import choose_model
from naysay.tui.dialogs.session_ask import SessionAsk
from naysay.tui.framework.screen import ActionScreen
from naysay.tui.labels import brief
from naysay.tui.launch import resume


class ForkDialog:
    def __init__(self, screen: ActionScreen, archive: Archive, parent: StoredRecording) -> None:
        self._screen, self._archive, self._parent = screen, archive, parent
        self._state = State()
        self._models: dict[str, str] = {}
        self._changes = ForkChanges()

    async def ask(self, seq: int) -> None:
        check_forkable(self._parent)
        await self._branch_at(seq)
        while True:
            title = (
                f"Fork {self._parent.id} after event {self._state.seq}, at exchange {self._state.exchange}"
            )
            match await self._screen.ask.choice(title, self._options(), about=self._about(seq)):
                case None:
                    return
                case "decision":
                    await self._branch_at(seq := self._last_escalation() or seq)
                case "note":
                    await self._screen.ask.text("A note to every seat", accept=self._add_note)
                case "seat":
                    await self._replace_seat()
                case way:
                    await self._make(go_on=way == "start")
                    return

    async def _branch_at(self, seq: int) -> None:
        history = self._parent.history
        self._state = history.state_at(await asyncio.to_thread(fork_point, history, seq))

    def _last_escalation(self) -> int | None:
        """Return the event that raised the last decided escalation, unless one is waiting here."""
        decided = (raised.seq for raised in self._state.escalations.newest_first() if raised.hard)
        return None if self._state.blocking else next(decided, None)

    def _about(self, asked: int) -> str:
        state, lines = self._state, []
        if state.seq < asked:
            lines.append(f"It is the last point up to {asked} from which the session can go on.")
        lines.append("The turns so far are copied, not paid for again, and the original stays as it is.")
        lines += [f"• You decide again: {brief(raised.title)}" for raised in state.waiting_on]
        lines += [f"• Seat {letter} becomes {brief(model)}" for letter, model in self._models.items()]
        lines += [f"• Note: {brief(note, 70)}" for note in self._changes.notes]
        return "\n".join(lines)

    def _options(self) -> list[tuple[str, str]]:
        earlier = [("decision", "Go back to the last escalation, to decide otherwise")]
        return [
            ("start", "Start the fork, and decide" if self._state.blocking else "Start the fork"),
            *(earlier if self._last_escalation() else []),
            ("note", "Add a note"),
            ("seat", "Seat another model"),
            ("keep", "Keep the fork in the library, to resume later"),
        ]

    def _amend(self, changes: ForkChanges) -> None:
        """Keep the changes if they apply to a copy of the state. Otherwise raise, for the dialog to show."""
        changes.events(self._state.copy())
        self._changes = changes

    def _add_note(self, note: str) -> None:
        self._amend(replace(self._changes, notes=[*self._changes.notes, note]))

    async def _replace_seat(self) -> None:
        state = self._state
        seats = [*state.roster, state.hub] if state.hub else state.roster
        if (letter := await SessionAsk(self._screen).seat("Which seat?", state, among=seats)) is None:
            return

        def seat(model: str) -> None:
            models = self._models | {letter: model}
            self._amend(replace(self._changes, seats=[f"{key}={name}" for key, name in models.items()]))
            self._models = models

        await choose_model(self._screen, f"Seat {letter}", seat)

    async def _make(self, go_on: bool) -> None:
        database = self._archive.database(create=True)
        id = await asyncio.to_thread(fork, database, self._parent, self._state.seq, self._changes.events)
        kept = f"The fork is in your library. Go on with: naysay resume {id}"
        try:
            if not (go_on and await resume(self._screen, self._archive, id)):
                self._screen.show_message(kept)
        except NaysayError as error:
            raise UsageError(f"{error}\n{kept}") from None
