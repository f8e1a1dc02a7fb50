"""The parts of a source that best fit a prompt, and where in the source they are."""

import math
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise

from naysay.session.values import Source
from naysay.sources.places import name_regions
from naysay.sources.table_summary import DIGEST_CHARS, digest_of
from naysay.text import words

GAP = "\n[…]\n"
_PASSAGE_CHARS = 500
_QUERY_TERMS = 80
# Words are matched by their beginnings, so that "cameras" finds "camera".
_STEM_CHARS = 6
_RANGES_NAMED = 12

Span = tuple[int, int]


@dataclass(frozen=True)
class Excerpt:
    text: str
    # What was kept, such as "pages 1–3, 7". Empty when the text is the whole source.
    parts: str = ""
    # Where each passage starts and ends in the source's text.
    spans: tuple[Span, ...] = ()


def best_passages(source: Source, query: str, chars: int, besides: tuple[Span, ...] = ()) -> Excerpt:
    """At most `chars` characters: the whole, or else the best matches for `query`, in their own order.

    With `besides`, only matches that lie outside those spans.
    """
    if len(source.text) <= chars and not source.digest:
        return Excerpt(source.text)
    if chars <= 0:
        return Excerpt("", "nothing")
    if source.form == "table":
        digest = source.digest or _digest(source.text)
        if len(digest) > chars:
            digest = digest[: digest.rfind("\n", 0, chars) + 1] or digest[:chars]
        return Excerpt(digest, "its columns and a sample of its rows")
    index = _index(source.text, source.pages)
    if not (spans := tuple(index.choose(query, chars, besides))):
        return Excerpt("", "nothing")
    text = GAP.join(source.text[start:end].strip("\n") for start, end in spans)
    if source.pages:
        pages = [(bisect_right(source.pages, a), bisect_right(source.pages, b - 1)) for a, b in spans]
        return Excerpt(text, name_ranges("page", pages), spans)
    if source.regions:
        return Excerpt(text, name_regions(source, spans), spans)
    lines = [(index.line_at(a), index.line_at(b - 1)) for a, b in spans]
    return Excerpt(text, name_ranges("line", lines), spans)


def passage_spans(text: str, starts: tuple[int, ...]) -> list[Span]:
    """Split text into passages, none of which runs across one of `starts`."""
    stretches = pairwise(sorted({0, *starts, len(text)}))
    return [span for stretch in stretches for span in pairwise(_breaks(text, *stretch))]


class _Index:
    def __init__(self, text: str, pages: tuple[int, ...]) -> None:
        self._text = text
        self._spans = passage_spans(text, pages)
        self._folded = [text[start:end].casefold() for start, end in self._spans]
        self._lines = list(accumulate((passage.count("\n") for passage in self._folded), initial=1))
        self._holding = lru_cache(maxsize=2048)(self._find)

    def line_at(self, offset: int) -> int:
        passage = bisect_right(self._spans, offset, key=lambda span: span[0]) - 1
        return self._lines[passage] + self._text.count("\n", self._spans[passage][0], offset)

    def choose(self, query: str, chars: int, besides: tuple[Span, ...]) -> list[Span]:
        ranked = self._rank(query, only_matches=bool(besides))
        kept: list[tuple[int, int]] = []
        room = chars + len(GAP)
        for passage in ranked:
            start, end = self._spans[passage]
            if any(first <= start < last for first, last in besides):
                continue
            if (room := room - (end - start) - len(GAP)) < 0:
                break
            kept.append((start, end))
        if not kept and not besides:
            start = self._spans[ranked[0]][0]
            return [(start, start + chars)]
        return _merge(kept, touching=0)

    def _rank(self, query: str, only_matches: bool) -> list[int]:
        """Order passages by their match to `query`, where rare words count most. Ties keep their order."""
        terms = dict.fromkeys(
            word[:_STEM_CHARS]
            for word in words(query)
            if len(word) > 2 or not word.isascii() or word.isdigit()
        )
        scores: defaultdict[int, float] = defaultdict(float)
        for term in list(terms)[:_QUERY_TERMS]:
            holding = self._holding(term)
            weight = math.log((len(self._spans) + 1) / (len(holding) + 0.5))
            for passage in holding:
                scores[passage] += weight
        passages = sorted(scores) if only_matches else range(len(self._spans))
        return sorted(passages, key=lambda passage: -scores.get(passage, 0))

    def _find(self, term: str) -> list[int]:
        """Return the passages that contain the term, or none if it is too common to rank by."""
        holding = [index for index, passage in enumerate(self._folded) if term in passage]
        return holding if len(holding) <= max(100, len(self._folded) // 10) else []


_index = lru_cache(maxsize=16)(_Index)


@lru_cache(maxsize=16)
def _digest(table: str) -> str:
    return digest_of(table, DIGEST_CHARS)


def _breaks(text: str, start: int, end: int) -> list[int]:
    """Split text into passages: at a paragraph if one is near, else at a line, a sentence or a word."""
    breaks = [start]
    while end - start > _PASSAGE_CHARS:
        low, high = start + _PASSAGE_CHARS // 4, start + _PASSAGE_CHARS
        found = ((text.rfind(mark, low, high), mark) for mark in ("\n\n", "\n", ". ", " "))
        start = next((at + len(mark) for at, mark in found if at >= 0), high)
        breaks.append(start)
    return [*breaks, end]


def _merge(ranges: list[tuple[int, int]], touching: int) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in sorted(ranges):
        if merged and start <= merged[-1][1] + touching:
            start = merged.pop()[0]
        merged.append((start, end))
    return merged


def name_ranges(unit: str, ranges: list[tuple[int, int]]) -> str:
    merged = _merge(ranges, touching=1)
    named = [str(first) if first == last else f"{first}–{last}" for first, last in merged]
    more = f" and {len(named) - _RANGES_NAMED} more" if len(named) > _RANGES_NAMED else ""
    plural = "" if merged[0][0] == merged[-1][1] else "s"
    return f"{unit}{plural} {', '.join(named[:_RANGES_NAMED])}{more}"
