"""A document drawn for a terminal or the screen. Its text is never read as markup."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from markdown_it.tree import SyntaxTreeNode
from rich import box
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.padding import Padding
from rich.rule import Rule
from rich.table import Column
from rich.table import Table as Grid
from rich.text import Text
from rich.theme import Theme

from naysay.documents import markdown_subset
from naysay.documents.emphasis import without_emphasis
from naysay.documents.formulas import Formula
from naysay.documents.model import (
    Block,
    Bullets,
    Card,
    Code,
    Document,
    Fields,
    Figure,
    Heading,
    Paragraph,
    Prose,
    Table,
    unfolded,
)
from naysay.documents.unicode_maths import readable, with_unicode_maths
from naysay.text import printable

# A column of long text is unreadable below this width.
_NARROWEST_PROSE = 22
_WIDEST_LABEL = 26
_SHADES = " ░▒▓█"
_STYLES = {"strong": "bold", "em": "italic", "heading": "markdown.h3", "code_inline": "markdown.code"}
_TERMINAL_THEME = Theme({"markdown.h3": "bold", "markdown.code": "cyan"})
_PIPE_WIDTH = 120


def show(document: Document) -> None:
    """Print a document on stdout."""
    print_drawn(draw(document))


def print_drawn(drawn: RenderableType) -> None:
    console = Console(theme=_TERMINAL_THEME)
    if not console.is_terminal and "COLUMNS" not in os.environ:
        console.width = _PIPE_WIDTH
    with console.capture() as capture:
        console.print(drawn)
    console.file.write("".join(line.rstrip(" ") + "\n" for line in capture.get().split("\n")[:-1]))


def draw(document: Document) -> RenderableType:
    parts: list[RenderableType] = []
    after_heading = True
    for block in unfolded(document):
        if isinstance(block, Figure):
            continue
        if not after_heading:
            parts.append(Text())
        parts.append(_block(block))
        after_heading = isinstance(block, Heading) and block.level > 1
    return Group(*parts)


def side_by_side(*documents: Document) -> RenderableType:
    columns = (Column(ratio=1) for _ in documents)
    grid = Grid(
        *columns,
        box=box.MINIMAL,
        show_header=False,
        show_edge=False,
        pad_edge=False,
        expand=True,
        border_style="dim",
    )
    grid.add_row(*map(draw, documents))
    return grid


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text).expandtabs(4), style, overflow="fold")


def _readable_words(text: str) -> str:
    return with_unicode_maths(without_emphasis(text))


def _words(text: str, style: str = "") -> Text:
    return _text(_readable_words(text), style)


def _block(block: Block) -> RenderableType:
    match block:
        case Heading(text, 2) if cell_len(text) < 40:
            return Rule(_words(text, "bold"), align="left", style="dim")
        case Heading(text):
            return _words(text, "bold")
        case Paragraph(text, strong, verbatim):
            return (_text if verbatim else _words)(text, "bold" if strong else "")
        case Bullets(items):
            return _beside([("•", _words(item)) for item in items], gap=1)
        case Fields(pairs):
            return _beside([(label, _words(value)) for label, value in pairs])
        case Table(columns, rows, heat):
            return _FittedTable(Table(columns, [[*map(_readable_words, row)] for row in rows], heat))
        case Card():
            return _card(block)
        case Code(text):
            return Padding(_text(text.rstrip("\n")), (0, 0, 0, 2), expand=False)
        case Prose(text) if (tokens := markdown_subset.parse(text)) is not None:
            return _blocks(SyntaxTreeNode(tokens))
        case _:
            return _text(getattr(block, "text", ""))


def _card(card: Card) -> RenderableType:
    passage = " ".join(filter(None, (card.quote and f"“{card.quote}”", card.place and f"({card.place})")))
    pairs = [*([("The draft", passage)] if passage else []), *card.pairs]
    note = f"{card.tag.capitalize()}. {card.note}" if card.tag else card.note
    body = Group(
        _words(card.title, "bold"),
        *([_beside([(f"{label:<12}", _words(value)) for label, value in pairs])] if pairs else []),
        *([_text(note, "dim")] if note else []),
    )
    return _beside([(f"{card.label:>2}", body)])


def _beside(rows: Sequence[tuple[str, RenderableType]], gap: int = 2) -> Grid:
    width = min(_WIDEST_LABEL, max((cell_len(label) for label, _ in rows), default=1))
    grid = Grid.grid(Column(width=width), Column(overflow="fold", ratio=1), padding=(0, gap), expand=True)
    for label, value in rows:
        grid.add_row(_text(label, "dim"), value)
    return grid


@dataclass
class _FittedTable:
    """A table where its columns fit, and otherwise one labelled record after another."""

    table: Table

    def _cells(self) -> Iterator[list[str]]:
        for y, row in enumerate(self.table.rows):
            heat = self.table.heat[y] if self.table.heat and y < len(self.table.heat) else ()
            cells = [*row, *[""] * len(self.table.columns)][: len(self.table.columns)]
            for x, shade in enumerate(heat[: len(cells)]):
                if shade is not None:
                    cells[x] = f"{_SHADES[round(min(1, max(0, shade)) * 4)]}{cells[x]}"
            yield cells

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        columns, rows = self.table.columns, list(self._cells())
        widths = [
            max([1, *map(cell_len, title.split()), *(cell_len(row[x]) for row in rows)])
            for x, title in enumerate(columns)
        ]
        room = options.max_width - 2 * (len(columns) - 1)
        if sum(min(width, _NARROWEST_PROSE) for width in widths) > room:
            for number, row in enumerate(rows):
                if number:
                    yield Text()
                yield _beside(
                    [(title, _text(cell)) for title, cell in zip(columns, row, strict=True) if cell]
                )
            return
        roomy = [max(width, cell_len(title)) for width, title in zip(widths, columns, strict=True)]
        widths = roomy if sum(roomy) <= room else widths
        widest = next(cap for cap in range(room, 0, -1) if sum(min(width, cap) for width in widths) <= room)
        grid = Grid(
            box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0), pad_edge=False, border_style="dim"
        )
        for title, width in zip(columns, widths, strict=True):
            grid.add_column(_text(title), width=min(width, widest), overflow="fold")
        for row in rows:
            grid.add_row(*map(_text, row))
        yield grid


def _blocks(parent: SyntaxTreeNode) -> RenderableType:
    parts: list[RenderableType] = []
    for node in parent.children:
        if parts and parent.type != "list_item":
            parts.append(Text())
        parts.append(_prose_block(node))
    return Group(*parts)


def _prose_block(node: SyntaxTreeNode) -> RenderableType:
    match node.type:
        case "bullet_list" | "ordered_list":
            items = [(f"{item.info}." if item.info else "•", _blocks(item)) for item in node.children]
            return _beside(items, gap=1)
        case "blockquote":
            return _beside([(">", _blocks(node))], gap=1)
        case "fence" | "code_block":
            return _block(Code(node.content))
        case "hr":
            return Text("⋯", "dim")
        case "table":
            head, *rows = [
                [_inline(cell).plain for cell in row.children] for row in node.walk() if row.type == "tr"
            ]
            return _FittedTable(Table(head, rows))
        case "paragraph":
            parts = [
                Padding(_text(readable(part)), (0, 0, 0, 2), expand=False)
                if isinstance(part, Formula)
                else Text("", overflow="fold").join(map(_inline, part))
                for part in markdown_subset.around_displays(node)
            ]
            return Group(*parts)
        case _:
            return _inline(node)


def _inline(node: SyntaxTreeNode) -> Text:
    text = _text("", _STYLES.get(node.type, ""))
    if node.type.endswith("break"):
        return text.append("\n")
    if node.type == "math":
        return text.append(readable(node.meta["formula"]).expandtabs(4))
    if node.type in ("text", "code_inline"):
        return text.append(node.content.expandtabs(4))
    for child in node.children:
        text.append_text(_inline(child))
    return text
