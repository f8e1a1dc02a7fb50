"""Update the failure catalogue from the log, and summarise it for a hub."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from naysay.config.models import Config
from naysay.errors import UsageError
from naysay.protocols.kit import Opening, Step
from naysay.protocols.panel.catalogue_entries import entries_of
from naysay.protocols.panel.facts import DIGESTS, Digest
from naysay.protocols.panel.outcome import final_answer
from naysay.store import catalogue as store
from naysay.store.catalogue import FAILURES, CatalogueEntry, Kind, Tally
from naysay.store.database import Database
from naysay.text import count_of, storable


class _Counts(Config):
    """A model's sittings on tasks with exactly these tags, and how many had each kind of failure."""

    tags: tuple[str, ...]
    sittings: int
    counts: dict[Kind, int]


def entries(database: Database) -> list[CatalogueEntry]:
    catch_up(database)
    return store.entries(database)


def catch_up(database: Database) -> None:
    """Add entries for the sessions that have changed since the catalogue was last read."""
    for session in store.unread_sessions(database):
        # A session that cannot be read says so when it is opened, and must not stop the others.
        with suppress(UsageError, ValidationError):
            state = database.load(session)
            store.file_session(
                database, session, state.seq, entries_of(state, store.mark_of(database, session))
            )


def mark(database: Database, session_id: str, wrong: bool = True, note: str = "") -> None:
    """Record that a session's answer was later shown wrong, or take that back. Repeating it adds nothing."""
    state = database.load(session_id)
    if state.protocol != "panel":
        raise UsageError(
            f"Session {state.id} is of the {state.protocol} protocol. Only panels are catalogued."
        )
    if wrong and not state.over:
        raise UsageError(f"Session {state.id} is {state.status}, so its answer may change. Finish it first.")
    if wrong and final_answer(state) is None:
        raise UsageError(f"Session {state.id} ended without an answer, so there is none to mark.")
    store.set_mark(database, session_id, storable(note).strip() if wrong else None)


def recall(database: Database) -> dict[str, Any]:
    """Return each model's counts for its last served version. A new session cannot know which it will get."""
    found = entries(database)
    latest = {entry.model: entry.served for entry in found}
    return {
        tally.model: [counts.model_dump(mode="json") for counts in _by_tags(tally)]
        for tally in store.tallies(found)
        if tally.served == latest[tally.model]
    }


def _by_tags(tally: Tally) -> list[_Counts]:
    groups = defaultdict(list)
    for entry in tally.entries:
        groups[entry.tags].append(entry)
    parts = {tags: Tally(tally.model, tally.served, group) for tags, group in groups.items()}
    return [
        _Counts(tags=tags, sittings=part.sittings, counts={kind: part.count(kind) for kind in FAILURES})
        for tags, part in parts.items()
    ]


def freeze_digests(step: Step, opening: Opening) -> None:
    """Store each model's digest. It holds only counts, so the hub sees no model name or earlier text."""
    state = step.state
    tags = {tag.casefold() for tag in state.start.tags}
    for model in dict.fromkeys(spec.model for spec in (*(s.spec for s in state.roster), *opening.reserves)):
        record = [_Counts.model_validate(counts) for counts in opening.memory.get(model, ())]
        alike = [counts for counts in record if tags.intersection(map(str.casefold, counts.tags))]
        if record:
            like_this = f" On tasks like this one, {_in_words(alike)}" if 0 < len(alike) < len(record) else ""
            DIGESTS.put(step, Digest(text=_in_words(record) + like_this), model)


def _in_words(record: Sequence[_Counts]) -> str:
    counts = sum((Counter(part.counts) for part in record), Counter[Kind]())
    said = ", ".join(f"{words} in {counts[kind]}" for kind, words in FAILURES.items() if counts[kind])
    return f"{count_of(sum(part.sittings for part in record), 'sitting')}: {said or 'nothing against it'}."
