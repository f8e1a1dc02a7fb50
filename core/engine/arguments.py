"""Checks a command's arguments: ids in any case, and text that must not be empty or too long."""

from collections.abc import Mapping
from typing import TypeVar

from naysay.errors import UsageError, suggest
from naysay.limits import MAX_QUESTION_CHARS
from naysay.text import one_line, storable

T = TypeVar("T")


def find(items: Mapping[str, T], noun: str, id: str | None) -> T:
    typed = (id or "").strip()
    for key in (typed, typed.upper(), typed.lower()):
        if key in items:
            return items[key]
    raise UsageError(f"There is no {noun} '{one_line(typed, 40)}'. {suggest(typed, items)}")


def written(text: str | None, noun: str) -> str:
    """Return the moderator's text, stripped. Refuse it if it is empty or too long."""
    if not (text := storable(text or "").strip()):
        raise UsageError(f"The {noun} is empty. Write it out.")
    if len(text) > MAX_QUESTION_CHARS:
        raise UsageError(
            f"The {noun} is past the limit of {MAX_QUESTION_CHARS:,} characters. Attach it as a source."
        )
    return text
