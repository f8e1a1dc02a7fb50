"""Opening the screens that browse recordings, from which the user may go on to a live session."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from naysay.cli.options import tell
from naysay.errors import UsageError

if TYPE_CHECKING:
    from naysay.documents.model import Document
    from naysay.store.database import Database
    from naysay.store.recording import StoredRecording
    from naysay.tui.archive import Archive
    from naysay.tui.framework.screen import ActionScreen


def has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def recording_named(reference: str, database: Database) -> StoredRecording:
    """Open a recording as `open_recording` does, and also accept `sample` for the shipped one."""
    from naysay.demo.shipped import SAMPLE
    from naysay.store.import_export import open_recording

    if reference == "sample" and not database.holds(reference):
        return open_recording(str(SAMPLE), database)
    try:
        return open_recording(reference, database)
    except UsageError as error:
        if reference != "last" or database.query("SELECT 1 FROM session_rows LIMIT 1"):
            raise
        raise UsageError(
            f"{error}\nOr watch a recording of real local models: naysay replay sample"
        ) from None


class CliReports:
    """Reports for the screen. Each method imports what it needs late, to keep the first paint fast."""

    def __init__(self, db: Path) -> None:
        self._db = db

    def report(self, recording: StoredRecording) -> Document:
        from naysay.analysis.reports.report import report

        return report(recording)

    def comparison(self, left: StoredRecording, right: StoredRecording) -> list[tuple[Document, ...]]:
        from naysay.analysis.reports.comparison import comparison

        return comparison(left, right)

    def export(self, recording: StoredRecording, format: str, path: Path) -> str:
        from naysay.analysis.reports import exports

        exports.refuse_database(path, self._db)
        exports.save(recording, format, path)
        return exports.contents(recording, format)

    def replay(self, archive: Archive, recording: StoredRecording) -> ActionScreen:
        from naysay.tui.replay.player import Player
        from naysay.tui.replay.screen import ReplayScreen

        return ReplayScreen(archive, recording, Player(recording.history))


def browse(db: Path, first: Callable[[Archive], ActionScreen]) -> None:
    from naysay.tui.app import NaysayApp
    from naysay.tui.archive import Archive

    with closing(Archive(db, CliReports(db))) as archive:
        state = NaysayApp(lambda: first(archive)).serve()
    if state:
        from naysay.cli.runner import parting

        tell(parting(state, db))
