"""Carrying out a decision on the escalations that wait."""

from dataclasses import replace

from naysay.commands import Decide
from naysay.config.session_spec import seat_spec
from naysay.engine import agent_permission, interventions, tool_approval
from naysay.engine.code_permission import remember_approval
from naysay.engine.turns import stop_turn
from naysay.errors import UsageError, suggest
from naysay.health import offers as common
from naysay.protocols.kit import Step
from naysay.session import events as e
from naysay.session.actions import CommonAction
from naysay.session.state import Escalation, State
from naysay.session.values import CheckResult, Choice, Offer
from naysay.text import storable

DISMISSALS_WITHOUT_REASON = 3
# These are done once, however many of the escalations that wait offer them.
_ONCE = (
    CommonAction.ATTACK,
    CommonAction.CHALLENGE,
    CommonAction.VERIFY,
    CommonAction.REPLACE,
    CommonAction.RETRY,
    CommonAction.RAISE_BUDGET,
    CommonAction.END,
)


def offered(state: State, action: str) -> list[tuple[Escalation, Offer]]:
    """Each waiting escalation that offers this action, with its offer."""
    found = []
    for escalation in state.waiting_on:
        recommended = [escalation.recommended] if escalation.recommended else []
        named = [offer for offer in (*escalation.offers, *recommended) if offer.choice.action == action]
        found += [
            (escalation, offer) for offer in (recommended if action == CommonAction.APPROVE else named[:1])
        ]
    return found


def decide(step: Step, command: Decide) -> None:
    state, note = step.state, storable(command.note).strip()
    given = replace(command.choice, action=command.choice.action.strip().casefold())
    if not state.blocking:
        raise UsageError(f"Session {state.id} waits on no decision.")
    taken = offered(state, given.action)
    if not taken:
        known: list[str] = [CommonAction.APPROVE] if offered(state, CommonAction.APPROVE) else []
        known += [offer.choice.action for escalation in state.waiting_on for offer in escalation.offers]
        raise UsageError(f"'{given.action}' is not on offer here. {suggest(given.action, known)}")
    asks_for_a_tool = any(waiting.trigger == tool_approval.TRIGGER for waiting in state.waiting_on)
    if asks_for_a_tool and given.action == CommonAction.APPROVE and command.by != "human":
        raise UsageError("Only the moderator can approve a tool call. A policy must name `run` or `skip`.")
    if given.action == CommonAction.DISMISS and state.dismissals >= DISMISSALS_WITHOUT_REASON and not note:
        raise UsageError(f"After {DISMISSALS_WITHOUT_REASON} dismissals in a row, give a reason in a note.")

    waiting, done = state.blocking, set()
    for escalation, offer in taken[: 1 if given.action in _ONCE else None]:
        choice = filled(offer, given)
        subject = (choice, "" if choice.action in _ONCE else escalation.about)
        if subject not in done:
            done.add(subject)
            perform(step, choice, replace(escalation, decided_by=command.by), command.by)
    step.emit(e.EscalationDecided(ids=waiting, choice=given, by=command.by, note=note))
    if note and given.action not in (CommonAction.DISMISS, CommonAction.END):
        interventions.add_note(step, note)


def filled(offer: Offer, given: Choice) -> Choice:
    """The offer's choice, with what the human gave in place of its defaults."""
    values = {key: value for key, value in vars(given).items() if value is not None and key != "action"}
    if offer.choice.action == CommonAction.ATTACK and given.claim and not given.seat:
        # The default attacker was chosen for another claim.
        return replace(offer.choice, seat=None, claim=given.claim)
    choice = replace(offer.choice, **values)
    if missing := [need for need in offer.needs if getattr(choice, need) in (None, "")]:
        raise UsageError(
            f"'{choice.action}' ({offer.label}) needs {' and '.join(f'--{n}' for n in missing)}."
        )
    return replace(choice, text=storable(choice.text)) if choice.text else choice


def perform(step: Step, choice: Choice, escalation: Escalation | None, by: str = "human") -> None:
    state = step.state
    match choice.action:
        case CommonAction.DISMISS | CommonAction.CONTINUE:
            pass
        case CommonAction.END if state.over:
            for id in list(state.streams):
                stop_turn(step, state.turns[id], f"stopped by the {by}")
        case CommonAction.END:
            triggers = {waiting.trigger for waiting in state.waiting_on}
            stuck = bool(triggers & {"budget", "failure", "code", tool_approval.TRIGGER})
            at = f" at {', '.join(sorted(triggers))}" if triggers else ""
            if not state.ending or stuck or state.awaiting_paste:
                _skip_checks(step, state.open_checks if "code" in triggers else ())
                for id in state.open_tool_calls:
                    if any(waiting.about == id for waiting in state.waiting_on):
                        tool_approval.decline(step, id)
                interventions.end(step, f"ended by the {by}{at}", at_once=stuck, failed="failure" in triggers)
        case CommonAction.ATTACK:
            interventions.order_attack(step, choice)
        case CommonAction.CHALLENGE:
            interventions.challenge(step, choice.claim, choice.text)
        case CommonAction.VERIFY:
            interventions.verify(step, choice.claim, choice.text)
        case CommonAction.REPLACE:
            seated = [seat.spec for seat in state.seats.values()]
            interventions.replace_seat(step, choice.seat, seat_spec(choice.model or "", seated))
        case CommonAction.RETRY:
            for letter in [letter for letter, seat in state.seats.items() if not seat.left]:
                interventions.retry(step, letter)
        case CommonAction.RAISE_BUDGET:
            interventions.raise_budget(step, choice.amount)
        case CommonAction.RUN_CODE if escalation and escalation.about in state.open_checks:
            remember_approval(state.checks[escalation.about])
            step.emit(e.CheckApproved(id=escalation.about))
        case CommonAction.SKIP_CODE if escalation and escalation.about in state.open_checks:
            _skip_checks(step, (escalation.about,))
        case CommonAction.RUN_CODE if escalation and escalation.about in state.open_tool_calls:
            tool_approval.approve(step, escalation)
        case CommonAction.SKIP_CODE if escalation and escalation.about in state.open_tool_calls:
            tool_approval.decline(step, escalation.about)
        case CommonAction.RUN_CODE if escalation and escalation.trigger == agent_permission.TRIGGER:
            agent_permission.approve(state, escalation, by)
        case CommonAction.SKIP_CODE if escalation and escalation.trigger == agent_permission.TRIGGER:
            pass
        case _:
            step.protocol.act(step, choice, escalation)


def _skip_checks(step: Step, ids: tuple[str, ...]) -> None:
    for id in ids:
        step.emit(
            e.CheckEnded(id=id, result=CheckResult("not_run", "no sandbox, and the code was not approved"))
        )


def act(step: Step, given: Choice) -> None:
    """Carry out an action that the moderator chose outside any escalation."""
    state = step.state
    offers = [] if state.over else common.interventions(state, step.protocol.roles)
    anytime = [offer for offer in offers if offer != common.DISMISS]
    known = {offer.choice.action: offer for offer in (*anytime, *step.protocol.actions(state))}
    action = given.action.strip().casefold()
    if action not in known:
        idle = "" if state.over or state.blocking else "It waits on no decision, so it can be resumed. "
        raise UsageError(f"Session {state.id} has no action '{action}' now. {idle}{suggest(action, known)}")
    perform(step, filled(known[action], given), None)
