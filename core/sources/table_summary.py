"""The summary that replaces a large table in a prompt: its size, its columns and a sample of its rows."""

import csv
import io

from naysay.text import count_of, one_line

LARGE_TABLE_CHARS = 16_000
DIGEST_CHARS = 4_000
_SAMPLE_ROWS = 20
_CELL_CHARS = 60


def digest_of(table: str, chars: int, title: str = "") -> str:
    """Summarise clean CSV. The sample is spread over all rows, since tables are often sorted."""
    rows = csv.reader(io.StringIO(table))
    columns = next(rows, [])
    sample: list[list[str]] = []
    stride, count = 1, 0
    for count, cells in enumerate(rows, 1):
        if (count - 1) % stride == 0:
            sample.append(cells)
            if len(sample) > _SAMPLE_ROWS:
                sample, stride = sample[::2], stride * 2
    # The last row is where a spreadsheet keeps its totals, which code must know to leave out.
    last = [cells] if count and cells is not sample[-1] else []
    head = (
        (f"{one_line(title, 200)}\n" if title else "")
        + f"A table of {count_of(count, 'row')} and {count_of(len(columns), 'column')}. "
        + "Code checks can read all of it. Its header, and a sample of its rows:\n"
    )
    while len(digest := head + _as_csv([columns, *sample, *last])) > chars and len(sample) > 1:
        sample = sample[::2]
    return digest[:chars]


def _as_csv(rows: list[list[str]]) -> str:
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(rows[0])
    writer.writerows([one_line(cell, _CELL_CHARS) for cell in cells] for cells in rows[1:])
    return out.getvalue()
