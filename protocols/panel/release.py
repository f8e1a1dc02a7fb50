"""Release the answer if it passes the gates. Otherwise escalate, and carry out the human's decision."""

from collections.abc import Iterator
from string import ascii_uppercase

from naysay.config.models import SeatSpec
from naysay.errors import UsageError
from naysay.health import stands
from naysay.health.offers import replace_seat
from naysay.protocols.kit import State, Step, reading
from naysay.protocols.panel import answer_checks, hub
from naysay.protocols.panel.actions import PanelAction
from naysay.protocols.panel.disagreement import dispute, positions
from naysay.protocols.panel.facts import (
    RESERVES,
    ROUND_LIMITS,
    Reserves,
    RoundLimits,
    round_limits,
    standing_ballot,
)
from naysay.protocols.panel.gates import Gates, gates
from naysay.protocols.panel.outcome import attendance
from naysay.protocols.panel.records import QUESTIONS_AT_A_TIME
from naysay.protocols.panel.rounds import open_challenges
from naysay.protocols.panel.settings import panel_settings
from naysay.session.actions import CommonAction
from naysay.session.events import CheckStruck, HubBudgetSet, SeatLeft, SeatReturned, SeatTaken
from naysay.session.values import HUB, HUMAN, Choice, Offer

SHIP = Offer(
    "Accept it, flagged",
    Choice(PanelAction.SHIP),
    effect="The session ends with this answer, marked with what is unresolved.",
)
WEIGH_AGAIN = Offer("Test it for release again", Choice(CommonAction.CONTINUE), automatic=False)
MORE_ROUNDS = Offer(
    "Grant more rounds", Choice(PanelAction.MORE_ROUNDS, amount=1), ("amount",), automatic=False
)
MORE_QUESTIONS = Offer(
    "Grant more questions",
    Choice(PanelAction.MORE_QUESTIONS, amount=QUESTIONS_AT_A_TIME),
    ("amount",),
    automatic=False,
)
_MOST_GRANTED = 100


def release(step: Step) -> None:
    state = step.state
    if _has_unsent_human_challenge(state):
        step.goto("revise", round=state.round + 1)
    elif standing_ballot(state) is None:
        # A fork can change the roster after the vote.
        step.goto("vote")
    elif hub.has_work(state):
        step.goto("hub")
    elif (found := gates(state)).passed:
        ship(step)
    else:
        _escalate(step, found)


def ship(step: Step) -> None:
    """Finish once the unread checks are read. That is for the ledger: no gate depends on a ruling."""
    if not reading.ask_last(step):
        step.finish("released" if gates(step.state).passed else "shipped flagged")


def _has_unsent_human_challenge(state: State) -> bool:
    put = {id for turn in state.turns.values() if turn.phase == "revise" for id in turn.shown}
    return any(challenge.seat == HUMAN and challenge.id not in put for challenge in open_challenges(state))


def _escalate(step: Step, found: Gates) -> None:
    state = step.state
    offers = list(_offers(state, found))
    trigger, title = (
        ("gates", "agreed, but the answer is held back") if found.agreed.holds else ("deadlock", "is split")
    )
    step.escalate(
        trigger,
        f"{attendance(state).label}. The panel {title}",
        dispute(state, with_objections=False) or "",
        recommended=offers[0],
        offers=offers,
        positions=stands.with_checks(positions(state, in_escalation=True), answer_checks.standing(state)),
        question="Should the answer be released as it is?",
    )


def _offers(state: State, found: Gates) -> Iterator[Offer]:
    """Yield the offers for an answer that fails a gate, the recommended one first."""
    if roster := _next_roster(state):
        yield Offer(
            f"Move up to the {roster[0].tier} tier",
            Choice(PanelAction.NEXT_TIER),
            effect="Its models replace these seats, and critique the answer afresh.",
        )
    yield SHIP
    yield MORE_ROUNDS
    if state.hub:
        yield MORE_QUESTIONS
    if found.hub_clear.holds is False:
        yield replace_seat(HUB)
    if unpassed := [check.id for check in answer_checks.standing(state) if check.outcome != "passed"]:
        yield Offer(
            f"Strike {', '.join(unpassed)} as wrong", Choice(PanelAction.STRIKE_CHECKS), automatic=False
        )
    yield WEIGH_AGAIN


def act(step: Step, choice: Choice) -> None:
    state = step.state
    match choice.action:
        case PanelAction.NEXT_TIER:
            _move_up(step)
        case PanelAction.SHIP:
            step.goto("ship")
        case PanelAction.MORE_ROUNDS:
            _grant_rounds(step, _granted(choice, MORE_ROUNDS))
        case PanelAction.MORE_QUESTIONS:
            limit = max(state.hub_limit, state.hub_used) + _granted(choice, MORE_QUESTIONS)
            step.emit(HubBudgetSet(limit=limit, used=state.hub_used))
            step.emit(SeatReturned(letter=HUB))
            ROUND_LIMITS.put(step, round_limits(state).model_copy(update={"since": state.seq}))
        case PanelAction.STRIKE_CHECKS:
            for check in answer_checks.standing(state):
                if check.outcome != "passed":
                    step.emit(CheckStruck(id=check.id, reason=choice.text or "the human judged it wrong"))
        case _:
            raise UsageError(f"The panel has no action '{choice.action}'.")


def _granted(choice: Choice, offer: Offer) -> int:
    amount = offer.choice.amount if choice.amount is None else choice.amount
    if amount is None or not 1 <= amount <= _MOST_GRANTED or amount != int(amount):
        raise UsageError(f"Grant a whole number of {choice.action}, from 1 to {_MOST_GRANTED}.")
    return int(amount)


def _grant_rounds(step: Step, rounds: int) -> None:
    state = step.state
    ROUND_LIMITS.put(step, RoundLimits(last_round=state.round + rounds, since=state.seq))
    step.goto("critique", round=state.round + 1)


def _next_roster(state: State) -> list[SeatSpec]:
    seats = (RESERVES.get(state) or Reserves()).seats
    return [seat for seat in seats if seat.tier == seats[0].tier]


def _move_up(step: Step) -> None:
    """Seat the next tier's roster under new letters, and reset the limits on rounds and hub questions."""
    state, settings = step.state, panel_settings(step.state)
    roster, waiting = _next_roster(state), (RESERVES.get(state) or Reserves()).seats
    RESERVES.put(step, Reserves(seats=waiting[len(roster) :]))
    for seat in state.roster:
        step.emit(SeatLeft(letter=seat.letter))
    step.random("letters").shuffle(roster)
    letters = [letter for letter in ascii_uppercase if letter not in state.seats]
    for letter, spec in zip(letters, roster, strict=False):
        step.emit(SeatTaken(letter=letter, spec=spec))
    step.emit(HubBudgetSet(limit=settings.hub_budget))
    _grant_rounds(step, settings.max_rounds)
