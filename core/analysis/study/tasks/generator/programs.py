"""Functions to write: a drawn chain of steps over a list or a text. A higher level has a longer chain.

Each step is a sentence and the code that does what it says, so the tests come from running the chain.
"""

from collections.abc import Callable, Sequence
from itertools import accumulate, groupby, pairwise
from random import Random
from typing import Any, TypeVar

from naysay.analysis.study.tasks.generator.keys import TaskFields

T = TypeVar("T")
Stage = tuple[str, Callable[[list[T]], list[T]]]

_VISIBLE, _HIDDEN = 2, 10


def number_chain(draw: Random, level: int) -> TaskFields:
    n, m, cap = draw.randint(2, 5), draw.randint(2, 30), draw.randint(5, 40)
    stages: list[Stage[int]] = [
        (f"Drop the multiples of {n}.", lambda xs: [x for x in xs if x % n]),
        (
            f"Add {m} to each item at an odd index, counting from 0.",
            lambda xs: [x + m * (i % 2) for i, x in enumerate(xs)],
        ),
        (
            f"Clamp each item to the range from {-cap} to {cap}.",
            lambda xs: [max(-cap, min(cap, x)) for x in xs],
        ),
        ("Replace each item with the sum of it and all before it.", lambda xs: list(accumulate(xs))),
        (
            "Replace the list with each later item minus the one just before it.",
            lambda xs: [b - a for a, b in pairwise(xs)],
        ),
        ("Sort by absolute value, keeping the order of ties.", lambda xs: sorted(xs, key=abs)),
        (
            f"Divide each negative item by {n}, rounding toward zero.",
            lambda xs: [-(-x // n) if x < 0 else x for x in xs],
        ),
        *_shared(draw),
    ]

    def example() -> list[int]:
        return [draw.randint(-30, 30) for _ in range(draw.randint(3, 9))]

    return _task(draw, level, stages, "numbers", "a list of integers", example, [[], [m], [n, n, -n, 0]])


def word_chain(draw: Random, level: int) -> TaskFields:
    n, letter, other = draw.randint(2, 5), draw.choice("abcde"), draw.choice("vwxyz")
    stages: list[Stage[str]] = [
        (f"Drop the words of exactly {n} letters.", lambda ws: [w for w in ws if len(w) != n]),
        (
            f"Reverse the letters of each word that holds a lower-case '{letter}'.",
            lambda ws: [w[::-1] if letter in w else w for w in ws],
        ),
        (
            f"In each word, change only the first lower-case '{letter}' to '{other}'.",
            lambda ws: [w.replace(letter, other, 1) for w in ws],
        ),
        (f"Cut each word to its last {n} letters at most.", lambda ws: [w[-n:] for w in ws]),
        (
            "Sort from longest to shortest, keeping the order of ties.",
            lambda ws: sorted(ws, key=lambda w: -len(w)),
        ),
        (
            "In each word, squeeze every run of one character to a single one.",
            lambda ws: ["".join(c for c, _ in groupby(w)) for w in ws],
        ),
        (
            "Swap the case of each word at an even index, counting from 0.",
            lambda ws: [w if i % 2 else w.swapcase() for i, w in enumerate(ws)],
        ),
        *_shared(draw),
    ]

    def example() -> list[str]:
        return ["".join(draw.choices("aabcdeeB", k=draw.randint(1, 6))) for _ in range(draw.randint(3, 7))]

    return _task(
        draw, level, stages, "words", "a list of words", example, [[], [letter * n], ["ab", "ab", "c"]]
    )


def _shared(draw: Random) -> list[Stage[Any]]:
    places, size = draw.randint(1, 9), draw.randint(2, 4)
    return [
        ("Keep only the last occurrence of each item.", lambda xs: list(dict.fromkeys(xs[::-1]))[::-1]),
        (
            f"Rotate the list left by {places}, wrapping round as often as needed.",
            lambda xs: [xs[(i + places) % len(xs)] for i in range(len(xs))],
        ),
        (
            f"Reverse each group of {size} items in turn, and a shorter last group too.",
            lambda xs: [x for start in range(0, len(xs), size) for x in xs[start : start + size][::-1]],
        ),
    ]


def _task(
    draw: Random,
    level: int,
    stages: Sequence[Stage[T]],
    argument: str,
    takes: str,
    example: Callable[[], list[T]],
    edges: Sequence[list[T]],
) -> TaskFields:
    chain = draw.sample(stages, 2 * level + 1)

    def test(items: list[T]) -> str:
        result = items
        for _, stage in chain:
            result = stage(result)
        return f"assert transform({items!r}) == {result!r}"

    tests = list(dict.fromkeys(map(test, [*(example() for _ in range(_VISIBLE + _HIDDEN)), *edges])))
    steps = "\n".join(f"{number}. {sentence}" for number, (sentence, _) in enumerate(chain, 1))
    return {
        "prompt": f"Write a Python function transform({argument}). It takes {takes}, which may be empty, and "
        f"returns the list that results from these steps, in order:\n{steps}",
        "answer_type": "code",
        "function": "transform",
        "visible_tests": tests[:_VISIBLE],
        "hidden_tests": tests[_VISIBLE:],
    }


MAKERS = (number_chain, word_chain)
