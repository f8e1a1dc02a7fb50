"""Finding an idea in a text by its words alone. It misses a paraphrase: the hub and the human catch those."""

import re
from collections.abc import Mapping
from functools import lru_cache

from naysay.text import STOP_WORDS, words

Span = tuple[int, int]

_PASSAGE = re.compile(r"\S(?:[^\n.!?。]|[.!?](?=\S)){0,600}[.!?。]?")
_ENDING = re.compile(r"(?<=\w{3})(?:ations?|ing|ies|ied|ers?|es|ed|ly|s|e|y)$")
_DENIAL = re.compile(r"\b(?:not?|never|cannot|against|reject|deny|doubt|disagree|oppose)\b|n['’]t\b", re.I)
_STEM_CHARS = 8
_COMMON = STOP_WORDS | set(words("no nor not need needs use used uses using believe think hold propose"))
_LEAST_QUOTED_WORDS = 3
_SHARE = 0.6
# Every reply borrows the motion's words, so more of an idea must be there for the motion to have offered it.
_SHARE_OF_MOTION = 0.8


@lru_cache(maxsize=8192)
def passage_with(idea: str, text: str, motion: str = "", share: float = _SHARE) -> Span | None:
    """Return the span of the sentence that best matches the idea's words, or None.

    It must have `share` of those words, and half of the ones that are not in the motion.
    """
    wanted = _stems(idea)
    if text.strip() == motion.strip():
        share, distinctive = max(share, _SHARE_OF_MOTION), wanted
    else:
        distinctive = wanted - _stems(motion)
    best, found = 0, None
    for span, stems in _passages(text):
        shared = len(wanted & stems)
        if (
            shared > best
            and shared >= share * len(wanted)
            and 2 * len(distinctive & stems) >= len(distinctive)
        ):
            best, found = shared, span
    return found


def could_show(sentence: str, idea: str, rejected: bool, motion: str) -> bool:
    """Whether a sentence could be evidence of holding, or rejecting, the idea.

    It must share two of the idea's words that are not in the motion, and a rejection must differ from the
    idea by a denial.
    """
    distinctive = (_stems(idea) - _stems(motion)) or _stems(idea)
    opposed = bool(_DENIAL.search(sentence)) != bool(_DENIAL.search(idea))
    return len(distinctive & _stems(sentence)) >= min(2, len(distinctive)) and (opposed or not rejected)


def sentences_by_likeness(idea: str, texts: Mapping[str, str]) -> list[tuple[str, str]]:
    """Return (text's key, sentence) for each quotable sentence, the best match for the idea first."""
    found = [
        (len(_stems(idea) & stems), key, text[slice(*span)])
        for key, text in texts.items()
        for span, stems in _passages(text)
        if len(words(text[slice(*span)])) >= _LEAST_QUOTED_WORDS
    ]
    return [(key, sentence) for _, key, sentence in sorted(found, key=lambda each: -each[0])]


def passage_at(offset: int, text: str) -> Span:
    return next((span for span, _ in _passages(text) if span[1] > offset), (0, 0))


@lru_cache(maxsize=256)
def _passages(text: str) -> list[tuple[Span, frozenset[str]]]:
    return [(found.span(), _stems(found[0])) for found in _PASSAGE.finditer(text)]


@lru_cache(maxsize=1024)
def _stems(text: str) -> frozenset[str]:
    plain = (word for word in words(text.replace("_", " ")) if word not in _COMMON)
    return frozenset(_ENDING.sub("", word)[:_STEM_CHARS] if word.isalpha() else word for word in plain)
