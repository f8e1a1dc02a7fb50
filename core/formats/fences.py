"""Removing the Markdown code fence from a file that was pasted from a chat or a web page."""

import re

_OPENING = re.compile(r"\s*```\w*[ \t]*(?=\n)")


def without_fence(text: str) -> str:
    """Remove a code fence that encloses the whole text. Every line keeps its number."""
    opening = _OPENING.match(text)
    if not opening or not text.rstrip().endswith("\n```"):
        return text
    return "\n" * opening[0].count("\n") + text.rstrip()[opening.end() : -3]
