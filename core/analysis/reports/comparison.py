"""Comparing two sessions: where they diverge, each one's outcome, and their turns since."""

from collections import Counter
from dataclasses import dataclass
from itertools import takewhile, zip_longest
from typing import Any

from naysay.analysis.reports import transcript
from naysay.analysis.reports.as_json import session_json
from naysay.analysis.reports.findings import decision
from naysay.documents.model import Bullets, Document, Fields, Heading, Paragraph
from naysay.session.state import State
from naysay.session.state.claim_account import label
from naysay.store.recording import StoredRecording
from naysay.text import count_of, one_line

_BARS = "▁▂▃▄▅▆▇█"
_TREND_CELLS = 22


@dataclass(frozen=True)
class _Branch:
    state: State
    other: State
    # The state up to which the two are one.
    shared: State

    def title(self) -> Document:
        state = self.state
        origin = f", a fork of {state.forked.parent}" if state.forked else ""
        own = [] if state.question == self.other.question else [Paragraph(one_line(state.question, 300))]
        scripted = [Paragraph("Scripted seats, not models.")] if state.scripted else []
        return [Heading(f"{state.id}{origin}", 3), *own, *scripted]

    def setup(self) -> Document:
        state, other = self.state, self.other
        unlike = [
            (key, str(value))
            for key, value in state.table.items()
            if state.protocol == other.protocol and value != other.table.get(key)
        ]
        seats = [(f"Seat {letter}", seat.spec.model) for letter, seat in state.seats.items()]
        return [Heading("Set-up"), Fields([("Protocol", state.protocol), *seats, *unlike])]

    def moderation(self) -> Document:
        state, since = self.state, self.shared
        decided = [
            (raised.seq, f"{raised.trigger} at exchange {raised.exchange}: {decision(raised)}")
            for raised in state.escalations.values()
            if raised.hard and (raised.id not in since.escalations or raised.id in since.blocking)
        ]
        noted = [(n.seq, f"note: {one_line(n.text, 200)}") for n in state.notes.values() if n.seq > since.seq]
        done = [words for _, words in sorted([*decided, *noted])]
        return [Heading("Decisions and notes"), Bullets(done) if done else Paragraph("None.")]

    def outcome(self) -> Document:
        state, health = self.state, self.state.health
        substantive = sum(challenge.substantive for challenge in state.challenges.values())
        verified = sum(claim.verified for claim in state.claims.values())
        fates = Counter(claim.fate for claim in state.claims.values())
        facts = {
            "Status": state.status,
            "Exchanges": str(state.exchange),
            "Cost": state.ledger.label,
            "CCH": "not measured"
            if health.cch is None
            else f"{health.cch:.2f} {state.shown_band() or ''}".rstrip(),
            "Opening split": "" if health.split is None else f"{health.split:.2f}",
            "Its course": _sparkline(state),
            "Challenges": f"{substantive} substantive of {len(state.challenges)}",
            "Claims": f"{verified} verified of {len(state.claims)}",
            "Fates": ", ".join(f"{count} {fate}" for fate, count in sorted(fates.items())),
        }
        return [Fields([(name, value or "–") for name, value in facts.items()])]

    def fate_of(self, id: str) -> Document:
        claim = self.state.claims[id]
        return [Paragraph(f"{id} {label(claim)}", strong=True), Paragraph(one_line(claim.judged_text, 300))]

    def said(self) -> list[Document]:
        turns = self.state.turns.values()
        open_then = self.shared.streams
        return [transcript.turn(self.state, t) for t in turns if t.seq > self.shared.seq or t.id in open_then]


def _sparkline(state: State) -> str:
    scores = [reading.cch for reading in state.readings if reading.cch is not None]
    cells = min(_TREND_CELLS, len(scores))
    return "".join(_BARS[min(7, int(8 * scores[((n + 1) * len(scores) - 1) // cells]))] for n in range(cells))


def shared_events(left: StoredRecording, right: StoredRecording) -> int:
    """How many events the two have in common from their start."""
    pairs = zip(left.history.log, right.history.log, strict=False)
    # The fork of a study's run differs from it in the first event, which no longer names the study.
    same = takewhile(lambda p: p[0].at == p[1].at and (p[0].seq == 1 or p[0].event == p[1].event), pairs)
    return sum(1 for _ in same)


def _claims_that_differ(left: State, right: State, shared: State) -> list[str]:
    """Return the claims that both sessions share, but whose fate, verification or wording differs."""
    standings = [
        {id: (label(claim), claim.wording) for id, claim in state.claims.items()} for state in (left, right)
    ]
    return [id for id in shared.claims if standings[0][id] != standings[1][id]]


def comparison(left: StoredRecording, right: StoredRecording) -> list[tuple[Document, ...]]:
    """Build the comparison, as rows with a cell for each session or one cell about both."""
    shared = left.history.state_at(shared_events(left, right))
    a, b = _Branch(left.state, right.state, shared), _Branch(right.state, left.state, shared)
    parting = (
        f"They part after event {shared.seq}, with {count_of(shared.exchange, 'exchange')} in common."
        if shared.seq
        else "They share no beginning."
    )
    asked = [Heading(one_line(a.state.question, 300), 3)] if a.state.question == b.state.question else []
    rows: list[tuple[Document, ...]] = [
        ([*asked, Paragraph(parting)],),
        ([*a.title(), *a.outcome()], [*b.title(), *b.outcome()]),
        (a.moderation(), b.moderation()),
        (a.setup(), b.setup()),
    ]
    claims = [(a.fate_of(id), b.fate_of(id)) for id in _claims_that_differ(left.state, right.state, shared)]
    turns = list(zip_longest(a.said(), b.said(), fillvalue=Document()))
    for title, pairs in (("Shared claims that fared differently", claims), ("Turns", turns)):
        if pairs:
            rows += [([Heading(title)],), *pairs]
    return rows


def comparison_json(left: StoredRecording, right: StoredRecording) -> dict[str, Any]:
    shared = left.history.state_at(shared_events(left, right))
    return {
        "shared_events": shared.seq,
        "shared_exchanges": shared.exchange,
        "claims_that_differ": _claims_that_differ(left.state, right.state, shared),
        "sessions": [session_json(left.state), session_json(right.state)],
    }
