"""Dropping Markdown's emphasis from a short text, such as a claim, that is otherwise shown as it was typed.

This is stricter than Markdown, since such a text may also be a sum, a line of code or a table's note.
"""

import re

from naysay.documents import formulas

_MARKED = re.compile(
    r"`[^`\n]*`|(?<![^\s(\[“‘\"'—–])"
    r"(?:(?P<stars>\*{2,3})(?![\s.,;:)/])[^*\n]{1,600}|\*[^\W\d_][\w \-’']{0,200})"
    r"(?<!\s)(?(stars)(?P=stars)|\*)(?![\w*])"
)


def without_emphasis(text: str) -> str:
    """Drop the stars around `**bold**` and `*italic*` words. Keep those in `2**3`, `.31**` and `count(*)`."""
    if "*" not in text:
        return text
    masked = "".join(
        part if isinstance(part, str) else "x" * len(part.source) for part in formulas.split(text)
    )
    if len(masked) != len(text):
        # A formula of several lines, in a quotation.
        return text
    kept, done = [], 0
    for found in _MARKED.finditer(masked):
        if found[0].startswith("*"):
            (start, end), stars = found.span(), len(found["stars"] or "*")
            kept += [text[done:start], text[start + stars : end - stars]]
            done = end
    return "".join([*kept, text[done:]])
