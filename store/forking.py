"""Forking: making a new session from the first part of another's log."""

import time
from collections.abc import Callable, Iterable
from dataclasses import replace

from naysay.errors import UsageError
from naysay.session import events as e
from naysay.session.events import Logged
from naysay.session.state import State, apply
from naysay.store import provenance
from naysay.store import recording as recordings
from naysay.store.codec import encode
from naysay.store.database import Database
from naysay.store.history import History
from naysay.store.recording import StoredRecording, checked


def fork_point(history: History, seq: int) -> int:
    """Find the last event, up to the end of `seq`'s commit, with no request open and no end ordered."""
    if not 1 <= seq <= history.last_seq:
        raise UsageError(
            f"Session {history.session_id} has no event {seq}: choose from 1 to {history.last_seq}."
        )
    state, point = State(), 0
    log = history.log[: history.commit_end(seq)]
    for logged in log:
        apply(state, logged)
        commit_ends = logged is log[-1] or log[logged.seq].commit != logged.commit
        if commit_ends and not (state.busy or state.ending or state.over or state.result is not None):
            point = logged.seq
    if not point:
        raise UsageError(f"Session {history.session_id} has no step boundary at or before event {seq}.")
    return point


def check_forkable(parent: StoredRecording) -> None:
    if parent.state.start.imported_from:
        raise UsageError(f"Session {parent.id} was imported without its prompts, so it cannot be forked.")
    if parent.state.withheld:
        raise UsageError(
            f"Session {parent.id} was exported without its {' and '.join(parent.state.withheld)}, so its "
            "seats would not see what they saw. Fork a whole copy."
        )


def fork(
    database: Database,
    parent: StoredRecording,
    seq: int,
    amend: Callable[[State], Iterable[Logged]] | None = None,
) -> str:
    """Store a parked copy of the parent up to `fork_point`, and return its id.

    `amend` gives the events in which the fork differs. If it raises, nothing is stored.
    """
    check_forkable(parent)
    point = fork_point(parent.history, seq)
    stored = list(parent.stored[:point])
    if parent.state.start.study:
        # A fork is the user's own, and must not count among a study's runs.
        stored[0] = encode(parent.history.log[0]._replace(event=replace(parent.state.start, study=None)))
    commit, then = point + 1, stored[-1].at
    stored += [
        # It is parked at the time of its last event, so that the time since is not counted as elapsed.
        encode(Logged(point + 1, commit, then, e.StatusChanged(status="parked", reason="forked"))),
        encode(Logged(point + 2, commit, time.time(), e.Forked(parent=parent.id, seq=point))),
    ]
    branch = checked(database.new_id(), stored)
    if amend:
        branch = checked(branch.id, [*stored, *map(encode, amend(branch.state))])
    source = provenance.FOREIGN if parent.path else provenance.read(database, parent.id)
    with database.transaction() as connection:
        provenance.write(connection, branch.id, source.up_to(point))
        recordings.write(connection, branch.id, branch)
    return branch.id
