"""Access to the session database and to reports, for the library and the replay."""

from __future__ import annotations

import threading
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from naysay.documents.model import Document
    from naysay.store.database import Database
    from naysay.store.recording import StoredRecording
    from naysay.tui.framework.screen import ActionScreen


class Reports(Protocol):
    """What screens use from the layers above them: reports, and the replay. The CLI supplies it."""

    def report(self, recording: StoredRecording) -> Document: ...

    def comparison(self, left: StoredRecording, right: StoredRecording) -> list[tuple[Document, ...]]: ...

    def export(self, recording: StoredRecording, format: str, path: Path) -> str:
        """Write the file, and say which sources and notes it holds."""

    def replay(self, archive: Archive, recording: StoredRecording) -> ActionScreen: ...


class Archive:
    """Opens the database on first use, from any thread. Only `create=True` creates its file."""

    def __init__(self, path: Path, reports: Reports) -> None:
        self.path, self.reports = path, reports
        self._opened: dict[bool, Database] = {}
        self._guard = threading.Lock()

    def database(self, create: bool = False) -> Database:
        from naysay.store.database import Database

        with self._guard:
            on_disk = create or self.path.exists()
            if on_disk not in self._opened:
                self._opened[on_disk] = Database(self.path, create=create)
            return self._opened[on_disk]

    def recording(self, session_id: str) -> StoredRecording:
        from naysay.store.recording import recording_of

        return recording_of(self.database(), session_id)

    def close(self) -> None:
        while self._opened:
            self._opened.popitem()[1].close()
