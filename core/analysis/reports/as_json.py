"""What `show --json` prints. Its keys are a promise to users' scripts: add, and never rename."""

from dataclasses import asdict
from typing import Any

from naysay.analysis.reports.figures_seen import images_seen
from naysay.health import escalation_account
from naysay.session.events import CheckRuled, RewordingRuled
from naysay.session.state import Check, Claim, Escalation, Holding, Seat, State, ToolCall, Turn, positions
from naysay.session.state.claim_account import account, label, same_model
from naysay.session.state.confinement import unconfined_seats
from naysay.session.state.fates import is_decisive
from naysay.session.values import HUB, PATTERNS
from naysay.store.usage import tokens_of, turns_of


def _fields(item: object, names: str) -> dict[str, Any]:
    return {name: getattr(item, name) for name in names.split()}


def _seat(state: State, seat: Seat) -> dict[str, Any]:
    return {
        "letter": seat.letter,
        **_fields(seat.spec, "model lab tier name"),
        **_fields(seat, "role left"),
        "sits_out": seat.benched,
        "calls": seat.ledger.calls,
        **tokens_of(state, turns_of(state, seat.letter)),
        "cost_usd": seat.ledger.cost_usd,
    }


def _turn(turn: Turn) -> dict[str, Any]:
    return {
        **_fields(turn, "id seq seat model role phase round exchange origin outcome reason"),
        "prompt": turn.prompt and turn.prompt.text,
        **_fields(turn, "text record"),
        "ignored": list(turn.ignored),
        "left_out": list(turn.left_out),
        "dropped": list(turn.dropped),
        "cost_usd": turn.ledger.cost_usd,
    }


def _tool_call(call: ToolCall) -> dict[str, Any]:
    """`arguments` is an object, or the model's own text where that was none."""
    arguments = call.parsed_arguments
    return {
        **_fields(call, "id turn seat tool"),
        "arguments": call.arguments if arguments is None else arguments,
        **_fields(call, "output status seconds shared"),
    }


def _ruling(ruling: CheckRuled | RewordingRuled | None) -> dict[str, Any]:
    return {
        "ruling": ruling and ruling.ruling,
        "ruled_by": ruling and ruling.by,
        "reason": ruling and ruling.reason,
    }


def _claim(state: State, claim: Claim) -> dict[str, Any]:
    return {
        **_fields(claim, "id seat text confidence origin verified fate verdict unread wording stakes turn"),
        "rewording": claim.rewording and _ruling(claim.rewording),
        "standing": label(claim),
        "account": account(state, claim),
    }


def _check(state: State, check: Check) -> dict[str, Any]:
    return {
        **_fields(check, "id kind by claim turn body run outcome"),
        "decisive": is_decisive(state, check),
        "detail": check.result and check.result.detail,
        **_ruling(check.ruling),
        "same_model": same_model(state, check),
    }


def _escalation(state: State, escalation: Escalation) -> dict[str, Any]:
    return {
        **_fields(escalation, "id seq trigger exchange hard title"),
        **escalation_account.as_json(state, escalation),
        "decision": escalation.choice and escalation.choice.action,
        **_fields(escalation, "decided_by note seconds"),
    }


def _positions(state: State) -> list[dict[str, Any]]:
    opened, now = positions.opening_camps(state), positions.camps(state)
    return [
        _fields(position, "id text")
        | {
            "opened_by": opened.get(position.id, []),
            "held_by": now.get(position.id, []),
            "merged": [
                _fields(other, "id text merged_by")
                for other in state.positions.values()
                if other.merged_into == position.id
            ],
        }
        for position in positions.live(state)
    ]


def _move(move: Holding) -> dict[str, Any]:
    return {
        "seat": move.seat,
        "from": move.previous,
        "to": move.position,
        **_fields(move, "exchange grounds turn"),
        "moved_by": list(move.moved_by),
    }


def _review(state: State) -> dict[str, Any] | None:
    """A review as it stands, which its `result` has only at the end."""
    if state.protocol != "a2acw" or not state.table.get("review"):
        return None
    from naysay.protocols.a2acw.review import outcome

    return outcome.as_json(state)


def session_json(state: State) -> dict[str, Any]:
    challenge_fields = "id seat target problem evidence origin status answer turn"
    return {
        **_fields(state, "id protocol question status status_reason scripted"),
        "seats": [_seat(state, seat) for seat in state.seats.values() if seat.letter != HUB],
        "hub": state.hub and _seat(state, state.hub),
        "unconfined_seats": unconfined_seats(state),
        "exchanges": state.exchange,
        "calls": state.ledger.calls,
        "usage": tokens_of(state, state.turns.values()),
        "cost_usd": state.ledger.cost_usd,
        "health": asdict(state.health),
        "turns": [_turn(turn) for turn in state.turns.values()],
        "claims": [_claim(state, claim) for claim in state.claims.values()],
        "challenges": [
            _fields(challenge, challenge_fields)
            | _fields(challenge.ruling, "substantive reason")
            | {"ruled_by": challenge.ruling.by, "provisional": challenge.ruling.by == PATTERNS}
            for challenge in state.challenges.values()
        ],
        "checks": [_check(state, check) for check in state.checks.values()],
        "positions": _positions(state),
        "moves": [_move(move) for move in positions.moves(state)],
        "own_answer": state.own_answer and state.own_answer._asdict(),
        "tool_calls": [_tool_call(call) for call in state.tool_calls.values()],
        "corrections": [asdict(correction) for correction in state.corrections.values()],
        "questions": [_fields(question, "id asker to text status") for question in state.questions.values()],
        "escalations": [_escalation(state, escalation) for escalation in state.escalations.values()],
        "waiting_on": list(state.blocking),
        "notes": [_fields(note, "id seq to text by") for note in state.notes.values()],
        "sources": [
            _fields(source, "name role sha256 withheld")
            | {"notes": list(source.notes), "images": images_seen(state, source)}
            for source in state.sources.values()
        ],
        "review": _review(state),
        "result": state.result,
        "settings": state.table,
        **_fields(state.start, "seed study imported_from release"),
        "forked": state.forked and asdict(state.forked),
        "withheld": list(state.withheld),
        **_fields(state, "budget_usd seq"),
    }
