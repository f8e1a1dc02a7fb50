"""Reading from wording alone what a claim is about and which way it leans. The cues are English."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from naysay.text import NEGATORS, STOP_WORDS, words

_MAX_CHARS = 600
_CONTRACTED = re.compile(r"\b(?:can|won|shan)['’]t\b|n['’]t\b", re.IGNORECASE)
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_ENDING = re.compile(
    r"(?:ations?|ions?|ments?|ness|ingly|ings?|edly|ie[sdr]|iest|ers?|est|e[sd]|ly|al|ity|[sey])$"
)
_DENYING = re.compile(r"(?:un|non|dis|in|im|ir|il|anti|mis)(\w{4,})")

_NEGATORS = NEGATORS | frozenset(
    words(
        "hardly barely scarcely fail fails failed lack lacks lacked lacking absent unable neglect neglects "
        "refuse refuses refused deny denies denied unchanged unaffected unrelated irrelevant myth"
    )
)
_NUMBERS = {
    word: str(value)
    for value, word in (
        *enumerate(words("zero one two three four five six seven eight nine ten eleven twelve thirteen")),
        *enumerate(words("fourteen fifteen sixteen seventeen eighteen nineteen"), 14),
        *zip(
            range(20, 101, 10),
            words("twenty thirty forty fifty sixty seventy eighty ninety hundred"),
            strict=True,
        ),
        *((word, word) for word in words("half twice dozen thousand million billion")),
    )
}
# Scales that any subject is spoken of on, each with the words for its two ends.
_SCALES = {
    "amount": (
        "more increase rise rose risen raise grow grew growth gain up high large big boost climb lift "
        "expand wide widen above exceed maximum major majority many much most plenty often frequent "
        "common long strong strengthen heavy huge add extend",
        "less decrease fall fell fallen lower low reduce drop decline shrink shrank loss lose lost down "
        "small cut narrow below minimum minor minority few little least rare seldom scarce sparse short "
        "shorten weak weaken light tiny diminish prevent",
    ),
    "worth": (
        "good better best improve help benefit beneficial succeed success effective safe useful reliable "
        "healthy positive advantage protect win won happy love",
        "bad worse worst worsen harm harmful hurt damage degrade failure danger dangerous risky useless "
        "negative undermine impair poor sad hate",
    ),
    "scope": ("all always every everyone everything entire whole", "some sometimes part partly several"),
    "exclusion": ("only solely alone exclusively", "also both too"),
    "truth": ("true correct right real genuine valid", "false wrong fake mistaken spurious"),
    "assent": (
        "accept adopt allow permit approve support agree keep legal",
        "reject ban forbid prohibit oppose abandon",
    ),
    "time": ("before early prior precede first", "after late follow afterwards last"),
    "speed": ("fast quick rapid accelerate speed", "slow delay gradual"),
    "ease": ("easy simple simplify", "hard difficult complex complicate"),
    "cost": ("expensive costly", "cheap affordable free"),
    "likeness": ("same similar equal identical alike", "different differ distinct"),
    "course": ("start begin began continue open", "stop end finish cease close shut"),
    "age": ("new young modern", "old ancient"),
    "heat": ("hot warm", "cold cool"),
    "place": ("inside indoors internal", "outside outdoors external"),
    "fill": ("full enough sufficient", "empty shortage"),
}
_CAUSAL = re.compile(
    r"\b(?:caus\w+|leads?|led|driv\w+|drove|trigger\w*|produc\w+|results?|brings?|brought|than|preced\w+)\b"
)


def _stem(word: str) -> str:
    for _ in range(2):
        if len(shorter := _ENDING.sub("", word)) >= 3:
            word = shorter
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] else word[:6]


def _inflected(word: str) -> set[str]:
    """Return a word's inflected forms, some of them not real words. A stem would match "man" to "many"."""
    base = word[:-1] + "i" if word.endswith("y") else word.removesuffix("e")
    endings = ("es", "ed", "ing", "er", "est", "ly")
    return {
        word,
        f"{word}s",
        f"{word}ly",
        *(root + end for root in (base, word + word[-1]) for end in endings),
    }


_ENDS = {
    form: (scale, sign)
    for scale, ends in _SCALES.items()
    for sign, end in zip((1, -1), ends, strict=True)
    for word in words(end)
    for form in _inflected(word)
}

# A word such as "more" or "all" names an end of a scale, and so counts here.
_FILLER = STOP_WORDS - _ENDS.keys()


class ClaimStance(NamedTuple):
    # What it is about: stems and the names of scales, in order of first use.
    topic: tuple[str, ...]
    negated: bool
    # The end that it names of each scale, as 1 or -1.
    leanings: Mapping[str, int]
    figures: frozenset[str]
    # The stems that it has only behind a prefix such as "un".
    denied: frozenset[str]
    # The stems before and after a word of cause or comparison.
    cause: frozenset[str]
    effect: frozenset[str]


@lru_cache(maxsize=1 << 13)
def stance(text: str) -> ClaimStance:
    text = _CONTRACTED.sub(" not", text[:_MAX_CHARS].casefold())
    said = words(_FIGURE.sub(" ", text))
    leanings: dict[str, int] = {}
    for word in said:
        if end := _ENDS.get(word):
            leanings[end[0]] = leanings.get(end[0], 1) * end[1]
    figures = {figure.replace(",", "") for figure in _FIGURE.findall(text)}
    cause, effect = (*_CAUSAL.split(text, maxsplit=1), "")[:2]
    return ClaimStance(
        topic=_topic(said),
        negated=any(word in _NEGATORS for word in said),
        leanings=leanings,
        figures=frozenset(figures | {_NUMBERS[word] for word in said if word in _NUMBERS}),
        denied=frozenset(_stem(found[1]) for word in said if (found := _DENYING.fullmatch(word))),
        cause=frozenset(_topic(words(cause))),
        effect=frozenset(_topic(words(effect))),
    )


def _topic(said: list[str]) -> tuple[str, ...]:
    plain = (word for word in said if not (word in _FILLER or word in _NEGATORS or word in _NUMBERS))
    return tuple(dict.fromkeys(f"<{_ENDS[word][0]}>" if word in _ENDS else _stem(word) for word in plain))


def opposition(one: ClaimStance, other: ClaimStance) -> float:
    """From 0, where the wording suggests agreement, to 1, where it suggests a contradiction."""
    shared = one.leanings.keys() & other.leanings.keys()
    opposed = any(one.leanings[scale] != other.leanings[scale] for scale in shared)
    denied = any(a.denied.intersection(b.topic) - b.denied for a, b in ((one, other), (other, one)))
    swapped = bool(
        (one.cause - one.effect) & (other.effect - other.cause)
        and (one.effect - one.cause) & (other.cause - other.effect)
    )
    # Two reversals cancel: "not expensive" is "cheap", and "A beats B" is "B loses to A".
    reversals = (one.negated != other.negated) + (opposed or denied) + swapped
    if one.figures - other.figures and other.figures - one.figures:
        return 1.0
    if reversals == 1:
        return 0.8 if one.negated != other.negated else 1.0
    if reversals or (one.negated and other.negated):
        return 0.2
    # With no cue, two claims may still give rival answers, but only if each says something of its own.
    return 0.45 if set(one.topic) - set(other.topic) and set(other.topic) - set(one.topic) else 0.1
