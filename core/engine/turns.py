"""What an open turn needs next, worked out from the log alone, so that a resumed turn goes on where it was.

A turn has up to three stages: the seat's answer, with any rounds of tools, a follow-up for its record, and an
embedding. Each stage finds its own calls by their goal, and gives either the next call or its result.
"""

from dataclasses import dataclass, replace
from typing import Any, Literal

from naysay.config.models import SeatSpec
from naysay.engine import agent_permission, tool_loop
from naysay.engine.attempts import answering_calls, attempts
from naysay.engine.retries import after_fault, retry_embedding
from naysay.health.distance import RECENT_CHARS
from naysay.protocols.kit import Step, window
from naysay.protocols.kit.replies import SplitReply, split_reply
from naysay.protocols.kit.requests import followup_prompt
from naysay.session import events as e
from naysay.session.parts import Message, Part
from naysay.session.state import Call, Stream, Turn
from naysay.session.values import Outcome, Prompt, Purpose, Reply, ToolSpec


@dataclass(frozen=True)
class NextCall:
    seat: SeatSpec
    purpose: Purpose
    prompt: Prompt
    schema: dict[str, Any] | None = None
    left_out: tuple[str, ...] = ()
    tools: tuple[ToolSpec, ...] = ()
    must_answer: bool = False

    @property
    def billed_prompt(self) -> Prompt:
        """The prompt with the tools' descriptions, which are paid for too."""
        described = [Message("user", (Part("text", window.tools_text(self.tools)),))] if self.tools else []
        return Prompt(messages=[*self.prompt.messages, *described])


def next_move(step: Step, turn: Turn) -> NextCall | None:
    """Return the turn's next call, logging any backoff before it. Or end the turn, and return None.

    It is None too while the turn waits for tools.
    """
    answers = answering_calls(step.state, turn)
    if answers and answers[-1].tools and tool_loop.awaits_results(step, turn, answers[-1]):
        return None
    move = _progress(step, turn)
    if isinstance(move, NextCall):
        return move
    step.emit(move)
    return None


def _progress(step: Step, turn: Turn) -> NextCall | e.TurnEnded:
    answer = _answer(step, turn)
    if not isinstance(answer, Reply):
        return answer
    said = _split(step, turn, answer.text)
    taken = _record(step, turn, answer, said)
    if not isinstance(taken, SplitReply):
        return taken
    return _embedding(step, turn, said.prose) or e.TurnEnded(
        id=turn.id, outcome="ok", text=said.prose, record=taken.record, ignored=taken.ignored
    )


def _answer(step: Step, turn: Turn) -> Reply | NextCall | e.TurnEnded:
    """The seat's answer, once it has come."""
    whole, faulty = attempts(step.state, turn, "answer")
    if faulty and (failure := after_fault(step, turn, faulty)):
        return _ended(turn, *failure, _split(step, turn, faulty[-1].text).prose)
    if not whole:
        tools = tool_loop.offered(step.state, turn)
        record_only = turn.record_spec and not turn.prose and _seat(step, turn).record == "followup"
        return _call(
            step, turn, "record" if record_only and not tools else "prose", turn.prompt or Prompt(), tools
        )
    if tool_loop.goes_on(answers := answering_calls(step.state, turn)):
        return _after_tools(step, turn, answers)
    return whole[-1] if whole[-1].text.strip() else _ended(turn, "empty", "the reply had no text")


def _after_tools(step: Step, turn: Turn, answers: list[Call]) -> NextCall:
    if following := tool_loop.next_round(step, turn, answers):
        prompt, tools, must_answer = following
        return NextCall(_capped(step, turn, "prose"), "prose", prompt, tools=tools, must_answer=must_answer)
    prompt = tool_loop.with_runs_quoted(step.state, turn, step.render("no_more_tools"))
    return _call(step, turn, "prose", prompt)


