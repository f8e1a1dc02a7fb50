"""Keeping the argument's events in order, since the items hold only how each thing now stands."""

from dataclasses import replace

from naysay.session import events as e
from naysay.session.state.items import Development
from naysay.session.state.state import State

_OF_CLAIMS = (e.ClaimMade, e.ClaimRevised, e.RewordingRuled, e.ClaimVerified, e.ClaimRuled)
_OF_CHALLENGES = (e.ChallengeMade, e.ChallengeRuled, e.ChallengeAnswered)
_OF_CHECKS = (e.CheckEnded, e.CheckRuled, e.CheckStruck)
_OTHERS = (e.QuestionQueued, e.QuestionChanged, e.TurnEnded, e.HealthMeasured)
KEPT = frozenset((*_OF_CLAIMS, *_OF_CHALLENGES, *_OF_CHECKS, *_OTHERS))


def keep(state: State, event: e.Event) -> None:
    """Add an event that has just been applied, and list a reply on the turn that gave it."""
    claim, turn = None, getattr(event, "turn", None)
    if isinstance(event, _OF_CLAIMS):
        claim = state.claims[event.id]
    elif isinstance(event, _OF_CHALLENGES):
        claim = state.claims.get(state.challenges[event.id].target)
    elif isinstance(event, _OF_CHECKS):
        check = state.checks[event.id]
        # An audit's check names its claim in `about`.
        claim = state.claims.get(check.claim or check.about.partition(":")[2])

    if isinstance(event, e.CheckEnded):
        turn = state.checks[event.id].turn
    elif isinstance(event, e.ChallengeRuled) or (isinstance(event, e.QuestionChanged) and event.reply):
        turn = _turn_being_read(state, event.by)
    replies = (e.ChallengeAnswered, e.ClaimRevised, e.ChallengeRuled, e.QuestionChanged)
    if isinstance(event, replies) and turn and turn in state.turns:
        state.turns[turn] = replace(state.turns[turn], replies=(*state.turns[turn].replies, event))
    state.developments.append(Development(state.seq, state.at, event, turn, claim))


def _turn_being_read(state: State, seat: str) -> str | None:
    """The turn behind an event that names only its seat. None if the seat was asked twice in that step."""
    ended = [turn.id for turn in state.last_asked if turn.seat == seat and turn.outcome]
    return ended[0] if len(ended) == 1 else None
