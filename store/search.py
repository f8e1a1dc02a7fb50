"""Finding words in sessions. Nothing in the search text is an operator, except quotes around a phrase."""

import re
from contextlib import closing
from dataclasses import dataclass
from itertools import islice

from naysay.store.database import Database
from naysay.text import storable

_TERM = re.compile(r'(?<!\S)["“]([^"“”]+)["”](?!\S)|(\S+)')
# Models write curly quotes and long dashes, while users type the plain ones.
_ALIKE = {sign: f"[{signs}]" for signs in ("'‘’", '"“”', "-‐‑–—−") for sign in signs}
_MAX_TRIGRAMS = 32
_BEFORE, _AFTER = 50, 110


@dataclass(frozen=True)
class Hit:
    session: str
    # session (its question), turn, claim, challenge, question (in the queue), note, decision or annotation.
    kind: str
    id: str
    seq: int
    # The seat that wrote it, or an annotation's author.
    seat: str | None
    snippet: str
    # Where the terms are in the snippet.
    spans: tuple[tuple[int, int], ...]


def _terms(text: str) -> list[list[str]]:
    """Split the search text into terms, each a list of words."""
    found = _TERM.findall(storable(text).replace("\x00", " "))
    return [words for phrase, word in dict.fromkeys(found) if (words := (phrase or word).split())]


def _pattern(word: str) -> str:
    return "".join(_ALIKE.get(char) or re.escape(char) for char in word)


def _index_query(terms: list[list[str]]) -> str:
    """An index query for trigrams that every match has. It only narrows down the passages to check."""
    trigrams = dict.fromkeys(
        word[start : start + 3] for words in terms for word in words for start in range(len(word) - 2)
    )
    # SQLite and Python fold the case of some letters differently.
    safe = (t for t in trigrams if (t.isascii() or t.lower() == t.upper()) and _ALIKE.keys().isdisjoint(t))
    return " AND ".join(f'"{trigram}"' for trigram in islice(safe, _MAX_TRIGRAMS))


def search(database: Database, text: str, *, limit: int = 50, study_runs: bool = False) -> list[Hit]:
    """Find passages with every term, in any case and inside longer words too, newest first."""
    terms = _terms(text)
    if not terms:
        return []
    patterns = [re.compile(r"\s+".join(map(_pattern, words)), re.IGNORECASE) for words in terms]
    indexed = _index_query(terms)
    where = "(:study_runs OR session NOT IN (SELECT session FROM session_rows WHERE study IS NOT NULL))"
    if indexed:
        where += " AND number IN (SELECT rowid FROM passage_index WHERE passage_index MATCH :indexed)"
    with database.tables() as tables:
        arguments = {"study_runs": study_runs, "indexed": indexed}
        rows = tables.view("passage_texts").rows_where(where, arguments, order_by="number DESC")
        with closing(rows):
            found = list(islice((row for row in rows if all(p.search(row["text"]) for p in patterns)), limit))
    return [
        Hit(row["session"], row["kind"], row["id"], row["seq"], row["seat"], *_snippet(row["text"], patterns))
        for row in found
    ]


def _snippet(text: str, patterns: list[re.Pattern[str]]) -> tuple[str, tuple[tuple[int, int], ...]]:
    first = min(match.start() for pattern in patterns if (match := pattern.search(text)))
    start, end = max(0, first - _BEFORE), first + _AFTER
    if start:
        start = text.find(" ", start, first) + 1 or start
    snippet = ("…" if start else "") + " ".join(text[start:end].split()) + ("…" if end < len(text) else "")
    spans = sorted(match.span() for pattern in patterns for match in pattern.finditer(snippet))
    return snippet, tuple(spans)
