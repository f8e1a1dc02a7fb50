"""The pieces that every drawing in a report is made of."""

from collections.abc import Iterable
from html import escape

from naysay.text import printable


def escaped(words: str) -> str:
    """Escape text for an element or an attribute, in SVG or in the HTML around it."""
    return escape(printable(words))


def drawing(title: str, width: float, height: float, parts: Iterable[str], attributes: str) -> str:
    return (
        f'<svg viewBox="0 0 {width:g} {height:g}" width="{width:g}" role="img" aria-label="{escaped(title)}" '
        f"{attributes}>{''.join(parts)}</svg>"
    )


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" {attributes}>{escaped(words)}</text>'
