"""The lines above and below the panes: where the session stands, and what it is about."""

from rich.text import Text

from naysay.session.roles import Roles
from naysay.session.state import State
from naysay.tui.framework.canvas import Canvas, first_fitting, link, spread
from naysay.tui.labels import brief, clock, dotted, seat_style, who
from naysay.tui.session.feed import Feed


class FeedCanvas(Canvas):
    def __init__(self, feed: Feed) -> None:
        super().__init__()
        self.feed = feed


def standing(feed: Feed) -> tuple[str, str]:
    """The session's state in a word or two, and its tone."""
    state = feed.state
    if feed.problem:
        return "PAUSED: cannot save", "bad"
    if state.over:
        return ("FINISHED", "good") if state.status == "finished" else ("FAILED", "bad")
    if state.blocking or state.awaiting_paste:
        return "PAUSED: needs you" if feed.live else "PAUSED: needs the human", "warning"
    if state.paused:
        return "PAUSING" if state.open_calls else "PAUSED", "caution"
    if state.ending:
        return "ENDING", "accent"
    if state.status != "running":
        return state.status.upper(), "muted"
    return "LIVE" if feed.live else "", "good"


def _exchanges(state: State, word: str) -> str:
    limit = state.settings.max_exchanges
    return f"{word} {state.exchange}" + (f"/{limit}" if limit else "")


class Header(FeedCanvas):
    DEFAULT_CSS = "Header { height: 1; }"
    GROUND = "bar"

    def draw(self, width: int, height: int) -> list[Text]:
        feed, state = self.feed, self.feed.state
        words, tone = standing(feed)
        badges = [
            ("SCRIPTED" * state.scripted, "caution"),
            ("REPLAY" * (not feed.live), "accent"),
            (words, tone),
        ]
        right = Text(" ").join(Text(f" {badge} ", f"badge.{tone}") for badge, tone in badges if badge)
        running = feed.now() - state.at if state.status == "running" else 0
        budget = (
            f" of ${state.budget_usd:.{2 if state.budget_usd >= 0.1 else 4}f}" if state.budget_usd else ""
        )
        name, protocol = Text("naysay", "key"), brief(state.protocol)
        cost = link(Text(state.ledger.label + budget), "action", "costs")
        time, round = clock(state.elapsed + running), f"round {state.round}" if state.round else ""
        forms = (
            dotted(name, protocol, round, _exchanges(state, "exchange"), cost, time),
            dotted(protocol, round, _exchanges(state, "exchange"), cost, time),
            dotted(round, _exchanges(state, "exch."), cost, time),
            dotted(_exchanges(state, "exch."), cost, time),
            dotted(_exchanges(state, "exch."), cost),
        )
        return [spread(Text.assemble(" ", first_fitting(forms, width - right.cell_len - 2)), right, width)]


class QuestionLine(FeedCanvas):
    DEFAULT_CSS = "QuestionLine { height: 1; }"

    def draw(self, width: int, height: int) -> list[Text]:
        return [link(Text(" " + brief(self.feed.state.question, 400), "italic"), "action", "costs")]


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
        return [spread(left, Text.assemble(right, " "), width)]


def _roles(state: State, lead: str | None) -> list[Text]:
    """Each role with the seats that hold it, the lead first."""
    holders: dict[str, list[Text]] = {}
    for seat in sorted(state.roster, key=lambda seat: (seat.role != lead, seat.role)):
        if seat.role:
            holders.setdefault(seat.role, []).append(Text(seat.letter, seat_style(seat.letter)))
    return [
        Text.assemble(Text(" ").join(seats), (" ▸ ", "muted"), brief(role)) for role, seats in holders.items()
    ]
