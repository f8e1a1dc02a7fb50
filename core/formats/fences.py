"""Files that were pasted from a chat or a web page."""

import re

_OPENING = re.compile(r"\s*```\w*[ \t]*(?=\n)")


def without_fence(text: str) -> str:
    """Without a Markdown fence around the whole of it. Every line keeps its number."""
    opening = _OPENING.match(text)
    if not opening or not text.rstrip().endswith("\n```"):
        return text
    return "\n" * opening[0].count("\n") + text.rstrip()[opening.end() : -3]
