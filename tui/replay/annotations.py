"""Adding and removing a reader's bookmarks, tags, comments and rulings. The log itself never changes."""

import asyncio
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from rich.text import Text

from naysay.errors import UsageError
from naysay.session.state import Turn
from naysay.store import annotations
from naysay.store.annotations import Annotation, AnnotationKind, verdict_of
from naysay.store.import_export import import_recording
from naysay.store.recording import StoredRecording
from naysay.text import storable
from naysay.tui import labels
from naysay.tui.archive import Archive
from naysay.tui.framework.actions import ActionOwner, handles
from naysay.tui.framework.row_list import Row
from naysay.tui.labels import brief, brief_statement, seat_name, who
from naysay.tui.replay.playback_index import describe_annotation
from naysay.tui.replay.player import Player
from naysay.tui.session.screen import SessionScreen


class AnnotationActions(ActionOwner):
    def __init__(
        self,
        screen: SessionScreen,
        player: Player,
        archive: Archive,
        recording: StoredRecording,
        go_to: Callable[[int, str | None], None],
    ) -> None:
        self._screen, self._player, self._archive, self.go_to = screen, player, archive, go_to
        self._recording = recording
        # Its id in the library. A file has none until it is taken in.
        self.session_id = None if recording.path else recording.id
        self.author = annotations.default_author()
        self.held: Sequence[Annotation] = ()
        self._hold(recording.annotations)

    def _hold(self, held: Sequence[Annotation]) -> None:
        self.held = held
        self._player.playback.annotate(held)
        self._player.changed()

    async def _in_library(self) -> bool:
        """Pause, and offer to import a file's recording. Return whether it is in the library."""
        self._player.play(False)
        if self.session_id is None:
            about = "Annotations are kept in your library, and the file stays as it is. Export to share them."
            if await self._screen.ask.confirm("Add this recording to your library?", about, "add it"):
                database = self._archive.database(create=True)
                self.session_id = (await asyncio.to_thread(import_recording, database, self._recording)).id
                self._hold(annotations.annotations_of(database, self.session_id))
        return self.session_id is not None

    def _write(self, annotation: Annotation, remove: bool = False) -> None:
        assert self.session_id
        database, change = self._archive.database(), annotations.annotate
        (annotations.remove_annotation if remove else change)(database, self.session_id, annotation)
        self._hold(annotations.annotations_of(database, self.session_id))
        self._screen.app.clear_notifications()
        self._screen.show_message(
            f"{'Removed' if remove else 'Saved'} the {brief(describe_annotation(annotation), 100)}"
        )

    async def remove(self, annotation: Annotation) -> None:
        if await self._in_library():
            self._write(annotation, remove=True)

    def _turn(self) -> Turn | None:
        """Return the selected turn, or else the latest one that has any text."""
        grid, state = self._screen.grid, self._player.state
        if grid.picked or grid.current.top is not None:
            return grid.current.turn_in_view()
        return next((t for t in state.turns.newest_first() if t.outcome or state.streams[t.id].text), None)

    def _on_turn(self, kind: AnnotationKind) -> tuple[Annotation, str]:
        """Return an empty annotation on the turn in view, and a description of that turn."""
        seq = self._player.seq
        if turn := self._turn():
            about = f"turn {turn.id} of {seat_name(self._player.state, turn.seat)}"
            return Annotation(kind=kind, target=turn.id, seq=turn.seq, author=self.author), about
        return Annotation(kind=kind, seq=seq, author=self.author), f"event {seq}"

    def _signed(self, about: str) -> str:
        return f"{about}\n\nSigned {self.author}; NAYSAY_AUTHOR sets the name.".lstrip()

    def _opening_of(self, turn_id: str) -> str:
        turn = self._player.history.state.turns.get(turn_id)
        return f"“{brief(turn.text, 140)}”" if turn and turn.text else ""

    @handles("replay.bookmark")
    async def action_bookmark(self) -> None:
        if await self._in_library():
            bookmark, _ = self._on_turn("bookmark")
            self._write(bookmark, remove=any(each.id == bookmark.id for each in self.held))

    @handles("replay.tag")
    async def action_tag(self) -> None:
        if not await self._in_library():
            return
        tag, about = self._on_turn("tag")
        used = ", ".join(dict.fromkeys(each.text for each in self.held if each.kind == "tag"))

        def add(typed: str) -> None:
            if not (names := [name for part in typed.split(",") if (name := part.strip().lstrip("#"))]):
                raise UsageError("Give a tag, such as: sycophancy")
            for name in names:
                self._write(replace(tag, text=storable(name), at=time.time()))

        advice = "Tags, with commas between them." + (f" So far: {brief(used)}" if used else "")
        quoted = f"{self._opening_of(tag.target)}\n\n{advice}"
        await self._screen.ask.text(f"Tag {about}", about=self._signed(quoted), accept=add)

    @handles("replay.comment")
    async def action_comment(self) -> None:
        if await self._in_library():
            comment, about = self._on_turn("comment")
            await self._screen.ask.text(
                f"Comment on {about}",
                about=self._signed(self._opening_of(comment.target)),
                accept=lambda text: self._write(replace(comment, text=storable(text))),
            )

    @handles("replay.rule")
    async def action_rule(self) -> None:
        challenges, ask = self._player.history.state.challenges, self._screen.ask
        if not challenges:
            raise UsageError("This recording has no challenge to rule on.")
        if not await self._in_library():
            return
        rulings = annotations.rulings_of(self.held)
        rows = [
            Row(
                id,
                Text.assemble(labels.challenge_mark(c), f" {id} {who(c.seat)} ", brief_statement(c.problem)),
                Text(f" ★ {verdict_of(rulings[id].substantive)}", "caution") if id in rulings else None,
            )
            for id, c in challenges.items()
        ]
        latest = next(reversed(self._player.state.challenges), None)
        if (id := await ask.choice("Rule on which challenge?", rows, default=latest)) is None:
            return
        disputed = challenges[id]
        by, counts, reason = disputed.ruling
        problem = brief_statement(disputed.problem, 300)
        about = f"{problem}\n\nRecorded as {verdict_of(counts)}, by {by}. {brief(reason)}"
        verdicts = [(verdict_of(each), verdict_of(each)) for each in (not counts, counts)]
        if (verdict := await ask.choice(f"Your ruling on {id}", verdicts, about=about)) is None:
            return
        ruling = Annotation(
            kind="ruling",
            target=id,
            seq=disputed.seq,
            author=self.author,
            substantive=verdict == verdict_of(True),
        )
        await ask.text(
            f"Rule that {id} is {verdict}",
            about=self._signed("Your reason. The record stays as it is, and the what-if view counts this."),
            optional=True,
            accept=lambda reason: self._write(replace(ruling, text=storable(reason))),
        )
