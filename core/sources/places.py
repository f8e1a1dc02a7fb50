"""Naming a place in a source as its author would: by page, section or line, in the right file."""

import re
from bisect import bisect_right
from functools import lru_cache

from naysay.session.values import Region, Source


def place_of(source: Source, offset: int) -> str:
    """Such as "draft.pdf, page 3", "results.tex, line 12" or "draft.docx, section “Methods”"."""
    if source.pages:
        return f"{source.name}, page {bisect_right(source.pages, offset)}"
    region = region_at(source, offset)
    parts = [region.file or source.name, region.label]
    if region.line:
        starts = _line_starts(source.text)
        line = region.line + bisect_right(starts, offset) - bisect_right(starts, region.start)
        parts.append(f"{'row' if region.label and source.form == 'table' else 'line'} {line}")
    return ", ".join(filter(None, parts))


def region_at(source: Source, offset: int) -> Region:
    at = bisect_right(source.regions, offset, key=lambda region: region.start)
    return source.regions[at - 1] if at else Region(0, line=1)


@lru_cache(maxsize=16)
def _line_starts(text: str) -> list[int]:
    return [found.end() for found in re.finditer("\n", text)]
