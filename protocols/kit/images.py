"""Giving a seat the sources' figures, or telling it that they exist."""

from collections.abc import Sequence
from typing import NamedTuple

from naysay.config.models import SeatSpec
from naysay.limits import MAX_IMAGES
from naysay.protocols.kit import window
from naysay.protocols.kit.quoting import escape_tags
from naysay.session.parts import Part
from naysay.session.values import Source
from naysay.text import count_of

_PIXELS_A_TOKEN = 750
# Figures get what the sources' text leaves of the first share of the room, and at least the second.
_SHARE_WITH_TEXT, _LEAST_SHARE = 2 / 3, 1 / 4


class FittedImages(NamedTuple):
    # An image's `ref` is its source's name, and its `name` is its number in that source, from 1.
    parts: list[Part]
    # What the pictures take, besides the parts' text.
    tokens: int
    left_out: list[str]


def repeated_figures(sources: Sequence[Source]) -> dict[str, str]:
    """The name of each image file that a document among the sources also shows, with that document's."""
    documents = [source for source in sources if source.form != "image"]
    shown_in = {image.data: source.name for source in documents for image in source.images if image.data}
    return {
        source.name: shown_in[source.images[0].data]
        for source in sources
        if source.form == "image" and len(source.images) == 1 and source.images[0].data in shown_in
    }


def fit_images(sources: Sequence[Source], seat: SeatSpec) -> FittedImages:
    """The result depends only on the sources and the seat, so it repeats from turn to turn."""
    if not any(source.images for source in sources):
        return FittedImages([], 0, [])
    room, text = window.room(seat), sum(len(source.digest or source.text) for source in sources) // 3
    free = max(room * _SHARE_WITH_TEXT - text, room * _LEAST_SHARE) if seat.sees_images else 0
    parts, left_out, tokens, count = [], [], 0, 0
    copies = repeated_figures(sources)
    for source in sources:
        if source.name in copies:
            parts.append(
                Part(
                    "text",
                    f"[{escape_tags(source.name)} is a figure in {escape_tags(copies[source.name])}.]\n\n",
                )
            )
            continue
        unseen = 0
        for number, image in enumerate(source.images, 1):
            needed = image.width * image.height // _PIXELS_A_TOKEN + 1
            if not image.data or tokens + needed > free or count == MAX_IMAGES:
                unseen += 1
                continue
            tokens, count = tokens + needed, count + 1
            caption = source.name if source.form == "image" else f"{image.name} of {source.name}"
            text_of = f"[Figure: {escape_tags(caption)}]\n"
            parts.append(
                Part("image", text_of, source.name, str(number), media_type=image.media_type, data=image.data)
            )
        if unseen:
            figures = count_of(unseen, "figure")
            told = f"[{escape_tags(source.name)} has {figures} that you cannot see. Do not guess.]\n\n"
            parts.append(Part("text", told))
            left_out.append(f"{figures} of {source.name}")
    return FittedImages(parts, tokens, left_out)
