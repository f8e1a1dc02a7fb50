"""The blocks that scrolling text is made of. Each is rendered only when it comes into view."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from rich.cells import cell_len, chop_cells
from rich.console import Console, RenderableType
from rich.segment import Segment
from rich.text import Text
from textual.strip import Strip

from naysay.documents.model import Prose
from naysay.text import printable
from naysay.tui.framework.canvas import EMPTY_LINE
from naysay.tui.framework.lines import clipped, link, strip_of

# Past this many characters, text is cut into pieces and shown plain, so that no one block is slow.
BLOCK_LIMIT = 4000
# Text with none of these has no Markdown or maths in it, and is much quicker to wrap than to parse.
_MARKED = re.compile(r"[*_`|$\\]|^(?:[-+#>~\s]|\d+[.)])", re.MULTILINE)
_WORDS = re.compile(r"\S+ *| +")


class Block:
    def lines(self, console: Console, width: int) -> list[Strip]:
        """Render the block at this width. The base class gives one empty line."""
        return [EMPTY_LINE]


GAP = Block()


def wrapped(line: str, width: int) -> Iterator[str]:
    row, used = "", 0
    measure = len if line.isascii() else cell_len
    for word in _WORDS.findall(line):
        if used + measure(word.rstrip()) > width:
            if row:
                yield row.rstrip()
            *whole, word = chop_cells(word, width) if measure(word.rstrip()) > width else [word]
            yield from whole
            row, used = "", 0
        row += word
        used += measure(word)
    yield row.rstrip()


@dataclass(frozen=True)
class Plain(Block):
    text: str
    style: str = "none"
    # More may be added to it, so it is drawn as cheaply as it can be.
    growing: bool = field(default=False, compare=False)

    def lines(self, console: Console, width: int) -> list[Strip]:
        style = console.get_style(self.style)
        return [
            Strip([Segment(row, style)] if row else [])
            for line in printable(self.text).expandtabs(4).split("\n")
            for row in wrapped(line, width)
        ]


def plain_pieces(text: str, style: str = "none", growing: bool = False) -> list[Block]:
    """Split plain text into blocks of bounded size, at line ends or spaces where possible."""
    pieces: list[Block] = []
    start = 0
    while len(text) - start > BLOCK_LIMIT:
        stop = start + BLOCK_LIMIT
        cut = next((at for mark in "\n " if (at := text.rfind(mark, start, stop)) > start), None)
        pieces.append(Plain(text[start : cut or stop], style))
        start = cut + 1 if cut else stop
    return [*pieces, Plain(text[start:], style, growing)]


@dataclass(frozen=True, eq=False)
class RichBlock(Block):
    """Any Rich renderable."""

    renderable: RenderableType

    def lines(self, console: Console, width: int) -> list[Strip]:
        options = console.options.update(width=width, height=None, highlight=False, markup=False)
        return [Strip(line) for line in console.render_lines(self.renderable, options, pad=False)]


@dataclass(frozen=True)
class Markdown(Block):
    text: str

    def lines(self, console: Console, width: int) -> list[Strip]:
        if not _MARKED.search(self.text):
            return Plain(self.text).lines(console, width)
        from naysay.documents.terminal import draw

        lines = RichBlock(draw([Prose(self.text)])).lines(console, width)
        filled = [y for y, line in enumerate(lines) if line.text.strip()]
        return lines[filled[0] : filled[-1] + 1] if filled else Plain(self.text).lines(console, width)


@dataclass(frozen=True, eq=False)
class Chip(Block):
    """A compact item: a mark, a heading and a few rows of words. A click opens its `target`."""

    mark: Text
    head: Text
    words: str = ""
    target: tuple[str, str] | None = None
    # The most rows that its words take. With 0, they get what is left of the heading's row.
    rows: int = 2

    def lines(self, console: Console, width: int) -> list[Strip]:
        room = max(2, width - 2)
        rows = [Text.assemble(self.head, ("  " + self.words if self.words else "", "muted"))]
        if not self.rows:
            rows = [clipped(rows[0], room)]
        elif rows[0].cell_len > room:
            words = list(wrapped(self.words, room)) if self.words else []
            words[self.rows - 1 :] = [" ".join(words[self.rows - 1 :])] if len(words) >= self.rows else []
            rows = [*self.head.wrap(console, room), *(clipped(Text(row, "muted"), room) for row in words)]
        texts = [Text.assemble(" " if y else self.mark, " ", row) for y, row in enumerate(rows)]
        return [strip_of(link(text, *self.target) if self.target else text, console) for text in texts]


@dataclass(frozen=True, eq=False)
class Rule(Block):
    """A horizontal rule with a label."""

    label: Text

    def lines(self, console: Console, width: int) -> list[Strip]:
        label = clipped(self.label, width)
        rest = width - label.cell_len - 1
        return [strip_of(Text.assemble(label, (" " + "┄" * rest if rest > 0 else "", "border")), console)]
