"""Pictures of a PDF's pages. A figure is often drawn in lines and letters, so its whole page is taken."""

import re
import threading
from collections.abc import Sequence
from contextlib import closing

import pypdfium2
from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE, FPDF_PAGEOBJ_PATH

from naysay.session.values import SourceImage
from naysay.sources.images import LONGEST_SIDE, prepared

CAPTION = re.compile(
    r"^ *(?:Figure|FIGURE|Fig\.|FIG\.) ?S?\d+(?:\.\d+)?(?: ?[.:|] | [A-Z]| *$)", re.MULTILINE
)
# A smaller share of the page is a logo, and a larger one a scan.
_LEAST_SHARE, _MOST_SHARE = 0.04, 0.9
_MOST_WORDS_IN_A_PLOT = 150
_LEAST_LINES_IN_A_PLOT = 10
# PDFium is not thread-safe.
_LOCK = threading.Lock()


def pages_with_figures(data: bytes, texts: Sequence[str]) -> list[int]:
    """The indexes of the pages that have a figure's caption, a picture, or a drawing with few words."""
    with _LOCK, closing(pypdfium2.PdfDocument(data)) as document:
        return [
            at for at, text in enumerate(texts) if CAPTION.search(text) or _is_drawn_on(document[at], text)
        ]


def _is_drawn_on(page: pypdfium2.PdfPage, text: str) -> bool:
    area = page.get_width() * page.get_height()
    for picture in page.get_objects([FPDF_PAGEOBJ_IMAGE]):
        left, bottom, right, top = picture.get_bounds()
        if _LEAST_SHARE < (right - left) * (top - bottom) / area < _MOST_SHARE:
            return True
    if len(text.split()) > _MOST_WORDS_IN_A_PLOT:
        return False
    return sum(1 for _ in page.get_objects([FPDF_PAGEOBJ_PATH])) >= _LEAST_LINES_IN_A_PLOT


def page_images(data: bytes, names: dict[int, str], with_pixels: bool) -> list[SourceImage]:
    """Draw the pages at these indexes, under these names."""
    images = []
    with _LOCK, closing(pypdfium2.PdfDocument(data)) as document:
        for at, name in names.items():
            page = document[at]
            scale = min(4, (LONGEST_SIDE - 1) / max(page.get_size()))
            if with_pixels:
                with closing(page.render(scale=scale)) as bitmap:
                    images.append(prepared(name, bitmap.to_pil()))
            else:
                width, height = (round(side * scale) for side in page.get_size())
                images.append(SourceImage(name, "", "", width, height))
    return images
