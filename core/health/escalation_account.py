"""The one account of an escalation that the dock, the command line, JSON and `naysay mcp` all give.

Its text is plain: a model's Markdown is taken out, and formulas stay as their source.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from naysay.documents.markdown_subset import without_markup
from naysay.documents.model import Code, Document, Fields, Paragraph
from naysay.session.actions import CommonAction
from naysay.session.state import Check, Escalation, State
from naysay.session.values import HUMAN, Offer, Position
from naysay.text import one_line

# The detail of these holds what would run or be sent, so it is never reworded, re-spaced or cut.
APPROVALS = ("code", "tool", "agent")
_NO_RESULT = ("invalid", "not_run")
_RESULT_CHARS = 400
_GOES_ON = "The session goes on."
_EFFECTS: dict[str, str] = {
    CommonAction.CONTINUE: _GOES_ON,
    CommonAction.DISMISS: "The session goes on, and the log marks this as dismissed. No seat is told.",
    CommonAction.END: "The session closes with its result.",
    CommonAction.ATTACK: "That seat takes the next turn, told to make its strongest objection.",
    CommonAction.ROTATE: "The seats change roles, and the session goes on.",
    CommonAction.RETRY: "The seats that failed are asked again. Finished replies are kept.",
    CommonAction.RAISE_BUDGET: "The session goes on, and stops again before it would pass that sum.",
    CommonAction.RUN_CODE: "It runs once, exactly as shown, and the session goes on.",
}


@dataclass(frozen=True)
class Stand:
    seats: tuple[str, ...]
    text: str
    # What the seat gave as its evidence.
    evidence: str
    # A line for each check or run that it cites.
    checks: tuple[str, ...]

    @property
    def who(self) -> str:
        return ", ".join("you" if seat == HUMAN else seat for seat in self.seats)

    @property
    def grounds(self) -> list[str]:
        return [*([f"Evidence: {self.evidence}"] if self.evidence else []), *self.checks]


@dataclass(frozen=True)
class Recommendation:
    label: str
    # What happens next if it is taken.
    effect: str

    @property
    def text(self) -> str:
        return f"{self.label.rstrip('.')}. {self.effect}".strip()


@dataclass(frozen=True)
class Account:
    trigger: str
    title: str
    question: str
    detail: str
    verbatim: bool
    # The text that the recommendation would pass to the seats, as it was written.
    draft: str
    stands: tuple[Stand, ...]
    # A line for each check on the matter that gave no result.
    crashed: tuple[str, ...]


def account(state: State, raised: Escalation) -> Account:
    verbatim = raised.trigger in APPROVALS
    draft = raised.recommended.choice.text if raised.recommended and raised.trigger == "synthesis" else ""
    ids = [id for position in raised.positions for id in position.cites]
    if claim := state.claims.get(raised.about):
        ids += claim.checks
    checks = (state.checks[id] for id in dict.fromkeys(ids) if id in state.checks)
    return Account(
        raised.trigger,
        raised.title if verbatim else without_markup(raised.title),
        without_markup(raised.question),
        raised.detail if verbatim else without_markup(raised.detail),
        verbatim,
        draft or "",
        _stands(state, raised.positions),
        tuple(_crash(c) for c in checks if c.outcome in _NO_RESULT and c.seq < raised.seq),
    )


def _stands(state: State, positions: Sequence[Position]) -> tuple[Stand, ...]:
    """Seats that say the same share a stand."""
    seats: dict[tuple[str, str, tuple[str, ...]], list[str]] = {}
    for position in positions:
        seats.setdefault((position.text, position.evidence, position.cites), []).append(position.seat)
    return tuple(
        Stand(
            tuple(dict.fromkeys(who)),
            without_markup(text),
            without_markup(evidence),
            tuple(filter(None, (_result(state, id) for id in cites))),
        )
        for (text, evidence, cites), who in seats.items()
    )


def _result(state: State, id: str) -> str:
    if call := state.tool_calls.get(id):
        return f"Run {id} gave: {one_line(call.gist, _RESULT_CHARS)}"
    check = state.checks.get(id)
    if not (check and check.result) or check.outcome in _NO_RESULT:
        return ""
    notes = [f"run {check.run}"] if check.run else []
    if check.ruling:
        notes.append(f"{'you' if check.ruling.by == HUMAN else check.ruling.by} ruled: {check.ruling.ruling}")
    elif check.readable and state.settings.second_reader:
        notes.append("unread")
    of, noted = f" of {check.claim}" if check.claim else "", f" ({', '.join(notes)})" if notes else ""
    outcome = "was struck" if check.outcome == "struck" else check.outcome
    return f"Check {id}{of} {outcome}{noted}: {one_line(check.result.detail, _RESULT_CHARS)}"


def _crash(check: Check) -> str:
    of = f" of {check.claim}" if check.claim else ""
    cause = one_line(check.result.detail, _RESULT_CHARS) if check.result else ""
    return f"Check {check.id}{of}, by {check.by}, gave no result: {cause}"


def recommendation(waiting: Sequence[Escalation]) -> Recommendation | None:
    """What `approve` does. One decision answers all that wait, so their recommendations are told as one."""
    offers = [raised.recommended for raised in waiting if raised.recommended]
    if not offers:
        return None
    acting = [offer for offer in offers if offer.choice.action != CommonAction.CONTINUE]
    if not acting:
        effects = dict.fromkeys(offer.effect for offer in offers if offer.effect)
        return Recommendation(offers[0].label, " ".join([*effects] or [_GOES_ON]))
    acting.sort(key=lambda offer: offer.choice.action == CommonAction.END)
    # The engine orders one attack, however many are recommended.
    attacks = [offer for offer in acting if offer.choice.action == CommonAction.ATTACK]
    acting = [*attacks[:1], *(offer for offer in acting if offer not in attacks)]
    first, *rest = dict.fromkeys(offer.label for offer in acting)
    label = ", and ".join([first, *(each[:1].lower() + each[1:] for each in rest)])
    return Recommendation(label, " ".join(dict.fromkeys(filter(None, map(effect, acting)))))


def effect(offer: Offer) -> str:
    """What happens next if an offer is taken, or nothing if that is not known."""
    return offer.effect or _EFFECTS.get(offer.choice.action, "")


def leading_first(waiting: Sequence[Escalation]) -> list[Escalation]:
    """Order what waits: approvals, then those that recommend an action, a particular matter's first."""

    def rank(raised: Escalation) -> tuple[bool, ...]:
        action = raised.recommended.choice.action if raised.recommended else CommonAction.CONTINUE
        idle = action in (CommonAction.CONTINUE, CommonAction.END)
        return raised.trigger not in APPROVALS, idle, not raised.about

    return sorted(waiting, key=rank)


def describe(told: Account) -> Document:
    """The whole account, under whatever heading the caller gives it."""
    rows = [(stand.who, "\n".join([stand.text, *stand.grounds])) for stand in told.stands]
    return [
        *([Paragraph(told.question, strong=True)] if told.question else []),
        *([Paragraph(told.detail, verbatim=told.verbatim)] if told.detail else []),
        *([Code(told.draft)] if told.draft and told.draft not in told.detail else []),
        *([Fields(rows)] if rows else []),
        *(Paragraph(line, verbatim=True) for line in told.crashed),
    ]


def as_json(state: State, raised: Escalation) -> dict[str, Any]:
    """The account's fields. While it waits, `recommended` is the one for all that wait with it."""
    told = account(state, raised)
    advice = recommendation(state.waiting_on if raised.id in state.blocking else [raised])
    return {
        "question": told.question,
        "detail": told.detail,
        "draft": told.draft,
        "stands": [
            {"seat": seat, "text": stand.text, "evidence": stand.evidence, "checks": list(stand.checks)}
            for stand in told.stands
            for seat in stand.seats
        ],
        "crashed_checks": list(told.crashed),
        "recommended": advice and asdict(advice),
    }
