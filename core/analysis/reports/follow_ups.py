"""The questions that the moderator asked after the end, each with the seats' answers."""

from itertools import groupby

from naysay.documents.model import Document, Heading, Paragraph, Prose
from naysay.session.state import State


def section(state: State) -> Document:
    asked = [block for question in questions(state) for block in question]
    caveat = Paragraph("These were asked after the end. No answer here was challenged or checked.")
    return [Heading("Follow-up questions"), caveat, *asked] if asked else []


def questions(state: State) -> list[Document]:
    found = []
    for id, turns in groupby((t for t in state.turns.values() if t.follow_up), lambda turn: turn.about):
        blocks: Document = [Paragraph(state.notes[id].text, strong=True)]
        for turn in turns:
            blocks.append(Heading(f"{turn.seat} ({turn.model})", 4))
            blocks += [Prose(turn.text)] if turn.text else []
            if not turn.ok:
                cause = f"{turn.outcome}: {turn.reason.rstrip('.')}" if turn.outcome else "not answered yet"
                blocks.append(Paragraph(f"{cause[0].upper()}{cause[1:]}."))
        found.append(blocks)
    return found
