"""Fresh tasks, which no model has been trained on. The code that writes a task computes its key."""

from collections.abc import Sequence
from itertools import count as endlessly
from random import Random
from typing import Any

from naysay.analysis.study.tasks.generator import arithmetic, programs, tables

_MAKERS = {"math": arithmetic.MAKERS, "data": tables.MAKERS, "code": programs.MAKERS}
_LEVELS = {"easy": 1, "medium": 2, "hard": 3}
_REDRAWS = 50


def generate(
    count: int, seed: int, difficulty: str = "medium", types: Sequence[str] = ()
) -> list[dict[str, Any]]:
    """In the form of a task file. Types take turns, and a larger count only adds to the end."""
    chosen = [type for type in _MAKERS if type in types or not types]
    tasks: list[dict[str, Any]] = []
    prompts = set()
    for index in range(count):
        number, type = index // len(chosen), chosen[index % len(chosen)]
        makers, draw = _MAKERS[type], Random(f"{seed}:{difficulty}:{type}:{number}")
        for attempt in endlessly():
            maker = makers[(number + attempt // _REDRAWS) % len(makers)]
            fields = maker(draw, _LEVELS[difficulty])
            if fields and fields["prompt"] not in prompts:
                break
        prompts.add(fields["prompt"])
        tasks.append({"id": f"{type}-{number + 1:02}", "type": type, **fields, "tags": [maker.__name__]})
    return tasks
