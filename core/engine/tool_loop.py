"""The loop inside a turn: a seat calls tools, reads their results and goes on.

Each round's prompt is the last round's with two messages appended, since a provider's signatures are bound to
all that came before them. Where that cannot go on, the seat is asked once more with no tools, in a new prompt
that quotes its runs.
"""

from typing import NamedTuple

from naysay.limits import MAX_PARALLEL_TOOL_CALLS
from naysay.protocols.kit import Step, window
from naysay.protocols.kit.quoting import Traced, escape_tags
from naysay.protocols.kit.runs import quoted_run
from naysay.session import events as e
from naysay.session.actions import CommonAction
from naysay.session.parts import Message, Part
from naysay.session.state import Call, State, ToolCall, Turn
from naysay.session.values import Choice, Prompt, ToolResult, ToolSpec, ToolStatus
from naysay.text import without_middle

# With less room than this left in the window, another round's results would not fit.
_ROOM_FOR_A_ROUND = 600
_SHORTEST_RESULT = 200
# In tokens.
_SHORTEST_CALL = 20


class Round(NamedTuple):
    prompt: Prompt
    tools: tuple[ToolSpec, ...] = ()
    must_answer: bool = False


def offered(state: State, turn: Turn) -> tuple[ToolSpec, ...]:
    """The turn's tools, less any that the session has lost since, or that a new model cannot call."""
    if not (turn.tools and state.seats[turn.seat].spec.backend.tools):
        return ()
    return tuple(spec for spec in state.toolbox.tools if spec.name in turn.tools)


def _wanted(call: Call) -> list[Part]:
    return [part for part in call.reply.parts if part.kind == "tool_call"] if call.reply else []


def _runs(state: State, turn: Turn, call_ids: tuple[str, ...]) -> list[ToolCall]:
    runs = (state.tool_calls[id] for id in state.turns[turn.id].tool_calls)
    return [run for run in runs if run.call in call_ids]


def goes_on(answers: list[Call]) -> bool:
    """Whether the last of a turn's whole replies is not yet its answer."""
    last = answers[-1]
    if not (last.tools and last.reply):
        return False
    if _wanted(last) or last.reply.text.strip():
        return bool(_wanted(last))
    # Ollama drops a call that it cannot parse, which leaves a reply with tokens and no content. A paid
    # seat's empty first reply is not bought again.
    written = last.reply.usage.output_tokens if last.reply.usage and not last.reply.reasoning else 0
    return len(answers) > 1 or (written >= _SHORTEST_CALL and last.worst_usd == 0)


def awaits_results(step: Step, turn: Turn, last: Call) -> bool:
    """Log the tool calls that a reply asks for, unless that is done. Return whether any is still open."""
    state = step.state
    if not last.must_answer and not _runs(state, turn, (last.id,)):
        for number, part in enumerate(_wanted(last)):
            id = state.tool_calls.next_id("U")
            step.emit(
                e.ToolCallRequested(
                    id=id, seat=turn.seat, tool=part.name, arguments=part.text, turn=turn.id, call=last.id
                )
            )
            if number >= MAX_PARALLEL_TOOL_CALLS:
                refusal = f"Not run: a reply may make at most {MAX_PARALLEL_TOOL_CALLS} calls."
                end_call(step, id, "error", refusal)
    return any(run.result is None for run in _runs(state, turn, (last.id,)))


def next_round(step: Step, turn: Turn, answers: list[Call]) -> Round | None:
    """The call that follows the last reply's results. None if the loop cannot go on."""
    state, last = step.state, answers[-1]
    tools, wanted = offered(state, turn), _wanted(last)
    if last.must_answer or not (tools and wanted and last.reply):
        return None
    sent = last.prompt or turn.prompt or Prompt()
    messages = [*sent.messages, Message("assistant", last.reply.parts)]
    free = window.room(state.seats[turn.seat].spec) - window.tools_size(tools)
    free -= window.size(part for message in messages for part in message.parts)
    runs = _runs(state, turn, (last.id,))
    outputs = _fitted([run.output for run in runs], free - 64)
    if outputs is None:
        return None
    free -= sum(map(window.tokens, outputs))
    done = len(answers) >= state.settings.max_tool_rounds or free < _ROOM_FOR_A_ROUND or bool(state.ending)
    if done:
        outputs[-1] += f"\n\n{step.render('no_more_tools')}"
    results = tuple(
        Part(
            "tool_result",
            f"[{run.id}]\n{output}",
            run.id,
            part.name,
            call_id=part.call_id,
            failed=run.status != "ok",
        )
        for part, run, output in zip(wanted, runs, outputs, strict=False)
    )
    return Round(Prompt(messages=[*messages, Message("tool", results)]), tools, done)


def _fitted(outputs: list[str], free: int) -> list[str] | None:
    """The outputs, with the longest cut until all fit in `free` tokens."""
    cap = max(_SHORTEST_RESULT, *map(len, outputs))
    while cap >= _SHORTEST_RESULT:
        cut = [escape_tags(without_middle(output, cap)) for output in outputs]
        if sum(map(window.tokens, cut)) <= free:
            return cut
        cap = cap * 3 // 4
    return None


def with_runs_quoted(state: State, turn: Turn, closing: str = "") -> Prompt:
    """The turn's prompt, followed by its runs as plain text, for a call that has no tools."""
    prompt = turn.prompt or Prompt()
    runs = [quoted_run(run, str) for run in _runs(state, turn, turn.calls[turn.fresh_from :])]
    if not (runs or closing):
        return prompt
    *rest, last = prompt.messages
    return Prompt(messages=[*rest, Message(last.role, last.parts + Traced(["\n\n", *runs, closing]).parts)])


def end_call(step: Step, id: str, status: ToolStatus, output: str) -> None:
    step.emit(e.ToolCallEnded(id=id, result=ToolResult(status, output)))


def stop_calls(step: Step, turn: Turn) -> None:
    """End the turn's open tool calls, and take back any question that asks to run one."""
    state = step.state
    ids = [id for id in state.open_tool_calls if state.tool_calls[id].turn == turn.id]
    for id in ids:
        end_call(step, id, "stopped", "Stopped with its turn.")
    if asking := tuple(each.id for each in state.waiting_on if each.about in ids):
        step.emit(e.EscalationDecided(ids=asking, choice=Choice(CommonAction.SKIP_CODE), by="human"))
