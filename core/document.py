"""The blocks that a protocol's `report` is made of. These names are public."""

from naysay.documents.model import (
    Block,
    Bullets,
    Code,
    Document,
    Fields,
    Figure,
    Heading,
    Paragraph,
    Prose,
    Table,
)

__all__ = [
    "Block",
    "Bullets",
    "Code",
    "Document",
    "Fields",
    "Figure",
    "Heading",
    "Paragraph",
    "Prose",
    "Table",
]
