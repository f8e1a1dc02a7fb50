"""Finding the footnotes and captions that interrupt a PDF's sentences between columns and pages."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from naysay.sources.pdf_layout import TextRun

_CAPTION = re.compile(r"(?:Figure|Fig\.|Table) ?S?\d+ ?[.:|] ", re.IGNORECASE)
_LONGEST_CAPTION_LINES = 10
_SMALLER = 0.93


def asides(texts: Sequence[str], runs: Sequence[list[TextRun]]) -> tuple[tuple[int, int], ...]:
    """The spans, in the joined pages, of whole lines that are in small type or part of a caption."""
    sizes = Counter[float]()
    for run in (run for page in runs for run in page):
        sizes[round(run.size, 1)] += len(run.text.strip())
    # The largest size that much of the text has. Long footnotes or references may outweigh the body.
    body = max((size for size, count in sizes.items() if count >= sizes.total() / 5), default=0)
    spans: list[tuple[int, int]] = []
    offset = 0
    for text, page in zip(texts, runs, strict=True):
        small, caption_left = _small_lines(page, body * _SMALLER), 0
        for line in text.splitlines(keepends=True):
            caption_left = _LONGEST_CAPTION_LINES if _CAPTION.match(line) else caption_left
            if caption_left or _letters(line) in small:
                start = spans.pop()[0] if spans and spans[-1][1] == offset else offset
                spans.append((start, offset + len(line)))
            caption_left = 0 if line.rstrip().endswith(".") else max(0, caption_left - 1)
            offset += len(line)
    return tuple(spans)


def _small_lines(runs: list[TextRun], below: float) -> set[str]:
    lines = [("", 0.0)]
    for run in runs:
        for at, piece in enumerate(run.text.split("\n")):
            text, size = ("", 0.0) if at else lines.pop()
            lines.append((text + piece, max(size, run.size) if piece.strip() else size))
    return {_letters(text) for text, size in lines if size < below} - {""}


def _letters(line: str) -> str:
    """The line in a form that mending its ligatures, accents and superscripts does not change."""
    return re.sub(r"[^A-Za-z0-9]", "", unicodedata.normalize("NFKD", line))
