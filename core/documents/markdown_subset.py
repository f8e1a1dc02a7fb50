"""The part of a model's Markdown that reports honour: emphasis, code, lists, quotations and tables.

Links, images, HTML, entities and backslashes stay as they were typed.
"""

from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token

from naysay.text import printable

_MAX_CHARS = 100_000
_MAX_NESTING = 16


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
    """Parse Markdown. Return None if it is too long or too deeply nested; show such text as it is."""
    if len(text) > _MAX_CHARS:
        return None
    tokens = parser().parse(printable(text))
    for token in tokens:
        if any(part.level > _MAX_NESTING for part in (token, *(token.children or ()))):
            return None
        if token.children:
            token.children = list(_keep_notation(token.children))
    return tokens


def _keep_notation(tokens: list[Token]) -> Iterator[Token]:
    """Keep the marks in `2*3*4` and `__init__`, which would otherwise be parsed as emphasis."""
    literal: list[bool] = []
    before = ""
    for token in tokens:
        if token.nesting == 1:
            literal.append(token.markup == "__" or (before.isascii() and before.isalnum()) or before == ")")
        is_text = token.nesting != 0 and (literal[-1] if token.nesting == 1 else literal.pop())
        yield Token("text", "", 0, content=token.markup) if is_text else token
        before = token.content[-1:]
