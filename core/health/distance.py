"""Measure how different the seats' wording is. This does not measure whether they disagree."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import combinations, repeat
from operator import mul
from typing import Any, Literal

from naysay.session.state import State, Turn
from naysay.text import words

RECENT_CHARS = 3000

Vector = Mapping[Any, float]


# The gauge is read after every turn, and one turn changes few of the pairs.
@lru_cache(maxsize=256)
def distance(first: str, second: str) -> float:
    return _cosine_distance(_word_vector(first), _word_vector(second))


def distances(
    state: State, window: Sequence[Turn]
) -> tuple[dict[str, float], Literal["words", "embeddings"]]:
    """Return each pair's distance and the method used: embeddings if every turn has one, else words."""
    recent = _recent_turns(window)
    if state.settings.embedder and (vectors := _embedded(state, recent)) is not None:
        pairs = combinations(sorted(seat for seat, vector in vectors.items() if vector), 2)
        return {a + b: round(_cosine_distance(vectors[a], vectors[b]), 4) for a, b in pairs}, "embeddings"
    texts = {
        seat: "\n".join(turn.text[-RECENT_CHARS:] for turn in turns)[-RECENT_CHARS:]
        for seat, turns in recent.items()
    }
    pairs = combinations(sorted(seat for seat, text in texts.items() if _word_vector(text)), 2)
    return {a + b: round(distance(texts[a], texts[b]), 4) for a, b in pairs}, "words"


def _recent_turns(window: Sequence[Turn]) -> dict[str, list[Turn]]:
    recent: dict[str, list[Turn]] = {}
    for turn in reversed(window):
        later = recent.get(turn.seat, [])
        if turn.text and sum(len(t.text) for t in later) < RECENT_CHARS:
            recent[turn.seat] = [turn, *later]
    return recent


def _embedded(state: State, recent: dict[str, list[Turn]]) -> dict[str, Vector] | None:
    vectors: dict[str, Vector] = {}
    for seat, turns in recent.items():
        replies = [state.calls[turn.calls[-1]].reply if turn.calls else None for turn in turns]
        found = [reply.vector for reply in replies if reply and reply.vector]
        if len(found) < len(turns):
            return None
        vectors[seat] = _unit(dict(enumerate(map(sum, zip(*found, strict=False)))))
    return vectors


@lru_cache(maxsize=64)
def _word_vector(text: str) -> Vector:
    return _unit({word: 1 + math.log(count) for word, count in Counter(words(text)).items()})


def _unit(vector: Vector) -> Vector:
    length = math.hypot(*vector.values())
    return {key: value / length for key, value in vector.items()} if length else {}


def _cosine_distance(first: Vector, second: Vector) -> float:
    # fsum is exact, so the order of the two vectors does not change the result.
    cosine = math.fsum(map(mul, first.values(), map(second.get, first, repeat(0.0))))
    return min(1.0, max(0.0, 1 - cosine))
