"""The replay: the session screen, with a timeline in the composer's place."""

import asyncio
import time
from dataclasses import replace
from functools import partial

from textual import events
from textual.app import ComposeResult

from naysay.errors import NaysayError
from naysay.store.recording import StoredRecording
from naysay.tui.app import app_of
from naysay.tui.archive import Archive
from naysay.tui.framework.actions import BACK, Action, handles, rebound
from naysay.tui.replay import keys
from naysay.tui.replay.annotation_list import AnnotationList
from naysay.tui.replay.annotations import AnnotationActions
from naysay.tui.replay.player import Player
from naysay.tui.replay.seek_actions import SeekActions
from naysay.tui.replay.timeline import Timeline
from naysay.tui.replay.what_if import Changes, WhatIf
from naysay.tui.session.screen import SessionScreen

_FRAME_SECONDS = 0.05
_POLL_SECONDS = 0.2


class ReplayScreen(SessionScreen):
    LEGEND = (*keys.LEGEND, *SessionScreen.LEGEND)

    def __init__(self, archive: Archive, recording: StoredRecording, player: Player) -> None:
        super().__init__(player)
        self.player, self._archive, self._recording = player, archive, recording
        self.seek_actions = SeekActions(self, player)
        self._annotator = AnnotationActions(self, player, archive, recording, self.seek_actions.stop_at)
        self.delegates += [self.seek_actions, self._annotator]
        self._timeline = Timeline(player, self.seek_actions.seek)
        self._what_if_changes: Changes = {}
        self._moves = asyncio.Event()

    def compose_footer(self) -> ComposeResult:
        yield self._timeline

    def on_mount(self) -> None:
        self.player.subscribe(self._moved)
        self._timeline.fit(self.app.size.height)
        self._moved(False)
        self.run_worker(self._play())
        if self.player.follows:
            self.run_worker(self._follow())

    def on_unmount(self) -> None:
        self.player.unsubscribe(self._moved)

    def on_resize(self, event: events.Resize) -> None:
        self._timeline.fit(event.size.height)

    def _moved(self, streamed_only: bool) -> None:
        self._timeline.redraw()
        moves = self.player.playing and not self.player.at_end
        if moves != self._moves.is_set():
            (self._moves.set if moves else self._moves.clear)()
            self.show_hints()

    async def _play(self) -> None:
        while await self._moves.wait():
            before = time.monotonic()
            await asyncio.sleep(_FRAME_SECONDS)
            self.player.advance(time.monotonic() - before)

    async def _follow(self) -> None:
        player, id = self.player, self._recording.id
        try:
            database = self._archive.database()
            while True:
                was_driven, player.driven = player.driven, database.driven(id)
                if more := await asyncio.to_thread(database.read, id, player.history.last_seq):
                    player.extend(more)
                elif was_driven or player.driven:
                    player.changed(streamed_only=True)
                await asyncio.sleep(_POLL_SECONDS if player.driven else 1)
        except NaysayError as error:
            player.follows = player.driven = False
            player.play(False)
            self.show_error(f"No longer following. {error}")

    # Keys

    def _own(self) -> list[Action]:
        listed = (*keys.MOVE, *keys.ANNOTATE, *keys.BRANCH)
        jumps = [
            replace(action, run=partial(self.seek_actions.jump, *to)) for action, to in keys.JUMPS.items()
        ]
        hints = {} if self.player.playing else {keys.PLAY.id: "play again" if self._over else "play"}
        return [replace(action, hint=hints.get(action.id, action.hint)) for action in (*listed, *jumps)]

    @property
    def _over(self) -> bool:
        return self.player.at_end and not self.player.follows

    def _without_my_keys(self, actions: list[Action]) -> list[Action]:
        taken = {key for action in keys.MOVE for key in action.keys.split()}
        return [replace(a, keys=" ".join(key for key in a.keys.split() if key not in taken)) for a in actions]

    def actions(self) -> list[Action]:
        shared = self._without_my_keys(super().actions())
        if app_of(self).can_leave:
            shared = [replace(a, hint="leave") if a.id == BACK.id else a for a in shared]
        return [*self._own(), *shared]

    def help_page(self) -> list[tuple[str, list[Action]]]:
        (_, here), *shared = super().help_page()
        groups = {"Play": keys.MOVE, "Jump": [*keys.JUMPS], "Annotate": keys.ANNOTATE, "Branch": keys.BRANCH}
        return [
            ("Here", here),
            *((heading, rebound(actions, self.app.key_bindings)) for heading, actions in groups.items()),
            *((heading, self._without_my_keys(actions)) for heading, actions in shared),
        ]

    @handles("back")
    def action_back(self) -> None:
        grid = self.grid
        reading = grid.zoomed or grid.transcript.display or grid.current.top is not None or self.selections
        chose_a_tab = grid.picked and grid.tabs.display and not self.seek_actions.chose_the_pane
        if self.overlays or reading or chose_a_tab or not app_of(self).can_leave:
            super().action_back()
        else:
            self.app.pop_screen()

    async def _latest(self) -> StoredRecording:
        """Pause, and return the recording with any events and annotations added since it was opened."""
        self.player.play(False)
        if self._recording.path or len(self._recording.stored) == self.player.history.last_seq:
            return replace(self._recording, annotations=self._annotator.held)
        return await asyncio.to_thread(self._archive.recording, self._recording.id)

    @handles("replay.annotations")
    async def action_annotations(self) -> None:
        self.player.play(False)
        await self.open(AnnotationList(self.player, self._annotator))

    @handles("replay.what_if")
    async def action_what_if(self) -> None:
        self.player.play(False)
        await self.open(WhatIf(self.player, self._annotator, self._what_if_changes))

    @handles("replay.fork")
    async def action_fork(self) -> None:
        from naysay.tui.replay.fork_dialog import ForkDialog

        await ForkDialog(self, self._archive, await self._latest()).ask(self.player.seq)

    @handles("replay.compare")
    async def action_compare(self) -> None:
        from naysay.tui.dialogs.comparison import compare

        await compare(self, self._archive, await self._latest())

    @handles("replay.export")
    async def action_export(self) -> None:
        from naysay.tui.dialogs.export import export

        await export(self, self._archive, await self._latest())
