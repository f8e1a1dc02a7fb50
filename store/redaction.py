"""A copy of a recording without its sources or the moderator's notes.

Text is withheld by its origin. First it is blanked where it entered the log: a source, a note, or the result
of a check or tool call that could read one. Then each part of a prompt that came from one of those is
blanked. Last, copies of it are removed from all other text that naysay or a protocol put together, such as
escalations and results, whatever the event or field. What a seat or the user wrote stays.
"""

import re
from collections.abc import Collection
from dataclasses import asdict
from functools import cache
from typing import Any, Literal

from naysay.session import events as e
from naysay.session.events import Logged
from naysay.session.state import State
from naysay.session.values import RESULT_REF, Source
from naysay.store import source_traces as traces
from naysay.store.codec import Stored, data_of, encode, upgraded, with_data
from naysay.store.copies import CopyFinder
from naysay.store.recording import StoredRecording, checked
from naysay.text import count_of

Withholdable = Literal["sources", "notes"]

GAP = "[withheld]"
QUOTE_WARNING = "Replies may still quote what was withheld: read them before you share this."

# These events hold only the session's set-up, or what a seat said.
_KEPT_EVENTS = frozenset(
    kind.KIND
    for kind in (
        e.SessionStarted,
        e.SeatTaken,
        e.TextStreamed,
        e.ToolsListed,
        e.ToolCallRequested,
    )
)
# Parts of a prompt that repeat the question, or what a seat said.
_SPOKEN_PARTS = ("question", "earlier", "reply", "reasoning", "tool_call")
# A plugin can write these blocks into plain text, where no part records their origin.
_BLOCKS = {
    "sources": re.compile(r"(<source name=[^>]*>).*?(</source>|\Z)", re.DOTALL),
    "notes": re.compile(r"(<note [^>]*>).*?(</note>|\Z)", re.DOTALL),
}
# It names the passages of a long source by their headings.
_PASSAGES_SHOWN = re.compile(r' only="[^"]*"')
_WORD = re.compile(r"[A-Za-z_-]+")
_ID = re.compile(r"[A-Z]\d*|hub|human")
# In a protocol's facts, these keys hold one of a fixed set of words.
_KEYS_OF_KEYWORDS = ("kind", "origin", "outcome", "status")
# A shorter note is too likely to occur by chance to be searched for.
_MIN_TRACED_NOTE_CHARS = 16


def notes_of(state: State) -> list[str]:
    """What the moderator wrote: notes, and their own answer."""
    return [*_notes_given(state), *([state.own_answer.text] if state.own_answer else [])]


def _notes_given(state: State) -> list[str]:
    """The notes to seats, and those on decisions. A decision's note may also have gone to the seats."""
    sent = [note.text for note in state.notes.values()]
    return [*sent, *sorted({escalation.note for escalation in state.escalations.values()} - {"", *sent})]


def holdings(state: State, source_text: bool = True) -> str:
    """Say which sources and notes an export holds. A report has no `source_text`: it only names them."""
    sources = f"{count_of(len(state.sources), 'source')} ({', '.join(state.sources)})"
    notes = f"{count_of(len(notes_of(state)), 'note')} by the moderator"
    if not state.sources:
        sources = "holds no sources"
    elif "sources" in state.withheld:
        sources = f"withholds {sources}"
    elif not source_text and any(call.from_sources for call in state.tool_calls.values()):
        sources = f"names {sources}, with what tool calls read from them,"
    else:
        sources = f"holds {sources}" if source_text else f"names {sources} without the text,"
    if not notes_of(state):
        notes = "holds no notes"
    else:
        notes = f"{'withholds' if 'notes' in state.withheld else 'holds'} {notes}"
    return f"This export {sources} and {notes}." + (f" {QUOTE_WARNING}" if state.withheld else "")


def withhold(recording: StoredRecording, what: Collection[Withholdable]) -> StoredRecording:
    """Return a copy of the recording with `GAP` in place of its sources, its notes or both."""
    if not what:
        return recording
    state = recording.state
    # A copy that says it is withheld is searched too: the first release left checks' details in.
    redactor = _Redactor(recording, what)
    stored = [redactor.event(upgraded(event)) for event in recording.stored]
    seq, at = stored[-1].seq, stored[-1].at
    new = [kind for kind in sorted(set(what)) if kind not in state.withheld]
    stored += [encode(Logged(seq + n, seq + 1, at, e.Withheld(what=kind))) for n, kind in enumerate(new, 1)]
    copy = checked(recording.id, stored, recording.annotations)
    copy.state.status = state.status
    return copy


