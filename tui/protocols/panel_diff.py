"""Marking the lines and words that changed between two versions of the panel's answer."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from rich.text import Text

from naysay.protocols.panel.report import comparable
from naysay.text import printable

# Past this, a changed passage is marked by the line only.
_MOST_WORDS = 1500


def changes(before: str, after: str) -> list[Text] | None:
    """Return the marked lines, or None if the texts are too long to compare quickly."""
    if not comparable(before, after):
        return None
    old, new = printable(before).splitlines(), printable(after).splitlines()
    lines: list[Text] = []
    for tag, i, j, k, m in SequenceMatcher(None, old, new).get_opcodes():
        gone, come = "\n".join(old[i:j]), "\n".join(new[k:m])
        if tag == "equal":
            lines += [Text(f"  {line}") for line in new[k:m]]
        else:
            lines += _side("-", gone, come, "bad") if j > i else ()
            lines += _side("+", come, gone, "good") if m > k else ()
    return lines


def _side(sign: str, text: str, other: str, tone: str) -> Iterator[Text]:
    mine, theirs = (re.findall(r"\w+|\s+|.", each) for each in (text, other))
    marked = Text(text, tone)
    if theirs and len(mine) + len(theirs) <= _MOST_WORDS:
        for tag, i, j, _, _ in SequenceMatcher(None, mine, theirs, autojunk=False).get_opcodes():
            if tag != "equal":
                marked.stylize("bold underline", len("".join(mine[:i])), len("".join(mine[:j])))
    for line in marked.split("\n", allow_blank=True):
        yield Text.assemble((f"{sign} ", tone), line)
