"""A document as Markdown. Text is escaped, so that a viewer shows no HTML, image or link from it."""

import re
from collections.abc import Sequence

from markdown_it.tree import SyntaxTreeNode

from naysay.documents import formulas, markdown_subset, mathml
from naysay.documents.emphasis import without_emphasis
from naysay.documents.formulas import Formula
from naysay.documents.model import (
    Block,
    Bullets,
    Card,
    Code,
    Document,
    Fields,
    Fold,
    Heading,
    Paragraph,
    Prose,
    Table,
    anchor_of,
)
from naysay.text import printable

_ACTIVE = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")
# What a viewer that knows no maths would take for markup or a link.
_ACTIVE_IN_TEX = re.compile(r"[*_\[\]|~&@$]|\\[^A-Za-z ]|\\$|<[A-Za-z/!?]|:/|www\.")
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
    return _lines(_words(text), joint)


def _words(text: str, in_table: bool = False) -> str:
    parts = formulas.split(without_emphasis(printable(text)))
    return "".join(_escaped(part) if isinstance(part, str) else _formula(part, in_table) for part in parts)


def _formula(formula: Formula, in_table: bool = False) -> str:
    """Write a formula in a line. If Markdown could alter it, backticks guard it, as GitHub allows."""
    if mathml.parse(formula.tex) is None:
        # Unmarked, so that a viewer's TeX does not run commands that we do not know.
        return _escaped(formula.source)
    tex = " ".join(re.sub(r"(?<!\\)%", r"\\%", formula.tex).split())
    if in_table:
        tex = re.sub(r"\\.|\|", lambda sign: {"\\|": "\\Vert ", "|": "\\|"}.get(sign[0], sign[0]), tex)
    return f"$`{tex}`$" if _ACTIVE_IN_TEX.search(tex) else f"${tex}$"


def _display(formula: Formula) -> str:
    if mathml.parse(formula.tex) is None:
        return _fenced(formula.source)
    tex = re.sub(r"(?<!\\)%", r"\\%", formula.tex)
    return f"```math\n{tex}\n```"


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
        case Paragraph(text, False, True):
            return _lines(_escaped(text))
        case Paragraph(text, strong):
            return f"**{_plain(text)}**" if strong and text.strip() else _plain(text)
        case Bullets(items):
            return "\n".join(_item("- ", _plain(item)) for item in items)
        case Fields(pairs):
            return "\n".join(
                _item("- ", (f"**{_plain(label, ' ')}:** " if label else "") + _plain(value))
                for label, value in pairs
            )
        case Card():
            return _card(block)
        case Fold(title, blocks, True):
            return to_markdown([Heading(title), *blocks]).rstrip()
        case Fold(title, blocks):
            summary = f"<summary>{_plain(title, ' ')}</summary>"
            return f"<details>\n{summary}\n\n{to_markdown(list(blocks))}\n</details>"
        case Table(columns, rows):
            return _table(
                [[" ".join(_words(cell, in_table=True).split()) for cell in row] for row in [columns, *rows]]
            )
        case Code(text, language):
            return _fenced(text, language)
        case Prose(text):
            tokens = markdown_subset.parse(text)
            return _fenced(text) if tokens is None else _quoted(_blocks(SyntaxTreeNode(tokens)))
        case _:
            return ""


def _card(card: Card) -> str:
    link = f"[{_escaped(card.link.text)}](#{anchor_of(card.link.heading)})" if card.link else ""
    passage = " ".join(filter(None, (card.quote and f"“{card.quote}”", card.place and f"({card.place})")))
    parts = (
        f"**{_plain(card.title, ' ')}**",
        passage and _quoted(_plain(passage, " ")),
        _block(Fields(card.pairs)),
        " ".join(
            filter(None, (card.tag and f"*{_plain(card.tag).capitalize()}.*", _plain(card.note, " "), link))
        ),
    )
    return _item(f"{_escaped(card.label)}. ", "\n\n".join(filter(None, parts)))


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
            return "\n\n".join(
                _display(part) if isinstance(part, Formula) else _lines("".join(map(_inline, part)))
                for part in markdown_subset.around_displays(node)
            )


def _inline(node: SyntaxTreeNode) -> str:
    match node.type:
        case "text":
            return _escaped(node.content)
        case "math":
            in_table = _is_in_table(node)
            written = _formula(node.meta["formula"], in_table)
            return written.replace("\n", " ") if in_table else written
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


def _is_in_table(node: SyntaxTreeNode) -> bool:
    return node.parent is not None and (node.parent.type in ("td", "th") or _is_in_table(node.parent))
