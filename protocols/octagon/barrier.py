"""Asking all seats at once and waiting for every reply. `ask_seat` chooses all that a seat is shown."""

from collections.abc import Sequence
from dataclasses import replace

from naysay.health import offers
from naysay.protocols.kit import Earlier, State, Step, Turn, settings_of
from naysay.protocols.kit.window import is_small
from naysay.protocols.octagon.facts import SYNTHESES
from naysay.protocols.octagon.parsing.artifact import MAX_LINES, MIN_TESTS
from naysay.protocols.octagon.reply_sections import gaps
from naysay.protocols.octagon.rounds import (
    AGAIN,
    BLIND,
    CONSENSUS,
    PHASES,
    ROUNDS,
    SHORTER,
    answered,
    asked,
    replies,
)
from naysay.protocols.octagon.settings import OctagonSettings
from naysay.session.actions import CommonAction
from naysay.session.events import QuestionChanged
from naysay.session.state import Question
from naysay.session.values import HUB, HUMAN


def all_have_answered(step: Step) -> bool:
    """Ask any seat not yet asked in this phase, and return whether the phase is complete.

    A seat whose turn failed is not waited for.
    """
    state, phase = step.state, step.state.phase
    if unasked := [seat for seat in state.active if not asked(state, phase, seat)]:
        _ask_seats(step, unasked)
        return False
    latest = [asked(state, phase, seat)[-1] for seat in state.active]
    if _ask_for_less(step, latest) or _lacks_quorum(step) or ask_again(step, latest):
        return False
    for question in [question for question in state.questions.values() if question.status == "asked"]:
        step.emit(QuestionChanged(id=question.id, by=HUB, status="open"))
    return True


def ask_again(step: Step, turns: Sequence[Turn]) -> bool:
    """Ask each seat, once, for the parts that its reply lacks. Return whether any was asked."""
    first = [turn for turn in turns if turn.ok and turn.about != AGAIN]
    lacking = {turn.seat: parts for turn in first if (parts := gaps(step.state, turn.phase, turn.seat))}
    for seat, parts in lacking.items():
        ask_seat(step, seat, lacking=parts)
    return bool(lacking)


def _ask_for_less(step: Step, turns: Sequence[Turn]) -> bool:
    """Ask each small model whose reply was cut off, once, for a shorter one. Return whether any was."""
    state = step.state
    cut = [turn for turn in turns if turn.outcome == "truncated" and turn.text and not turn.about]
    cut = [turn for turn in cut if is_small(state.seats[turn.seat].spec)]
    for turn in cut:
        ask_seat(
            step, turn.seat, [state.questions[id] for id in turn.shown if id in state.questions], cut=True
        )
    return bool(cut)


def ask_seat(
    step: Step, seat: str, questions: Sequence[Question] = (), lacking: Sequence[str] = (), cut: bool = False
) -> None:
    state, phase = step.state, step.state.phase
    summed = ROUNDS[phase].synthesis_of if phase in ROUNDS else None
    synthesis = SYNTHESES.get(state, summed) if summed else None
    peers = [] if phase in BLIND else _peers(step, seat)
    own = [turn for turn in state.turns.values() if turn.seat == seat and turn.ok and turn not in peers]
    if is_small(state.seats[seat].spec) and phase != "registration":
        # A small model copies whatever it reads, and would register again in every round.
        own = [turn for turn in own if turn.phase != "registration"]
    claims = [claim for claim in state.claims.values() if claim.seat == HUMAN and claim.live]
    step.ask(
        seat,
        phase,
        content=phase in PHASES[1:] and not lacking,
        blind=phase in BLIND,
        about=AGAIN if lacking else SHORTER if cut else "",
        earlier=[Earlier(turn.id, f"your reply in {turn.phase}", turn.text) for turn in own],
        shown=[
            *([f"synthesis{state.round - 1}"] if synthesis else []),
            *(turn.id for turn in peers),
            *(question.id for question in questions),
            *(claim.id for claim in claims),
        ],
        synthesis=synthesis.text if synthesis else "",
        round=state.round,
        peers=[{"seat": turn.seat, "phase": turn.phase, "text": turn.text} for turn in peers],
        questions=settings_of(state, OctagonSettings).questions(phase),
        queued=[{"id": question.id, "text": question.text} for question in questions],
        claims=[{"id": claim.id, "text": claim.current_text} for claim in claims],
        lacking=list(lacking),
        cut=cut,
        max_lines=MAX_LINES,
        min_tests=MIN_TESTS,
    )


def _ask_seats(step: Step, seats: Sequence[str]) -> None:
    state = step.state
    due = [] if state.phase == "registration" else [q for q in state.queued if q.to in (None, *seats)]
    for seat in seats:
        ask_seat(step, seat, [question for question in due if question.to in (None, seat)])
    for question in due:
        step.emit(QuestionChanged(id=question.id, by=HUB, status="asked"))


def _peers(step: Step, reader: str) -> list[Turn]:
    """Return the peers' replies, shuffled for each reader so that no artifact always comes first."""
    state, seats = step.state, answered(step.state, "round3", "cross")
    step.random(reader).shuffle(seats)
    phases = ("round3", "cross") if state.phase == CONSENSUS else ("round3",)
    return [turn for phase in phases for seat in seats for turn in replies(state, phase, seat)]


def _lacks_quorum(step: Step) -> bool:
    state, phase = step.state, step.state.phase
    count = len(answered(state, phase))
    if count >= step.protocol.min_seats or (count and phase == "registration") or _quorum_waived(state):
        return False
    title = f"{count} of {len(state.roster)} answered {ROUNDS[phase].title}"
    detail = "It takes two replies to compare any. If you go on, the result says that they are missing."
    step.emit(replace(offers.failure(state, title, detail, [offers.GO_ON]), about=phase))
    return True


def _quorum_waived(state: State) -> bool:
    raised = state.last_escalation("failure", state.phase)
    return bool(raised and raised.choice and raised.choice.action == CommonAction.CONTINUE)
