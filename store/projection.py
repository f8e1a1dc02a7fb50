"""Writing events, and the rows that they change in the tables behind the views."""

import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from naysay.session.events import CallEnded, Logged, SessionStarted, TextStreamed
from naysay.session.state import (
    Call,
    Challenge,
    Check,
    Claim,
    Correction,
    Escalation,
    Holding,
    Note,
    Question,
    Seat,
    State,
    StatedPosition,
    ToolCall,
    Turn,
)
from naysay.session.state.fates import is_decisive
from naysay.session.state.state import Items
from naysay.session.values import HUMAN
from naysay.store.codec import Stored, to_json
from naysay.store.contents import MIN_CONTENT_CHARS, hash_of
from naysay.store.event_rows import insert_events
from naysay.store.usage import tokens_of
from naysay.text import storable

Values = dict[str, Any]
# A table, and one row's values apart from `session`.
TableRow = tuple[str, Values]

_KEYS = {"session_rows": "session", "passages": "session, kind, id"}


def _fields(item: object, names: str) -> Values:
    return {name: getattr(item, name) for name in names.split()}


def passage(kind: str, id: str, seq: int, seat: str | None, *texts: str | None) -> TableRow:
    text = "\n".join(text for text in texts if text)
    return "passages", {"kind": kind, "id": id, "seq": seq, "seat": seat, "text": text}


def _session(state: State) -> TableRow:
    return "session_rows", {
        **_fields(state, "protocol status status_reason scripted started_at result"),
        **_fields(state.start, "seed study imported_from"),
        "cch": state.health.cch,
        "band": state.shown_band(),
        **_fields(state.ledger, "calls cost_usd"),
        "parent": state.forked and state.forked.parent,
        "forked_at": state.forked and state.forked.seq,
        **dict.fromkeys(("written_at", "driven_at"), time.time()),
        "seconds": state.elapsed,
        "exchanges": state.exchange,
        "cost_label": state.ledger.label,
    }


def _seat(seat: Seat, state: State) -> Iterator[TableRow]:
    values = _fields(seat.spec, "model label lab tier") | _fields(seat.ledger, "calls cost_usd")
    yield "seat_rows", values | {"id": seat.letter, "role": seat.role, "sits_out": seat.benched}


def _turn(turn: Turn, state: State) -> Iterator[TableRow]:
    values = _fields(turn, "id seq seat model role phase round exchange origin outcome reason record")
    yield "turn_rows", values | tokens_of(state, [turn]) | {"cost_usd": turn.ledger.cost_usd}
    # The event that ended the turn has stored a long text as content.
    hash = hash_of(storable(turn.text)) if len(turn.text) >= MIN_CONTENT_CHARS else None
    table, values = passage("turn", turn.id, turn.seq, turn.seat, None if hash else turn.text)
    yield table, values | {"hash": hash}


def _call(call: Call, state: State) -> Iterator[TableRow]:
    values = _fields(call, "id seq turn seat purpose model seconds first_text_seconds")
    values["prompt_seq"] = call.seq if call.prompt else state.turns[call.turn].seq
    if reply := call.reply:
        values |= _fields(reply, "served ending cost_usd") | {"fault": reply.fault and reply.fault.message}
        if reply.usage:
            values |= _fields(reply.usage, "input_tokens output_tokens")
    yield "call_rows", values


def _tool_call(call: ToolCall, state: State) -> Iterator[TableRow]:
    yield "tool_call_rows", _fields(call, "id seq turn seat tool arguments output status seconds")


def _claim(claim: Claim, state: State) -> Iterator[TableRow]:
    names = (
        "id seq seat turn exchange text wording confidence stakes origin verified fate place verdict unread"
    )
    yield "claim_rows", _fields(claim, names) | {"rewording": claim.rewording and claim.rewording.ruling}
    yield passage("claim", claim.id, claim.seq, claim.seat, claim.text, claim.wording)


def _challenge(item: Challenge, state: State) -> Iterator[TableRow]:
    values = _fields(item, "id seq seat role turn exchange target problem evidence origin status answer")
    yield "challenge_rows", values | _fields(item.ruling, "substantive reason") | {"ruled_by": item.ruling.by}
    yield passage("challenge", item.id, item.seq, item.seat, item.problem, item.evidence, item.answer)


