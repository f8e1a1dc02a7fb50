"""A report's content, apart from its form. The screen, the terminal, Markdown and HTML all draw it.

Every string is plain text, to be escaped by whoever draws it. LaTeX formulas in it are drawn as maths.
"""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Paragraph:
    text: str
    strong: bool = False
    # For text that someone approves, such as a command: the terminal draws no maths in it.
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


Block = Heading | Paragraph | Bullets | Fields | Table | Prose | Code | Figure
Document = list[Block]
