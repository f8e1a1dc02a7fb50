"""What events do to claims, challenges, checks, forks and the hub queue."""

from dataclasses import replace
from typing import Any

from naysay.session import events as e
from naysay.session.roles import HUMAN_ROLE
from naysay.session.state.fates import add_correction, reassess
from naysay.session.state.items import Ambiguity, Challenge, ChallengeRuling, Check, Claim, Flag, Question
from naysay.session.state.rules import Rules, without
from naysay.session.state.state import State
from naysay.session.values import HUMAN, Verdict

RULES = rule = Rules()


def _link(state: State, turn_id: str | None, name: str, item: object) -> None:
    """List an item on the turn that brought it."""
    if turn_id:
        turn = state.turns[turn_id]
        change: dict[str, Any] = {name: (*getattr(turn, name), item)}
        state.turns[turn_id] = replace(turn, **change)


@rule
def _claim_made(state: State, event: e.ClaimMade) -> None:
    verdict: Verdict | None = "untested" if event.seat == HUMAN else None
    state.claims[event.id] = Claim(**vars(event), seq=state.seq, exchange=state.exchange, verdict=verdict)
    _link(state, event.turn, "claims", event.id)
    if event.seat == HUMAN:
        state.human_claim_ids += (event.id,)


@rule
def _claim_revised(state: State, event: e.ClaimRevised) -> None:
    claim = state.claims[event.id]
    if event.wording:
        # The human can put the original words back.
        wording = None if (event.by, event.wording) == (HUMAN, claim.text) else event.wording
        claim = replace(claim, wording=wording, revised_seq=state.seq, ruled=None, source=None)
        claim = replace(claim, reworded_by=(*claim.reworded_by, event.by), rewording_rulings=())
    else:
        claim = replace(claim, withdrawn=True)
    reassess(state, claim, event.by)


@rule
def _rewording_ruled(state: State, event: e.RewordingRuled) -> None:
    claim = state.claims[event.id]
    _link(state, event.turn, "rulings", event)
    reassess(state, replace(claim, rewording_rulings=(*claim.rewording_rulings, event)), event.by)


@rule
def _claim_verified(state: State, event: e.ClaimVerified) -> None:
    reassess(state, replace(state.claims[event.id], source=event.source), HUMAN)


@rule
def _claim_ruled(state: State, event: e.ClaimRuled) -> None:
    reassess(state, replace(state.claims[event.id], ruled=event.fate, ruled_by=event.by), event.by)


@rule
def _challenge_made(state: State, event: e.ChallengeMade) -> None:
    role = state.turns[event.turn].role if event.turn else HUMAN_ROLE
    challenge = Challenge(**vars(event), seq=state.seq, exchange=state.exchange, role=role)
    state.challenges[event.id] = challenge
    _link(state, event.turn, "challenges", event.id)
    if challenge.counts:
        state.challenged_at = state.exchange
    if claim := state.claims.get(event.target):
        reassess(state, replace(claim, challenges=(*claim.challenges, event.id)), event.seat)


@rule
def _challenge_ruled(state: State, event: e.ChallengeRuled) -> None:
    challenge = state.challenges[event.id]
    ruling = ChallengeRuling(event.by, event.substantive, event.reason)
    state.challenges[event.id] = replace(challenge, rulings=(*challenge.rulings, ruling))
    state.challenged_at = next((c.exchange for c in state.challenges.newest_first() if c.counts), 0)
    if claim := state.claims.get(challenge.target):
        reassess(state, claim, event.by)


@rule
def _challenge_answered(state: State, event: e.ChallengeAnswered) -> None:
    challenge = state.challenges[event.id]
    by = event.by if event.text else challenge.answered_by or event.by
    state.challenges[event.id] = replace(
        challenge, status=event.status, answer=event.text or challenge.answer, answered_by=by
    )
    if claim := state.claims.get(challenge.target):
        if event.status == "withdrawn" and claim.fate != "refuted":
            by = claim.seat if challenge.status == "rebutted" else event.by
            add_correction(state, claim, "challenge withdrawn", "refutation", by, challenge.exchange)
        reassess(state, claim, event.by)


@rule
def _fork_raised(state: State, event: e.ForkRaised) -> None:
    state.forks[event.id] = Ambiguity(**vars(event))
    _link(state, event.turn, "forks", event.id)


@rule
def _fork_answered(state: State, event: e.ForkAnswered) -> None:
    fork = state.forks[event.id]
    fork = replace(fork, taken=(*fork.taken, (event.by, event.chosen)))
    if event.settles:
        fork = replace(fork, settled=event.chosen)
    elif fork.disputed_at is None and event.by != fork.seat and event.chosen != fork.chosen:
        fork = replace(fork, disputed_at=state.exchange)
    state.forks[event.id] = fork


@rule
def _flag_raised(state: State, event: e.FlagRaised) -> None:
    state.flags[event.id] = Flag(**vars(event), seq=state.seq, exchange=state.exchange)
    _link(state, event.turn, "flags", event.id)


@rule
def _check_requested(state: State, event: e.CheckRequested) -> None:
    state.checks[event.id] = Check(**vars(event), seq=state.seq)
    state.open_checks += (event.id,)
    _link(state, event.turn, "checks", event.id)
    if event.claim:
        claim = state.claims[event.claim]
        state.claims[claim.id] = replace(claim, checks=(*claim.checks, event.id))


@rule
def _check_approved(state: State, event: e.CheckApproved) -> None:
    state.checks[event.id] = replace(state.checks[event.id], approved=True)


@rule
def _check_ended(state: State, event: e.CheckEnded) -> None:
    check = state.checks[event.id] = replace(state.checks[event.id], result=event.result)
    state.open_checks = without(state.open_checks, event.id)
    state.unread += (event.id,)
    if check.claim:
        reassess(state, state.claims[check.claim], check.by)


@rule
def _check_ruled(state: State, event: e.CheckRuled) -> None:
    check = state.checks[event.id]
    state.checks[event.id] = replace(check, rulings=(*check.rulings, event))
    _link(state, event.turn, "rulings", event)
    if check.claim:
        reassess(state, state.claims[check.claim], event.by)


@rule
def _check_struck(state: State, event: e.CheckStruck) -> None:
    check = state.checks[event.id] = replace(state.checks[event.id], struck=event.reason)
    if check.claim:
        reassess(state, state.claims[check.claim], HUMAN)


@rule
def _hub_budget_set(state: State, event: e.HubBudgetSet) -> None:
    state.hub_limit, state.hub_used = event.limit, event.used


@rule
def _question_queued(state: State, event: e.QuestionQueued) -> None:
    state.questions[event.id] = Question(**vars(event), seq=state.seq)
    state.queue += (event.id,)
    state.hub_used += event.budgeted
    _link(state, event.turn, "questions", event.id)


@rule
def _question_changed(state: State, event: e.QuestionChanged) -> None:
    question = state.questions[event.id]
    state.questions[event.id] = replace(
        question,
        status=event.status or question.status,
        text=event.text or question.text,
        to=event.to or question.to,
        replies=(*question.replies, (event.by, event.reply)) if event.reply else question.replies,
    )


@rule
def _queue_reordered(state: State, event: e.QueueReordered) -> None:
    state.queue = event.ids
