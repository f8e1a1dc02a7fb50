"""The text of a PDF, page by page."""

import io
import logging
from itertools import accumulate

import pypdf
from pypdf.errors import DependencyError, FileNotDecryptedError

from naysay.errors import UsageError
from naysay.limits import MAX_SOURCE_BYTES
from naysay.text import one_line, printable

# A scan may still carry a page number or a stamp as text.
_LEAST_LETTERS_A_PAGE = 8

# pypdf's remarks on untidy files would be printed over the screen.
logging.getLogger("pypdf").setLevel(logging.CRITICAL)


def read_pdf(data: bytes, name: str) -> tuple[str, tuple[int, ...]]:
    """The text, and the offset at which each page starts."""
    try:
        pages = _pages(data, name)
    except (FileNotDecryptedError, DependencyError):
        raise UsageError(f"{name} is encrypted. Save or print a copy without protection.") from None
    except UsageError:
        raise
    except Exception as error:  # A damaged file makes pypdf raise errors of every kind.
        raise UsageError(
            f"{name} is damaged or is not a PDF ({one_line(str(error), 80)}). Export it again."
        ) from None
    text = "".join(pages)
    if not text or sum(map(str.isalpha, text)) < _LEAST_LETTERS_A_PAGE * len(pages):
        raise UsageError(f"{name} has no text, so it is probably scanned. Run OCR on it, as with ocrmypdf.")
    return text, (0, *accumulate(map(len, pages[:-1])))


def _pages(data: bytes, name: str) -> list[str]:
    pages: list[str] = []
    size = 0
    for page in pypdf.PdfReader(io.BytesIO(data)).pages:
        pages.append(printable(page.extract_text().replace("\r", "\n")).strip() + "\n\n")
        size += len(pages[-1])
        if size > MAX_SOURCE_BYTES:
            raise UsageError(
                f"{name} holds text past the limit of {MAX_SOURCE_BYTES / 2**20:g} MB. Use a part of it."
            )
    return pages
