"""The chips under a turn: one clickable summary for each claim, challenge, check, flag or question."""

from collections.abc import Iterator

from rich.text import Text

from naysay.session.events import ChallengeAnswered, ChallengeRuled, CheckRuled, ClaimRevised, RewordingRuled
from naysay.session.state import (
    Ambiguity,
    Challenge,
    Check,
    Claim,
    Escalation,
    Holding,
    Question,
    State,
    Turn,
)
from naysay.session.state.claim_account import ruling_label
from naysay.session.state.items import Response
from naysay.tui import labels
from naysay.tui.framework.blocks import Chip
from naysay.tui.labels import brief, brief_statement, dotted, who
from naysay.tui.widgets.positions import grounds_label


def chips_of(state: State, turn: Turn) -> Iterator[Chip]:
    if holding := state.holdings.get(turn.id):
        yield _position_chip(state, holding)
    yield from (_reply_chip(state, reply) for reply in turn.replies)
    yield from (challenge_chip(state, state.challenges[id]) for id in turn.challenges)
    yield from (claim_chip(state.claims[id]) for id in turn.claims)
    yield from (_check_chip(state, state.checks[id]) for id in turn.checks)
    yield from (_ruling_chip(state, ruling) for ruling in turn.rulings)
    yield from (_ambiguity_chip(state.forks[id]) for id in turn.forks)
    for flag in (state.flags[id] for id in turn.flags):
        about = state.turns.get(flag.about)
        head = Text(brief(flag.mode) + (f" in {who(about.seat)}" if about else ""), "warning")
        yield Chip(Text("⚑", "warning"), head, brief_statement(flag.reason), ("turn", flag.about))
    yield from (_question_chip(state.questions[id]) for id in turn.questions)


def _head(name: str, standing: Text | str) -> Text:
    return Text.assemble((brief(name), "bold"), " ", standing)


def _position_chip(state: State, holding: Holding) -> Chip:
    said = holding.words or state.positions[holding.position].text
    words, opens = brief_statement(said, 400), ("position", holding.position)
    if holding.is_move:
        head = _head(f"{holding.previous} → {holding.position}", grounds_label(state, holding))
        return Chip(Text("⇄", "accent"), head, words, opens)
    name = holding.position if holding.tracked else "answer"
    return Chip(Text("◉", "accent"), _head(name, Text(holding.confidence or "", "muted")), words, opens)


def _reply_chip(state: State, reply: Response) -> Chip:
    mark, opens, did = Text("↩", "accent"), "claim", "answered"
    match reply:
        case ChallengeAnswered():
            did, words = reply.status if reply.status != "open" else "reopened", reply.text
        case ClaimRevised():
            did, words = "reworded" if reply.wording else "withdrawn", reply.wording or ""
            mark = Text("✎", "caution")
        case ChallengeRuled():
            did, words = "substantive" if reply.substantive else "not substantive", reply.reason
            mark = Text("§", "muted")
        case _:
            words, opens = reply.reply or "", "question"
    # The prose has mostly said it already, but a new wording is worth its rows.
    rows = 2 if isinstance(reply, ClaimRevised) else 0
    return Chip(mark, _head(reply.id, did), brief_statement(words, 400), (opens, reply.id), rows)


def claim_chip(claim: Claim) -> Chip:
    head = _head(claim.id, labels.claim_standing(claim))
    return Chip(Text("◆", "accent"), head, brief_statement(claim.judged_text, 400), ("claim", claim.id))


def challenge_chip(state: State, challenge: Challenge) -> Chip:
    aimed = state.turns.get(challenge.target)
    target = f"{who(aimed.seat)}'s turn" if aimed else brief(challenge.target, 20)
    head = _head(f"{challenge.id} → {target}", labels.challenge_standing(challenge))
    return Chip(
        labels.challenge_mark(challenge),
        head,
        brief_statement(challenge.problem, 400),
        ("claim", challenge.id),
    )


def _check_chip(state: State, check: Check) -> Chip:
    mark = labels.check_mark(check)
    head = _head(check.id, labels.check_standing(state, check))
    return Chip(mark, head, brief(check.result.detail if check.result else ""), ("check", check.id))


def _ruling_chip(state: State, ruling: CheckRuled | RewordingRuled) -> Chip:
    tone = labels.STANDING_TONES.get(ruling.ruling, "muted") if ruling.counts else "muted"
    opens = "check" if ruling.id in state.checks else "claim"
    return Chip(
        Text("§", tone), Text(ruling_label(ruling), tone), brief_statement(ruling.reason), (opens, ruling.id)
    )


def _ambiguity_chip(fork: Ambiguity) -> Chip:
    standing = (
        f"settled on {fork.settled}" if fork.settled else "" if fork.disputed_at is None else "disputed"
    )
    readings = " ".join(f"({number}) {reading}" for number, reading in enumerate(fork.readings, 1))
    head = _head(fork.id, dotted("ambiguity", standing))
    return Chip(Text("≠", "accent"), head, brief_statement(readings, 400), rows=3)


def _question_chip(question: Question) -> Chip:
    head = _head(
        question.id, dotted(question.to and f"to {who(question.to)}", Text(question.status, "muted"))
    )
    return Chip(Text("?", "accent"), head, brief_statement(question.text, 400), ("question", question.id))


def escalation_chip(raised: Escalation) -> Chip:
    decided = f"{raised.choice.action}, by {who(raised.decided_by)}" if raised.choice else ""
    words = brief(dotted(decided, raised.note).plain, 400)
    return Chip(Text("!", "warning"), Text(brief(raised.title), "warning"), words, ("action", "gauge"))
