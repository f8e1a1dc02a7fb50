"""The view of what each seat was shown in each round."""

from rich.text import Text

from naysay.documents.model import Fields, Paragraph
from naysay.protocols.octagon.progress import MARKS, mark
from naysay.protocols.octagon.reply_sections import gaps
from naysay.protocols.octagon.rounds import AGAIN, PHASES, ROUNDS, asked
from naysay.session.state import State, Turn
from naysay.tui.framework.row_list import Row
from naysay.tui.framework.text_view import Page
from naysay.tui.labels import seat_name, seat_style
from naysay.tui.views.list_detail import ListDetailView


class ShownMaterialView(ListDetailView):
    TITLE = "What each seat sees"

    def rows(self, state: State) -> list[Row]:
        return [
            Row(
                letter,
                Text(seat_name(state, letter), seat_style(letter)),
                Text("  ".join(f"{ROUNDS[phase].mark}{mark(state, phase, letter)}" for phase in PHASES)),
            )
            for letter in (seat.letter for seat in state.roster)
        ]

    def detail(self, state: State, id: str) -> Page:
        lines = []
        for phase, round in ROUNDS.items():
            turns = asked(state, phase, id)
            lines += [
                ("asked again" if turn.about == AGAIN else round.title, _shown(state, turn)) for turn in turns
            ]
            if not turns and not state.over:
                lines.append((round.title, f"Not asked yet. It will see {round.sees}."))
            if lacking := gaps(state, phase, id):
                lines.append(("lacks", "; ".join(lacking)))
        return [Fields(lines), Paragraph(f"{MARKS}.")]


def _shown(state: State, turn: Turn) -> str:
    if turn.prompt is None:
        return "Unknown: the reply was imported."
    quoted = [state.turns[id] for id in turn.shown if id in state.turns]
    peers = sorted({other.seat for other in quoted} - {turn.seat})
    parts = [
        "The motion",
        "its own replies" if any(other.seat == turn.seat for other in quoted) else "",
        *(f"note {id}" if id in state.notes else id for id in turn.shown if id not in state.turns),
        f"the replies of {', '.join(peers)}" if peers else "no peer's reply",
    ]
    cut = f" Left out to fit: {'; '.join(turn.left_out)}." if turn.left_out else ""
    return f"{', '.join(filter(None, parts))}.{cut}"
