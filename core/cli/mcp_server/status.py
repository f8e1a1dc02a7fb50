"""Where a session stands, as a caller is told."""

import shlex
from typing import Any

from naysay.analysis.reports.report import summary
from naysay.cli.mcp_server.sessions import Sessions
from naysay.documents.markdown import to_markdown
from naysay.health.escalation_account import as_json
from naysay.session.state import State

_WAIT = "Call wait_for_session."


def status_of(sessions: Sessions, id: str, state: State | None) -> dict[str, Any]:
    if state is None:
        return {"id": id, "status": "running", "next": f"Its seats are getting ready. {_WAIT}"}
    running = not state.over and sessions.database.driven(id)
    status: dict[str, Any] = {
        "id": id,
        "status": "running" if running else state.status,
        "protocol": state.protocol,
        "exchanges": state.exchange,
        # Null is unknown.
        "cost_usd": state.ledger.cost_usd,
        "scripted": state.scripted,
    }
    if running:
        return status | {"phase": state.phase, "next": _WAIT}
    # The person's shell may not have the NAYSAY_DB that the host gave this server.
    where = f"{id} --db {shlex.quote(str(sessions.database.path.absolute()))}"
    if state.over:
        return status | {
            "result": state.result,
            "summary": to_markdown(summary(state)),
            "command": f"naysay replay {where}",
            "next": "Call get_report for the whole report.",
        }
    return status | {
        "waiting_on": _waiting_on(sessions, state),
        "command": f"naysay resume {where}",
        "next": "This is for the user to decide, not you. Tell them what it waits on, and give them the "
        "command to run in their own terminal. Call wait_for_session once they have.",
    }


def _waiting_on(sessions: Sessions, state: State) -> list[dict[str, Any]]:
    waits: list[dict[str, Any]] = [
        {"trigger": each.trigger, "title": each.title, **as_json(state, each)} for each in state.waiting_on
    ]
    for call in state.awaiting_paste:
        waits.append(
            {"trigger": "reply", "title": f"Seat {call.seat}'s reply must be pasted in", "detail": ""}
        )
    if state.status_reason == (budget := sessions.budget).reason:
        detail = f"The server's sessions have used ${budget.spent:.4f} of ${budget.limit or 0:g}."
        waits.append(
            {"trigger": "budget", "title": "The budget cannot cover the next call", "detail": detail}
        )
    return waits or [{"trigger": "resume", "title": "It was stopped before its end", "detail": ""}]