class _Redactor:
    def __init__(self, recording: StoredRecording, what: Collection[Withholdable]) -> None:
        state = recording.state
        self._what = what
        with_sources = "sources" in what and bool(state.sources)
        self._checks = {
            id for id, check in state.checks.items() if with_sources and traces.may_hold_source_text(check)
        }
        taken = [
            text
            for _, _, _, event in recording.history.log
            if isinstance(event, e.CheckEnded) and event.id in self._checks
            for text in (event.result.detail, event.result.output)
        ]
        self._lines = {line.strip() for text in taken for line in text.splitlines()}
        self._runs = {id for id, call in state.tool_calls.items() if with_sources and call.from_sources}
        self._public_runs = state.tool_calls.keys() - self._runs
        taken += [state.tool_calls[id].output for id in self._runs]
        taken += traces.read_from_drafts(state) if with_sources else []
        self._echoes = traces.server_echoes(state) if with_sources else set()
        self._headings = traces.headings(state) if with_sources else []
        taken += [*self._echoes, *self._headings]
        finder = CopyFinder(text for text in taken if text != GAP)
        self._without_copies = cache(lambda text: finder.replace(text, GAP) if taken else text)
        self._authored = traces.authored(state)
        self._notes = sorted(_notes_given(state) if "notes" in what else [], key=len, reverse=True)

    def event(self, stored: Stored) -> Stored:
        if stored.kind in _KEPT_EVENTS:
            return stored
        original = data_of(stored)
        if stored.kind == e.SourceAttached.KIND:
            data = original | {"source": self._source(original["source"])}
        elif stored.kind == e.CallEnded.KIND:
            data = original | {"reply": self._reply(original["reply"])}
        elif stored.kind == e.TurnEnded.KIND:
            data = original | self._value({key: original[key] for key in {"reason"} & original.keys()}, False)
        elif stored.kind == e.CheckEnded.KIND:
            data = original | {"result": self._result(original["id"], original["result"])}
        elif stored.kind == e.DraftChecked.KIND and "sources" in self._what:
            blanks = dict.fromkeys(traces.OF_FINDING, GAP)
            found = [self._value(each | blanks, free_form=False) for each in original.get("findings", ())]
            data = original | {"findings": found, "remarks": [GAP] if original.get("remarks") else []}
        elif stored.kind == e.ToolCallEnded.KIND:
            withheld = {"output": GAP} if original["id"] in self._runs else {}
            data = original | {"result": original["result"] | withheld}
        elif stored.kind in (e.NoteAdded.KIND, e.OwnAnswerNoted.KIND) and "notes" in self._what:
            data = original | {"text": GAP}
        else:
            data = self._value(original, free_form=False)
        return stored if data == original else with_data(stored, data)

    def _source(self, source: dict[str, Any]) -> dict[str, Any]:
        if "sources" not in self._what:
            return source
        # Only these fields are known to hold nothing of the file.
        kept = {name: source[name] for name in ("name", "sha256", "role", "form") if name in source}
        return asdict(Source(text=GAP, withheld=True, **kept))

    def _reply(self, reply: dict[str, Any]) -> dict[str, Any]:
        if (fault := reply.get("fault")) and fault["message"] in self._echoes:
            reply = reply | {"fault": fault | {"message": GAP}}
        return reply | {"parts": list(map(_readable, reply["parts"]))} if reply.get("parts") else reply

    def _result(self, check_id: str, result: dict[str, Any]) -> dict[str, Any]:
        if check_id not in self._checks:
            return result
        return result | {"detail": GAP, "output": GAP if result.get("output") else ""}

    def _part(self, part: dict[str, Any]) -> dict[str, Any]:
        kind, part = part["kind"], _readable(part)
        if kind == "source" and self._headings and "before" in part:
            part["before"] = _PASSAGES_SHOWN.sub("", part["before"])
        origin_withheld = {
            "source": "sources" in self._what,
            "image": "sources" in self._what,
            "tool_result": "sources" in self._what and part.get("ref") not in self._public_runs,
            "check": part.get("ref") in self._checks or part.get("ref") in self._runs,
            "note": "notes" in self._what,
            # The result may quote either.
            "peer": part.get("ref") == RESULT_REF,
        }
        if origin_withheld.get(kind):
            return {name: part[name] for name in part if name != "data"} | {"text": GAP}
        if kind in _SPOKEN_PARTS or kind == "source" or "text" not in part:
            return part
        return part | {"text": self._text(part["text"], "text", free_form=True)}

    def _value(self, value: Any, free_form: bool, key: str = "") -> Any:
        """Within a protocol's own data, which is `free_form`, any string may be a copy."""
        if isinstance(value, str):
            return self._text(value, key, free_form)
        if isinstance(value, list):
            return [self._value(item, free_form, key) for item in value]
        if not isinstance(value, dict):
            return value
        if key == "record_spec" and not free_form:
            holds_source = value.get("name") == traces.PICKS and "sources" in self._what
            return value | {"schema": {}, "instruction": GAP} if holds_source else value
        if key == "parts" and not free_form:
            return self._part(value)
        free_form = free_form or key in ("result", "value")
        return {name: self._value(item, free_form, name) for name, item in value.items()}

    def _text(self, text: str, key: str, free_form: bool) -> str:
        for kind in self._what:
            text = _BLOCKS[kind].sub(rf"\1{GAP}\2", text)
        # A decision's note is repeated, as a ruling's reason or in the result.
        for note in self._notes:
            if text == note and key in ("note", "reason"):
                return GAP
            if len(note) >= _MIN_TRACED_NOTE_CHARS:
                text = text.replace(note, GAP)
        if key == "place":
            for heading in self._headings:
                text = text.replace(heading, f"section {GAP}")
            return text
        kept = self._is_keyword(text, key, free_form) or text.strip() in self._authored
        return text if kept else self._without_copies(text)

    def _is_keyword(self, text: str, key: str, free_form: bool) -> bool:
        """Whether it is an id, a name or one of a fixed set of words, which the fold or a protocol needs."""
        if not free_form:
            return " " not in text and key not in ("text", "detail", "evidence")
        # A source may use such a word by chance. A copy of a check's result would be a whole line of it.
        is_word = _WORD.fullmatch(text) and (key in _KEYS_OF_KEYWORDS or text not in self._lines)
        return bool(is_word or _ID.fullmatch(text)) and key != "text"


def _readable(part: dict[str, Any]) -> dict[str, Any]:
    """Without a provider's encrypted reasoning, which may hold anything, and which nobody can check."""
    return {name: value for name, value in part.items() if name != "opaque"}
