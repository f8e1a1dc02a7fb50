"""Reading a recorded session, and ruling on it. No model is called."""

from os import PathLike
from pathlib import Path
from typing import Any

from naysay.analysis.reports.as_json import session_json
from naysay.commands import Rule
from naysay.paths import default_database
from naysay.session.events import Logged
from naysay.session.state import State
from naysay.store import import_export, recording
from naysay.store.database import Database

PathArgument = str | PathLike[str]


class Recording:
    """A session as it stood when it was opened."""

    def __init__(self, held: recording.StoredRecording) -> None:
        self._held = held

    def __repr__(self) -> str:
        return f"<Recording {self.id}: {self.state.protocol}, {self.state.status}>"

    @property
    def id(self) -> str:
        return self._held.id

    @property
    def state(self) -> State:
        return self._held.state

    @property
    def events(self) -> list[Logged]:
        """The logged events. Each has a `seq`, from 1, a time `at`, and the `event`."""
        return list(self._held.history.log)

    def state_at(self, seq: int) -> State:
        """The state after the event with this `seq`."""
        return self._held.history.state_at(seq)

    def to_dict(self) -> dict[str, Any]:
        """What `naysay show --json` prints."""
        return session_json(self.state)


def database_path(db: PathArgument | None) -> Path:
    return Path(db).expanduser() if db else default_database()


def open_recording(reference: PathArgument = "last", *, db: PathArgument | None = None) -> Recording:
    """Open a recording by its id, a unique prefix, `last`, or the path of a `jsonl` or `db` export."""
    with Database(database_path(db), create=False) as database:
        return Recording(import_export.open_recording(str(reference), database))


def rule(
    reference: str, id: str, ruling: str, reason: str = "", *, db: PathArgument | None = None
) -> Recording:
    """Rule on a check, a challenge or a claim of a session that is not running. See `commands.Rule`."""
    from naysay.engine import Session

    with Database(database_path(db), create=False) as database:
        with Session(database, database.resolve(reference)) as session:
            session.submit(Rule(id, ruling, reason))
        return Recording(recording.recording_of(database, session.state.id))
