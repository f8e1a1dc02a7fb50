"""What the engine asks of a tool, and of the toolset that provides it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeVar

from pydantic import BaseModel, ValidationError

from naysay.config.models import Settings
from naysay.providers.base import Host
from naysay.session.values import Source, ToolResult, ToolSpec

Arguments = TypeVar("Arguments")
Model = TypeVar("Model", bound=BaseModel)


class ToolError(Exception):
    """Ends a call with the status `error`. The seat reads the message."""


@dataclass(frozen=True)
class Approval:
    """A question that the moderator answers before a call runs. The `approve` policy never does."""

    # Such as "Let seat A search the literature?"
    title: str
    # All that would run or leave the machine, and why it needs asking.
    detail: str


@dataclass(frozen=True)
class ToolContext:
    """What a toolset knows of its session."""

    settings: Settings
    # Kept up to date as more are attached.
    sources: list[Source]
    host: Host


class Tool(ABC, Generic[Arguments]):
    """The engine cuts long output, ends a call at its deadline, and turns any exception into an error."""

    spec: ToolSpec
    # Other names by which a `tools` list may ask for it, such as its MCP server's.
    aliases: tuple[str, ...] = ()
    # A call that a kill interrupted may run again without asking.
    repeatable: bool = True
    # Its output may hold a source's content, and so is withheld with the sources.
    reads_sources: bool = True
    timeout_seconds: float = 60

    @property
    def applies(self) -> bool:
        """Whether seats are offered it now."""
        return True

    @abstractmethod
    def parse(self, arguments: dict[str, Any]) -> Arguments:
        """Validate what the model wrote. Raises `ToolError`."""

    def approval(self, arguments: Arguments, seat: str) -> Approval | None:
        """What to ask the moderator before this call runs, if anything."""
        return None

    @abstractmethod
    async def run(self, arguments: Arguments) -> ToolResult:
        """Make the call. It is cancelled when the moderator stops the turn, or the session parks."""


@dataclass(frozen=True)
class Opened:
    tools: Sequence[Tool[Any]] = ()
    # For the user, such as a server that is down.
    warnings: Sequence[str] = ()
    # Tools that this session cannot have, by name, each with the reason. Shown if a `tools` list names one.
    # "*" stands for names that cannot be known, such as those of a server that is down.
    unavailable: Mapping[str, str] = field(default_factory=dict)


class Toolset(ABC):
    """Provides related tools for one session. Each is listed in `toolbox.TOOLSETS`.

    Every session makes one of each, so its module must import quickly. `open` and `aclose` may run in
    different tasks of one event loop.
    """

    @abstractmethod
    async def open(self, context: ToolContext) -> Opened:
        """Get ready, asking `context.host` for any consent. A `UsageError` stops the session's start."""

    async def aclose(self) -> None:  # noqa: B027
        """Release its connections and processes. It is called even if `open` raised."""


class ModelTool(Tool[Model]):
    """A tool whose schema and validation both come from one pydantic model."""

    name: ClassVar[str]
    model: type[Model]

    def __init__(self, description: str) -> None:
        schema = self.model.model_json_schema()
        properties = {name: _plain(each) for name, each in schema["properties"].items()}
        parameters = {"type": "object", "properties": properties, "required": schema.get("required", [])}
        self.spec = ToolSpec(self.name, description, parameters)

    def parse(self, arguments: dict[str, Any]) -> Model:
        # Models write null for an argument that they leave out.
        given = {name: value for name, value in arguments.items() if value is not None}
        known = self.model.model_fields
        faults = [f"{name}: no such argument" for name in given if name not in known]
        try:
            parsed = self.model.model_validate(given)
        except ValidationError as error:
            faults += [": ".join([*map(str, each["loc"]), each["msg"]]) for each in error.errors()]
        if faults:
            raise ToolError(f"Invalid arguments. {'; '.join(faults)}. {self.name} takes: {', '.join(known)}.")
        return parsed


def _plain(schema: dict[str, Any]) -> dict[str, Any]:
    """An argument's schema with one type and a description, which every provider accepts."""
    first = schema.get("anyOf", [schema])[0]
    kept = {key: first[key] for key in ("type", "enum", "items") if key in first}
    return kept | ({"description": schema["description"]} if "description" in schema else {})
