"""The moderator's interventions, which commands and decisions on escalations share."""

import math
from typing import Literal

from naysay.config.models import SeatSpec
from naysay.engine.arguments import find, written
from naysay.engine.turns import stop_calls, stop_turn
from naysay.errors import UsageError
from naysay.health.challenge_gate import gate
from naysay.health.offers import attacker
from naysay.protocols.kit import Step
from naysay.providers.catalog.seat_validation import complete
from naysay.session import events as e
from naysay.session.actions import CommonAction
from naysay.session.values import ENDED, HUB, HUMAN, Choice


def add_note(step: Step, text: str, to: str | None = None, by: Literal["human", "agent"] = "human") -> None:
    seat = find(step.state.seats, "seat", to).letter if to else None
    step.emit(e.NoteAdded(id=step.state.notes.next_id("N"), text=written(text, "note"), to=seat, by=by))


def add_claim(step: Step, text: str) -> None:
    id = step.state.claims.next_id("C")
    step.emit(e.ClaimMade(id=id, seat=HUMAN, text=written(text, "claim"), origin="human"))


def challenge(step: Step, claim: str | None, problem: str | None, evidence: str = "") -> None:
    target, problem = find(step.state.claims, "claim", claim).id, written(problem, "challenge")
    verdict = gate(step.state, HUMAN, target, problem, evidence)
    step.emit(
        e.ChallengeMade(
            id=step.state.challenges.next_id("X"),
            seat=HUMAN,
            target=target,
            problem=problem,
            evidence=evidence,
            origin="human",
            passed_gate=verdict.passed,
            gate_reason=verdict.reason,
        )
    )


def verify(step: Step, claim: str | None, source: str | None) -> None:
    step.emit(
        e.ClaimVerified(id=find(step.state.claims, "claim", claim).id, source=written(source, "source"))
    )


def order_attack(step: Step, choice: Choice) -> None:
    state = step.state
    target = state.turns.get(choice.claim or "") or find(state.claims, "claim", choice.claim)
    seat = find(state.seats, "seat", choice.seat or attacker(state, step.protocol.roles, target.seat))
    if seat.letter == target.seat or seat.letter not in state.active:
        others = ", ".join(letter for letter in state.active if letter != target.seat)
        raise UsageError(f"Seat {seat.letter} cannot attack {target.id}. Choose from: {others}.")
    step.order(Choice(CommonAction.ATTACK, seat=seat.letter, claim=target.id))


def retry(step: Step, letter: str) -> bool:
    """Unbench the seat, and restart its turn if the protocol has not moved on. Return whether either was."""
    state = step.state
    seat = state.seats[letter]
    if seat.benched:
        step.emit(e.SeatReturned(letter=letter))
    current = state.batch_step == state.steps or any(x.trigger == "failure" for x in state.waiting_on)
    turns = [turn for turn in state.last_asked if turn.seat == letter and not turn.ok and current]
    for turn in turns:
        stop_calls(step, turn)
        step.emit(e.TurnReopened(id=turn.id))
    return bool(seat.benched or turns)


def replace_seat(step: Step, letter: str | None, spec: SeatSpec) -> None:
    letter = HUB if (letter or "").casefold() == HUB else find(step.state.seats, "seat", letter).letter
    step.emit(e.SeatTaken(letter=letter, spec=complete(spec)))
    retry(step, letter)


def raise_budget(step: Step, amount: float | None) -> None:
    spent = step.state.ledger.known_usd
    if amount is None or not math.isfinite(amount) or amount <= spent:
        raise UsageError(f"The budget must be a number of dollars above the {step.state.ledger.label} spent.")
    step.emit(e.BudgetChanged(budget_usd=amount))


def end(step: Step, reason: str, at_once: bool = False, failed: bool = False) -> None:
    """Order the end. Running replies finish; turns not yet begun, or waiting on a paste, are stopped."""
    state = step.state
    pastes = [call.turn for call in state.awaiting_paste]
    for turn in [state.turns[id] for id in state.streams]:
        if at_once or turn.id in pastes or not turn.calls:
            stop_turn(step, turn, ENDED)
    step.emit(e.EndOrdered(reason=reason, at_once=at_once or bool(pastes), failed=failed))
    if state.paused:
        step.emit(e.PauseChanged(paused=False))
