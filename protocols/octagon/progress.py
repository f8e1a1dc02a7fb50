"""Where an Octagon stands: the barrier's progress, and what the seats may see."""

from naysay.documents.model import Document, Heading, Paragraph
from naysay.protocols.kit import State
from naysay.protocols.octagon import position_labels
from naysay.protocols.octagon.facts import positions
from naysay.protocols.octagon.reply_sections import gaps
from naysay.protocols.octagon.rounds import AGAIN, CONSENSUS, PHASES, ROUNDS, answered, asked, replies
from naysay.text import count_of

MARKS = "✓ answered, ! lacks a part, … awaited, ✗ no reply"
_SPACED_SEATS = 9


def status(state: State) -> str:
    phase = state.phase
    if state.over:
        total, reached = len(state.roster), [each for each in PHASES if answered(state, each)]
        last = (
            f"{len(answered(state, reached[-1]))} of {total} answered {reached[-1]}"
            if reached
            else "no reply"
        )
        found = count_of(len(positions(state)), "position") if positions(state) else "not coded"
        return f"{last} · {found}"
    if phase in ROUNDS:
        open_ = [turn for turn in asked(state, phase) if turn.outcome is None]
        verb = "asking again" if any(turn.about == AGAIN for turn in open_) else "waiting for"
        waiting = f" · {verb} {''.join(turn.seat for turn in open_)}" if open_ else ""
        count = f"{len(answered(state, phase))} of {len(state.roster)} in"
        return f"{ROUNDS[phase].title} · {count}{waiting} · seats see {ROUNDS[phase].sees}"
    if phase == position_labels.PHASE:
        total = sum(len(replies(state, each)) for each in PHASES)
        return f"the hub has coded {total - len(position_labels.uncoded(state))} of {total} replies"
    if phase == CONSENSUS:
        return "drafting the consensus artifact"
    stage = "the hub drafts" if state.busy else "no seat sees it until you approve"
    return f"synthesis of round {state.round} · {stage}"


def board(state: State) -> Document:
    letters = [seat.letter for seat in state.roster]
    rows = {"": letters} | {
        "reg" if phase == "registration" else phase: [mark(state, phase, letter) for letter in letters]
        for phase in PHASES
    }
    # Spaces that a paragraph keeps.
    gap = "\xa0" if len(letters) <= _SPACED_SEATS else ""
    grid = "\n".join(name.ljust(7, "\xa0") + gap.join(marks) for name, marks in rows.items())
    lines: Document = [Heading("Barrier"), Paragraph(grid)]
    if state.phase in ROUNDS and not state.over:
        lines.append(Paragraph(f"Seats see {ROUNDS[state.phase].sees}."))
    return lines


def mark(state: State, phase: str, seat: str) -> str:
    turns = asked(state, phase, seat)
    if any(turn.outcome is None for turn in turns):
        return "…"
    if any(turn.ok for turn in turns):
        return "!" if gaps(state, phase, seat) else "✓"
    return "✗" if turns else "·"
