"""Telling the user how a file was read."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from naysay.formats.text_file import decode_as
from naysay.text import one_line

OnNote = Callable[[str], object]

_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


def decode_with_notes(
    data: bytes, path: Path, encoding: str | None = None, advice: str = "Save it as UTF-8."
) -> tuple[str, list[str]]:
    """Return the text and, unless it is UTF-8, a note with its encoding and a sample to judge it by."""
    text, codec = decode_as(data, str(path), encoding, advice=advice)
    if codec in ("ascii", "utf-8", "utf-8-sig"):
        return text, []
    found = _NOT_ASCII.search(text)
    if codec.startswith("utf") or not found:
        return text, [f"It was read as {codec}."]
    start = text.rfind("\n", 0, found.start()) + 1
    sample = text[max(start, found.start() - 15) : found.start() + 25].partition("\n")[0]
    line = text.count("\n", 0, start) + 1
    doubt = "" if encoding else f" Is that wrong? {advice}"
    return text, [f"It was read as {codec}, which gives “{one_line(sample)}” on line {line}.{doubt}"]


def report_notes(path: Path, notes: Iterable[str], on_note: OnNote | None) -> None:
    if on_note:
        for note in notes:
            on_note(f"{path.name}: {note}")
