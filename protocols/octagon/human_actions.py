"""The actions that the human can take on an Octagon at any time, even after it ends."""

from naysay.config.models import SeatSpec
from naysay.errors import UsageError, suggest
from naysay.protocols.kit import State, Step
from naysay.protocols.octagon import commitment_coding, position_labels
from naysay.protocols.octagon.actions import OctagonAction
from naysay.protocols.octagon.corrections import GUIDE, correct
from naysay.protocols.octagon.rounds import CONSENSUS, PHASES, answered
from naysay.providers.catalog.seat_validation import complete
from naysay.session.events import Reopened, SeatReturned, SeatTaken
from naysay.session.values import HUB, Choice, Offer


def on_offer(state: State) -> list[Offer]:
    offers = []
    if answered(state, *PHASES):
        offers.append(
            Offer("Correct the coding", Choice(OctagonAction.CORRECT, text=GUIDE), ("text",), automatic=False)
        )
    if (
        state.over
        and not state.withheld
        and (
            position_labels.uncoded(state) or position_labels.unaudited(state) or commitment_coding.due(state)
        )
    ):
        offers.append(
            Offer("Have the hub code it", Choice(OctagonAction.CODE), () if state.hub else ("model",), False)
        )
    past_cross = state.over or state.phase in (position_labels.PHASE, CONSENSUS)
    if past_cross and not state.withheld and answered(state, "round3"):
        offers.append(
            Offer("Draft a consensus artifact", Choice(OctagonAction.CONSENSUS), ("seat",), automatic=False)
        )
    return offers


def carry_out(step: Step, choice: Choice) -> None:
    if choice.action == OctagonAction.CORRECT:
        correct(step, choice.text or "")
    elif choice.action == OctagonAction.CODE:
        if choice.model:
            step.emit(SeatTaken(letter=HUB, spec=complete(SeatSpec(model=choice.model))))
        _reopen(step, HUB)
        position_labels.begin(step)
    else:
        _order_consensus(step, (choice.seat or "").strip().upper())


def _order_consensus(step: Step, seat: str) -> None:
    letters = [sitter.letter for sitter in step.state.roster]
    if seat not in letters:
        raise UsageError(f"There is no seat '{seat}'. {suggest(seat, letters)}")
    was_over = step.state.over
    _reopen(step, seat)
    step.order(Choice(OctagonAction.CONSENSUS, seat=seat))
    if was_over:
        step.goto(CONSENSUS)


def _reopen(step: Step, letter: str) -> None:
    if step.state.over:
        step.emit(Reopened())
    if step.state.seats[letter].benched:
        step.emit(SeatReturned(letter=letter))
