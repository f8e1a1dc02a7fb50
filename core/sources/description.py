"""A few words on what a source holds."""

import csv
import io

from naysay.session.values import Source
from naysay.text import count_of


def describe(source: Source) -> str:
    """Such as "8 pages, 4,310 words" or "a table of 120 rows and 4 columns"."""
    if source.form == "table":
        rows = csv.reader(io.StringIO(source.text))
        columns = count_of(len(next(rows, [])), "column")
        return f"a table of {count_of(sum(1 for _ in rows), 'row')} and {columns}"
    if source.form == "image" and source.images:
        return f"an image of {source.images[0].width} × {source.images[0].height} pixels"
    files = {region.file for region in source.regions}
    counts = {
        "file": len(files) if len(files) > 1 else 0,
        "page": len(source.pages),
        "word": len(source.text.split()),
        "image": len(source.images),
    }
    return ", ".join(count_of(count, unit) for unit, count in counts.items() if count)
