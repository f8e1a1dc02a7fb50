"""What each command does to a session."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

from naysay import commands as c
from naysay.engine import escalations, follow_up, interventions, position_rulings, rulings
from naysay.engine.arguments import find, written
from naysay.engine.turns import stop_turn
from naysay.errors import UsageError
from naysay.limits import MAX_REPLY_BYTES
from naysay.protocols.kit import Step
from naysay.providers.http.stream_filter import separate_reasoning
from naysay.session import events as e
from naysay.session.actions import CommonAction
from naysay.session.values import HUMAN, Choice, Reply
from naysay.text import storable

C = TypeVar("C")

_HANDLERS: dict[type, Callable[[Step, Any], None]] = {}
_NEED_A_LIVE_SESSION = (c.Pause, c.StepOnce, c.StopSeat, c.RetrySeat, c.End)


def carry_out(step: Step, command: c.Command) -> None:
    if step.state.done and isinstance(command, _NEED_A_LIVE_SESSION):
        raise UsageError(f"Session {step.state.id} has ended. Extend it or fork it to go on.")
    if type(command) not in _HANDLERS:
        raise UsageError(f"{command!r} is no command of a session.")
    _HANDLERS[type(command)](step, command)


def _handles(handler: Callable[[Step, C], None]) -> Callable[[Step, C], None]:
    _HANDLERS[handler.__annotations__["command"]] = handler
    return handler


def _answers(step: Step, trigger: str, choice: Choice) -> None:
    """Record the command as the decision on a waiting escalation that asked for the same action."""
    if ids := tuple(x.id for x in step.state.waiting_on if x.trigger == trigger):
        step.emit(e.EscalationDecided(ids=ids, choice=choice, by="human"))


# Pausing, stepping and ending


@_handles
def _pause(step: Step, command: c.Pause) -> None:
    if command.paused != step.state.paused:
        step.emit(e.PauseChanged(paused=command.paused))


@_handles
def _step_once(step: Step, command: c.StepOnce) -> None:
    if step.state.blocking:
        raise UsageError("An escalation waits. Decide it first.")
    _pause(step, c.Pause())


@_handles
def _extend(step: Step, command: c.Extend) -> None:
    state, limit = step.state, command.max_exchanges
    if command.budget_usd is not None:
        interventions.raise_budget(step, command.budget_usd)
        _answers(step, "budget", Choice(CommonAction.RAISE_BUDGET, amount=command.budget_usd))
    if limit is not None:
        if limit <= state.exchange:
            raise UsageError(f"The session is at exchange {state.exchange}, so its limit must be above that.")
        step.emit(e.SettingsChanged(changes={"max_exchanges": limit}))
    if state.ending and (limit or (command.budget_usd and state.ending.at_once and not state.streams)):
        step.emit(e.Reopened())


@_handles
def _end(step: Step, command: c.End) -> None:
    if step.state.blocking:
        escalations.decide(step, c.Decide(Choice(CommonAction.END), by=command.by))
    else:
        escalations.perform(step, Choice(CommonAction.END), None, command.by)


@_handles
def _decide(step: Step, command: c.Decide) -> None:
    escalations.decide(step, command)


@_handles
def _act(step: Step, command: c.Act) -> None:
    escalations.act(step, command.choice)


# Seats and what they see


@_handles
def _add_note(step: Step, command: c.AddNote) -> None:
    interventions.add_note(step, command.text, command.to, command.by)


@_handles
def _ask_follow_up(step: Step, command: c.AskFollowUp) -> None:
    follow_up.ask(step, command)


@_handles
def _stop_seat(step: Step, command: c.StopSeat) -> None:
    state = step.state
    letter = find(state.seats, "seat", command.seat).letter
    turns = [state.turns[id] for id in state.streams if state.turns[id].seat == letter]
    if not turns:
        raise UsageError(f"Seat {letter} is not speaking.")
    for turn in turns:
        stop_turn(step, turn, "stopped by the human")


@_handles
def _retry_seat(step: Step, command: c.RetrySeat) -> None:
    letter = find(step.state.seats, "seat", command.seat).letter
    if not interventions.retry(step, letter):
        raise UsageError(f"Seat {letter} has no open or just-failed turn. It speaks again at its next one.")
    _answers(step, "failure", Choice(CommonAction.RETRY, seat=letter))


@_handles
def _replace_seat(step: Step, command: c.ReplaceSeat) -> None:
    interventions.replace_seat(step, command.seat, command.spec)
    _answers(step, "failure", Choice(CommonAction.REPLACE, seat=command.seat, model=command.spec.model))


@_handles
def _paste_reply(step: Step, command: c.PasteReply) -> None:
    letter, text = find(step.state.seats, "seat", command.seat).letter, storable(command.text)
    call = next((call for call in step.state.awaiting_paste if call.seat == letter), None)
    if call is None:
        raise UsageError(f"Seat {letter} waits on no reply.")
    if not text.strip():
        raise UsageError("The reply is empty. Paste it, or stop the seat to go on without it.")
    if len(text.encode()) > MAX_REPLY_BYTES:
        raise UsageError(f"The reply is past the limit of {MAX_REPLY_BYTES // 2**20} MB.")
    prose, reasoning = separate_reasoning(text)
    if not prose.strip():
        raise UsageError("The reply holds only the model's reasoning. Paste its answer too.")
    step.emit(
        e.CallEnded(id=call.id, reply=Reply("stop", prose, reasoning, cost_usd=0), seconds=step.now - call.at)
    )


@_handles
def _attach_source(step: Step, command: c.AttachSource) -> None:
    if command.source.name in step.state.sources:
        raise UsageError(f"A source named {command.source.name} is attached already. Rename the file.")
    step.emit(e.SourceAttached(source=command.source))


# Positions


@_handles
def _merge_positions(step: Step, command: c.MergePositions) -> None:
    position_rulings.merge(step, command.position, command.into)


@_handles
def _split_position(step: Step, command: c.SplitPosition) -> None:
    position_rulings.split(step, command.position, command.seat)


@_handles
def _note_own_answer(step: Step, command: c.NoteOwnAnswer) -> None:
    position_rulings.note_own_answer(step, command.text)


# The hub queue


@_handles
def _ask_question(step: Step, command: c.AskQuestion) -> None:
    to = find(step.state.seats, "seat", command.to).letter if command.to else None
    text = written(command.text, "question")
    step.emit(e.QuestionQueued(id=step.state.questions.next_id("Q"), asker=HUMAN, text=text, to=to))


@_handles
def _edit_question(step: Step, command: c.EditQuestion) -> None:
    id = find(step.state.questions, "question", command.id).id
    text = None if command.text is None else written(command.text, "question")
    to = find(step.state.seats, "seat", command.to).letter if command.to else None
    step.emit(e.QuestionChanged(id=id, by=HUMAN, status=command.status, text=text, to=to))


@_handles
def _move_question(step: Step, command: c.MoveQuestion) -> None:
    id, queue = find(step.state.questions, "question", command.id).id, list(step.state.queue)
    place = max(0, queue.index(id) + command.places)
    queue.remove(id)
    queue.insert(place, id)
    step.emit(e.QueueReordered(ids=tuple(queue)))


# The ledger and the gauge


@_handles
def _add_claim(step: Step, command: c.AddClaim) -> None:
    interventions.add_claim(step, command.text)


@_handles
def _challenge_claim(step: Step, command: c.ChallengeClaim) -> None:
    interventions.challenge(step, command.claim, command.problem, storable(command.evidence))


@_handles
def _verify_claim(step: Step, command: c.VerifyClaim) -> None:
    interventions.verify(step, command.claim, command.source)


@_handles
def _rule_on_claim(step: Step, command: c.RuleOnClaim) -> None:
    id = find(step.state.claims, "claim", command.claim).id
    step.emit(e.ClaimRuled(id=id, fate=command.fate, reason=storable(command.reason), by=HUMAN))


@_handles
def _rule_on_challenge(step: Step, command: c.RuleOnChallenge) -> None:
    id, reason = find(step.state.challenges, "challenge", command.challenge).id, storable(command.reason)
    step.emit(e.ChallengeRuled(id=id, by=HUMAN, substantive=command.substantive, reason=reason))


@_handles
def _rule(step: Step, command: c.Rule) -> None:
    rulings.rule(step, command)


@_handles
def _run_check(step: Step, command: c.RunCheck) -> None:
    state, body = step.state, written(command.body, "check")
    if not command.replaces:
        step.check(command.kind, body, by=HUMAN, claim=find(state.claims, "claim", command.claim).id)
        return
    old = find(state.checks, "check", command.replaces)
    against = None if old.claim else old.against
    id = step.check(
        command.kind, body, by=HUMAN, claim=old.claim, against=against, tests=old.tests, about=old.about
    )
    step.emit(e.CheckStruck(id=old.id, reason=f"edited, and run again as {id}"))


@_handles
def _strike_check(step: Step, command: c.StrikeCheck) -> None:
    id = find(step.state.checks, "check", command.check).id
    step.emit(e.CheckStruck(id=id, reason=storable(command.reason)))
    step.protocol.read_check(step, step.state.checks[id])


@_handles
def _run_python(step: Step, command: c.RunPython) -> None:
    written(command.code, "code")
    id, arguments = step.state.tool_calls.next_id("U"), json.dumps({"code": storable(command.code)})
    step.emit(e.ToolCallRequested(id=id, seat=HUMAN, tool="run_python", arguments=arguments))


@_handles
def _share_run(step: Step, command: c.ShareRun) -> None:
    run = find(step.state.tool_calls, "run", command.id)
    if run.seat != HUMAN:
        raise UsageError(f"{run.id} is seat {run.seat}'s run. The others see it, except in blind rounds.")
    if run.result is None:
        raise UsageError(f"{run.id} has not finished. Wait for its result.")
    if not run.shared:
        step.emit(e.ToolCallShared(id=run.id))


@_handles
def _set_checkable(step: Step, command: c.SetCheckable) -> None:
    step.emit(e.SettingsChanged(changes={"checkable": command.checkable}))
