"""Marking the ids in a pane's lines, so that they can be selected."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

from naysay.session.state import State
from naysay.tui.framework.scroll_view import LinePosition
from naysay.tui.ids import ID, Referent, look_up


class Mention(NamedTuple):
    """An id at a place in a pane."""

    place: LinePosition
    column: int
    id: str


def ids_in(line: Strip) -> Iterator[tuple[int, str]]:
    """Yield whatever has the form of an id, with its column."""
    text = line.text
    return ((cell_len(text[: match.start()]), match[0]) for match in ID.finditer(text))


def restyled(line: Strip, start: int, end: int, style: Style) -> Strip:
    middle = Segment.apply_style(line.crop(start, end), post_style=style)
    return Strip([*line.crop(0, start), *middle, *line.crop(end, line.cell_length)])


class LinkedLines:
    """A block's lines. They are searched once, and styled again only when an id in them comes or goes."""

    def __init__(self, lines: Sequence[Strip], own: str) -> None:
        """`own` is the id that the block itself stands for. A click on that opens the block's target."""
        self._plain, self._own = lines, own
        self._found = [(y, *found) for y, line in enumerate(lines) for found in ids_in(line)]
        self._referents: list[Referent | None] = [None] * len(self._found)
        self._revision = -1
        self._lines = list(lines)

    def lines(self, state: State, revision: int, console: Console) -> list[Strip]:
        if self._revision != revision:
            self._revision = revision
            referents = [look_up(state, id) for _, _, id in self._found]
            if referents != self._referents:
                self._referents, self._lines = referents, list(self._plain)
                self._link(console)
        return self._lines

    def _link(self, console: Console) -> None:
        for (y, column, id), referent in zip(self._found, self._referents, strict=True):
            if referent:
                style = console.get_style(referent.style)
                if id != self._own:
                    style += Style(underline=True, meta={"link": ("id", id)})
                self._lines[y] = restyled(self._lines[y], column, column + len(id), style)
