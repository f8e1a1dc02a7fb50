"""How long `check` takes on a Word draft, how many planted faults it finds, and whether attaching blocks."""

import asyncio
import io
import tempfile
import time
from pathlib import Path

import mammoth

from bench.database_size import prose
from bench.rows import Row
from naysay.draft_checks import check_files
from naysay.sources import read_sources
from support.office import docx_of, paragraph, run, xlsx_of
from support.planted_p import planted_recall

PAGES, SHEET_ROWS = 40, 100_000
MANUSCRIPTS = Path(__file__).resolve().parents[3] / "shared" / "data" / "manuscripts"


def draft_of(pages):
    """Each page has a heading, about 500 words in five paragraphs, an equation and five tests."""
    italic = "<w:i/>"
    equation = "<m:oMath><m:r><m:t>μ=1.6</m:t></m:r></m:oMath>"
    test = (" So ", run("t", italic), "(28) = 2.20, ", run("p", italic), " = .036.")
    blocks = []
    for page in range(pages):
        blocks += [paragraph(f"Part {page}", style="Heading1"), paragraph(equation)]
        blocks += [paragraph(prose(5 * page + at, 600), *test) for at in range(5)]
    return docx_of(*blocks)


def least_seconds(work):
    def once():
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once() for _ in range(5))


async def longest_stall(path):
    """The most CPU time between two turns of the event loop, while a thread reads the file."""
    reading, longest = asyncio.ensure_future(asyncio.to_thread(read_sources, path)), 0
    while not reading.done():
        start = time.process_time()
        await asyncio.sleep(0.005)
        longest = max(longest, time.process_time() - start)
    await reading
    return longest


def measure():
    with tempfile.TemporaryDirectory() as folder:
        short, long, book = (Path(folder, name) for name in ("short.docx", "long.docx", "book.xlsx"))
        short.write_bytes(data := draft_of(PAGES))
        long.write_bytes(draft_of(10 * PAGES))
        book.write_bytes(
            xlsx_of({"S": [[*"abcde"], *([n, n / 7, "north", 3, 4] for n in range(SHEET_ROWS))]})
        )
        assert check_files([short]).checked == {"statistic": 5 * PAGES}
        library = least_seconds(lambda: mammoth.convert_to_html(io.BytesIO(data)))
        ours, tenfold = (least_seconds(lambda path=path: check_files([path])) for path in (short, long))
        stall = 1000 * max(asyncio.run(longest_stall(path)) for path in (long, book))

    def against(one, other):
        return f"{1000 * one:,.0f} ms against {1000 * other:,.0f} ms", one / other

    rows = [
        Row(f"`check` on a Word draft of {PAGES} pages", "Mammoth reading it", *against(ours, library), 3),
        Row(f"The same at {10 * PAGES} pages", f"{PAGES} pages", *against(tenfold, ours), 12),
        Row("The event loop's longest wait while attaching", "", f"{stall:.0f} ms", stall, 250, unit=" ms"),
    ]
    if MANUSCRIPTS.exists():
        recall = planted_recall(MANUSCRIPTS, each=10)
        figures = f"{recall.found} of {recall.planted}, with {recall.false_alarms} false alarms"
        found = 100 * recall.found / recall.planted
        rows.append(
            Row("Wrong p values found in real drafts", "Those planted", figures, found, 95, True, "%")
        )
    return rows
