"""The A2ACW `Protocol` class, which connects its phases, rules and reports to the engine."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar

from naysay.config.models import SessionSpec
from naysay.documents.model import Document
from naysay.errors import UsageError
from naysay.health import offers
from naysay.protocols.a2acw import (
    apply_record,
    blind_opening,
    capitulation,
    escalation_rules,
    position_grouping,
    position_records,
    position_updates,
    records,
    report,
    roles,
    rounds,
    summary,
)
from naysay.protocols.a2acw.actions import A2ACWAction
from naysay.protocols.a2acw.review import audits, briefing, checklist, docket, first_read, verdict
from naysay.protocols.a2acw.review import records as review_records
from naysay.protocols.a2acw.settings import A2ACWSettings
from naysay.protocols.a2acw.settings import settings as settings_in
from naysay.protocols.kit import Opening, Protocol, State, Step, Turn, reading
from naysay.session import events as e
from naysay.session.state import Check, Escalation
from naysay.session.values import HUMAN, Choice, Fate, Offer

_RULINGS: dict[str, Fate] = {
    A2ACWAction.CONTEST: "contested",
    A2ACWAction.UPHOLD: "stands",
    A2ACWAction.REFUTE: "refuted",
}


class A2ACW(Protocol):
    name = "a2acw"
    uses_tools = True
    title = "A2ACW"
    summary = "Seats take turns to lead, challenge and observe. It stops for you when they only agree."
    credit = "A2ACW (AI-to-AI Adversarial Collaboration Workshop) v0.1, from the Synchronism project."
    settings_model = A2ACWSettings
    roles = roles.ROLES
    answer_key = "conclusion"
    records = (
        records.Exchange,
        records.Observation,
        records.HubTurn,
        records.Proposal,
        records.Closing,
        reading.LastReading,
        position_records.BlindAnswer,
        position_records.Grouping,
        *review_records.ALL,
    )
    phases: ClassVar = {
        "opening": rounds.opening,
        "new_round": rounds.new_round,
        "primary": rounds.primary,
        "challengers": rounds.challengers,
        "observer": rounds.observer,
        "hub": rounds.hub,
        "grouping": rounds.grouping,
    }

    def validate(self, spec: SessionSpec, settings: A2ACWSettings) -> None:
        if settings.audits and not (spec.claims or spec.subject):
            raise UsageError("[a2acw] audits: there is nothing to audit. Give a --subject or a --claim.")
        if settings.review and not spec.subject:
            raise UsageError("[a2acw] review: there is no draft to review. Give it as the subject.")

    def checks_drafts(self, settings: A2ACWSettings) -> bool:
        return settings.review

    def expected_turns(self, spec: SessionSpec, settings: A2ACWSettings) -> int | None:
        speakers = len(spec.seats) - (len(spec.seats) >= 3)
        a_round = len(spec.seats) + bool(spec.hub)
        blind = len(spec.seats) if settings.opening else 0
        if settings.review:
            trial = settings.max_items * a_round
            return blind + 2 + min(trial, (settings.max_exchanges or trial) * a_round // speakers)
        return settings.max_exchanges and blind + settings.max_exchanges * a_round // speakers + 1

    def extra_turns(self, state: State) -> int:
        return briefing.extra_turns(state) if settings_in(state).review else 0

    def briefing(self, state: State) -> list[str]:
        return briefing.lines(state) if settings_in(state).review else []

    def begin(self, step: Step, opening: Opening) -> None:
        roles.fill(step, "at the start")

    def advance(self, step: Step) -> None:
        if step.state.phase == "opening" or not rounds.ask_out_of_turn(step):
            super().advance(step)

    def read(self, step: Step, turn: Turn) -> None:
        if turn.content:
            apply_record.exchange(step, turn)
            position_updates.read(step, turn)
        elif turn.phase == blind_opening.PHASE and settings_in(step.state).review:
            first_read.read(step, turn)
        elif turn.phase == blind_opening.PHASE:
            blind_opening.read(step, turn)
        elif turn.phase == position_grouping.PHASE:
            position_grouping.read(step, turn)
        elif turn.phase == "observer":
            apply_record.observation(step, turn)
        elif turn.phase == "hub":
            apply_record.hub(step, turn)
        elif turn.origin == "audit":
            audits.read(step, turn)

    def read_check(self, step: Step, check: Check) -> None:
        audits.read_check(step, check)

    def rules(self, step: Step) -> None:
        enforced = step.state.settings.health == "enforce"
        for raised in escalation_rules.due(step.state):
            stops = enforced or raised.trigger in ("conclusion", "requested")
            step.emit(raised if stops else replace(raised, hard=False, offers=()))

    def actions(self, state: State) -> Sequence[Offer]:
        return [] if state.over else [offers.ROTATE, *audits.actions(state)]

    def act(self, step: Step, choice: Choice, escalation: Escalation | None) -> None:
        by = (escalation and escalation.decided_by) or HUMAN
        if choice.action in _RULINGS and escalation:
            _rule_on_deadlock(step, escalation.about, _RULINGS[choice.action], by)
        elif choice.action == A2ACWAction.SETTLE and escalation:
            _settle_fork(step, escalation.about, choice.text or "", by)
        elif choice.action == A2ACWAction.DEFEND and escalation:
            capitulation.order_defence(step, choice, escalation)
        elif choice.action == A2ACWAction.MERGE and escalation:
            capitulation.merge_with_winner(step, escalation, by)
        elif escalation and escalation.trigger == "docket":
            if settings_in(step.state).review:
                checklist.accept(step, choice)
            else:
                docket.add_claims(step, choice.text or "")
            if choice.action == A2ACWAction.ACCEPT_AND_AUDIT:
                audits.order_all(step)
        elif choice not in step.state.orders.values():
            step.order(choice)

    def close(self, step: Step) -> None:
        rounds.closing(step)

    def result(self, state: State) -> dict[str, Any]:
        return summary.result(state)

    def status(self, state: State) -> str:
        return report.status(state)

    def board(self, state: State) -> Document:
        return verdict.board(state)

    def report(self, state: State) -> Document:
        return report.report(state)


def _rule_on_deadlock(step: Step, first: str, fate: Fate, by: str) -> None:
    state = step.state
    presses = [c for c in state.challenges.newest_first() if c.presses == first]
    # The human may have struck them all while the escalation waited.
    last = next((c for c in presses if c.substantive), presses[0])
    step.emit(e.ClaimRuled(id=last.target, fate=fate, reason=f"the deadlock over {first}", by=by))
    step.emit(e.ChallengeAnswered(id=last.id, by=by, status="rebutted" if fate == "stands" else "contested"))


def _settle_fork(step: Step, id: str, number: str, by: str) -> None:
    readings = step.state.forks[id].readings
    if number.strip() not in [str(n) for n in range(1, len(readings) + 1)]:
        raise UsageError(f"Name the reading by its number, from 1 to {len(readings)}.")
    step.emit(e.ForkAnswered(id=id, by=by, chosen=int(number), settles=True))
    # Only the human writes notes. Seats see a policy's ruling in their prompt's list of forks.
    if by == HUMAN:
        text = f"Ruling on {id}: from here on, take it as “{readings[int(number) - 1]}”."
        step.emit(e.NoteAdded(id=step.state.notes.next_id("N"), text=text))
