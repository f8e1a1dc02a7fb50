"""A document as Markdown. Text is escaped, so that a viewer shows no HTML, image or link from it."""

import re
from collections.abc import Sequence

from markdown_it.tree import SyntaxTreeNode

from naysay.documents import markdown_subset
from naysay.documents.model import Block, Bullets, Code, Document, Fields, Heading, Paragraph, Prose, Table
from naysay.text import printable

_ACTIVE = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")
_OPENS_BLOCK = re.compile(r"^(\d*)([#>+=-]|(?<=\d)[.)](?=\s|$))")


def to_markdown(document: Document) -> str:
    return "\n\n".join(text for block in document if (text := _block(block))) + "\n"


def _escaped(text: str) -> str:
    # Some viewers honour no backslash before an angle bracket.
    return _ACTIVE.sub(r"\\\g<0>", printable(text)).replace("<", "&lt;")


def _lines(escaped: str, joint: str = "  \n") -> str:
    lines = (_OPENS_BLOCK.sub(r"\1\\\2", line.strip()) for line in escaped.split("\n"))
    return joint.join(line for line in lines if line)


def _plain(text: str, joint: str = "  \n") -> str:
    return _lines(_escaped(text), joint)


def _item(marker: str, text: str) -> str:
    return marker + text.replace("\n", "\n" + " " * len(marker))


def _quoted(text: str) -> str:
    return "\n".join(f"> {line}" if line else ">" for line in text.split("\n"))


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _fenced(text: str, language: str = "") -> str:
    fence = _ticks(text, 3)
    # Viewers draw some "languages", such as diagrams, and those can load images.
    name = language if language in ("python", "json", "sql", "toml", "r", "sh", "bash", "csv") else ""
    return f"{fence}{name}\n{printable(text).rstrip()}\n{fence}"


def _table(rows: Sequence[Sequence[str]]) -> str:
    head, *body = rows
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, ["---"] * len(head), *body])


def _block(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"{'#' * level} {_plain(text, ' ')}"
        case Paragraph(text, strong):
            return f"**{_plain(text)}**" if strong and text.strip() else _plain(text)
        case Bullets(items):
            return "\n".join(_item("- ", _plain(item)) for item in items)
        case Fields(pairs):
            return "\n".join(
                _item("- ", (f"**{_plain(label, ' ')}:** " if label else "") + _plain(value))
                for label, value in pairs
            )
        case Table(columns, rows):
            return _table([[" ".join(_escaped(cell).split()) for cell in row] for row in [columns, *rows]])
        case Code(text, language):
            return _fenced(text, language)
        case Prose(text):
            tokens = markdown_subset.parse(text)
            return _fenced(text) if tokens is None else _quoted(_blocks(SyntaxTreeNode(tokens)))
        case _:
            return ""


def _blocks(parent: SyntaxTreeNode) -> str:
    return "\n\n".join(map(_prose_block, parent.children))


def _prose_block(node: SyntaxTreeNode) -> str:
    """Rewrite a parsed block as Markdown, so that a viewer finds only the markup that we allow."""
    match node.type:
        case "bullet_list" | "ordered_list":
            return "\n".join(
                _item(f"{item.info}. " if item.info else "- ", _blocks(item)) for item in node.children
            )
        case "blockquote":
            return _quoted(_blocks(node))
        case "fence" | "code_block":
            return _fenced(node.content, node.info.strip())
        case "hr":
            return "***"
        case "table":
            return _table(
                [[_inline(cell) for cell in row.children] for row in node.walk() if row.type == "tr"]
            )
        case "heading":
            return f"**{text}**" if (text := _lines(_inline(node))) else ""
        case _:
            return _lines(_inline(node))


def _inline(node: SyntaxTreeNode) -> str:
    match node.type:
        case "text":
            return _escaped(node.content)
        case "softbreak" | "hardbreak":
            return "\n"
        # Viewers disagree about where such a span ends, in a table above all.
        case "code_inline" if re.search(r"[`|\\]", node.content):
            return _escaped(node.content)
        case "code_inline":
            return f"`{node.content}`"
        case _:
            mark = {"strong": "**", "em": "*"}.get(node.type, "")
            return mark + "".join(map(_inline, node.children)) + mark
