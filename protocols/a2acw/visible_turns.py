"""The recent turns, claims, challenges and forks that a seat is shown.

Each looks back a fixed way, so a step costs the same however long the session is.
"""

from collections.abc import Iterator
from itertools import islice, takewhile
from typing import TypeVar

from naysay.protocols.a2acw.roles import PRIMARY
from naysay.protocols.a2acw.settings import settings
from naysay.protocols.kit import Earlier, State, Turn, window
from naysay.protocols.kit.prompt import FEWEST_AFTER_DROP
from naysay.session.state import Ambiguity, Challenge, Claim, Question
from naysay.session.state.fates import refuting_checks
from naysay.session.state.state import Items
from naysay.session.values import HUMAN

T = TypeVar("T")

_LOOK_BACK = 100
_QUESTIONS_A_TURN = 3


def is_small(state: State, seat: str) -> bool:
    return window.is_small(state.seats[seat].spec)


def recent(items: Items[T]) -> Iterator[T]:
    return islice(items.newest_first(), _LOOK_BACK)


def this_round(state: State, phase: str) -> list[Turn]:
    turns = takewhile(lambda turn: turn.round == state.round, state.turns.newest_first())
    return [turn for turn in turns if turn.phase == phase][::-1]


def earlier(state: State) -> list[Earlier]:
    """At most `recall_turns` turns. Old ones go two thirds at a time, so that prompts grow by appending."""
    most = settings(state).recall_turns
    spoken = (
        turn for turn in state.turns.newest_first() if turn.ok and turn.text and turn.phase != "grouping"
    )
    turns = list(islice(spoken, most))[::-1]
    fewest = max(most // 3, FEWEST_AFTER_DROP)
    if len(turns) == most > fewest:
        # The first turn shown is the next whose number starts a block: T1, T33, T65 and so on.
        block = most - fewest
        start = -(-(_number(turns[0]) - 1) // block) * block + 1
        turns = [turn for turn in turns if _number(turn) >= start]
    return [
        Earlier(t.id, f"seat {t.seat}, {'answering alone' if t.blind else t.role}", t.text) for t in turns
    ]


def _number(turn: Turn) -> int:
    return int(turn.id.removeprefix("T"))


def claims(state: State, most: int) -> list[Claim]:
    """The latest live claims, and the human's."""
    latest = islice((claim for claim in recent(state.claims) if claim.live), most)
    shown = {claim.id: claim for claim in (*state.human_claims, *latest) if claim.live}
    return sorted(shown.values(), key=lambda claim: claim.seq)


def defends(seat: str, role: str, claim: Claim) -> bool:
    return claim.seat == seat or (claim.seat == HUMAN and role == PRIMARY)


def can_be_narrowed(state: State, claim: Claim) -> bool:
    """New words undo neither a failed check nor a ruling. What is left of such a claim is a new one."""
    return claim.fate != "refuted" or not (claim.ruled or refuting_checks(state, claim))


def to_answer(state: State, seat: str, role: str) -> list[Challenge]:
    return [
        challenge
        for challenge in standing(state)
        if challenge.status == "open"
        and challenge.seat != seat
        and defends(seat, role, state.claims[challenge.target])
    ]


def standing(state: State) -> list[Challenge]:
    """The latest substantive challenge of each recent dispute over a live claim, oldest first."""
    latest: dict[str, Challenge] = {}
    for challenge in recent(state.challenges):
        if challenge.substantive and (claim := state.claims.get(challenge.target)) and not claim.given_up:
            latest.setdefault(challenge.presses or challenge.id, challenge)
    return list(latest.values())[::-1]


def open_forks(state: State) -> list[Ambiguity]:
    return [fork for fork in islice(state.forks.newest_first(), 4) if fork.settled is None][::-1]


def settled_forks(state: State) -> list[Ambiguity]:
    """Recent ones that were in dispute, so that the seats keep to what was settled."""
    return [fork for fork in recent(state.forks) if fork.settled and fork.disputed_at is not None][:4][::-1]


def questions_for(state: State, seat: str, role: str) -> list[Question]:
    """The PRIMARY takes those that no seat can. The human's go first, then the queue's order holds."""
    active = state.active
    mine = [
        q
        for q in state.queued
        if q.to == seat or (q.to not in active and role == PRIMARY and q.asker != seat)
    ]
    return sorted(mine, key=lambda question: question.asker != HUMAN)[:_QUESTIONS_A_TURN]


def answered(state: State) -> list[Question]:
    return [question for question in recent(state.questions) if question.status == "answered"][:6][::-1]
