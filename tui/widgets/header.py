"""The two lines above the panes: the session's status, and its question."""

from rich.text import Text

from naysay.session.state import State
from naysay.tui.feed import Feed
from naysay.tui.framework.lines import first_fitting, left_and_right, link
from naysay.tui.labels import brief, clock, dotted
from naysay.tui.widgets.feed_canvas import FeedCanvas


def standing(feed: Feed) -> tuple[str, str]:
    """Return the session's status in a word or two, and the name of its colour."""
    state = feed.state
    if feed.problem:
        return "PAUSED: cannot save", "bad"
    if feed.preparing:
        return "CHECKING SEATS", "muted"
    if state.done:
        return ("FINISHED", "good") if state.status == "finished" else ("FAILED", "bad")
    if state.blocking or state.awaiting_paste:
        return "PAUSED: needs you" if feed.live else "PAUSED: needs the human", "warning"
    if state.over:
        return "FOLLOW-UP", "good"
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
    BASE_STYLE = "bar"

    def draw(self, width: int, height: int) -> list[Text]:
        feed, state = self.feed, self.feed.state
        words, tone = standing(feed)
        badges = [
            ("SCRIPTED" if state.scripted else "", "caution"),
            ("" if feed.live else "REPLAY", "accent"),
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
        return [
            left_and_right(Text.assemble(" ", first_fitting(forms, width - right.cell_len - 2)), right, width)
        ]


class QuestionLine(FeedCanvas):
    DEFAULT_CSS = "QuestionLine { height: 1; }"

    def draw(self, width: int, height: int) -> list[Text]:
        return [link(Text(" " + brief(self.feed.state.question, 400), "italic"), "action", "costs")]
