"""The line under the panes: who holds which role, the protocol's status, and queued notes."""

from rich.text import Text

from naysay.session.roles import Roles
from naysay.session.state import State
from naysay.tui.framework.lines import first_fitting, left_and_right
from naysay.tui.labels import brief, dotted, seat_style, who
from naysay.tui.widgets.feed_canvas import FeedCanvas


class PhaseLine(FeedCanvas):
    """The roles, the protocol's own line, and the notes that have yet to reach the seats."""

    DEFAULT_CSS = "PhaseLine { height: 1; }"

    def draw(self, width: int, height: int) -> list[Text]:
        feed, state = self.feed, self.feed.state
        status = feed.protocol.status(state) if feed.protocol and state.phase else state.phase
        queued = [note for note in state.notes.values() if note.queued]
        notes = Text()
        if queued:
            more = f" +{len(queued) - 1}" if len(queued) > 1 else ""
            words = brief(queued[-1].text, max(8, width // 5))
            notes = Text(f"✎ queued for {who(queued[-1].to)}: {words}{more}", "accent")
        right = dotted(notes, Text("holds each round", "caution") if feed.hold_rounds else None)
        said = Text(brief(status, 400), "muted")
        declared = feed.protocol.roles if feed.protocol else Roles()
        roles = _roles(state, declared.lead)
        yours = [Text.assemble("you", (" ▸ ", "muted"), declared.human)] if roles and declared.human else []
        forms = (dotted(Text("  ").join(shown), said) for shown in ([*roles, *yours], roles, roles[:1], []))
        left = Text.assemble(" ", first_fitting(forms, width - right.cell_len - 3))
        return [left_and_right(left, Text.assemble(right, " "), width)]


def _roles(state: State, lead: str | None) -> list[Text]:
    """Each role with the seats that hold it, the lead first."""
    holders: dict[str, list[Text]] = {}
    for seat in sorted(state.roster, key=lambda seat: (seat.role != lead, seat.role)):
        if seat.role:
            holders.setdefault(seat.role, []).append(Text(seat.letter, seat_style(seat.letter)))
    return [
        Text.assemble(Text(" ").join(seats), (" ▸ ", "muted"), brief(role)) for role, seats in holders.items()
    ]
