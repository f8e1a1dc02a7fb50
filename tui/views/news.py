"""What has happened since the moderator last looked, read from the log."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rich.text import Text

from naysay.documents.model import Heading
from naysay.health.positions import describe_grounds
from naysay.session import events as e
from naysay.session.state import Claim, Development, State, positions
from naysay.session.state.claim_account import account, label
from naysay.session.values import HUMAN
from naysay.text import count_of
from naysay.tui import labels
from naysay.tui.feed import Feed
from naysay.tui.framework.actions import Action, handles
from naysay.tui.framework.text_view import Page
from naysay.tui.labels import brief, dotted, seat_style, who
from naysay.tui.looks import Looks
from naysay.tui.views.base import PageView
from naysay.tui.views.story import Entry, entry, tell, words
from naysay.tui.widgets.moderator_blocks import moderator_block

_EARLIER = Action("news.earlier", "left", "further back", "Start from the time before that you looked")
_LATER = Action("news.later", "right", "less far", "Start from the next time that you looked")
_MOST_EVENTS = 200


class NewsView(PageView):
    DEFAULT_CSS = "NewsView > TextView { max-width: 110; }"
    ACTIONS = (_EARLIER, _LATER, *PageView.ACTIONS)

    def __init__(self, feed: Feed, looks: Looks) -> None:
        super().__init__(feed)
        self._note_look = looks.note
        self._looks = sorted({0, *(seq for seq in looks.seqs if seq <= feed.state.seq)})
        self._index = len(self._looks) - 1

    def page(self, state: State) -> Page:
        since = self._looks[self._index]
        self.retitle(f"Since you last looked, at event {since}" if since else "Since the start")
        return news_page(state, since)

    def actions(self) -> list[Action]:
        idle = {_EARLIER.id: self._index == 0, _LATER.id: self._index == len(self._looks) - 1}
        return [action for action in super().actions() if not idle.get(action.id)]

    def close(self) -> None:
        self._note_look()
        super().close()

    def _shift(self, step: int) -> None:
        self._index += step
        self.text_view.show(self.page(self.feed.state), from_top=True)

    @handles(_EARLIER)
    def action_earlier(self) -> None:
        self._shift(-1)

    @handles(_LATER)
    def action_later(self) -> None:
        self._shift(1)


def news_page(state: State, since: int) -> Page:
    old = [each for each in state.developments if each.seq <= since]
    new = state.developments[len(old) :]
    told = _in_order(state, new, since)
    sections = {
        "Waiting for a decision": [
            entry(state, Text("!", "warning"), words(raised.title, "warning")) for raised in state.waiting_on
        ],
        "Moves": list(_moves(state, since)),
        "Claims that changed": list(_changed_claims(state, old, new)),
        "In order" if len(told) <= _MOST_EVENTS else f"The last {_MOST_EVENTS} of {len(told)}": told[
            -_MOST_EVENTS:
        ],
    }
    page: list[Text | Heading | Entry] = [summary] if (summary := _summary(state, old, new)) else []
    for name, entries in sections.items():
        page += [Heading(name), *entries] if entries else []
    return page or [Text("Nothing new.", "muted")]


def _summary(state: State, old: Sequence[Development], new: Sequence[Development]) -> Text:
    ended = {each.event.id for each in new if isinstance(each.event, e.TurnEnded)}
    seats = sorted(Counter(state.turns[id].seat for id in ended).items())
    by = Text(", ").join(Text.assemble((who(seat), seat_style(seat)), f" {n}") for seat, n in seats)
    failed = sum(state.turns[id].outcome not in (None, "ok") for id in ended)
    readings = (each.event.reading.cch for each in reversed(old) if isinstance(each.event, e.HealthMeasured))
    then, now = next(readings, None), state.health.cch
    health = f"{then:.2f} → {now:.2f}" if then is not None and now is not None and then != now else ""
    return dotted(
        Text.assemble((count_of(len(ended), "turn"), "bold"), " (", by, ")") if ended else None,
        Text(f"{failed} failed", "bad") if failed else None,
        health and f"health {health}",
    )


def _moves(state: State, since: int) -> Iterator[Entry]:
    for move in positions.moves(state):
        if move.seq > since:
            said = f"moved from {move.previous} to {move.position} {describe_grounds(state, move)}"
            head = Text.assemble((move.seat, seat_style(move.seat)), " ", brief(said))
            position = words(state.positions[move.position].text)
            yield entry(state, Text("⇄", "accent"), head, position, aside=Text(move.turn))


def _changed_claims(state: State, old: Sequence[Development], new: Sequence[Development]) -> Iterator[Entry]:
    before: dict[str, Claim] = {}
    for each in new:
        if isinstance(each.event, e.ClaimMade) and each.claim:
            before[each.claim.id] = each.claim
    before |= {each.claim.id: each.claim for each in old if each.claim}
    for claim in state.claims.values():
        if label(was := before[claim.id]) != label(claim):
            head = Text.assemble(
                f"{brief(claim.id)} ", (f"{label(was)} → ", "muted"), labels.claim_label(claim)
            )
            why = words(account(state, claim), "muted")
            yield entry(state, labels.claim_mark(claim), head, words(claim.judged_text), why)


def _entered_by_human(development: Development) -> bool:
    return isinstance(development.event, e.ClaimMade) and development.event.seat == HUMAN


def _in_order(state: State, new: Sequence[Development], since: int) -> list[Entry]:
    told = [(each.seq, tell(state, each)) for each in new if not _entered_by_human(each)]
    for note in state.notes.values():
        if note.seq > since:
            told.append(
                (note.seq, entry(state, Text("▌", "accent"), moderator_block(note).head, words(note.text)))
            )
    for raised in state.escalations.values():
        if raised.seq > since and raised.id not in state.blocking:
            decided = f"{raised.choice.action}, by {who(raised.decided_by)}" if raised.choice else ""
            head = words(raised.title, "warning")
            told.append(
                (raised.seq, entry(state, Text("!", "warning"), head, words(decided, name="Decided")))
            )
    return [each for _, each in sorted(told, key=lambda pair: pair[0]) if each]
