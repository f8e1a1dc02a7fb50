"""Appending to the log without waiting for the disk: one thread writes for all of a database's sessions."""

import sqlite3
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from naysay.errors import StoreError
from naysay.session.events import Logged
from naysay.session.state import State
from naysay.store.codec import encode
from naysay.store.connection import connect, failure, transaction
from naysay.store.disk_reserve import DiskReserve
from naysay.store.locks import SessionLock
from naysay.store.projection import Changes

# How long a commit waits for others to share its write.
BATCH_SECONDS = 0.06
# How often a running session renews `driven_at`, by which the `sessions` view knows that it is alive.
HEARTBEAT_SECONDS = 10


@dataclass
class _Batch:
    log: list[Logged] = field(default_factory=list)
    changes: Changes = field(default_factory=Changes)
    waiting: list[Future[None]] = field(default_factory=list)


class Writer:
    """Appends events to one session, and holds its lock. Get it from `Database.claim`."""

    def __init__(self, session_id: str, lock: SessionLock, writer_thread: "WriterThread") -> None:
        self.session_id = session_id
        # Why the last write failed. What it held is kept, and the next write tries it again.
        self.error: StoreError | None = None
        self.closed = False
        self._lock, self._writer_thread = lock, writer_thread

    def append(self, commit: Sequence[Logged], state: State) -> None:
        """Queue a commit to be written. `state` already has it applied."""
        if self.closed:
            raise StoreError(f"Session {self.session_id} has been closed.")
        with self._writer_thread.condition:
            batch = self._writer_thread.batch_of(self)
            batch.log.extend(commit)
            batch.changes.take(commit, state)

    def flush(self) -> Future[None]:
        """Write now. The future ends when all that was appended is on disk, or fails with StoreError."""
        future: Future[None] = Future()
        # A caller that stops waiting must not cancel the write.
        future.set_running_or_notify_cancel()
        if self.closed:
            _resolve_futures([future], self.error)
            return future
        with self._writer_thread.condition:
            self._writer_thread.batch_of(self, urgent=True).waiting.append(future)
        return future

    def close(self) -> None:
        """Flush, and release the session even if that fails."""
        if self.closed:
            return
        if self.error:
            # This is the last chance to write what is left, so free the reserved space for it.
            self._writer_thread.reserve.release()
        try:
            self.flush().result()
        finally:
            self.closed = True
            self._writer_thread.remove_writer(self)
            self._lock.release()


def _resolve_futures(futures: list[Future[None]], error: StoreError | None) -> None:
    while futures:
        if error:
            futures.pop(0).set_exception(error)
        else:
            futures.pop(0).set_result(None)


class WriterThread:
    """The writing thread. It sleeps until something is appended, or a heartbeat is due."""

    def __init__(self, path: Path) -> None:
        self.condition = threading.Condition()
        self.reserve = DiskReserve(path)
        self._path = path
        self._connection: sqlite3.Connection | None = None
        self._writers: list[Writer] = []
        self._batches: dict[Writer, _Batch] = {}
        self._due = self._urgent = self._stopping = False
        self._thread = threading.Thread(target=self._run, name="naysay-log", daemon=True)
        self._thread.start()

    def open_writer(self, session_id: str, lock: SessionLock) -> Writer:
        """Acquire `lock`, and return a writer that releases it when closed."""
        self.reserve.take()
        lock.acquire()
        writer = Writer(session_id, lock, self)
        with self.condition:
            self._writers.append(writer)
        return writer

    def remove_writer(self, writer: Writer) -> None:
        with self.condition:
            self._writers.remove(writer)
            self._batches.pop(writer, None)

    def batch_of(self, writer: Writer, urgent: bool = False) -> _Batch:
        """The batch that will be written next. Hold `condition` while filling it."""
        if not self._due or (urgent and not self._urgent):
            self._due, self._urgent = True, self._urgent or urgent
            self.condition.notify()
        if writer not in self._batches:
            self._batches[writer] = _Batch()
        return self._batches[writer]

    def close(self) -> None:
        errors = []
        for writer in list(self._writers):
            try:
                writer.close()
            except StoreError as error:
                errors.append(error)
        with self.condition:
            self._stopping = True
            self.condition.notify()
        self._thread.join()
        self.reserve.release()
        if errors:
            raise errors[0]

    def _run(self) -> None:
        last_heartbeat = time.monotonic()
        while (batches := self._next_batches()) is not None:
            error = self._write(batches)
            for writer, batch in batches.items():
                # One session's fault must not hold back the others.
                writer.error = self._write({writer: batch}) if error and len(batches) > 1 else error
                if writer.error:
                    self._requeue(writer, batch)
                _resolve_futures(batch.waiting, writer.error)
            if time.monotonic() - last_heartbeat >= HEARTBEAT_SECONDS:
                self._write_heartbeat()
                last_heartbeat = time.monotonic()
        if self._connection:
            self._connection.close()

    def _next_batches(self) -> dict[Writer, _Batch] | None:
        with self.condition:
            self.condition.wait_for(lambda: self._due or self._stopping, HEARTBEAT_SECONDS)
            if not self._due:
                return None if self._stopping else {}
            self.condition.wait_for(lambda: self._urgent, BATCH_SECONDS)
            batches, self._batches = self._batches, {}
            self._due = self._urgent = False
            return batches

    def _write_heartbeat(self) -> None:
        with self.condition:
            driven = [(time.time(), writer.session_id) for writer in self._writers]
        if driven and self._connection:
            # A missed heartbeat loses nothing, and the log's next write reports the cause.
            with suppress(sqlite3.Error), transaction(self._connection) as connection:
                connection.executemany("UPDATE session_rows SET driven_at = ? WHERE session = ?", driven)

    def _requeue(self, writer: Writer, failed: _Batch) -> None:
        """Put a batch that could not be written back, ahead of what was appended since."""
        with self.condition:
            later = self._batches.get(writer, _Batch())
            failed.changes.extend(later.changes)
            if not writer.closed:
                self._batches[writer] = _Batch(failed.log + later.log, failed.changes, later.waiting)

    def _write(self, batches: dict[Writer, _Batch]) -> StoreError | None:
        try:
            events = {writer: list(map(encode, batch.log)) for writer, batch in batches.items() if batch.log}
            if events:
                self._connection = self._connection or connect(self._path, "mode=rw")
                with transaction(self._connection):
                    for writer, stored in events.items():
                        batches[writer].changes.write(self._connection, writer.session_id, stored)
        except Exception as error:
            # Any error must reach the callers that wait on a flush.
            return failure(error, self._path, "written")
        return None
