"""File locks that let one process at a time run a session. They are released when the process dies."""

import re
from contextlib import suppress
from pathlib import Path

from naysay.errors import UsageError
from naysay.store.connection import failure

SESSION_ID = re.compile(r"\w[\w.-]{0,79}", re.ASCII)


class SessionLock:
    def __init__(self, database: Path, session_id: str) -> None:
        if not SESSION_ID.fullmatch(session_id):
            raise UsageError(f"'{session_id}' is not a session's id: use letters, digits, '.', '_' and '-'.")
        self._session_id = session_id
        self._file = Path(f"{database.resolve()}-locks") / f"{session_id}.lock"

    def __enter__(self) -> None:
        self.acquire()

    def __exit__(self, *error: object) -> None:
        self.release()

    def _take(self, timeout: float) -> bool:
        from filelock import FileLock, Timeout

        self._lock = FileLock(self._file, thread_local=False)
        try:
            self._lock.acquire(timeout=timeout, poll_interval=0.01)
        except Timeout:
            return False
        return True

    def acquire(self) -> None:
        try:
            self._file.parent.mkdir(exist_ok=True)
            # A process that only tests the lock holds it for a moment.
            taken = self._take(timeout=0.3)
        except OSError as error:
            raise failure(error, self._file.parent, "written") from None
        if not taken:
            raise UsageError(
                f"Session {self._session_id} is being run elsewhere. Quit it there first, "
                f"or watch it with: naysay replay {self._session_id} --follow"
            )

    def release(self) -> None:
        with suppress(OSError):
            self._file.unlink()
        self._lock.release()

    @property
    def held(self) -> bool:
        try:
            if not self._file.exists():
                return False
            if not self._take(timeout=0.03):
                return True
        except OSError:
            return False
        self._lock.release()
        return False
