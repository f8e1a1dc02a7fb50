"""Every turn in the order it was asked for, with the moderator's notes and decisions between them."""

from naysay.analysis.reports import runs
from naysay.analysis.reports.findings import decision
from naysay.documents.model import Document, Heading, Paragraph, Prose
from naysay.session.state import State, Turn
from naysay.session.state.claim_account import ruling_label
from naysay.text import one_line


def section(state: State) -> Document:
    blocks = [block for _, blocks in entries(state) for block in blocks]
    return [Heading("Transcript"), *blocks] if blocks else []


def entries(state: State, after: int = 0) -> list[tuple[int, Document]]:
    """Return (seq, blocks) for each turn, note and hard escalation after event `after`, in order."""
    entries = [(each.seq, turn(state, each)) for each in state.turns.values() if each.seq > after]
    for note in state.notes.values():
        author = "convening agent" if note.by == "agent" else "moderator"
        heading = f"The {author}'s note to {note.to or 'all seats'} · event {note.seq}"
        entries.append((note.seq, [Heading(heading, 4), Prose(note.text)]))
    for call in state.tool_calls.values():
        if not call.turn:
            heading = (
                f"The moderator's run, {'' if call.shared else 'not '}shown to the seats · event {call.seq}"
            )
            entries.append((call.seq, [Heading(heading, 4), *runs.in_full(call)]))
    for escalation in state.escalations.values():
        if escalation.hard:
            text = f"{escalation.title.rstrip('.')}. Decision: {decision(escalation)}."
            heading = f"Escalation: {escalation.trigger} · event {escalation.seq}"
            entries.append((escalation.seq, [Heading(heading, 4), Paragraph(text, strong=True)]))
    return sorted((entry for entry in entries if entry[0] > after), key=lambda entry: entry[0])


def turn(state: State, turn: Turn) -> Document:
    labels = [
        f"{turn.seat} ({turn.model})",
        turn.role,
        turn.phase if turn.phase.casefold().rstrip("s") != turn.role.casefold() else "",
        turn.origin if turn.origin != "organic" else "",
        f"exchange {turn.exchange}" if turn.exchange else "",
        f"{turn.id}, event {turn.seq}",
    ]
    blocks: Document = [Heading(" · ".join(filter(None, labels)), 4)]
    if not turn.ok:
        outcome = (turn.outcome or "unfinished").capitalize()
        cause = f": {turn.reason.rstrip('.')}" if turn.reason else ""
        blocks.append(Paragraph(f"{outcome}{cause}. Nothing in this turn counts.", strong=True))
    blocks += [block for id in turn.tool_calls for block in runs.in_full(state.tool_calls[id])]
    if text := state.streams[turn.id].text if turn.id in state.streams else turn.text:
        blocks.append(Prose(text))
    elif turn.record and not turn.rulings:
        blocks.append(Paragraph("; ".join(f"{key}: {value}" for key, value in turn.record.items() if value)))
    facts = [
        *(f"claim {id}" for id in turn.claims),
        *(f"challenge {id} to {one_line(state.challenges[id].target, 20)}" for id in turn.challenges),
        *(f"check {id} {state.checks[id].outcome}" for id in turn.checks),
        *(f"ruling: {ruling_label(ruling)}" for ruling in turn.rulings),
        *(f"ambiguity {id}" for id in turn.forks),
        *(f"flag: {state.flags[id].mode}" for id in turn.flags),
        *(f"question {id}" for id in turn.questions),
    ]
    if facts:
        blocks.append(Paragraph(f"Recorded: {', '.join(facts)}."))
    if turn.ignored:
        blocks.append(Paragraph(f"Ignored in its record: {', '.join(turn.ignored)}."))
    if turn.dropped:
        blocks.append(Paragraph(f"The seat was {turn.dropped_note}."))
    if turn.left_out:
        blocks.append(Paragraph(f"Left out of its prompt, for lack of room: {'; '.join(turn.left_out)}."))
    return blocks
