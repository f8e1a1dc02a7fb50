"""What the engine asks of providers. Importing this loads no HTTP client."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Any, Protocol

from naysay.config.models import SeatSpec
from naysay.errors import UsageError
from naysay.session.state import State
from naysay.session.values import Prompt, Purpose, Reply, ToolSpec, ToolStatus

# Gets each new piece of prose and of reasoning; either may be empty.
OnText = Callable[[str, str], None]


@dataclass(frozen=True)
class Cue:
    """Where in the session a call falls. Only scripted seats read it."""

    seat: str
    role: str
    phase: str
    origin: str
    purpose: Purpose
    # How many turns this seat had before in this phase. Counting them takes time, so it is done on demand.
    ordinal: Callable[[], int]


@dataclass(frozen=True)
class AgentToolUse:
    """A call that an agent makes to one of its own tools."""

    # The protocol's word for it, such as "execute" or "read".
    kind: str
    # JSON, with all that the agent says of the call.
    arguments: str


class Supervisor(Protocol):
    """Takes an agent's requests for permission to the moderator, and logs its tool calls."""

    async def permit(self, use: AgentToolUse) -> bool: ...

    def log(self, use: AgentToolUse, status: ToolStatus, output: str) -> None: ...


@dataclass(frozen=True)
class Request:
    seat: SeatSpec
    prompt: Prompt
    cue: Cue
    # The reply must be JSON of this form. The schema is flat, closed and has no references; it may
    # have bounds and optional keys, which a dialect removes where its provider rejects them.
    schema: dict[str, Any] | None = None
    tools: tuple[ToolSpec, ...] = ()
    # No more tool calls are wanted. The tools are still sent, since a signature may be bound to them.
    must_answer: bool = False
    supervisor: Supervisor | None = None


async def _decline(question: str, *details: object) -> bool:
    return False


@dataclass(frozen=True)
class Host:
    """Callbacks that ask the user and show progress while a session gets ready."""

    # Asked before a download, or before a key goes to a new address.
    consent: Callable[[str], Awaitable[bool]] = _decline
    # A label, the amount done, and the total if it is known.
    progress: Callable[[str, int, int | None], None] = lambda label, done, total: None
    # Asked before using what someone else's log names. The flag says that `--yes` is enough to agree.
    trust: Callable[[str, bool], Awaitable[bool]] = _decline
    # A moderator is at the screen, and can approve code that has no sandbox.
    attended: bool = False
    # The keys of what the user has let this imported session use. A command among them needs no consent.
    trusted: frozenset[str] = frozenset()
    # Draws the session as far as it is known, where a screen can show it before it is ready.
    preview: Callable[[State], Awaitable[None]] | None = None


@dataclass(frozen=True)
class Prepared:
    # The seats in the order given, complete, with the window and price that their providers state.
    seats: list[SeatSpec]
    # What the user should know but need not stop for, such as a server that is down.
    warnings: list[str] = field(default_factory=list)


class Models(Protocol):
    async def prepare(self, seats: Sequence[SeatSpec], host: Host) -> Prepared:
        """Check keys and model names, and start built-in models, with no paid call. Raises `UsageError`."""
        ...

    def slot(self, seat: SeatSpec) -> AbstractAsyncContextManager[None]:
        """Wait for the provider's limiter. A call is made inside it, and its deadline starts there."""
        ...

    async def call(self, request: Request, on_text: OnText) -> Reply:
        """Make one attempt. A provider's fault is in the reply and is never raised."""
        ...

    async def embed(self, seat: SeatSpec, text: str) -> Reply: ...

    def worst_case(self, seat: SeatSpec, prompt: Prompt) -> float | None:
        """The most that one attempt can cost, or None if the seat has no price."""
        ...

    async def aclose(self) -> None: ...


class Driver:
    """Makes the calls of one backend. It has the methods of `Models`, but may raise `UsageError` in any.

    The defaults suit a backend that is free and needs no preparation. See `naysay.config.backends`.
    """

    async def prepare(self, seats: Sequence[SeatSpec], host: Host) -> Prepared:
        return Prepared(list(seats))

    def slot(self, seat: SeatSpec) -> AbstractAsyncContextManager[None]:
        return nullcontext()

    async def call(self, request: Request, on_text: OnText) -> Reply:
        raise UsageError(f"'{request.seat.model}' is no model that naysay can call. Choose another.")

    async def embed(self, seat: SeatSpec, text: str) -> Reply:
        raise UsageError(f"'{seat.model}' offers no embeddings. Choose another embedder.")

    def worst_case(self, seat: SeatSpec, prompt: Prompt) -> float | None:
        return 0.0

    async def aclose(self) -> None:
        """Release its connections and processes."""
