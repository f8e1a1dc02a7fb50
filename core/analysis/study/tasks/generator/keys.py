"""A task's fields. A maker that draws an unfair task gives none, and is asked again."""

from fractions import Fraction
from typing import Any

TaskFields = dict[str, Any]


def number(prompt: str, value: int | Fraction, places: int = 0) -> TaskFields:
    scaled = Fraction(value) * 10**places
    if scaled.denominator == 2:
        # Halfway, where two ways of rounding are both right.
        return {}
    expected = round(scaled) / 10**places if places else round(scaled)
    rounding = f" Round to {places} decimal places, and only at the end." if places else ""
    return {"prompt": prompt + rounding, "answer_type": "number", "expected": expected, "precision": places}


def string(prompt: str, value: str) -> TaskFields:
    return {"prompt": prompt, "answer_type": "string", "expected": value}
