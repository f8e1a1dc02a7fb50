"""Readers' bookmarks, tags, comments and rulings. They are stored beside the log and never change it."""

import getpass
import hashlib
import os
import sqlite3
import time
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Literal

from naysay.store.codec import to_json
from naysay.store.database import Database
from naysay.store.projection import Changes, passage

AnnotationKind = Literal["bookmark", "tag", "comment", "ruling"]

_COLUMNS = "kind, target, seq, author, text, substantive, at"


def default_author() -> str:
    try:
        return os.environ.get("NAYSAY_AUTHOR") or getpass.getuser()
    except (KeyError, OSError):
        return "unnamed"


def verdict_of(substantive: bool | None) -> str:
    return "substantive" if substantive else "not substantive"


@dataclass(frozen=True, kw_only=True)
class Annotation:
    kind: AnnotationKind
    # A turn's id, a challenge's for a ruling, or "" for the moment `seq`.
    target: str = ""
    seq: int
    author: str = field(default_factory=default_author)
    # The tag, the comment, or the reason for a ruling.
    text: str = ""
    substantive: bool | None = None
    at: float = field(default_factory=time.time)

    @property
    def id(self) -> str:
        """An id that is the same on every machine. An author has one bookmark and one ruling a target."""
        words = self.text if self.kind in ("tag", "comment") else ""
        identity = to_json([self.kind, self.target or self.seq, self.author, words])
        return hashlib.sha256(identity.encode()).hexdigest()[:12]

    @property
    def summary(self) -> str:
        if self.kind != "ruling":
            return self.text
        verdict = verdict_of(self.substantive)
        return f"{verdict}: {self.text}" if self.text else verdict


def read_annotations(connection: sqlite3.Connection, session_id: str) -> list[Annotation]:
    rows = connection.execute(
        f"SELECT {_COLUMNS} FROM annotations WHERE session = ? ORDER BY seq, at, id", [session_id]
    )
    return [
        Annotation(
            kind=kind,
            target=target,
            seq=seq,
            author=author,
            text=text,
            substantive=None if substantive is None else bool(substantive),
            at=at,
        )
        for kind, target, seq, author, text, substantive, at in rows
    ]


def merge(connection: sqlite3.Connection, session_id: str, annotations: Iterable[Annotation]) -> int:
    """Add annotations that are new, or newer than the stored one with their id. Returns how many."""
    held = {annotation.id: annotation.at for annotation in read_annotations(connection, session_id)}
    changes, added = Changes(), 0
    for annotation in annotations:
        id = annotation.id
        if id not in held or annotation.at > held[id]:
            held[id], added = annotation.at, added + 1
            changes.add(
                ("annotations", asdict(annotation) | {"id": id}),
                passage("annotation", id, annotation.seq, annotation.author, annotation.text),
            )
    changes.write(connection, session_id)
    return added


def annotations_of(database: Database, session_id: str) -> list[Annotation]:
    with database.reading() as connection:
        return read_annotations(connection, session_id)


def annotate(database: Database, session_id: str, annotation: Annotation) -> None:
    with database.transaction() as connection:
        _remove(connection, session_id, annotation)
        merge(connection, session_id, [annotation])


def remove_annotation(database: Database, session_id: str, annotation: Annotation) -> None:
    with database.transaction() as connection:
        _remove(connection, session_id, annotation)


def _remove(connection: sqlite3.Connection, session_id: str, annotation: Annotation) -> None:
    key = [session_id, annotation.id]
    connection.execute("DELETE FROM annotations WHERE session = ? AND id = ?", key)
    connection.execute("DELETE FROM passages WHERE session = ? AND kind = 'annotation' AND id = ?", key)


def rulings_of(annotations: Iterable[Annotation]) -> dict[str, Annotation]:
    """The latest ruling on each challenge, by the challenge's id."""
    in_order = sorted(annotations, key=lambda annotation: annotation.at)
    return {annotation.target: annotation for annotation in in_order if annotation.kind == "ruling"}
