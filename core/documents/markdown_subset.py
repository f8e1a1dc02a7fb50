"""The part of a model's Markdown that reports honour: emphasis, code, lists, quotations, tables and maths.

Links, images, HTML, entities and backslashes stay as they were typed.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from naysay.documents import formulas
from naysay.documents.formulas import Formula
from naysay.text import printable

_MAX_CHARS = 100_000
_MAX_NESTING = 16
# Stands on both sides of a formula's number while Markdown is parsed. `printable` leaves none in the text.
_MARK = "\x01"
_PLACEHOLDER = re.compile(f"{_MARK}(\\d+){_MARK}")


@cache
def parser() -> MarkdownIt:
    options = {"html": False, "breaks": True, "maxNesting": 2 * _MAX_NESTING}
    rules = [
        "code",
        "fence",
        "blockquote",
        "hr",
        "list",
        "heading",
        "table",
        "newline",
        "backticks",
        "emphasis",
    ]
    return MarkdownIt("zero", options).enable(rules)


def parse(text: str) -> list[Token] | None:
    """Parse Markdown. Return None if it is too long or too deeply nested; show such text as it is.

    A formula is taken out first, so that no rule can alter it, and comes back as a token of type `math`.
    """
    if len(text) > _MAX_CHARS:
        return None
    found: list[Formula] = []
    pieces = []
    for piece in formulas.split(printable(text)):
        if isinstance(piece, Formula):
            found.append(piece)
        pieces.append(piece if isinstance(piece, str) else f"{_MARK}{len(found) - 1}{_MARK}")
    tokens = parser().parse("".join(pieces))
    for token in tokens:
        if any(part.level > _MAX_NESTING for part in (token, *(token.children or ()))):
            return None
        if token.children:
            token.children = list(_keep_notation(token.children))
    return list(_with_formulas(tokens, found)) if found else tokens


def without_markup(text: str) -> str:
    """Return Markdown's words, a line for each block. Lists keep their marks, and formulas their source."""
    if (tokens := parse(text)) is None:
        return text
    lines, mark = [], ""
    for token in tokens:
        if token.type == "list_item_open":
            mark += f"{token.info}{token.markup} "
        elif token.type == "blockquote_open":
            # It may be a sign, as in "> 5 in both arms".
            mark += "> "
        elif token.type == "inline" or token.content:
            lines.append(mark + "".join(map(_words, token.children or [token])).rstrip("\n"))
            mark = ""
    return "\n".join(lines) or text


def _words(token: Token) -> str:
    if token.type == "math":
        return str(token.meta["formula"].source)
    return "\n" if token.type.endswith("break") else token.content


def around_displays(paragraph: SyntaxTreeNode) -> Iterator[Formula | list[SyntaxTreeNode]]:
    """Yield a paragraph's display formulas, and the runs of inline nodes between them."""
    nodes = [node for inline in paragraph.children for node in inline.children]
    for display, group in groupby(nodes, lambda node: node.type == "math" and node.meta["formula"].display):
        run = list(group)
        filled = [at for at, node in enumerate(run) if node.children or node.content.strip() or node.meta]
        if display:
            yield from (node.meta["formula"] for node in run)
        elif filled:
            yield run[filled[0] : filled[-1] + 1]


def _with_formulas(tokens: Sequence[Token], found: Sequence[Formula]) -> Iterator[Token]:
    for token in tokens:
        if token.children:
            token.children = list(_with_formulas(token.children, found))
        if token.type != "text":
            token.content = _PLACEHOLDER.sub(lambda number: found[int(number[1])].source, token.content)
            yield token
            continue
        for at, part in enumerate(_PLACEHOLDER.split(token.content)):
            if at % 2:
                yield Token("math", "", 0, meta={"formula": found[int(part)]})
            elif part:
                yield Token("text", "", 0, content=part)


def _keep_notation(tokens: list[Token]) -> Iterator[Token]:
    """Keep the marks in `2*3*4` and `__init__`, which would otherwise be parsed as emphasis."""
    literal: list[bool] = []
    before = ""
    for token in tokens:
        if token.nesting == 1:
            after_operand = (before.isascii() and before.isalnum()) or before in (")", _MARK)
            literal.append(token.markup == "__" or after_operand)
        is_text = token.nesting != 0 and (literal[-1] if token.nesting == 1 else literal.pop())
        yield Token("text", "", 0, content=token.markup) if is_text else token
        before = token.content[-1:]
