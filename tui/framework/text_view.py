"""A report or any long text, to scroll through and select from."""

from collections.abc import Sequence
from typing import ClassVar

from rich.console import RenderableType
from rich.segment import Segment
from textual.binding import Binding, BindingType
from textual.strip import Strip

from naysay.documents import model
from naysay.tui.framework.blocks import BLOCK_LIMIT, GAP, Block, RichBlock, plain_pieces
from naysay.tui.framework.markdown_stream import MarkdownSplitter
from naysay.tui.framework.scroll_view import LinePosition, ScrollingText

# A document's blocks, with any rich renderable among them. A bare string is plain text.
Page = Sequence[model.Block | RenderableType]


class TextView(ScrollingText, can_focus=True):
    DEFAULT_CSS = "TextView { height: 1fr; }"
    MARGIN = (1, 0)
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "lines(-1)"),
        Binding("down", "lines(1)"),
        Binding("pageup", "pages(-1)"),
        Binding("pagedown", "pages(1)"),
        Binding("home", "start"),
        Binding("end", "end"),
    ]

    def __init__(self, page: Page = (), *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.page = page
        self._entries: dict[int, list[Block]] = {}

    def show(self, page: Page, from_top: bool = False) -> None:
        if from_top:
            self.top = LinePosition()
        if page != self.page:
            self.page, self._entries = page, {}
        self.redraw()

    @property
    def text(self) -> str:
        """The whole text, for copying: a plain string as it was given, and anything else as rendered."""
        if len(self.page) == 1 and isinstance(self.page[0], str):
            return self.page[0]
        return "\n".join(line.text.rstrip() for _, line in self._down_from(LinePosition()))

    def entry_count(self) -> int:
        return len(self.page)

    def entry(self, index: int) -> Sequence[Block]:
        if index not in self._entries:
            spaced = index > 0 and not isinstance(self.page[index - 1], model.Heading)
            blocks = blocks_of(self.page[index])
            self._entries[index] = [GAP, *blocks] if spaced and blocks else blocks
        return self._entries[index]

    def draw(self, width: int, height: int) -> list[Strip]:
        thumb = Segment("▐", self.app.console.get_style("muted"))
        return self.body(Segment(" "), Segment(" "), thumb)

    def action_lines(self, count: int) -> None:
        self.scroll_lines(count)

    def action_pages(self, count: int) -> None:
        self.scroll_pages(count)

    def action_start(self) -> None:
        self.pin(LinePosition())

    def action_end(self) -> None:
        self.pin(None)


def blocks_of(part: model.Block | RenderableType) -> list[Block]:
    from naysay.documents.terminal import draw

    match part:
        case str():
            return plain_pieces(part)
        case model.Prose(text):
            return MarkdownSplitter().blocks(text)
        case model.Code(text) if len(text) > BLOCK_LIMIT:
            return plain_pieces(text)
        case model.Figure():
            return []
    return [RichBlock(draw([part]) if isinstance(part, model.Block) else part)]
