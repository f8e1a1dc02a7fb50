"""Derive a panel session's catalogue entries. Each entry points to the turn that caused it."""

import hashlib
from collections.abc import Iterator
from typing import NamedTuple

from naysay.protocols.kit import State, Step, Turn
from naysay.protocols.panel.answer_format import same_result
from naysay.protocols.panel.facts import BALLOTS, PILOT, VERSIONS, current, standing_ballot
from naysay.protocols.panel.records import Bid
from naysay.protocols.panel.versions import required_form
from naysay.session.values import HUB, Origin
from naysay.store.catalogue import CatalogueEntry, Kind
from naysay.text import one_line

# These outcomes come from the connection or the human, so they are not held against the model.
_NOT_THE_MODELS_FAULT = (None, "failed", "stopped", "incomplete")


class _Failure(NamedTuple):
    kind: Kind
    turn: str | None
    text: str = ""
    # Tells apart several of one kind on one turn.
    by: str = ""
    origin: Origin = "organic"


def entries_of(state: State, wrong: str | None) -> list[CatalogueEntry]:
    """Return the session's entries. `wrong` is the note given if its answer was marked wrong."""
    findings = [
        *_sittings(state),
        *_challenges(state),
        *_rewrites(state),
        *_failed_checks_and_lost_votes(state),
    ]
    if wrong is None and (run := PILOT.get(state)) and run.correct is False:
        wrong = f"By the pilot's key: {run.detail}"
    if wrong is not None:
        findings += _wrong_answer(state, wrong)
    return [_entry(state, found, state.turns[found.turn]) for found in findings if found.turn]


def _sittings(state: State) -> Iterator[_Failure]:
    heard = [
        turn
        for turn in state.turns.values()
        if turn.seat != HUB and turn.outcome not in _NOT_THE_MODELS_FAULT
    ]
    for turn in {(turn.seat, turn.model, _served(state, turn)): turn for turn in reversed(heard)}.values():
        yield _Failure("sat", turn.id)
    for turn in heard:
        if turn.outcome == "refused":
            yield _Failure("declined", turn.id, f"It refused to {turn.phase}.")
        elif turn.phase == "bid" and turn.ok and not Step.record(turn, Bid).parts:
            yield _Failure("declined", turn.id, "It bid for no part.")


def _challenges(state: State) -> Iterator[_Failure]:
    for challenge in state.challenges.values():
        if challenge.substantive and (claim := state.claims.get(challenge.target)):
            yield _Failure("challenged", claim.turn, challenge.problem, challenge.id, challenge.origin)
            if challenge.status == "rebutted":
                text = f"{challenge.id} was rejected: {challenge.answer}".strip(": ")
                yield _Failure("overruled", challenge.turn, text, challenge.id, challenge.origin)


def _rewrites(state: State) -> Iterator[_Failure]:
    versions = VERSIONS.all(state)
    for version in versions.values():
        if version.refused:
            yield _Failure("overruled", version.turn, f"Its revision was refused: {version.refused}.")
        elif before := versions.get(version.follows or ""):
            changed = not same_result(before.text, version.text, required_form(state))
            if version.accepted or version.how == "corrected" or (changed and version.why):
                yield _Failure("corrected", before.turn, version.why, version.id)


def _failed_checks_and_lost_votes(state: State) -> Iterator[_Failure]:
    for check in state.checks.values():
        if check.outcome == "failed" and check.result and check.claim:
            yield _Failure("failed_check", state.claims[check.claim].turn, check.result.detail, check.id)
    for ballot in BALLOTS.all(state).values():
        for vote in ballot.votes:
            if ballot.agreed and vote.stance == "not ready":
                yield _Failure("overruled", vote.turn, f"It was outvoted. {vote.objection}")


def _wrong_answer(state: State, note: str) -> Iterator[_Failure]:
    """Yield a failure for the author of a wrong answer, and for each other seat that voted it ready."""
    version, ballot = current(state), standing_ballot(state)
    if version:
        yield _Failure("wrong", version.turn, f"It wrote the answer. {note}")
        for vote in ballot.votes if ballot else ():
            if vote.stance == "ready" and vote.seat != version.author:
                yield _Failure("wrong", vote.turn, f"It voted the answer ready. {note}")


def _entry(state: State, found: _Failure, turn: Turn) -> CatalogueEntry:
    served = _served(state, turn)
    # An import is filed under its file's time, which differs from copy to copy.
    when = PILOT.get(state) or state.started_at
    sitting = _hash(when, state.start.seed, state.question, turn.seat, turn.model, served)
    return CatalogueEntry(
        id=_hash(sitting, found.kind, found.by, turn.id, turn.text, turn.record),
        sitting=sitting,
        kind=found.kind,
        model=turn.model,
        served=served,
        tags=state.start.tags,
        origin=found.origin,
        session=state.id,
        seat=turn.seat,
        turn=turn.id,
        seq=turn.seq,
        at=turn.at,
        text=one_line(found.text, 400),
    )


def _served(state: State, turn: Turn) -> str:
    """Return the model version that the server reported for this turn, or else for the seat's other turns."""
    own = [state.calls[id] for id in reversed(turn.calls)]
    for calls in (own, state.calls.values()):
        for call in calls:
            if (call.seat, call.model) == (turn.seat, turn.model) and call.reply and call.reply.served:
                return call.reply.served
    return ""


def _hash(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]
