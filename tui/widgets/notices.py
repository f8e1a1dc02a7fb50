"""What the dock says: an escalation, a wait for a manual reply, a failure to save, or the session's end."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from rich.text import Text

from naysay.session.state import State
from naysay.tui.feed import Feed
from naysay.tui.framework.lines import Passage
from naysay.tui.labels import seat_name


@dataclass
class Notice:
    title: str
    tone: str
    detail: str = ""
    # An escalation's account, in the order shown.
    passages: Sequence[Passage] = ()
    # Always shown.
    advice: Sequence[Text] = ()
    # The ids of the actions whose keys it shows.
    actions: Sequence[str] = field(default_factory=tuple)


def notice(feed: Feed, decisions: Sequence[str] = ()) -> Notice | None:
    state = feed.state
    if feed.problem:
        return Notice("The session cannot be saved, so it is paused", "bad", feed.problem, actions=["quit"])
    if state.done:
        title = "The session has finished" if state.status == "finished" else "The session failed"
        reason = state.ending.reason if state.ending else state.status_reason
        tone = "good" if state.status == "finished" else "bad"
        actions = ["result", "end.export", "end.ask", "end.replay", "raise", "leave", "quit"]
        return Notice(f"{title}: {reason}" if reason else title, tone, actions=actions)
    if state.blocking:
        return _escalation(state, decisions)
    if calls := state.awaiting_paste:
        seats = ", ".join(dict.fromkeys(seat_name(state, call.seat) for call in calls))
        detail = "Give the prompt to the model yourself, and bring back what it says." if feed.live else ""
        if detail and any(call.purpose == "record" and state.streams[call.turn].text for call in calls):
            detail = (
                "The reply had no readable record. Give the model the follow-up prompt, which asks for it."
            )
        return Notice(f"Waiting for a reply by hand: {seats}", "warning", detail, actions=["reply"])
    return None


def _escalation(state: State, decisions: Sequence[str]) -> Notice:
    # Loaded late, to keep the first paint quick.
    from naysay.tui.widgets.escalation_notice import lay_out

    title, passages, advice = lay_out(state)
    return Notice(f"Escalation: {title}", "warning", passages=passages, advice=advice, actions=decisions)
