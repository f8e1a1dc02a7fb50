"""What events do to positions and to the seats' holdings."""

from dataclasses import replace

from naysay.session import events as e
from naysay.session.state.items import Check, Holding, OwnAnswer, StatedPosition
from naysay.session.state.rules import Rules, without
from naysay.session.state.state import State
from naysay.session.values import Grounds

RULES = rule = Rules()

# After one of these, what a seat cited may count for more or for less.
CHANGE_GROUNDS = frozenset({e.ChallengeRuled, e.CheckEnded, e.CheckRuled, e.CheckStruck})


@rule
def _position_stated(state: State, event: e.PositionStated) -> None:
    state.positions[event.id] = StatedPosition(**vars(event))


@rule
def _position_taken(state: State, event: e.PositionTaken) -> None:
    turn = state.turns[event.turn]
    state.holdings[turn.id] = Holding(
        **vars(event),
        seat=turn.seat,
        seq=state.seq,
        exchange=turn.exchange or 0,
        stated=state.positions[event.position].id,
    )
    refresh(state)


@rule
def _positions_grouped(state: State, event: e.PositionsGrouped) -> None:
    into = {id: state.positions[group[0]].id for group in event.groups for id in group}
    merged = [id for id, kept in into.items() if id != kept]
    for id, position in list(state.positions.items()):
        if (current := position.merged_into or id) in merged:
            position = replace(position, merged_into=into[current], merged_by=event.by, may_equal=())
        settled = into if id in into else merged
        state.positions[id] = replace(position, may_equal=without(position.may_equal, *settled))
    for id, holding in list(state.holdings.items()):
        if holding.position in merged:
            state.holdings[id] = replace(holding, position=into[holding.position])
    refresh(state)


@rule
def _position_split(state: State, event: e.PositionSplit) -> None:
    state.positions[event.id] = StatedPosition(id=event.id, text=event.text)
    for turn in event.turns:
        state.holdings[turn] = replace(state.holdings[turn], position=event.id, stated=event.id)
    refresh(state)


@rule
def _own_answer_noted(state: State, event: e.OwnAnswerNoted) -> None:
    spoken = any(turn.text for turn in state.turns.values()) or any(s.text for s in state.streams.values())
    state.own_answer = OwnAnswer(event.text, first=not spoken)


def refresh(state: State) -> None:
    """Work out again what each holding followed, and the grounds for it."""
    last: dict[str, str] = {}
    for id, holding in list(state.holdings.items()):
        previous, grounds = last.get(holding.seat), _grounds(state, holding.moved_by)
        if (previous, grounds) != (holding.previous, holding.grounds):
            state.holdings[id] = replace(holding, previous=previous, grounds=grounds)
        last[holding.seat] = holding.position


def _grounds(state: State, cited: tuple[str, ...]) -> Grounds:
    if any(_upheld(state, check) for id in cited for check in _checks_of(state, id)):
        return "evidence"
    argued = any(state.challenges[id].substantive for id in cited if id in state.challenges)
    return "argument" if argued else "none"


def _checks_of(state: State, id: str) -> list[Check]:
    """A reader rules on a run when a record cites it as a claim's check."""
    if id in state.tool_calls:
        return [check for check in state.checks.values() if check.run == id]
    return [state.checks[id]] if id in state.checks else []


def _upheld(state: State, check: Check) -> bool:
    """With `second_reader` off, the patterns stand in for a reader unless the human has ruled."""
    if state.settings.second_reader or check.ruling:
        return check.upheld
    return check.outcome in ("passed", "failed") and bool(check.result and check.result.decisive)
