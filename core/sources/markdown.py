"""Markdown, with the figures that it holds or links to."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from naysay.sources.content import Content, SourceFile

if TYPE_CHECKING:
    from naysay.sources.images import DraftImages

_IMAGE = re.compile(
    r"(?P<data>data:image/[\w.+-]+;base64,[A-Za-z0-9+/=]+)"
    r"|!\[(?:[^\[\]]|\[[^\[\]]*\]){0,2000}\]\((?!<?data:|attachment:)(?:<(?P<spaced>[^>\n]+)>|(?P<link>[^\s)]+))"
    r"|<img\b[^<>]{0,300}?\bsrc=[\"'](?!data:)(?P<tag>[^\"'\n]+)"
)


def read_markdown(file: SourceFile) -> list[Content]:
    text, notes = file.decoded()
    if not _IMAGE.search(text):
        return [Content(text, notes=notes)]
    from naysay.sources.images import DraftImages

    images = DraftImages(file)
    text = with_images_taken(text, images, file.path.parent)
    return [Content(text, notes=[*notes, *images.notes], images=images.images, included=images.files)]


def with_images_taken(text: str, images: "DraftImages", folder: Path) -> str:
    """Add the text's images to `images`. Return the text with a name in place of each one's base64."""

    def take(found: re.Match[str]) -> str:
        name = images.add_linked(found[found.lastgroup or 0], folder)
        return name if found["data"] else found[0]

    return _IMAGE.sub(take, text)
