"""The side column's box for the lines that the protocol's `board` returns."""

from rich.text import Text
from textual.strip import Strip

from naysay.documents.model import Document, Heading
from naysay.tui.feed import Feed
from naysay.tui.framework.blocks import RichBlock
from naysay.tui.labels import brief
from naysay.tui.widgets.docket import Docket, docket_in, docket_rows
from naysay.tui.widgets.feed_canvas import FeedCanvas


class ProtocolBoard(FeedCanvas):
    """Hidden when the protocol returns no lines, or there is no room."""

    DEFAULT_CSS = "ProtocolBoard { height: 3; }"
    LINK = ("action", "view")

    def __init__(self, feed: Feed) -> None:
        super().__init__(feed)
        self._board: Document = []
        self._lines: list[Text] = []
        self._lines_for = 0
        self._room = 0
        self.docket: Docket | None = None

    def changed(self) -> None:
        state, protocol = self.feed.state, self.feed.protocol
        board = protocol.board(state) if protocol and state.phase else []
        if board != self._board:
            self._board, self._lines_for = board, 0
        self.docket = docket_in(state, board)

    def fit(self, room: int) -> None:
        self._room = room
        self.display = bool(self._board) and room >= 3
        self.styles.max_height = max(3, room)

    def draw(self, width: int, height: int) -> list[Text]:
        first = next(iter(self._board), None)
        titled = isinstance(first, Heading)
        title = first.text if isinstance(first, Heading) else self.feed.state.protocol.capitalize()
        if self.docket:
            rows = docket_rows(self.docket, width - 4, max(1, self._room - 2))
            self.styles.height = len(rows) + 2
            return self.framed(Text(brief(title), "bold"), rows)
        if self._lines_for != width:
            from naysay.documents.terminal import draw

            drawn = (
                RichBlock(draw([block])).lines(self.app.console, width - 4) for block in self._board[titled:]
            )
            self._lines, self._lines_for = [_text_of(line) for lines in drawn for line in lines], width
            self.styles.height = len(self._lines) + 2
        lines = self._lines
        if len(lines) > height - 2:
            lines = [*lines[: height - 3], Text("…", "muted")]
        return self.framed(Text(brief(title), "bold"), lines)

    def restyle(self) -> None:
        self._lines_for = 0
        super().restyle()


def _text_of(line: Strip) -> Text:
    return Text.assemble(*((segment.text, segment.style or "") for segment in line))
