"""The pieces of a turn's request that come from the state: masking, special orders and the follow-up."""

from collections.abc import Callable
from itertools import islice
from typing import TYPE_CHECKING, Any

from naysay.protocols.kit.masking import masker
from naysay.protocols.kit.quoting import Traced, block
from naysay.protocols.kit.templates import Templates
from naysay.session.actions import CommonAction
from naysay.session.events import OrderTaken
from naysay.session.parts import Message
from naysay.session.state import Seat, State, Turn
from naysay.session.values import Choice, Prompt

if TYPE_CHECKING:
    from naysay.protocols.kit.step import Step

_LOOK_BACK = 100


def mask_for(state: State) -> Callable[[str], str]:
    claims = (claim.text for claim in state.human_claims)
    drafts = (source.digest or source.text for source in state.sources.values() if source.role == "subject")
    return masker((seat.spec for seat in state.seats.values()), state.question, *claims, *drafts)


def oldest_turn_shown(state: State, seat: str) -> str:
    """The id of the first earlier turn or run in the seat's latest prompt that had any."""
    recent = islice(state.turns.newest_first(), _LOOK_BACK)
    prompts = (turn.prompt for turn in recent if turn.seat == seat and turn.prompt)
    parts = (part for prompt in prompts for part in prompt.parts if part.before)
    return next((part.ref for part in parts if part.kind in ("earlier", "check")), "")


def special_orders(step: "Step", seat: Seat) -> list[str]:
    """The nudge and any order to attack that waits for this seat's next exchange."""
    state, orders = step.state, []
    if seat.nudge_due:
        orders.append(step.render("nudge", alone=state.health.since_challenge < state.settings.nudge_after))
    for id, choice in list(state.orders.items()):
        if choice.action == CommonAction.ATTACK and choice.seat == seat.letter:
            step.emit(OrderTaken(id=id))
            orders.append(step.render("attack", **_attacked(state, choice)))
    return orders


def _attacked(state: State, choice: Choice) -> dict[str, Any]:
    """An order names a claim, or else a turn."""
    if claim := state.claims.get(choice.claim or ""):
        return {"label": claim.id, "target": claim.current_text}
    turn = state.turns[choice.claim or ""]
    return {"label": f"seat {turn.seat}, {turn.id}", "target": turn.text}


def followup_prompt(templates: Templates, turn: Turn, asked: Prompt, reply: str, fault: str) -> Prompt:
    """Ask for a reply's record. This starts with the first prompt, so that a cache serves most of it."""
    request = templates.render("followup_record", str, {"fault": fault})
    instruction = turn.record_spec.instruction if turn.record_spec else ""
    added = Traced(["\n\n", block("reply", reply), request, f"\n{instruction}"])
    *rest, last = asked.messages
    return Prompt(messages=[*rest, Message(last.role, last.parts + added.parts)])


def is_followup(prompt: Prompt | None) -> bool:
    return prompt is not None and any(part.kind == "reply" for part in prompt.parts)
