"""What a session cost, and how it was run, in words that can go in a paper."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from itertools import groupby
from typing import TYPE_CHECKING

from naysay.analysis.reports import runs
from naysay.analysis.reports.figures_seen import who_saw
from naysay.config.models import SeatSpec
from naysay.documents.model import Bullets, Document, Fields, Heading, Paragraph, Table
from naysay.protocols.kit.lost_templates import LOST_TEMPLATES
from naysay.session.events import CallStarted, SeatTaken, SettingsChanged
from naysay.session.state import Spend, State, Turn
from naysay.session.state.claim_account import same_model
from naysay.session.values import HUB, HUMAN, PATTERNS
from naysay.store.recording import StoredRecording
from naysay.store.redaction import holdings
from naysay.store.usage import token_labels, turns_of
from naysay.text import count_of, sum_of_money

if TYPE_CHECKING:
    from naysay.protocols.kit import Protocol


def cost(state: State) -> Document:
    def figures(ledger: Spend, turns: Iterable[Turn]) -> list[str]:
        return [f"{ledger.calls:,}", *token_labels(state, ledger, turns), ledger.label]

    ledger = state.ledger
    rows = [
        [letter, seat.spec.model, *figures(seat.ledger, turns_of(state, letter))]
        for letter, seat in state.seats.items()
    ]
    remarks = []
    if ledger.unpriced_calls:
        remarks.append(f"{count_of(ledger.unpriced_calls, 'call')} had no price or no token count.")
    if ledger.broken_calls:
        remarks.append(f"{count_of(ledger.broken_calls, 'call')} broke off before reporting a cost.")
    if ledger.unreported_usd:
        remarks.append(f"The true cost may be up to ${ledger.unreported_usd:.4f} more.")
    if state.forked:
        remarks.append(f"The figures include what session {state.forked.parent} had spent before the fork.")
    return [
        Heading("Cost"),
        Table(
            ["Seat", "Model", "Calls", "Tokens in", "Tokens out", "Cost"],
            [*rows, ["All", "", *figures(ledger, state.turns.values())]],
        ),
        *([Paragraph(" ".join(remarks))] if remarks else []),
    ]


def section(recording: StoredRecording, protocol: "Protocol | None") -> Document:
    state = recording.state
    sentences = [
        _setting(state, protocol),
        _seats(recording),
        _turns(state),
        _reading(state),
        runs.for_methods(state),
        _moderation(recording),
        _gauge(state),
    ]
    sources = [
        [source.name, source.role, source.sha256, "withheld" if source.withheld else f"{len(source.text):,}"]
        for source in state.sources.values()
    ]
    notes = [f"{source.name}: {note}" for source in state.sources.values() for note in source.notes]
    notes += who_saw(state)
    settings = [(name, json.dumps(value, ensure_ascii=False)) for name, value in state.table.items()]
    return [
        Heading("Methods"),
        Paragraph(" ".join(filter(None, sentences))),
        *([Paragraph(protocol.credit)] if protocol and protocol.credit else []),
        Heading("Sources and notes", 3),
        Paragraph(holdings(state, source_text=False)),
        *([Table(["Source", "Role", "SHA-256", "Characters"], sources)] if sources else []),
        *([Bullets(notes)] if notes else []),
        Heading("Settings", 3),
        Fields([("seed", str(state.start.seed)), *settings]),
    ]


def _setting(state: State, protocol: "Protocol | None") -> str:
    name = (protocol and protocol.title) or state.protocol
    if state.start.imported_from:
        return f"This {name} session was run outside naysay and imported from {state.start.imported_from}."
    release = f"naysay {state.start.release}".strip()
    day = datetime.fromtimestamp(state.started_at, UTC).date()
    budget = f" and a budget of {sum_of_money(state.budget_usd)}" if state.budget_usd else ""
    prompts = " Its prompt templates were the user's own." if state.start.prompts else ""
    if lost := LOST_TEMPLATES.get(state):
        prompts = (
            f" It began with prompt templates from a folder, which was found missing after event "
            f"{lost.after:,}; built-in templates took their place."
        )
    fork = state.forked
    branch = (
        f" It is a fork of session {fork.parent}, and shares its first {fork.seq:,} events." if fork else ""
    )
    return (
        f"Session {state.id} began on {day} in {release}, under the {name} protocol, "
        f"with seed {state.start.seed}{budget}.{prompts}{branch}"
    )


def _seats(recording: StoredRecording) -> str:
    served: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for call in recording.state.calls.values():
        if call.reply and (
            names := [n for n in (call.reply.served, call.reply.fingerprint, call.reply.upstream) if n]
        ):
            served[call.seat, call.model][" / ".join(names)] = None
    sitters: dict[str, list[str]] = defaultdict(list)
    for letter, specs in _models_by_letter(recording).items():
        for spec in specs:
            versions = served[letter, spec.model]
            details = [
                f"served as {', '.join(versions)}" if versions else "version not reported",
                f"temperature {spec.temperature:g}" if spec.temperature is not None else "",
                f"at most {spec.max_tokens:,} tokens a reply" if spec.max_tokens else "",
                "with a persona" if spec.persona else "",
                f"with {json.dumps(spec.extra, ensure_ascii=False)}" if spec.extra else "",
            ]
            sitters[letter].append(f"{spec.model} ({'; '.join(filter(None, details))})")
    scripted = " Seats named script/… are scripts, not models." if recording.state.scripted else ""
    sentences = []
    for letter, models in sitters.items():
        in_turn = ", then ".join(model for model, _ in groupby(models))
        sentences.append(f"{'The hub' if letter == HUB else f'Seat {letter}'} was {in_turn}.")
    return " ".join(sentences) + scripted


def _models_by_letter(recording: StoredRecording) -> dict[str, list[SeatSpec]]:
    """Who held each letter, without those replaced before they were ever called."""
    held: dict[str, list[SeatSpec]] = defaultdict(list)
    uncalled: set[str] = set()
    for _, _, _, event in recording.history.log:
        if isinstance(event, SeatTaken):
            if event.letter in uncalled:
                held[event.letter].pop()
            held[event.letter].append(event.spec)
            uncalled.add(event.letter)
        elif isinstance(event, CallStarted):
            uncalled.discard(recording.state.calls[event.id].seat)
    return held


def _tally(counts: Counter[str]) -> str:
    return ", ".join(f"{number:,} {name}" for name, number in counts.most_common())


def _turns(state: State) -> str:
    if not state.turns:
        return ""
    outcomes = Counter[str](turn.outcome or "unfinished" for turn in state.turns.values())
    origins = Counter[str](turn.origin for turn in state.turns.values())
    return (
        f"It took {count_of(len(state.turns), 'turn')} (by outcome: {_tally(outcomes)}; by origin: "
        f"{_tally(origins)}) and {count_of(state.ledger.calls, 'call')}, for "
        f"{count_of(state.exchange, 'exchange')}."
    )


def _reading(state: State) -> str:
    """Who judged whether checks bear out their claims, and whether challenges dispute anything."""
    checks = [check for check in state.checks.values() if check.readable]
    if not state.settings.second_reader:
        return "It had no second reader: word patterns judged what checks showed." if checks else ""
    said = []
    if checks:
        names = {HUMAN: "ruled on by the moderator", HUB: "read by the hub"}
        readers = Counter(
            names.get(check.ruling.by, f"read by seat {check.ruling.by}") if check.ruling else "unread"
            for check in checks
        )
        said.append(f"It had {count_of(len(checks), 'check')} for a second reader ({_tally(readers)}).")
    if alike := [check.id for check in checks if same_model(state, check)]:
        said.append(f"Reader and author were the same model for {', '.join(alike)}.")
    if provisional := sum(challenge.ruling.by == PATTERNS for challenge in state.challenges.values()):
        said.append(
            f"No reader ruled on {count_of(provisional, 'challenge')}, where the provisional reading of "
            "English word patterns stands."
        )
    return " ".join(said)


def _moderation(recording: StoredRecording) -> str:
    state = recording.state
    if state.start.imported_from:
        return ""
    deciders = Counter(escalation.decided_by for escalation in state.escalations.values())
    changes = [
        f"{name} to {json.dumps(value, ensure_ascii=False)} at event {logged.seq}"
        for logged in recording.history.log
        if isinstance(logged.event, SettingsChanged)
        for name, value in logged.event.changes.items()
    ]
    authors = Counter(note.by for note in state.notes.values())
    return (
        f"The moderator sent {count_of(authors['human'], 'note')} and decided "
        f"{count_of(deciders['human'], 'escalation')}"
        + (f"; a policy set beforehand decided {deciders['policy']}." if deciders["policy"] else ".")
        + (f" The convening agent sent {count_of(authors['agent'], 'note')}." if authors["agent"] else "")
        + (f" Settings changed on the way: {', '.join(changes)}." if changes else "")
    )


def _gauge(state: State) -> str:
    if not state.readings:
        return ""
    embedder = state.settings.embedder
    measures = {reading.distance_by for reading in state.readings if reading.distances} or {"words"}
    by = [f"embeddings from {embedder.model}" if embedder and m != "words" else m for m in sorted(measures)]
    return (
        f"The CCH follows version {state.health.formula} of naysay's formula, over a window of "
        f"{state.settings.window} exchanges, with distances by {' and at times by '.join(by)}."
    )
