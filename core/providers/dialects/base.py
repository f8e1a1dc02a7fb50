"""What a dialect is given and what it gives back."""

import json
from collections.abc import Hashable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal, Protocol

from naysay.config.models import Price, SeatSpec
from naysay.providers.auth import environment
from naysay.providers.auth.keys import ApiKey
from naysay.providers.catalog.presets import Constraint, Preset
from naysay.session.values import Ending, Prompt, ToolSpec, Usage

Json = dict[str, Any]
BlockKind = Literal["text", "reasoning", "tool_call"]


@dataclass(frozen=True)
class Target:
    """A seat with its address and key resolved."""

    seat: SeatSpec
    preset: Preset
    address: str
    key: ApiKey | None

    @property
    def workspace(self) -> str | None:
        """Which of its workspaces an Anthropic key is to use."""
        return environment.lookup("ANTHROPIC_WORKSPACE_ID")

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
    # Tell OpenAI not to keep the request.
    no_store: bool = True
    tools: bool = True
    images: bool = True
    temperature: bool = True
    effort: bool = True
    # Ask for a summary of hidden reasoning, so that a long think shows progress.
    summaries: bool = True
    # Use OpenAI's Responses API in place of its chat completions.
    responses: bool = False
    encrypted_reasoning: bool = True
    # Use Gemini's beta API, which alone has its previews.
    beta: bool = False
    # The highest reply cap that the server takes.
    max_tokens: int | None = None


@dataclass(frozen=True)
class Chat:
    """What one request asks for. The fields are those of `Request`, less what the server has rejected."""

    prompt: Prompt
    options: RequestOptions
    schema: Json | None = None
    tools: tuple[ToolSpec, ...] = ()
    must_answer: bool = False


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
    # Whether it takes images, and how many parameters it has, where the server says.
    images: bool | None = None
    parameters: float | None = None
    # As an ISO date.
    released: str | None = None
    # False if the listing says that it is for something else, such as embeddings.
    chats: bool = True

    @property
    def retired(self) -> bool:
        return bool(self.retires) and str(self.retires)[:10] < datetime.now(UTC).date().isoformat()


@dataclass(slots=True)
class Block:
    """One part of a reply, as it arrives."""

    kind: BlockKind
    pieces: list[str] = field(default_factory=list)
    name: str = ""
    call_id: str = ""
    # The provider's own fields, to be sent back with it.
    own: Json = field(default_factory=dict)
    # Nothing more will be added to it.
    whole: bool = False


@dataclass(slots=True)
class PartialReply:
    """What the frames have said so far. The reader takes `text` and `reasoning` away as they come."""

    text: str = ""
    reasoning: str = ""
    # In order, under whatever key the dialect finds them again by.
    blocks: dict[Hashable, Block] = field(default_factory=dict)
    # The characters of tool arguments so far.
    argument_chars: int = 0
    # A block of reasoning is open, which may send no text for a long time.
    thinking: bool = False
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

    def add(self, key: Hashable, kind: BlockKind, text: str | None = None) -> Block:
        """Add text to the block with this key, which is started if it is new."""
        block = self.blocks.get(key) or self.blocks.setdefault(key, Block(kind))
        if text:
            if kind == "text":
                self.text += text
            elif kind == "reasoning":
                self.reasoning += text
            else:
                self.argument_chars += len(text)
            block.pieces.append(text)
        return block

    def add_arguments(self, key: Hashable, arguments: Any) -> Block:
        """Add to a tool call. Servers send its arguments as JSON text, or as an object."""
        if arguments is not None and not isinstance(arguments, str):
            arguments = json.dumps(arguments, ensure_ascii=False)
        return self.add(key, "tool_call", arguments)


class ChatFormat(Protocol):
    """How a chat is asked for and its reply read."""

    # By `PartialReply.reason`. Any other reason leaves the reply incomplete.
    ENDINGS: dict[str, Ending]

    def chat(self, target: Target, asked: Chat) -> Post: ...

    def read(self, frame: Json, draft: PartialReply) -> None: ...

    def usage(self, counts: Json) -> Usage: ...


class Dialect(ChatFormat, Protocol):
    def headers(self, target: Target) -> dict[str, str]: ...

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


def present(**fields: Any) -> Json:
    return {name: value for name, value in fields.items() if value is not None}
