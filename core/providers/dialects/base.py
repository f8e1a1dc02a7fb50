"""What a dialect is given and what it gives back."""

from dataclasses import dataclass, field
from typing import Any, Protocol

from naysay.config.models import Price, SeatSpec
from naysay.providers.auth.keys import ApiKey
from naysay.providers.catalog.presets import Constraint, Preset
from naysay.session.values import Ending, Prompt, Usage

Json = dict[str, Any]

# Providers cache no prefix under about a thousand tokens.
_CACHE_FROM_CHARS = 4096


@dataclass(frozen=True)
class Target:
    """A seat with its address and key resolved."""

    seat: SeatSpec
    preset: Preset
    address: str
    key: ApiKey | None

    @property
    def bearer(self) -> dict[str, str]:
        return {"authorization": f"Bearer {self.key.value}"} if self.key else {}


@dataclass(frozen=True)
class RequestOptions:
    """The optional parts of a request. Each is given up when a server rejects it."""

    constraint: Constraint
    cap_field: str
    ask_usage: bool
    system_role: bool = True
    mark_cache: bool = True

    def split(self, prompt: Prompt) -> tuple[str, str] | None:
        """The user message's stable start and its rest, if the start is worth caching."""
        start, rest = prompt.user[: prompt.stable], prompt.user[prompt.stable :]
        if self.mark_cache and start.strip() and len(prompt.system) + len(start) >= _CACHE_FROM_CHARS:
            return (start, rest) if rest.strip() else (prompt.user, "")
        return None


@dataclass(frozen=True)
class Post:
    url: str
    body: Json


@dataclass(frozen=True)
class ListedModel:
    """A model in a provider's listing."""

    name: str
    aliases: tuple[str, ...] = ()
    context: int | None = None
    max_tokens: int | None = None
    price: Price | None = None
    retires: str | None = None
    # It is Ollama's, seen through the OpenAI dialect, where long prompts are cut in silence.
    cuts_prompts: bool = False


@dataclass(slots=True)
class PartialReply:
    """What the frames have said so far. The reader takes `text` and `reasoning` away as they come."""

    text: str = ""
    reasoning: str = ""
    # The provider's word for why the reply ended.
    reason: str | None = None
    refusal: str | None = None
    # The frame that ends the stream has come.
    done: bool = False
    error: Any = None
    counts: Json = field(default_factory=dict)
    cost_usd: float | None = None
    served: str | None = None
    fingerprint: str | None = None
    upstream: str | None = None


class Dialect(Protocol):
    # By `PartialReply.reason`. Any other reason leaves the reply incomplete.
    ENDINGS: dict[str, Ending]

    def headers(self, target: Target) -> dict[str, str]: ...

    def chat(self, target: Target, prompt: Prompt, schema: Json | None, manner: RequestOptions) -> Post: ...

    def read(self, frame: Json, draft: PartialReply) -> None: ...

    def usage(self, counts: Json) -> Usage: ...

    def listing(self, target: Target) -> str: ...

    def listed(self, document: Any) -> list[ListedModel]: ...

    def embedding(self, target: Target, text: str) -> Post | None: ...

    def vector(self, document: Json, draft: PartialReply) -> list[float]: ...


def count(table: Any, *names: str) -> int:
    """The first of these fields that holds a believable count; else 0."""
    for name in names:
        value = table.get(name) if isinstance(table, dict) else None
        if isinstance(value, int | float) and 0 < value < 2**40:
            return int(value)
    return 0


def messages(prompt: Prompt, user: Any = None) -> list[Json]:
    system = [{"role": "system", "content": prompt.system}] if prompt.system else []
    return [*system, {"role": "user", "content": user or prompt.user}]


def blocks(parts: tuple[str, str], mark: Json) -> list[Json]:
    """A user message in two parts, with a cache mark on the first."""
    start, rest = parts
    return [{"type": "text", "text": start, **mark}, *([{"type": "text", "text": rest}] if rest else [])]


def present(**fields: Any) -> Json:
    return {name: value for name, value in fields.items() if value is not None}
