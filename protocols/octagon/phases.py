"""The Octagon's phases, in order. Each runs again after its turns end, until it moves on."""

from naysay.protocols.kit import Step
from naysay.protocols.octagon import commitment_coding, position_labels, syntheses
from naysay.protocols.octagon.actions import OctagonAction
from naysay.protocols.octagon.barrier import all_have_answered, ask_again, ask_seat
from naysay.protocols.octagon.rounds import CODING, CONSENSUS, PHASES, asked


def registration(step: Step) -> None:
    if all_have_answered(step):
        step.goto("round1", round=1)


def round1(step: Step) -> None:
    if all_have_answered(step):
        step.goto("synthesis")


def synthesis(step: Step) -> None:
    """Get the synthesis of round 1 or 2 approved, and then start the next round."""
    round = step.state.round
    if syntheses.is_approved(step, PHASES[round]):
        step.goto(PHASES[round + 1], round=round + 1)


def round2(step: Step) -> None:
    if all_have_answered(step):
        step.goto("synthesis")


def round3(step: Step) -> None:
    if all_have_answered(step):
        step.goto("cross", round=4)


def cross(step: Step) -> None:
    if all_have_answered(step):
        position_labels.begin(step)


def analysis(step: Step) -> None:
    if not position_labels.is_done(step):
        return
    if any(order.action == OctagonAction.CONSENSUS for order in step.state.orders.values()):
        step.goto(CONSENSUS)
    else:
        step.finish()


def consensus(step: Step) -> None:
    """Have a seat draft a consensus artifact. This phase runs only when the human asks."""
    drafts = [turn for turn in step.state.last_asked if turn.phase == CONSENSUS]
    if (order := step.take_order(OctagonAction.CONSENSUS)) and order.seat:
        ask_seat(step, order.seat)
    elif not (ask_again(step, drafts) or _ask_to_code_consensus(step)):
        step.finish()


def _ask_to_code_consensus(step: Step) -> bool:
    """Ask the hub, once, for the draft's criteria. Return whether it was asked."""
    state = step.state
    tried = {turn.about for turn in asked(state, CODING)}
    for about, author in commitment_coding.due(state).items():
        if author == CONSENSUS and about not in tried and state.hub and state.hub.active:
            commitment_coding.ask(step, author, about)
            return True
    return False


HANDLERS = {
    "registration": registration,
    "round1": round1,
    "synthesis": synthesis,
    "round2": round2,
    "round3": round3,
    "cross": cross,
    position_labels.PHASE: analysis,
    CONSENSUS: consensus,
}
