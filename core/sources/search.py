"""Searching the whole of a session's sources, ranked by SQLite's FTS5."""

import re
import sqlite3
import threading
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from naysay.session.values import Source
from naysay.sources.passages import passage_spans
from naysay.sources.spans import header_before, row_starts
from naysay.text import STOP_WORDS, without_middle

_TERM = re.compile(r'["“]([^"”]+)["”]|([^\s"“”]+)')
_MOST_TERMS = 40
_HIT_CHARS = 1100
# Chinese and Japanese put no spaces between words, so each character is indexed as one.
_UNSPACED = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]")
_LOCK = threading.Lock()


class Hit(NamedTuple):
    source: Source
    start: int
    # A table's row comes under its header.
    text: str


def search(sources: Sequence[Source], query: str, most: int) -> list[Hit]:
    """The best passages and rows for any of the query's words and quoted phrases. It blocks."""
    terms = [phrase or word for phrase, word in _TERM.findall(query.replace("\0", " "))][:_MOST_TERMS]
    telling = [term for term in terms if term.casefold() not in STOP_WORDS] or terms
    # Quoted, so that nothing in the query is read as an operator. The whole of it, as a phrase, ranks higher.
    match = " OR ".join(f'"{_spaced(term)}"' for term in dict.fromkeys([*telling, " ".join(terms)]))
    with _LOCK:
        rows = _index(tuple(sources)).execute(
            "SELECT source, start, end FROM passages WHERE passages MATCH ? ORDER BY rank LIMIT ?",
            (match, most),
        )
        found = [(sources[number], start, end) for number, start, end in rows]
    hits = []
    for source, start, end in found:
        passage = source.text[start:end]
        text = without_middle(header_before(source, start) + passage.strip(), _HIT_CHARS)
        hits.append(Hit(source, end - len(passage.lstrip()), text))
    return hits


def _spaced(text: str) -> str:
    return text if text.isascii() else _UNSPACED.sub(r" \g<0> ", text)


@lru_cache(maxsize=4)
def _index(sources: tuple[Source, ...]) -> sqlite3.Connection:
    index = sqlite3.connect(":memory:", check_same_thread=False)
    index.execute(
        "CREATE VIRTUAL TABLE passages USING fts5(text, source UNINDEXED, start UNINDEXED, end UNINDEXED, "
        "tokenize = 'porter unicode61 remove_diacritics 2')"
    )
    for number, source in enumerate(sources):
        text = source.text
        starts = source.pages or tuple(region.start for region in source.regions)
        spans = pairwise(row_starts(text)) if source.form == "table" else passage_spans(text, starts)
        index.executemany(
            "INSERT INTO passages VALUES (?, ?, ?, ?)",
            ((_spaced(text[start:end]), number, start, end) for start, end in spans),
        )
    return index
