"""Describe where the panel disagrees, and the views that its answer left out."""

import re
from collections.abc import Iterator
from typing import NamedTuple, get_args

from naysay.answers.final_marker import final_of
from naysay.health.challenge_gate import near_copy
from naysay.protocols.kit import State
from naysay.protocols.panel import answer_checks
from naysay.protocols.panel.answer_format import same_result
from naysay.protocols.panel.assignments import turns_in
from naysay.protocols.panel.facts import PARTS, VERSIONS, VoteStance, adopted, current, standing_ballot
from naysay.protocols.panel.gates import UNSETTLED, gates
from naysay.session.values import HUB, Position
from naysay.text import one_line, sentences, words

_SHOWN_CHARS = 240
_SENTENCES_COMPARED = 200
_FENCED = re.compile(r"```.*?(```|\Z)", re.DOTALL)


class LostPosition(NamedTuple):
    seat: str
    text: str
    how: str
    turn: str


def dispute(state: State, with_objections: bool = True) -> str | None:
    """Explain each gate that the answer fails. Return None if it passes all."""
    found, ballot, said = gates(state), standing_ballot(state), []
    if not current(state):
        return "The session ended before there was an answer."
    if ballot and ballot.quorum and not ballot.agreed:
        sides = [(ballot.seats(stance), stance) for stance in get_args(VoteStance)]
        split = "; ".join(f"{', '.join(seats)} {stance}" for seats, stance in sides if seats)
        said.append(f"No agreement after round {ballot.round}: {split}.")
        said += [
            f"{vote.seat} objects: “{one_line(vote.objection, _SHOWN_CHARS)}”"
            for vote in ballot.objections
            if with_objections
        ]
    elif not found.agreed.holds:
        said.append(f"No agreement: {found.agreed.reads}.")
    if found.hub_clear.holds is False:
        said.append(f"The hub has not cleared it: {found.hub_clear.reads}.")
    if not found.checks_ok.holds:
        said.append(f"Checks: {found.checks_ok.reads}.")
    return " ".join(said) or None


def positions(state: State, in_escalation: bool = False) -> list[Position]:
    """List what blocks the answer: open questions, with the votes for an escalation or else the checks."""
    ballot = standing_ballot(state)
    votes = [
        Position(vote.seat, f"{vote.stance}: {vote.objection}".strip(": "))
        for vote in (ballot.votes if ballot else ())
    ]
    questions = [
        Position(
            q.asker,
            one_line(f"{q.id}: {q.text}", _SHOWN_CHARS),
            one_line(q.replies[-1][1] if q.replies else ""),
        )
        for q in state.questions.values()
        if q.status in UNSETTLED and HUB in state.seats
    ]
    checks = [
        Position(check.by, f"{check.id} {check.outcome.replace('_', ' ')}", check.result.detail)
        for check in answer_checks.standing(state)
        if check.result and check.outcome != "passed"
    ]
    return [*votes, *questions] if in_escalation else [*questions, *checks]


def lost_positions(state: State) -> list[LostPosition]:
    """List the views that the answer dropped. They matter for open questions even when all vote ready."""
    version = current(state)
    found = {lost.text: lost for lost in _lost(state, version.text)} if version else {}
    return [lost._replace(text=one_line(lost.text, _SHOWN_CHARS)) for lost in found.values()]


def _lost(state: State, answer: str) -> Iterator[LostPosition]:
    kept = {part.kept for part in PARTS.all(state).values()}
    for turn in turns_in(state, "draft"):
        if turn.ok and turn.about and turn.id not in kept and (gist := _other_view(turn.text, answer)):
            yield LostPosition(turn.seat, gist, f"a draft of {turn.about} that was passed over", turn.id)
    for version in adopted(state)[:-1]:
        for text in _dropped(version.text, answer):
            yield LostPosition(
                version.author, text, f"in {version.id}, and dropped in revision", version.turn
            )
    for version in VERSIONS.all(state).values():
        if version.refused and (gist := _other_view(version.text, answer)):
            yield LostPosition(
                version.author, gist, f"{version.id}, refused: {version.refused}", version.turn
            )
    for challenge in state.challenges.values():
        if challenge.substantive and challenge.status != "accepted":
            fate = "rejected" if challenge.status == "rebutted" else "never met"
            yield LostPosition(
                challenge.seat, challenge.problem, f"challenge {challenge.id}, {fate}", challenge.turn or ""
            )


def _other_view(text: str, answer: str) -> str:
    """Return the text's result if it differs, or else its sentences that the answer lacks."""
    if final_of(text) and final_of(answer):
        return "" if same_result(text, answer, "final") else f"FINAL: {final_of(text)}"
    return " ".join(_dropped(text, answer))


def _dropped(text: str, answer: str) -> list[str]:
    left = _sentences(answer)
    gone = [
        sentence
        for sentence in _sentences(text)
        if len(words(sentence)) > 3
        and not final_of(sentence)
        and not any(near_copy(sentence, other) for other in left)
    ]
    changed = final_of(text) and not same_result(text, answer, "final")
    return [f"FINAL: {final_of(text)}", *gone] if changed else gone


def _sentences(text: str) -> list[str]:
    return sentences(_FENCED.sub("", text))[:_SENTENCES_COMPARED]
