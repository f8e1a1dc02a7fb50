"""What events do to tool calls."""

from dataclasses import replace

from naysay.session import events as e
from naysay.session.state.items import Stream, ToolCall
from naysay.session.state.rules import Rules, without
from naysay.session.state.state import State

RULES = rule = Rules()


@rule
def _tools_listed(state: State, event: e.ToolsListed) -> None:
    state.toolbox = event


@rule
def _tool_call_requested(state: State, event: e.ToolCallRequested) -> None:
    state.tool_calls[event.id] = ToolCall(**vars(event), seq=state.seq, at=state.at)
    state.open_tool_calls += (event.id,)
    if event.turn:
        turn = state.turns[event.turn]
        state.turns[turn.id] = replace(turn, tool_calls=(*turn.tool_calls, event.id))
        # What the seat wrote on the way stays with its call, and is no part of its reply.
        state.streams[turn.id] = Stream()


@rule
def _tool_call_approved(state: State, event: e.ToolCallApproved) -> None:
    state.tool_calls[event.id] = replace(state.tool_calls[event.id], approved=True)


@rule
def _tool_call_started(state: State, event: e.ToolCallStarted) -> None:
    call = state.tool_calls[event.id]
    state.tool_calls[event.id] = replace(call, starts=call.starts + 1, approved=False, running=True)


@rule
def _tool_call_interrupted(state: State, event: e.ToolCallInterrupted) -> None:
    state.tool_calls[event.id] = replace(state.tool_calls[event.id], running=False)


@rule
def _tool_call_ended(state: State, event: e.ToolCallEnded) -> None:
    state.tool_calls[event.id] = replace(
        state.tool_calls[event.id],
        running=False,
        result=event.result,
        seconds=event.seconds,
        from_sources=event.from_sources,
    )
    state.open_tool_calls = without(state.open_tool_calls, event.id)


@rule
def _tool_call_shared(state: State, event: e.ToolCallShared) -> None:
    state.tool_calls[event.id] = replace(state.tool_calls[event.id], shared=True)
    state.shared_runs += (event.id,)
