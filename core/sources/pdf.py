"""The text of a PDF, page by page."""

import io
import logging
from itertools import accumulate
from typing import Any

import pypdf
from pypdf.errors import FileNotDecryptedError

from naysay.errors import UsageError
from naysay.limits import MAX_IMAGES, MAX_SOURCE_BYTES
from naysay.session.values import SourceImage
from naysay.sources.content import Content, SourceFile, refused_if_damaged
from naysay.sources.passages import name_ranges
from naysay.sources.pdf_asides import asides
from naysay.sources.pdf_figures import page_images, pages_with_figures
from naysay.sources.pdf_layout import TextRun, join_runs, normalise_letters, page_texts, split_running_lines
from naysay.text import printable

# A scan may still carry a little text, besides a stamp on every page.
_LEAST_CHARS_A_PAGE = 8

# pypdf's remarks on untidy files would be printed over the screen.
logging.getLogger("pypdf").setLevel(logging.CRITICAL)


def read_pdf(file: SourceFile) -> list[Content]:
    name = str(file.path)
    with refused_if_damaged(file.path, "a PDF"):
        try:
            extracted, runs = zip(*_pages(file.data, name), strict=True)
        except FileNotDecryptedError:
            raise UsageError(
                f"{name} is encrypted, and needs a password. Save or print a copy without protection."
            ) from None
    pages = split_running_lines([printable(page).strip() for page in normalise_letters(list(extracted))])
    bodies = ["".join(page.body) for page in pages]
    if all(sum(map(str.isalpha, body)) < _LEAST_CHARS_A_PAGE for body in bodies):
        raise UsageError(f"{name} has no text, so it is probably scanned. Run OCR on it, as with ocrmypdf.")
    texts = [f"{text}\n\n" for text in page_texts(pages)]
    starts = (0, *accumulate(map(len, texts[:-1])))
    images, notes = _figures(file, texts)
    notes = [*_textless_pages(bodies), *notes]
    return [Content("".join(texts), "pdf", notes, pages=starts, images=images, asides=asides(texts, runs))]


def _figures(file: SourceFile, texts: list[str]) -> tuple[list[SourceImage], list[str]]:
    try:
        found = pages_with_figures(file.data, texts)
        images = page_images(file.data, {at: f"page {at + 1}" for at in found[:MAX_IMAGES]}, file.with_pixels)
    except Exception:  # The text is worth having without them.
        return [], ["Left out its figures, since its pages could not be drawn."]
    if rest := [(at + 1, at + 1) for at in found[MAX_IMAGES:]]:
        return images, [f"Left out the figures past the limit of {MAX_IMAGES}: {name_ranges('page', rest)}."]
    return images, []


def _textless_pages(bodies: list[str]) -> list[str]:
    empty = [(n, n) for n, body in enumerate(bodies, 1) if sum(map(str.isalnum, body)) < _LEAST_CHARS_A_PAGE]
    if not empty:
        return []
    return [
        f"{len(empty)} of {len(bodies)} pages {'has' if len(empty) == 1 else 'have'} no text: "
        f"{name_ranges('page', empty)}. Run OCR on any that are scanned, as with ocrmypdf."
    ]


def _pages(data: bytes, name: str) -> list[tuple[str, list[TextRun]]]:
    pages = []
    size = 0
    for page in pypdf.PdfReader(io.BytesIO(data)).pages:
        text, runs = _text_of(page)
        pages.append((text.replace("\r", "\n"), runs))
        size += len(text)
        if size > MAX_SOURCE_BYTES:
            raise UsageError(
                f"{name} holds text past the limit of {MAX_SOURCE_BYTES / 2**20:g} MB. Use a part of it."
            )
    return pages


def _text_of(page: pypdf.PageObject) -> tuple[str, list[TextRun]]:
    runs: list[TextRun] = []

    def note(text: str, space: Any, place: Any, font: Any, size: float) -> None:
        *_, scale, _, height = pypdf.mult(place, space)
        runs.append(TextRun(text, height, abs(size * scale)))

    text = page.extract_text(visitor_text=note)
    # pypdf does not promise that the runs add up to the page.
    return join_runs(runs) if text == "".join(run.text for run in runs) else text, runs
