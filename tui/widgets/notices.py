"""What the dock says: an escalation, a wait for a manual reply, a failure to save, or the session's end."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from rich.text import Text

from naysay.session.state import State
from naysay.tui.feed import Feed
from naysay.tui.labels import brief, seat_name, seat_style, who


@dataclass
class Notice:
    title: str
    tone: str
    detail: str = ""
    # Shown if there is room.
    positions: Sequence[Text] = ()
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
    first, *others = waiting = state.waiting_on
    positions = [
        Text.assemble((f"{who(held.seat)} ", seat_style(held.seat)), (brief(held.text, 400), "muted"))
        for held in first.positions
    ]
    advice = [Text.assemble(("Also: ", "warning"), brief(raised.title)) for raised in others[:2]]
    if labels := dict.fromkeys(raised.recommended.label for raised in waiting if raised.recommended):
        advice.append(Text.assemble(("Recommended: ", "bold"), brief("; ".join(labels), 400)))
    return Notice(
        f"Escalation: {first.title}", "warning", first.detail, positions, advice, [*decisions, "details"]
    )
