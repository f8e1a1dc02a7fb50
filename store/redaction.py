"""A copy of a recording without its sources or the moderator's notes."""

import json
import re
from collections.abc import Collection
from typing import Any, Literal

from naysay.session import events as e
from naysay.session.events import Logged
from naysay.session.state import State
from naysay.store.codec import Stored, encode, to_json
from naysay.store.recording import StoredRecording, checked
from naysay.text import count_of

Withholdable = Literal["sources", "notes"]

GAP = "[withheld]"
QUOTE_WARNING = "Replies may still quote what was withheld: read them before you share this."

# Prompts quote material in these blocks, and never let a closing tag occur inside one.
_BLOCKS = {
    "sources": re.compile(r"(<source name=[^>]*>).*?(</source>|\Z)", re.DOTALL),
    "notes": re.compile(r"(<note [^>]*>).*?(</note>|\Z)", re.DOTALL),
}
# The question, and what the seats said, stay as they were.
_UNTOUCHED = (e.SessionStarted.KIND, e.TextStreamed.KIND, e.CallEnded.KIND, e.TurnEnded.KIND)
_SHORTEST_TRACED_NOTE = 16


def notes_of(state: State) -> list[str]:
    """The notes to seats, and those on decisions. A decision's note may also have gone to the seats."""
    sent = [note.text for note in state.notes.values()]
    return [*sent, *sorted({escalation.note for escalation in state.escalations.values()} - {"", *sent})]


def holdings(state: State, source_text: bool = True) -> str:
    """Which sources and notes an export holds. A report has no `source_text`: it only names them."""
    sources = f"{count_of(len(state.sources), 'source')} ({', '.join(state.sources)})"
    notes = f"{count_of(len(notes_of(state)), 'note')} by the moderator"
    if not state.sources:
        sources = "holds no sources"
    elif "sources" in state.withheld:
        sources = f"withholds {sources}"
    else:
        sources = f"holds {sources}" if source_text else f"names {sources} without the text,"
    if not notes_of(state):
        notes = "holds no notes"
    else:
        notes = f"{'withholds' if 'notes' in state.withheld else 'holds'} {notes}"
    return f"This export {sources} and {notes}." + (f" {QUOTE_WARNING}" if state.withheld else "")


def withhold(recording: StoredRecording, what: Collection[Withholdable]) -> StoredRecording:
    state = recording.state
    new = [kind for kind in sorted(set(what)) if kind not in state.withheld]
    if not new:
        return recording
    censor = _Censor(new, notes_of(state) if "notes" in new else [])
    stored = [censor.event(event) for event in recording.stored]
    seq, at = stored[-1].seq, stored[-1].at
    stored += [encode(Logged(seq + n, seq + 1, at, e.Withheld(what=kind))) for n, kind in enumerate(new, 1)]
    copy = checked(recording.id, stored, recording.annotations)
    copy.state.status = state.status
    return copy


class _Censor:
    def __init__(self, what: Collection[Withholdable], notes: Collection[str]) -> None:
        self._what = what
        self._notes = sorted(notes, key=len, reverse=True)

    def event(self, stored: Stored) -> Stored:
        if stored.kind in _UNTOUCHED:
            return stored
        original = json.loads(stored.data)
        data = self._value(original)
        if "sources" in self._what and stored.kind == e.SourceAttached.KIND:
            data["source"] |= {"text": GAP, "digest": "", "pages": [], "notes": [], "withheld": True}
        elif "sources" in self._what and stored.kind == e.CheckEnded.KIND and data["result"].get("output"):
            # Code may print the data.
            data["result"]["output"] = GAP
        elif "notes" in self._what and stored.kind == e.NoteAdded.KIND:
            data["text"] = GAP
        return stored if data == original else stored._replace(data=to_json(data))

    def _value(self, value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {name: self._value(part, name) for name, part in value.items()}
        if isinstance(value, list):
            return [self._value(part, key) for part in value]
        return self._text(value, key) if isinstance(value, str) else value

    def _text(self, text: str, key: str) -> str:
        for kind in self._what:
            text = _BLOCKS[kind].sub(rf"\1{GAP}\2", text)
        # A decision's note is repeated, as a ruling's reason or in the result.
        for note in self._notes:
            if text == note and key in ("note", "reason"):
                return GAP
            if len(note) >= _SHORTEST_TRACED_NOTE:
                text = text.replace(note, GAP)
        return text
