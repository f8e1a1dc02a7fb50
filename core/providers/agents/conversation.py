"""What an agent says and does during one turn: its text, its tool calls and its requests for permission."""

import asyncio
import json
import math
from typing import Any

from naysay.providers.base import AgentToolUse, OnText, Request
from naysay.text import storable

Json = dict[str, Any]

# Nothing caps an agent's reply, so one that never ends is cut here.
MAX_REPLY_CHARS = 1_000_000
_CANCELLED = {"outcome": "cancelled"}


def table(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


class Conversation:
    def __init__(self, request: Request, on_text: OnText, deadline: asyncio.Timeout, patience: float) -> None:
        """`deadline` is put off by `patience` seconds whenever the agent makes progress."""
        self._request, self._on_text, self._deadline, self._patience = request, on_text, deadline, patience
        self._text: list[str] = []
        self._reasoning: list[str] = []
        self._tools: dict[str, Json] = {}
        self._logged: set[str] = set()
        self._refused: set[str] = set()
        self._questions: set[asyncio.Task[bool]] = set()
        self._after_tool = self._over = False
        self._length = 0
        # The prompt has gone out, so the turn may have cost something.
        self.sent = False
        self.folder = ""
        self.served: str | None = None
        self.cost_usd: float | None = None
        # The agent marked the turn as failed outside its answer, as Codex does.
        self.failed = False
        self.notice = ""

    @property
    def text(self) -> str:
        return "".join(self._text)

    @property
    def last_piece(self) -> str:
        return self._text[-1] if self._text else ""

    @property
    def reasoning(self) -> str:
        return "".join(self._reasoning)

    @property
    def was_refused(self) -> bool:
        return bool(self._refused)

    @property
    def too_long(self) -> bool:
        return self._length > MAX_REPLY_CHARS

    def update(self, update: Json) -> None:
        if self._over or self.too_long:
            return
        kind = update.get("sessionUpdate")
        if kind in ("agent_message_chunk", "agent_thought_chunk"):
            self._add(_text_of(update), thought=kind == "agent_thought_chunk")
        elif kind in ("tool_call", "tool_call_update"):
            id = self._note_tool(update)
            if update.get("status") in ("completed", "failed"):
                self._log_tool(id)
            self._extend()
        elif kind == "usage_update":
            cost = table(update.get("cost"))
            amount = cost.get("amount")
            # An agent reports 0 for a model whose price it does not know.
            if cost.get("currency") == "USD" and isinstance(amount, int | float) and 0 < amount < math.inf:
                self.cost_usd = float(amount)
        elif kind == "notice" and update.get("severity") == "error":
            self.notice = str(update.get("description") or update.get("title") or "")
        status = table(table(table(update.get("_meta")).get("codex")).get("threadStatus"))
        self.failed |= status.get("type") == "systemError"

    async def permission(self, asked: Json) -> Json:
        """Answer a request for permission. Only the moderator allows one, and then only once."""
        if self._over:
            return _CANCELLED
        id = self._note_tool(table(asked.get("toolCall")))
        options = {
            option.get("kind"): option.get("optionId") for option in map(table, asked.get("options") or ())
        }
        supervisor, allowed = self._request.supervisor, False
        if self._request.seat.agent_tools and supervisor and "allow_once" in options:
            question = asyncio.create_task(supervisor.permit(self._use(id)))
            self._questions.add(question)
            self._extend()
            await asyncio.wait([question])
            self._questions.discard(question)
            if self._over:
                return _CANCELLED
            allowed = question.result()
        self._extend()
        if not allowed:
            self._refused.add(id)
            self._log_tool(id)
        # "Always" would be saved in the agent's own settings.
        kind = "allow_once" if allowed else "reject_once"
        return {"outcome": "selected", "optionId": options[kind]} if kind in options else _CANCELLED

    def end(self, log: bool) -> None:
        """Take nothing more from the agent. With `log`, report the tool calls that it left unfinished."""
        self._over = True
        for question in self._questions:
            question.cancel()
        for id in self._tools if log else ():
            self._log_tool(id)

    def _add(self, piece: str, thought: bool) -> None:
        if not piece:
            return
        self._length += len(piece)
        if thought:
            self._reasoning.append(piece)
            self._on_text("", piece)
        else:
            piece = f"\n\n{piece}" if self._after_tool and self._text else piece
            self._after_tool = False
            self._text.append(piece)
            self._on_text(piece, "")
        self._extend()

    def _extend(self) -> None:
        """Put the deadline off. It waits while the moderator is asked, and falls at once past the cap."""
        if not self._deadline.expired():
            seconds = 0 if self.too_long else self._patience
            self._deadline.reschedule(
                None if self._questions else asyncio.get_running_loop().time() + seconds
            )

    def _note_tool(self, call: Json) -> str:
        id, self._after_tool = str(call.get("toolCallId")), True
        self._tools.setdefault(id, {}).update({key: value for key, value in call.items() if value})
        return id

    def _use(self, id: str) -> AgentToolUse:
        call = self._tools[id]
        changes = [item for item in map(table, call.get("content") or ()) if item.get("type") == "diff"]
        shown = {"title": call.get("title"), "input": call.get("rawInput"), "changes": changes}
        shown["paths"] = [table(place).get("path") for place in call.get("locations") or ()]
        arguments = json.dumps({key: value for key, value in shown.items() if value}, ensure_ascii=False)
        # The folder differs from run to run, and a request must read the same after a resume.
        arguments = arguments.replace(self.folder, ".")
        return AgentToolUse(storable(str(call.get("kind") or "other")), storable(arguments))

    def _log_tool(self, id: str) -> None:
        if id in self._logged or not self._request.supervisor:
            return
        self._logged.add(id)
        call = self._tools[id]
        output = "\n".join(filter(None, (_text_of(table(item)) for item in call.get("content") or ())))
        if not output and (raw := call.get("rawOutput")):
            output = storable(raw if isinstance(raw, str) else json.dumps(raw, ensure_ascii=False))
        if id in self._refused:
            self._request.supervisor.log(self._use(id), "declined", "Permission was refused.")
        elif call.get("status") in ("completed", "failed"):
            self._request.supervisor.log(
                self._use(id), "ok" if call["status"] == "completed" else "error", output
            )
        else:
            self._request.supervisor.log(self._use(id), "stopped", output)


def _text_of(holder: Json) -> str:
    text = table(holder.get("content")).get("text")
    return storable(text) if isinstance(text, str) else ""
