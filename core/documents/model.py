"""A report's content, apart from its form. The screen, the terminal, Markdown and HTML all draw it.

Every string is plain text, to be escaped by whoever draws it. LaTeX formulas in it are drawn as maths,
and the stars of a model's **emphasis** are dropped.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

Tone = Literal["bad", "warning", "good", "neutral"]


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2
    # A `Link` may lead to it.
    linked: bool = False


@dataclass(frozen=True)
class Paragraph:
    text: str
    strong: bool = False
    # For text that someone approves, such as a command: it is drawn exactly as it is.
    verbatim: bool = False


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Fields:
    """Labelled values, one a line. Fits a narrow terminal where a table of long cells would not."""

    pairs: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    # Shading from 0 to 1 for each cell of a heatmap.
    heat: Sequence[Sequence[float | None]] | None = None


@dataclass(frozen=True)
class Prose:
    """What a model or a person wrote, at length. It may hold Markdown, and is never trusted."""

    text: str


@dataclass(frozen=True)
class Code:
    text: str
    language: str = ""


@dataclass(frozen=True)
class Figure:
    """An SVG that naysay drew, with its text escaped. Formats without pictures leave it out."""

    svg: str
    caption: str


@dataclass(frozen=True)
class Link:
    """A link to the `linked` heading of this document that has the text `heading`."""

    text: str
    heading: str


@dataclass(frozen=True)
class Card:
    """A numbered point about a passage: a row on a wide page, and a stack on a narrow one."""

    label: str
    title: str
    quote: str = ""
    place: str = ""
    pairs: Sequence[tuple[str, str]] = ()
    # One word, such as how grave it is.
    tag: str = ""
    note: str = ""
    link: Link | None = None
    tone: Tone = "neutral"


@dataclass(frozen=True)
class Fold:
    """A section that a reader can open and close. A summary leaves it out."""

    title: str
    blocks: Sequence["Block"]
    open: bool = False


Block = Heading | Paragraph | Bullets | Fields | Table | Prose | Code | Figure | Card | Fold
Document = list[Block]


def anchor_of(heading: str) -> str:
    """A heading's name in a link, as Markdown viewers make it."""
    return re.sub(r"[^\w-]", "", heading.casefold().replace(" ", "-"))


def unfolded(blocks: Iterable[Block]) -> Iterator[Block]:
    """The blocks, with each fold as a heading and its content."""
    for block in blocks:
        if isinstance(block, Fold):
            yield Heading(block.title)
            yield from unfolded(block.blocks)
        else:
            yield block