def _check(check: Check, state: State) -> Iterator[TableRow]:
    values = _fields(check, "id seq turn claim kind body outcome") | {"seat": check.by}
    if check.result:
        values |= {"decisive": is_decisive(state, check), "detail": check.result.detail}
    if check.ruling:
        values |= _fields(check.ruling, "ruling reason") | {"ruled_by": check.ruling.by}
    yield "check_rows", values


def _question(question: Question, state: State) -> Iterator[TableRow]:
    yield "question_rows", _fields(question, "id seq asker text status") | {"addressee": question.to}
    yield passage("question", question.id, question.seq, question.asker, question.text)


def _escalation(item: Escalation, state: State) -> Iterator[TableRow]:
    values = _fields(item, "id seq trigger exchange hard title decided_by note seconds")
    yield "escalation_rows", values | {"decision": item.choice and item.choice.action}
    if item.note:
        yield passage("decision", item.id, item.seq, HUMAN, item.note)


def _correction(item: Correction, state: State) -> Iterator[TableRow]:
    yield "correction_rows", dict(vars(item))


def _position(position: StatedPosition, state: State) -> Iterator[TableRow]:
    yield "position_rows", _fields(position, "id text merged_into merged_by")


def _holding(holding: Holding, state: State) -> Iterator[TableRow]:
    values = _fields(holding, "seq seat exchange position previous words opening confidence grounds")
    yield "holding_rows", values | {"id": holding.turn, "moved_by": " ".join(holding.moved_by) or None}


def _note(note: Note, state: State) -> Iterator[TableRow]:
    yield passage("note", note.id, note.seq, HUMAN, note.text)


# By the name of a collection in `State`: the rows that one of its items gives.
_ROWS_OF: dict[str, Callable[[Any, State], Iterator[TableRow]]] = {
    "seats": _seat,
    "turns": _turn,
    "calls": _call,
    "tool_calls": _tool_call,
    "claims": _claim,
    "challenges": _challenge,
    "checks": _check,
    "questions": _question,
    "escalations": _escalation,
    "corrections": _correction,
    "notes": _note,
    "positions": _position,
    "holdings": _holding,
}


def forget_changes(state: State) -> None:
    for items in vars(state).values():
        if isinstance(items, Items):
            items.changed.clear()


@dataclass
class Changes:
    """Rows that wait to be written. A row that changes twice is written once."""

    rows: dict[tuple[str, str, str], Values] = field(default_factory=dict)

    def add(self, *rows: TableRow) -> None:
        for table, values in rows:
            key = table, values["kind"] if table == "passages" else "", values.get("id", "")
            self.rows.setdefault(key, {}).update(values)

    def take(self, log: Iterable[Logged], state: State) -> None:
        """Collect the rows that these events changed. `state` already has them applied."""
        events = [logged for logged in log if not isinstance(logged.event, TextStreamed)]
        if not events:
            return
        self.add(_session(state))
        for name, rows_of in _ROWS_OF.items():
            items = getattr(state, name)
            for id in items.changed:
                self.add(*rows_of(items[id], state))
        forget_changes(state)
        for seq, _, _, event in events:
            if isinstance(event, CallEnded):
                self.add(("call_rows", {"id": event.id, "reply_seq": seq}))
            elif isinstance(event, SessionStarted):
                self.add(passage("session", "", seq, None, event.question))

    def keep_times(self) -> None:
        """Leave the times at which the session was last written and driven as they are stored."""
        for name in ("written_at", "driven_at"):
            self.rows["session_rows", "", ""].pop(name)

    def extend(self, later: "Changes") -> None:
        self.add(*((key[0], values) for key, values in later.rows.items()))

    def write(self, connection: sqlite3.Connection, session_id: str, events: Sequence[Stored] = ()) -> None:
        insert_events(connection, session_id, events)
        for (table, _, _), values in self.rows.items():
            connection.execute(_upsert(table, *values), [session_id, *map(_cell, values.values())])


@cache
def _upsert(table: str, *names: str) -> str:
    columns = [f'"{name}"' for name in names]
    return (
        f"INSERT INTO {table} (session, {', '.join(columns)}) VALUES (?{', ?' * len(columns)}) "
        f"ON CONFLICT ({_KEYS.get(table, 'session, id')}) "
        f"DO UPDATE SET {', '.join(f'{column} = excluded.{column}' for column in columns)}"
    )


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return storable(value)
    if isinstance(value, int) and value.bit_length() > 63:
        return str(value)
    return to_json(value) if isinstance(value, dict) else value
