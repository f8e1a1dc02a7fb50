"""Fitting styled text to one line, and making it clickable."""

from collections.abc import Iterable
from dataclasses import dataclass

from rich.console import Console
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.strip import Strip


@dataclass
class Passage:
    """A paragraph in a box of limited height. Those of the lowest `rank` get room first."""

    text: Text
    rank: int = 0
    indent: int = 0
    # It is what would run or be sent.
    verbatim: bool = False


def link(text: Text, kind: str, id: str) -> Text:
    """Make the text clickable. A click on it posts `LinkClicked(kind, id)`."""
    text.stylize(Style(meta={"link": (kind, id)}))
    return text


def strip_of(text: Text, console: Console) -> Strip:
    """Render one line of text. `Text.render` alone drops the base style of text that has no spans."""
    base = console.get_style(text.style, default="none")
    return Strip(Segment.apply_style((s for s in text.render(console, end="") if s.text), base))


def clipped(text: Text, width: int) -> Text:
    if text.cell_len <= width:
        return text
    text = text.copy()
    text.truncate(max(0, width), overflow="ellipsis" if width > 0 else "crop")
    return text


def first_fitting(choices: Iterable[Text], width: int) -> Text:
    """Return the first choice that fits the width, or else the last one, clipped."""
    text = Text()
    for text in choices:
        if text.cell_len <= width:
            break
    return clipped(text, width)


def left_and_right(left: Text, right: Text, width: int) -> Text:
    """Put one text at each edge of a line, clipping the left one if they do not fit."""
    left = clipped(left, width - right.cell_len - bool(right))
    return Text.assemble(left, " " * (width - left.cell_len - right.cell_len), right)


def edge(corners: str, label: Text, width: int, style: str) -> Text:
    """Draw the top or bottom of a frame. `corners` holds its left end, its rule and its right end."""
    left, rule, right = tuple(corners)
    label = Text.assemble(" ", clipped(label, width - 4), " ") if label else label
    return Text.assemble((left, style), label, (rule * (width - 2 - label.cell_len) + right, style))
