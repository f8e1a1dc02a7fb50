"""A question that the moderator puts to the seats after the session has ended.

It is logged as a note, and each answer as a turn that the protocol never reads. So the session stays
finished, and its result, claims and gauge stay as they were.
"""

from dataclasses import replace

from naysay.commands import AskFollowUp
from naysay.documents.markdown import to_markdown
from naysay.engine import interventions
from naysay.engine.arguments import find
from naysay.errors import UsageError
from naysay.protocols.kit import Earlier, Step, window
from naysay.protocols.kit.quoting import Traced
from naysay.session import events as e
from naysay.session.parts import Part
from naysay.session.state import Seat, State
from naysay.session.values import FOLLOW_UP, RESULT_REF
from naysay.text import without_middle

# The result gets about a quarter of a seat's room, at about four characters a token.
_RESULT_CHARS_A_TOKEN = 1


def ask(step: Step, command: AskFollowUp) -> None:
    state = step.state
    seats = seats_to_ask(state, command.to)
    # The moderator's own answer is never shown to a seat.
    result = to_markdown(step.protocol.report(replace(state, own_answer=None))).strip()
    earlier = {seat.letter: _earlier(state, seat.letter) for seat in seats}
    if command.budget_usd is not None:
        interventions.raise_budget(step, command.budget_usd)
    if state.paused:
        step.emit(e.PauseChanged(paused=False))
    interventions.add_note(step, command.text, command.to)
    note = next(state.notes.newest_first())
    for seat in seats:
        shown = without_middle(result, window.room(seat.spec) * _RESULT_CHARS_A_TOKEN)
        step.ask(
            seat.letter,
            "follow_up_question",
            role="SEAT" if seat in state.roster else None,
            phase=FOLLOW_UP,
            about=note.id,
            earlier=earlier[seat.letter],
            with_tools=False,
            note=note,
            result=Traced([Part("peer", shown, RESULT_REF)]),
        )


def seats_to_ask(state: State, to: str | None) -> list[Seat]:
    """The seat `to`, or every seat that can answer. Raises `UsageError` if no question can be asked now."""
    if not state.over:
        raise UsageError(f"Session {state.id} has not ended. Resume it, and put your question to its queue.")
    if not state.done:
        raise UsageError(f"Session {state.id} has yet to answer your last question. Resume it first.")
    if state.withheld:
        raise UsageError(f"Session {state.id} was exported without its {' and '.join(state.withheld)}.")
    seats = [find(state.seats, "seat", to)] if to else state.roster
    if able := [seat for seat in seats if seat.active]:
        return able
    causes = " ".join(f"Seat {seat.letter} sits out: {seat.benched or 'it has left.'}" for seat in seats)
    raise UsageError(f"No seat can answer. {causes}")


def _earlier(state: State, letter: str) -> list[Earlier]:
    """What was said in the session, and the answers to earlier follow-ups that this seat was asked too."""
    return [
        Earlier(
            turn.id,
            f"{'you' if turn.seat == letter else f'seat {turn.seat}'}, "
            f"{f'answering {turn.about}' if turn.follow_up else turn.phase}",
            turn.text,
        )
        for turn in state.turns.values()
        if turn.ok and turn.text and not (turn.follow_up and state.notes[turn.about].to not in (None, letter))
    ]
