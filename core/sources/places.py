"""Naming a place in a source as its author would: by page, section or line, in the right file."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import lru_cache

from naysay.session.values import Region, Source

_REGIONS_NAMED = 8


def place_of(source: Source, offset: int) -> str:
    """Such as "draft.pdf, page 3", "results.tex, line 12" or "draft.docx, section “Methods”"."""
    if source.pages:
        return f"{source.name}, page {bisect_right(source.pages, offset)}"
    region = region_at(source, offset)
    parts = [region.file or source.name, region.label]
    if region.unit == "paragraph":
        number = source.text.count("\n\n", region.start, offset) + (0 if region.label else 1)
        parts.append(f"paragraph {number}" if number else "")
    elif region.line:
        starts = _line_starts(source.text)
        line = region.line + bisect_right(starts, offset) - bisect_right(starts, region.start)
        parts.append(f"{region.unit} {line}")
    return ", ".join(filter(None, parts))


def name_regions(source: Source, spans: Iterable[tuple[int, int]]) -> str:
    """Name the sections, cells or files that these spans lie in."""
    starts = [region.start for region in source.regions]
    touched = (
        region
        for start, end in spans
        for region in source.regions[max(0, bisect_right(starts, start) - 1) : bisect_right(starts, end - 1)]
    )
    names = list(dict.fromkeys(region.label or region.file or "the opening" for region in touched))
    more = f" and {len(names) - _REGIONS_NAMED} more" if len(names) > _REGIONS_NAMED else ""
    return f"passages of {', '.join(names[:_REGIONS_NAMED])}{more}"


def region_at(source: Source, offset: int) -> Region:
    at = bisect_right(source.regions, offset, key=lambda region: region.start)
    return source.regions[at - 1] if at else Region(0, line=1)


@lru_cache(maxsize=16)
def _line_starts(text: str) -> list[int]:
    return [found.end() for found in re.finditer("\n", text)]
