"""Storing the parsed sections of a seat's reply, and listing those that it lacks."""

import re

from naysay.protocols.kit import State, Step, Turn
from naysay.protocols.octagon.commitments import artifact_of
from naysay.protocols.octagon.facts import ARTIFACTS, BALLOTS, REGISTRATIONS
from naysay.protocols.octagon.parsing.artifact import Artifact, read_artifact
from naysay.protocols.octagon.parsing.ballot import Candidate, CrossBallot, read_ballot
from naysay.protocols.octagon.parsing.lines import lines_of
from naysay.protocols.octagon.parsing.registration import Registration, read_registration
from naysay.protocols.octagon.parsing.sections import Headers
from naysay.protocols.octagon.rounds import AGAIN, CONSENSUS, seat_names
from naysay.session.events import QuestionChanged


def store_sections(step: Step, turn: Turn) -> None:
    """Parse a reply and store its sections. A second reply, asked for missing parts, adds to the first."""
    state, seat, again = step.state, turn.seat, turn.about == AGAIN
    if turn.phase == "registration":
        first = REGISTRATIONS.get(state, seat) or Registration()
        REGISTRATIONS.put(step, first.updated_with(read_registration(turn.text)), seat)
    elif turn.phase in ("round3", CONSENSUS):
        key = seat if turn.phase == "round3" else CONSENSUS
        draft = (ARTIFACTS.get(state, key) if again else None) or Artifact()
        ARTIFACTS.put(step, draft.updated_with(read_artifact(turn.text)), key)
    elif turn.phase == "cross":
        ballot = BALLOTS.get(state, seat) or CrossBallot()
        BALLOTS.put(step, ballot.updated_with(read_ballot(turn.text, seat, candidates(state))), seat)
    _record_answers(step, turn)


def gaps(state: State, phase: str, seat: str) -> list[str]:
    parts = {
        "registration": REGISTRATIONS.get(state, seat),
        "round3": artifact_of(state, seat),
        "cross": BALLOTS.get(state, seat),
        CONSENSUS: artifact_of(state, CONSENSUS),
    }.get(phase)
    return parts.gaps if parts else []


def candidates(state: State) -> dict[str, Candidate]:
    artifacts = ARTIFACTS.all(state)
    return {
        letter: Candidate(name, artifacts[letter].filename)
        for letter, name in seat_names(state).items()
        if letter in artifacts
    }


def _record_answers(step: Step, turn: Turn) -> None:
    if ids := [id for id in turn.shown if id in step.state.questions]:
        headers = Headers({id: rf"answer to {re.escape(id)}" for id in ids})
        for id, answer in headers.read(lines_of(turn.text)).items():
            waiting = step.state.questions[id].status == "asked"
            step.emit(
                QuestionChanged(id=id, by=turn.seat, status="answered" if waiting else None, reply=answer)
            )
