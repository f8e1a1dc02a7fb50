"""Events of tool calls."""

from dataclasses import field

from naysay.session.events.base import Event, event
from naysay.session.values import ToolResult, ToolSpec


@event("tools_listed")
class ToolsListed(Event):
    """The tools that the session has from here on. Each turn names those that its seat is offered."""

    tools: tuple[ToolSpec, ...]
    # By a tool's name, the other names that a `tools` list may use for it.
    aliases: dict[str, tuple[str, ...]] = field(default_factory=dict)


@event("tool_call_requested")
class ToolCallRequested(Event):
    id: str
    # A seat's letter, or "human".
    seat: str
    tool: str
    # JSON, as the model wrote it. It may be invalid.
    arguments: str
    # The turn, and the model call whose reply asked for it. None for the moderator's own.
    turn: str | None = None
    call: str | None = None


@event("tool_call_approved")
class ToolCallApproved(Event):
    """The moderator lets the call run, once."""

    id: str


@event("tool_call_started")
class ToolCallStarted(Event):
    id: str


@event("tool_call_interrupted")
class ToolCallInterrupted(Event):
    """Its process went away while it ran. It is still open."""

    id: str


@event("tool_call_ended")
class ToolCallEnded(Event):
    id: str
    result: ToolResult
    seconds: float | None = None
    # The output may hold a source's content.
    from_sources: bool = False


@event("tool_call_shared")
class ToolCallShared(Event):
    """The moderator shows one of their own runs to the seats."""

    id: str
