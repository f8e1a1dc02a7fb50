"""The blocks that a protocol's `report` is made of. These names are public."""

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
    Link,
    Paragraph,
    Prose,
    Table,
)

__all__ = [
    "Block",
    "Bullets",
    "Card",
    "Code",
    "Document",
    "Fields",
    "Figure",
    "Fold",
    "Heading",
    "Link",
    "Paragraph",
    "Prose",
    "Table",
]
