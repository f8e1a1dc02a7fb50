"""What events do to the session as a whole, its seats, its steps and its escalations."""

from dataclasses import replace

from naysay.config.models import Settings
from naysay.session import events as e
from naysay.session.actions import CommonAction
from naysay.session.state.fates import reassess
from naysay.session.state.items import Escalation, Fact, Note, Seat, Spend
from naysay.session.state.rules import Rules, without
from naysay.session.state.state import State
from naysay.session.values import HUB, HUMAN

RULES = rule = Rules()


@rule
def _session_started(state: State, event: e.SessionStarted) -> None:
    state.start, state.started_at, state.budget_usd = event, state.at, event.budget_usd
    _settings_changed(state, e.SettingsChanged(changes=event.settings))
    state.ledger = Spend(metered=not event.imported_from)
    state.hub_limit = state.settings.hub_budget


@rule
def _forked(state: State, event: e.Forked) -> None:
    state.forked = event
    state.status, state.status_reason, state.paused = "parked", "forked", False


@rule
def _status_changed(state: State, event: e.StatusChanged) -> None:
    state.status, state.status_reason = event.status, event.reason


@rule
def _pause_changed(state: State, event: e.PauseChanged) -> None:
    state.paused = event.paused


@rule
def _settings_changed(state: State, event: e.SettingsChanged) -> None:
    state.table = state.table | event.changes
    state.settings = Settings.model_validate(state.table)
    if "second_reader" in event.changes:
        for claim in list(state.claims.values()):
            reassess(state, claim, HUMAN)


@rule
def _budget_changed(state: State, event: e.BudgetChanged) -> None:
    state.budget_usd = event.budget_usd


@rule
def _source_attached(state: State, event: e.SourceAttached) -> None:
    state.sources[event.source.name] = event.source


@rule
def _draft_checked(state: State, event: e.DraftChecked) -> None:
    state.draft_checks = event


@rule
def _note_added(state: State, event: e.NoteAdded) -> None:
    state.notes[event.id] = Note(**vars(event), seq=state.seq)


@rule
def _end_ordered(state: State, event: e.EndOrdered) -> None:
    state.ending = event


@rule
def _result_recorded(state: State, event: e.ResultRecorded) -> None:
    state.result = event.result


@rule
def _reopened(state: State, event: e.Reopened) -> None:
    state.status, state.status_reason, state.ending, state.result = "parked", "extended", None, None


@rule
def _withheld(state: State, event: e.Withheld) -> None:
    state.withheld += (event.what,)


@rule
def _seat_taken(state: State, event: e.SeatTaken) -> None:
    seat = Seat(event.letter, event.spec, ledger=Spend(metered=not state.start.imported_from))
    if former := state.seats.get(event.letter):
        seat = replace(seat, role=former.role, ledger=former.ledger, last_turn=former.last_turn)
    state.seats[event.letter] = seat
    if event.letter != HUB:
        state.roster_at = state.exchange


@rule
def _seat_left(state: State, event: e.SeatLeft) -> None:
    state.seats[event.letter] = replace(state.seats[event.letter], left=True, role="")


@rule
def _seat_benched(state: State, event: e.SeatBenched) -> None:
    state.seats[event.letter] = replace(state.seats[event.letter], benched=event.reason)


@rule
def _seat_returned(state: State, event: e.SeatReturned) -> None:
    state.seats[event.letter] = replace(state.seats[event.letter], benched=None, failures=0)


@rule
def _seat_marked(state: State, event: e.SeatMarked) -> None:
    state.seats[event.letter] = replace(state.seats[event.letter], marked=event.marked)


@rule
def _window_learned(state: State, event: e.WindowLearned) -> None:
    seat = state.seats[event.letter]
    state.seats[event.letter] = replace(seat, spec=seat.spec.model_copy(update={"context": event.context}))


@rule
def _roles_assigned(state: State, event: e.RolesAssigned) -> None:
    for letter, seat in list(state.seats.items()):
        state.seats[letter] = replace(seat, role=event.roles.get(letter, ""))


@rule
def _nudged(state: State, event: e.Nudged) -> None:
    for letter in event.seats:
        state.seats[letter] = replace(state.seats[letter], nudge_due=True)
    if not event.alone:
        state.nudged_at = state.exchange


@rule
def _step_taken(state: State, event: e.StepTaken) -> None:
    state.steps += 1
    for note in [note for note in state.notes.values() if note.queued]:
        state.notes[note.id] = replace(note, queued=False)


@rule
def _phase_entered(state: State, event: e.PhaseEntered) -> None:
    state.phase, state.round = event.phase, event.round


@rule
def _fact_recorded(state: State, event: e.FactRecorded) -> None:
    state.shelves.setdefault(event.shelf, {})[event.key] = Fact(event.value)


@rule
def _order_given(state: State, event: e.OrderGiven) -> None:
    state.orders[event.id] = event.choice
    state.orders_given += 1


@rule
def _order_taken(state: State, event: e.OrderTaken) -> None:
    del state.orders[event.id]


@rule
def _health_measured(state: State, event: e.HealthMeasured) -> None:
    state.readings.append(event.reading)
    if (event.reading.cch or 0) >= state.settings.caution_from:
        state.recovered_seq = state.seq


@rule
def _escalation_raised(state: State, event: e.EscalationRaised) -> None:
    state.escalations[event.id] = Escalation(**vars(event), seq=state.seq, at=state.at)
    if event.hard:
        state.blocking += (event.id,)


@rule
def _escalation_decided(state: State, event: e.EscalationDecided) -> None:
    for id in event.ids:
        raised = state.escalations[id]
        state.escalations[id] = replace(
            raised, choice=event.choice, decided_by=event.by, note=event.note, seconds=state.at - raised.at
        )
    state.blocking = without(state.blocking, *event.ids)
    state.dismissals = state.dismissals + 1 if event.choice.action == CommonAction.DISMISS else 0
