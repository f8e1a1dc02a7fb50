"""The text of a PDF, page by page."""

import io
import logging
from itertools import accumulate
from typing import Any

import pypdf
from pypdf.errors import FileNotDecryptedError

from naysay.errors import UsageError
from naysay.limits import MAX_SOURCE_BYTES
from naysay.sources.passages import name_ranges
from naysay.sources.pdf_layout import TextRun, join_runs, normalise_letters, page_texts, split_running_lines
from naysay.text import one_line, printable

# A scan may still carry a little text, besides a stamp on every page.
_LEAST_CHARS_A_PAGE = 8

# pypdf's remarks on untidy files would be printed over the screen.
logging.getLogger("pypdf").setLevel(logging.CRITICAL)


def extract_text(data: bytes, name: str) -> tuple[str, tuple[int, ...], list[str]]:
    """Return the text, the offset at which each page starts, and notes on what could not be read."""
    try:
        extracted = _pages(data, name)
    except FileNotDecryptedError:
        raise UsageError(
            f"{name} is encrypted, and needs a password. Save or print a copy without protection."
        ) from None
    except UsageError:
        raise
    except Exception as error:  # A damaged file makes pypdf raise errors of every kind.
        raise UsageError(
            f"{name} is damaged or is not a PDF ({one_line(str(error), 80)}). Export it again."
        ) from None
    pages = split_running_lines([printable(page).strip() for page in normalise_letters(extracted)])
    bodies = ["".join(page.body) for page in pages]
    if all(sum(map(str.isalpha, body)) < _LEAST_CHARS_A_PAGE for body in bodies):
        raise UsageError(f"{name} has no text, so it is probably scanned. Run OCR on it, as with ocrmypdf.")
    texts = [f"{text}\n\n" for text in page_texts(pages)]
    return "".join(texts), (0, *accumulate(map(len, texts[:-1]))), _textless_pages(bodies)


def _textless_pages(bodies: list[str]) -> list[str]:
    empty = [(n, n) for n, body in enumerate(bodies, 1) if sum(map(str.isalnum, body)) < _LEAST_CHARS_A_PAGE]
    if not empty:
        return []
    return [
        f"{len(empty)} of {len(bodies)} pages {'has' if len(empty) == 1 else 'have'} no text: "
        f"{name_ranges('page', empty)}. Run OCR on any that are scanned, as with ocrmypdf."
    ]


def _pages(data: bytes, name: str) -> list[str]:
    pages: list[str] = []
    size = 0
    for page in pypdf.PdfReader(io.BytesIO(data)).pages:
        pages.append(_text_of(page).replace("\r", "\n"))
        size += len(pages[-1])
        if size > MAX_SOURCE_BYTES:
            raise UsageError(
                f"{name} holds text past the limit of {MAX_SOURCE_BYTES / 2**20:g} MB. Use a part of it."
            )
    return pages


def _text_of(page: pypdf.PageObject) -> str:
    runs: list[TextRun] = []

    def note(text: str, space: Any, place: Any, font: Any, size: float) -> None:
        *_, scale, _, height = pypdf.mult(place, space)
        runs.append(TextRun(text, height, abs(size * scale)))

    text = page.extract_text(visitor_text=note)
    # pypdf does not promise that the runs add up to the page.
    return join_runs(runs) if text == "".join(run.text for run in runs) else text
