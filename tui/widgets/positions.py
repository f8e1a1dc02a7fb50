"""Who holds what, and who moved: the box above the gauge, and the line that replaces it on a small screen."""

from rich.text import Text

from naysay.health.positions import describe_split, may_be_rewording
from naysay.session.state import Holding, State, positions
from naysay.tui.framework.lines import clipped, first_fitting, left_and_right, link
from naysay.tui.labels import brief, brief_statement, dotted, seat_style
from naysay.tui.widgets.feed_canvas import FeedCanvas

# That of the side column.
_WIDTH = 32
_GROUNDS = {
    "evidence": ("evidence", "good"),
    "argument": ("argument", "caution"),
    "none": ("no grounds", "bad"),
}


def grounds_label(state: State, move: Holding) -> Text:
    unsure = move.grounds == "none" and may_be_rewording(state, move)
    return Text("reworded?", "muted") if unsure else Text(*_GROUNDS[move.grounds])


def move_line(move: Holding) -> Text:
    return Text.assemble(
        (move.seat, seat_style(move.seat)), brief(f"{move.previous}→{move.position}").rjust(6)
    )


def holders(seats: list[str]) -> Text:
    return Text(" ").join(Text(seat, seat_style(seat)) for seat in seats)


def _camp_lines(state: State, id: str, seats: list[str], width: int, roomy: bool) -> list[Text]:
    """One line, or if there is room and the words need it, the holders and then the words."""
    # A panel's parts are numbered P1, P2 too, and nothing there refers to a position.
    name = Text(f"{brief(id)} " if positions.tracks_moves(state) else "", "bold")
    words, held_by = Text(brief_statement(state.positions[id].text)), holders(seats)
    if not roomy or name.cell_len + words.cell_len + held_by.cell_len < width:
        return [left_and_right(name + words, held_by, width)]
    return [left_and_right(name, held_by, width), Text(" ") + words]


def _title(state: State) -> str:
    return "Positions" if positions.tracks_moves(state) else "Blind answers"


class PositionsBox(FeedCanvas):
    """Hidden until a seat takes a position."""

    DEFAULT_CSS = "PositionsBox { height: 3; display: none; }"
    LINK = ("action", "positions")
    _most_rows = 0

    def changed(self, room: int) -> int:
        """Fit the box into `room` rows, and return its height."""
        self._most_rows = max(2, room - 2)
        self.display = bool(self.feed.state.holdings)
        self.styles.height = height = len(self._rows(_WIDTH - 4)) + 2
        return height if self.display else 0

    def _rows(self, width: int) -> list[Text]:
        state = self.feed.state
        camps = positions.camps(state)
        roomy = 2 * len(camps) + 2 <= self._most_rows
        rows = [line for id, seats in camps.items() for line in _camp_lines(state, id, seats, width, roomy)]
        if own := state.own_answer:
            rows.append(Text.assemble(("you ", "muted"), brief(own.text)))
        moves = [
            link(left_and_right(move_line(move), grounds_label(state, move), width), "turn", move.turn)
            for move in positions.moves(state)[-self._most_rows :]
        ]
        if len(rows) + len(moves) <= self._most_rows:
            return [*rows, *moves]
        # The latest move always shows.
        kept = rows[: self._most_rows - 1 - bool(moves)]
        latest = moves[len(moves) - (self._most_rows - 1 - len(kept)) :] if moves else []
        return [*kept, Text("…", "muted"), *latest]

    def draw(self, width: int, height: int) -> list[Text]:
        return self.framed(Text(_title(self.feed.state), "bold"), self._rows(width - 4))


class PositionsLine(FeedCanvas):
    DEFAULT_CSS = "PositionsLine { height: 1; display: none; }"
    LINK = ("action", "positions")

    def draw(self, width: int, height: int) -> list[Text]:
        state = self.feed.state
        began = Text(f"began {describe_split(positions.opening_camps(state))}", "muted")
        moved = [
            link(Text.assemble(move_line(move), " ", grounds_label(state, move)), "turn", move.turn)
            for move in positions.moves(state)[-1:]
        ]

        def camps(chars: int) -> list[Text]:
            return [
                Text.assemble(
                    holders(seats), ": ", clipped(Text(brief_statement(state.positions[id].text)), chars)
                )
                for id, seats in positions.camps(state).items()
            ]

        forms = (dotted(*camps(40), began, *moved), *(dotted(*camps(n), *moved) for n in (40, 24, 14, 6)))
        return [Text.assemble(" ", first_fitting(forms, width - 1))]
