"""What a session is set up with. These models are stored in the log, so they only ever gain fields."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, field_validator

from naysay.config.backends import CONFINABLE_AGENTS, Backend, backend_of
from naysay.config.mcp_servers import McpServer, distinct
from naysay.formats.text_file import checked_encoding

Tier = Literal["light", "mid", "frontier"]
Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]
RecordMode = Literal["inline", "followup"]
Encoding = Annotated[str, AfterValidator(checked_encoding)]
_SEPARATOR_NAMES = {
    "tab": "\t",
    "\\t": "\t",
    "comma": ",",
    "semicolon": ";",
    "pipe": "|",
    "space": " ",
    "none": "none",
}


class Config(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, allow_inf_nan=False)


class Price(Config):
    """Dollars per million tokens."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cache_read: float | None = Field(default=None, ge=0)
    cache_write: float | None = Field(default=None, ge=0)


class SeatSpec(Config):
    """A model and how to reach it. `seat_validation.complete` fills in what is left unset."""

    model: str
    name: str | None = None
    base_url: str | None = None
    api_key_env: str | None = None
    api_version: str | None = None
    upstream: str | None = None
    check_model: bool = True
    lab: str | None = None
    tier: Tier = "mid"
    price: Price | None = None
    record: RecordMode | None = None
    persona: str | None = None
    temperature: float | None = Field(default=None, ge=0, le=2)
    max_tokens: int | None = Field(default=None, ge=1)
    context: int | None = Field(default=None, ge=512)
    timeout: float | None = Field(default=None, gt=0)
    retries: int = Field(default=4, ge=0, le=10)
    requests_per_minute: float | None = Field(default=None, gt=0)
    # The tools that it is offered, in place of the session's.
    tools: tuple[str, ...] | None = None
    extra: dict[str, Any] = {}
    # The cap of the one retry after reasoning used up `max_tokens`. With none, there is no such retry.
    retry_max_tokens: int | None = Field(default=None, ge=1)
    effort: Effort | None = None
    # Which of OpenAI's two APIs to call. Unset, it is chat, until the server asks for the other.
    api: Literal["chat", "responses"] | None = None
    # Whether the model takes images, and whether it has few parameters. Unset where nobody has said.
    images: bool | None = None
    small: bool | None = None
    # For an agent: the program and its arguments, and whether it keeps its own tools.
    command: tuple[str, ...] | None = None
    agent_tools: bool = False

    @property
    def sees_images(self) -> bool:
        """Whether it is sent images. Where that is unknown they are tried, since a rejection is free."""
        return self.backend.images and self.images is not False

    @property
    def provider(self) -> str:
        return self.model.partition("/")[0]

    @property
    def backend(self) -> Backend:
        return backend_of(self.provider)

    @property
    def model_id(self) -> str:
        """The name that the provider knows the model by."""
        return self.model.partition("/")[2]

    @property
    def agent(self) -> str | None:
        """The NAME of `agent/NAME` or `agent/NAME/MODEL`."""
        return self.model_id.partition("/")[0].strip().casefold() if self.backend.agent else None

    @property
    def confined(self) -> bool:
        """Whether it can look at nothing but what naysay gives it."""
        stripped = self.agent in CONFINABLE_AGENTS and not (self.command or self.agent_tools)
        return stripped or not self.backend.agent

    @property
    def label(self) -> str:
        """A short name for the human."""
        if self.name:
            return self.name
        return self.model if self.backend.built_in or self.backend.manual else self.model.rpartition("/")[2]


class Sandbox(Config):
    python: str | None = None
    cpu_seconds: int = Field(default=10, ge=1)
    memory_mb: int = Field(default=512, ge=32)


class Parts(Config):
    afr: float = Field(default=0.25, ge=0)
    cf: float = Field(default=0.25, ge=0)
    evr: float = Field(default=0.30, ge=0)
    fdi: float = Field(default=0.20, ge=0)


