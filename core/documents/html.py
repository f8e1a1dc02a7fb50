"""A document as one HTML file that runs no script and fetches nothing."""

import re
from collections.abc import Iterator
from importlib.resources import files

from naysay.documents import formulas, markdown_subset
from naysay.documents.emphasis import without_emphasis
from naysay.documents.formulas import Formula
from naysay.documents.mathml import to_mathml
from naysay.documents.model import (
    Block,
    Bullets,
    Card,
    Code,
    Document,
    Fields,
    Figure,
    Fold,
    Heading,
    Paragraph,
    Prose,
    Table,
    anchor_of,
)
from naysay.documents.svg import escaped

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"
_NUMBER = re.compile(r"[-−+$]?[\d,.]+ ?[%×s+]?|[–—]?")
_UNBROKEN_CHARS = 14


def to_html(document: Document) -> str:
    titled = (Heading(block.title) if isinstance(block, Fold) else block for block in document)
    headings = [(number, block) for number, block in enumerate(titled) if isinstance(block, Heading)]
    title = next((heading.text for _, heading in headings), "Report")
    links = [
        f'<a href="#part-{number}">{escaped(heading.text)}</a>'
        for number, heading in headings
        if heading.level == 2
    ]
    return "\n".join(
        [
            '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{escaped(title)}</title>",
            f"<style>\n{(files(__package__) / 'report.css').read_text('utf-8')}</style>\n</head>\n<body>",
            f'<nav aria-label="Contents"><b>naysay</b>{"".join(links)}</nav>\n<main>',
            *(_block(block, str(number)) for number, block in enumerate(document)),
            "</main>\n</body>\n</html>\n",
        ]
    )


def _block(block: Block, number: str) -> str:
    match block:
        case Heading(text, level, linked):
            id = anchor_of(text) if linked else f"part-{number}"
            return f'<h{level} id="{id}" dir="auto">{_words(text)}</h{level}>'
        case Card():
            return _card(block)
        case Fold(title, blocks, is_open):
            inner = "\n".join(_block(each, f"{number}-{at}") for at, each in enumerate(blocks))
            summary = f"<summary>{_block(Heading(title), number)}</summary>"
            return f"<details{' open' if is_open else ''}>{summary}\n{inner}\n</details>"
        case Paragraph(text, strong, verbatim):
            kind = ' class="strong"' if strong else ""
            return f'<p{kind} dir="auto">{(escaped if verbatim else _words)(text)}</p>'
        case Bullets(items):
            return "<ul>" + "".join(f'<li dir="auto">{_words(item)}</li>' for item in items) + "</ul>"
        case Fields(pairs):
            rows = (f'<dt>{escaped(label)}</dt><dd dir="auto">{_words(value)}</dd>' for label, value in pairs)
            return f"<dl>{''.join(rows)}</dl>"
        case Table():
            return "".join(_table(block))
        case Code(text):
            return f"<pre><code>{escaped(text)}</code></pre>"
        case Prose(text):
            return f'<div class="prose" dir="auto">{_prose(text)}</div>'
        case Figure(svg, caption):
            return f"<figure>{svg}<figcaption>{escaped(caption)}</figcaption></figure>"


def _card(card: Card) -> str:
    tag = f'<b class="tag">{escaped(card.tag)}</b> ' if card.tag else ""
    link = f' <a href="#{anchor_of(card.link.heading)}">{escaped(card.link.text)}</a>' if card.link else ""
    place = f" <cite>{escaped(card.place)}</cite>" if card.place else ""
    quote = f'<blockquote dir="auto">“{_words(card.quote)}”{place}</blockquote>' if card.quote else place
    return (
        f'<article class="card {card.tone}"><span class="label">{escaped(card.label)}</span>'
        f'<p class="title" dir="auto">{_words(card.title)}</p>'
        f'<div class="passage">{quote}{_block(Fields(card.pairs), "") if card.pairs else ""}</div>'
        f'<p class="note">{tag}{escaped(card.note)}{link}</p></article>'
    )


def _words(text: str) -> str:
    return "".join(
        escaped(part) if isinstance(part, str) else _formula(part)
        for part in formulas.split(without_emphasis(text))
    )


def _formula(formula: Formula) -> str:
    return to_mathml(formula.tex, formula.display) or f'<code class="tex">{escaped(formula.source)}</code>'


def _prose(text: str) -> str:
    tokens = markdown_subset.parse(text)
    if tokens is None:
        return f"<pre>{escaped(text)}</pre>"
    for token in tokens:
        if token.type.startswith("heading"):
            # A seat's headings stay below the report's own.
            token.tag = "h6"
        for child in token.children or ():
            if child.type == "math":
                child.type, child.content = "html_inline", _formula(child.meta["formula"])
    parser = markdown_subset.parser()
    return str(parser.renderer.render(tokens, parser.options, {}))


def _table(table: Table) -> Iterator[str]:
    kinds = []
    for x in range(len(table.columns)):
        cells = [row[x] for row in table.rows if x < len(row)]
        short = all(len(cell) <= _UNBROKEN_CHARS for cell in cells)
        kinds.append("number" if all(map(_NUMBER.fullmatch, cells)) else "short" if short else "long")
    yield f'<div class="table{" heatmap" if table.heat else ""}"><table><thead><tr>'
    for kind, title in zip(kinds, table.columns, strict=True):
        yield f'<th scope="col" class="{kind}">{escaped(title)}</th>'
    yield "</tr></thead><tbody>"
    for y, row in enumerate(table.rows):
        heat = dict(enumerate(table.heat[y])) if table.heat and y < len(table.heat) else {}
        yield "<tr>"
        for x, (kind, cell) in enumerate(zip(kinds, row, strict=False)):
            shade = heat.get(x)
            style = "" if shade is None else f' style="--heat:{min(1, max(0, shade)):.2f}"'
            yield f'<td class="{kind}"{style}>{_words(cell)}</td>'
        yield "</tr>\n"
    yield "</tbody></table></div>"
