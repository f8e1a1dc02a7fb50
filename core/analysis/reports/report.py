"""A session's report: what a reader must know first, the protocol's result, and then the evidence."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from pydantic import ValidationError

from naysay.analysis.reports import findings, follow_ups, gauge, methods, runs, transcript
from naysay.documents.model import Card, Document, Fields, Fold, Heading, Paragraph, Prose
from naysay.errors import UsageError
from naysay.protocols import registry
from naysay.session.state import State
from naysay.session.state.confinement import unconfined_warning
from naysay.store.recording import StoredRecording
from naysay.store.redaction import holdings
from naysay.text import count_of, one_line

if TYPE_CHECKING:
    from naysay.protocols.kit import Protocol

_TITLE_CHARS = 160
_OWN_COUNT = re.compile(r"(\d+) of (\d+) answered")


def protocol_of(state: State) -> "Protocol | None":
    """Load the session's protocol, or return None if it is not installed."""
    try:
        return registry.load(state.protocol)
    except UsageError:
        return None


def report(recording: StoredRecording) -> Document:
    state, protocol = recording.state, protocol_of(recording.state)
    result = _result(state)
    withheld = [Paragraph(holdings(state), strong=True)] if state.withheld else []
    process = [
        *follow_ups.section(state),
        *gauge.section(recording),
        *findings.claims(state),
        *findings.challenges(state),
        *findings.checks(state),
        *runs.section(state),
        *findings.corrections(state),
        *findings.escalations(state),
        *findings.queue(state),
    ]
    annotations, turns = findings.annotations(recording.annotations), transcript.section(state)
    method = [*methods.cost(state), *methods.section(recording, protocol)]
    if not _has_own_title(result):
        return [*_opening(state), *withheld, *result, *process, *annotations, *turns, *method]
    return [
        *_with_caveats(state, result, withheld),
        *annotations,
        Fold("Process and cost", [Prose(state.question), _facts(state), *process, *method]),
        *([Fold("Transcript", turns[1:])] if turns else []),
    ]


def summary(state: State) -> Document:
    result = _result(state)
    if _has_own_title(result):
        unfolded = [block for block in _with_caveats(state, result, []) if not isinstance(block, Fold)]
        unlinked = [replace(block, link=None) if isinstance(block, Card) else block for block in unfolded]
        return [*unlinked, _facts(state), *follow_ups.section(state)]
    return [*_opening(state), *(result or findings.claims(state)), *follow_ups.section(state)]


def _has_own_title(result: Document) -> bool:
    """A result with a title opens the report, and the record of the session folds away below it."""
    return bool(result) and isinstance(result[0], Heading) and result[0].level == 1


def _with_caveats(state: State, result: Document, more: Sequence[Paragraph]) -> Document:
    """The result, with the caveats after its title and first block."""
    return [*result[:2], *(Paragraph(caveat, strong=True) for caveat in caveats(state)), *more, *result[2:]]


def _facts(state: State) -> Fields:
    started = datetime.fromtimestamp(state.started_at, UTC)
    facts = [
        ("Session", f"{state.id} · {state.protocol} · {started:%Y-%m-%d %H:%M} UTC"),
        ("Status", state.status + (f" ({state.status_reason})" if state.status_reason else "")),
        ("Seats", "\n".join(f"{letter}: {seat.spec.model}" for letter, seat in state.seats.items())),
        ("Work", _work(state)),
    ]
    if measured := gauge.describe(state):
        facts.append(("Gauge", measured))
    if state.forked:
        facts.append(("Forked", f"from session {state.forked.parent}, after event {state.forked.seq}"))
    return Fields(facts)


def _opening(state: State) -> Document:
    title = one_line(state.question, _TITLE_CHARS)
    return [
        Heading(title or f"Session {state.id}", 1),
        *(Paragraph(caveat, strong=True) for caveat in caveats(state)),
        *([Prose(state.question)] if title != " ".join(state.question.split()) else []),
        _facts(state),
    ]


def _result(state: State) -> Document:
    protocol = protocol_of(state)
    try:
        if protocol:
            return protocol.report(state)
        cause = f"The protocol '{state.protocol}' is not installed"
    except ValidationError:
        cause = f"The {state.protocol} protocol cannot read this recording's facts"
    if not state.result:
        return []
    recorded = [(key, str(value)) for key, value in state.result.items()]
    return [Heading("Result"), Paragraph(f"{cause}, so this is the result as recorded."), Fields(recorded)]


def _work(state: State) -> str:
    ledger = state.ledger
    calls = [count_of(ledger.calls, "call")] if ledger.calls or not state.start.imported_from else []
    return " · ".join([count_of(state.exchange, "exchange"), *calls, ledger.label])


def caveats(state: State) -> list[str]:
    """What a reader must know before trusting the result, such as that a seat never answered."""
    found = []
    ended = [turn for turn in state.turns.values() if turn.outcome and not turn.follow_up]
    last_turns = {turn.seat: turn for turn in ended}
    answered = {turn.seat for turn in ended if turn.ok}
    absent = []
    for letter, seat in state.seats.items():
        if seat.benched is not None:
            absent.append(f"{letter} ({seat.spec.label}) sits out: {seat.benched.rstrip('.')}.")
        elif letter in last_turns and letter not in answered:
            cause = last_turns[letter].reason.rstrip(".") or last_turns[letter].outcome
            absent.append(f"{letter} ({seat.spec.label}) gave no usable reply: {cause}.")
    letters = {seat.letter for seat in state.roster}
    count = f"{len(letters & answered)} of {len(letters)} answered"
    # A protocol may count more strictly, as a panel does at its vote.
    stated = _OWN_COUNT.fullmatch(str((state.result or {}).get("answered")))
    if absent or (stated and stated[1] != stated[2]):
        found.append("\n".join([f"{stated[0] if stated else count}.", *absent]))
    if failure := gauge.embedder_failure(state):
        found.append(failure)
    if warning := unconfined_warning(state):
        found.append(f"The blind turns are not proven blind: {warning}.")
    if state.scripted:
        found.append("Scripted: replies in this session come from a script, not from a model.")
    if state.start.imported_from:
        found.append(f"Imported from {state.start.imported_from}: its prompts and timing are unknown.")
    return found
