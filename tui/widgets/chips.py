"""The facts that a turn brought, each as a chip that leads to its place."""

from collections.abc import Iterator

from rich.text import Text

from naysay.session.state import Challenge, Check, Claim, Escalation, Fork, Note, Question, State, Turn
from naysay.tui import wording
from naysay.tui.widgets.blocks import Chip
from naysay.tui.wording import brief, dotted, who


def chips_of(state: State, turn: Turn) -> Iterator[Chip]:
    yield from (challenge_chip(state, state.challenges[id]) for id in turn.challenges)
    yield from (claim_chip(state.claims[id]) for id in turn.claims)
    yield from (check_chip(state.checks[id]) for id in turn.checks)
    yield from (_fork_chip(state.forks[id]) for id in turn.forks)
    for flag in (state.flags[id] for id in turn.flags):
        about = state.turns.get(flag.about)
        name = Text(brief(flag.mode) + (f" in {who(about.seat)}" if about else ""), "warning")
        yield Chip(Text("⚑", "warning"), _said(name, flag.reason), ("turn", flag.about))
    yield from (_question_chip(state.questions[id]) for id in turn.questions)


def _said(head: Text, words: str) -> Text:
    return dotted(head, Text(brief(words, 400), "muted"))


def claim_chip(claim: Claim) -> Chip:
    head = Text.assemble((brief(claim.id), "bold"), " ", wording.claim_standing(claim))
    return Chip(Text("◆", "accent"), _said(head, claim.current_text), ("claim", claim.id))


def challenge_chip(state: State, challenge: Challenge) -> Chip:
    aimed = state.turns.get(challenge.target)
    target = f"{who(aimed.seat)}'s turn" if aimed else brief(challenge.target, 20)
    head = Text.assemble((f"{challenge.id} → {target}", "bold"), " ", wording.challenge_standing(challenge))
    mark = Text("▲", "warning") if challenge.substantive else Text("△", "muted")
    return Chip(mark, _said(head, challenge.problem), ("claim", challenge.id))


def check_chip(check: Check) -> Chip:
    return Chip(wording.check_mark(check), wording.check_line(check), ("check", check.id), rows=2)


def _fork_chip(fork: Fork) -> Chip:
    standing = (
        f"settled on {fork.settled}" if fork.settled else "disputed" if fork.disputed_at is not None else ""
    )
    readings = " ".join(f"({number}) {reading}" for number, reading in enumerate(fork.readings, 1))
    head = Text.assemble((fork.id, "bold"), f" ambiguity {standing}".rstrip())
    return Chip(Text("Y", "accent"), _said(head, readings))


def _question_chip(question: Question) -> Chip:
    head = Text.assemble((question.id, "bold"), f" to {who(question.to)}" if question.to else "")
    return Chip(
        Text("?", "accent"), _said(dotted(head, question.status), question.text), ("question", question.id)
    )


def note_chip(note: Note) -> Chip:
    head = Text(f"Your note to {who(note.to)}{', queued' if note.queued else ''}: ", "bold")
    return Chip(Text("✎", "accent"), Text.assemble(head, brief(note.text, 2000)), rows=12)


def escalation_chip(raised: Escalation) -> Chip:
    decided = f"{raised.choice.action}, by {who(raised.decided_by)}" if raised.choice else ""
    words = dotted(Text(brief(raised.title), "warning"), brief(decided), brief(raised.note))
    return Chip(Text("!", "warning"), words, ("action", "gauge"))