def _record(step: Step, turn: Turn, answer: Reply, said: SplitReply) -> SplitReply | NextCall | e.TurnEnded:
    """The reply whose record the turn takes: the answer, or else its one follow-up."""
    if not (spec := turn.record_spec):
        return said
    missing = said.record is None and not spec.optional
    whole, faulty = attempts(step.state, turn, "followup")
    if faulty and (failure := after_fault(step, turn, faulty)):
        # A follow-up that fails takes nothing from an answer that can stand without it.
        return _ended(turn, *failure, said.prose) if missing else said
    if not whole:
        always = turn.prose and _seat(step, turn).record == "followup" and spec.instruction
        if not (always or missing or said.doubt):
            return said
        fault = (said.fault if "```" in answer.text else "") or said.doubt
        asked = tool_loop.with_runs_quoted(step.state, turn)
        prompt = followup_prompt(step.templates, turn, asked, answer.text, fault)
        return _call(step, turn, "record", prompt)
    second = _split(step, turn, whole[-1].text)
    # An empty answer to a doubt must not cost the turn what it did record.
    if second.record is not None and (any(second.record.values()) or not said.doubt):
        return second
    return _ended(turn, "unreadable", f"no valid record: {second.fault}", said.prose) if missing else said


def _embedding(step: Step, turn: Turn, prose: str) -> NextCall | None:
    """The call that embeds an exchange's prose for the gauge, if one is still due."""
    embedder = step.state.settings.embedder
    if not (embedder and turn.content and prose):
        return None
    whole, faulty = attempts(step.state, turn, "embedding")
    if whole or (faulty and not retry_embedding(step, turn, embedder, faulty)):
        return None
    return NextCall(embedder, "embedding", Prompt("", prose[-RECENT_CHARS:]))


def _seat(step: Step, turn: Turn) -> SeatSpec:
    return step.state.seats[turn.seat].spec


def _ended(turn: Turn, outcome: Outcome, reason: str, text: str = "") -> e.TurnEnded:
    return e.TurnEnded(id=turn.id, outcome=outcome, text=text, reason=reason)


def _split(step: Step, turn: Turn, text: str) -> SplitReply:
    name = turn.record_spec.name if turn.record_spec else None
    model = next((model for model in step.protocol.records if model.__name__ == name), None)
    return (
        split_reply(text, model, turn.record_spec.schema if turn.record_spec else None)
        if model
        else SplitReply(text.strip(), fault="the protocol no longer reads it")
    )


def _capped(step: Step, turn: Turn, purpose: Purpose) -> SeatSpec:
    """The turn's seat, with the cap on reply tokens that this call gets."""
    seat = _seat(step, turn)
    cap = window.reply_tokens(seat)
    if purpose == "record":
        cap = max(cap, seat.backend.min_record_tokens)
    if seat.max_tokens and cap != seat.max_tokens:
        seat = seat.model_copy(update={"max_tokens": cap})
    return seat


def _call(
    step: Step, turn: Turn, purpose: Purpose, prompt: Prompt, tools: tuple[ToolSpec, ...] = ()
) -> NextCall:
    seat = _capped(step, turn, purpose)
    # The window may have shrunk since the prompt was made: a server named it, or another model took the seat.
    prompt, left_out = window.shrink(prompt, window.room(seat) + 32 - window.tools_size(tools))
    schema = turn.record_spec.schema if turn.record_spec and purpose == "record" else None
    return NextCall(seat, purpose, prompt, schema, left_out, tools)


def break_off(step: Step, call: Call, ending: Literal["stopped", "interrupted"]) -> None:
    """End a call that will bring no reply. What it cost is unknown, unless it was free."""
    stream = step.state.streams.get(call.turn, Stream()) if call.purpose == "prose" else Stream()
    reply = Reply(ending, stream.text, stream.reasoning)
    step.emit(e.CallEnded(id=call.id, reply=replace(reply, cost_usd=0) if call.worst_usd == 0 else reply))


def stop_turn(step: Step, turn: Turn, reason: str) -> None:
    stop_calls(step, turn)
    step.emit(_ended(turn, "stopped", reason, _split(step, turn, step.state.streams[turn.id].text).prose))


def stop_calls(step: Step, turn: Turn) -> None:
    tool_loop.stop_calls(step, turn)
    agent_permission.take_back(step, turn)
    for id in turn.calls:
        if id in step.state.open_calls:
            break_off(step, step.state.calls[id], "stopped")