class Targets(Config):
    afr: tuple[float, float] = (0.15, 0.30)
    cf: tuple[float, float] = (0.10, 0.25)
    evr: tuple[float, float] = (0.40, 0.70)
    fdi: tuple[float, float] = (0.30, 0.70)

    @field_validator("*")
    @classmethod
    def _is_a_range(cls, target: tuple[float, float]) -> tuple[float, float]:
        if not 0 <= target[0] <= target[1] <= 1:
            raise ValueError("a target is [low, high], both from 0 to 1")
        return target


def _literature_choice(written: Any) -> Any:
    choices = {"true": True, "false": False, "unasked": "unasked"}
    if (choice := choices.get(str(written).strip().casefold())) is None:
        raise ValueError('must be true, false or "unasked"')
    return choice


class Settings(Config):
    """What every protocol's table takes. A protocol's own settings extend it."""

    max_exchanges: int | None = Field(default=None, ge=1)
    hub_budget: int = Field(default=6, ge=0)
    health: Literal["advise", "enforce"] = "advise"
    checkable: bool = True
    # None is decided when a session starts (`engine/defaults.py`), and is off in a recording that lacks it.
    second_reader: bool | None = None
    window: int = Field(default=20, ge=2)
    weights: Parts = Field(default_factory=Parts)
    targets: Targets = Field(default_factory=Targets)
    healthy_above: float = Field(default=0.70, ge=0, le=1)
    caution_from: float = Field(default=0.50, ge=0, le=1)
    warning_from: float = Field(default=0.30, ge=0, le=1)
    report_below: float = Field(default=0.20, ge=0, le=1)
    homogenised_below: float = Field(default=0.30, ge=0, le=1)
    # Whether `homogenised` stops the session, and does not only leave a note.
    homogenised_stops: bool = False
    nudge_after: int = Field(default=10, ge=1)
    lapse_after: int = Field(default=15, ge=1)
    quiet_for: int = Field(default=10, ge=1)
    drift_flags: int = Field(default=3, ge=0)
    embedder: SeatSpec | None = None
    sandbox: Sandbox = Field(default_factory=Sandbox)
    # The tools that seats are offered. Unset, they get all that apply.
    tools: tuple[str, ...] | None = None
    max_tool_rounds: int = Field(default=8, ge=1)
    # Whether seats may use the literature services. With "unasked", no search waits for the moderator.
    literature: Annotated[bool | Literal["unasked"], BeforeValidator(_literature_choice)] = False
    mcp: Annotated[tuple[McpServer, ...], AfterValidator(distinct)] = ()


class ReadOptions(Config):
    """How to read a source file. What is left unset is detected."""

    encoding: Encoding | None = None
    # One character, or "none" for a table of one column.
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    # The header's line, from 1. A table with no header has 0.
    header_row: int | None = Field(default=None, ge=0)

    @field_validator("separator")
    @classmethod
    def _is_a_separator(cls, written: str | None) -> str | None:
        if written is None:
            return None
        separator = _SEPARATOR_NAMES.get(written.casefold(), written)
        if separator != "none" and (len(separator) != 1 or separator in '"\r\n\x00' or separator.isalnum()):
            raise ValueError('give one character, such as ";", or "tab", or "none" for a single column')
        return separator


class SourceSpec(ReadOptions):
    """A source as a session file gives it. A plain string stands for its `path`."""

    path: str


class SessionSpec(Config):
    """A session file, with flags applied and paths made absolute."""

    protocol: str = "a2acw"
    question: str = ""
    seats: list[SeatSpec] = []
    hub: SeatSpec | None = None
    sources: list[str] = []
    subject: list[str] = []
    # By path, for those of `sources` and `subject` that set any.
    read_options: dict[str, ReadOptions] = {}
    # For every source that does not set its own.
    encoding: Encoding | None = None
    claims: list[str] = []
    # The moderator's answer, noted before the seats give theirs. They never see it.
    own_answer: str | None = None
    tags: list[str] = []
    seed: int | None = None
    budget_usd: float | None = Field(default=None, gt=0)
    prompts: str | None = None
    # The protocol's own table, such as [a2acw].
    settings: dict[str, Any] = {}

    def options_for(self, path: str) -> ReadOptions:
        own = self.read_options.get(path, ReadOptions())
        return own.model_copy(update={"encoding": own.encoding or self.encoding})
