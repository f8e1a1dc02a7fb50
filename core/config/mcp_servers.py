"""An `[[mcp]]` table. It is stored in the log, so it names variables and never holds their values."""

import os
import re
import shlex
from collections.abc import Callable
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator


def _words(command: Any) -> Any:
    if isinstance(command, str):
        return shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    if command is None or (
        isinstance(command, list | tuple) and all(isinstance(word, str) for word in command)
    ):
        return command
    raise ValueError("give the program and its arguments, each between quotation marks")


def _variable(name: Any) -> Any:
    if not (isinstance(name, str) and re.fullmatch(r"[A-Za-z_]\w*", name)):
        raise ValueError('give the names of variables, such as "MY_TOKEN", since a value would be recorded')
    return name


def _address(url: str) -> str:
    parts = urlsplit(url.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError('write an address such as "http://127.0.0.1:8000/mcp"')
    if "@" in parts.netloc or re.search(r"(?i)(key|token|secret|password)\w*=", parts.query):
        raise ValueError("addresses are recorded, so take the key out and name its variable with api_key_env")
    return url.strip()


Variable = Annotated[str, BeforeValidator(_variable)]


class McpServer(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, allow_inf_nan=False)

    name: str = Field(min_length=1, max_length=60)
    # The program and its arguments. One string is split as a shell would, and is never given to a shell.
    command: Annotated[tuple[str, ...] | str | None, BeforeValidator(_words)] = None
    # More arguments, as other programs' files give them.
    args: tuple[str, ...] = ()
    url: Annotated[str, AfterValidator(_address)] | None = None
    # The tools that run without asking the moderator.
    allow: tuple[str, ...] = ()
    # The variables that a command is given, besides a few such as HOME and PATH.
    env: tuple[Variable, ...] = ()
    # The variable whose value an address is sent as a bearer token.
    api_key_env: Variable | None = None
    # Seconds, for its start and for each call.
    timeout: float = Field(default=60, gt=0)

    @model_validator(mode="after")
    def _is_reached_one_way(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("give it either a command or a url")
        if ((self.env or self.args) and self.url) or (self.api_key_env and self.command):
            raise ValueError("args and env go with a command, and api_key_env with a url")
        return self

    @property
    def argv(self) -> list[str]:
        return [*(self.command or ()), *self.args]

    @property
    def variables(self) -> tuple[str, ...]:
        return (self.api_key_env,) if self.api_key_env else self.env

    @property
    def shown_env(self) -> dict[str, str]:
        """The command's variables as a question shows them, without their values."""
        return dict.fromkeys(self.env, "...")

    @property
    def place(self) -> str:
        return self.url or f"`{shlex.join(self.argv)}`"


def distinct(servers: tuple[McpServer, ...]) -> tuple[McpServer, ...]:
    names = [server.name for server in servers]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise ValueError(f"two servers are named '{twice}', so rename one")
    return servers


def with_full_paths(table: dict[str, Any], beside: Callable[[str], str]) -> dict[str, Any]:
    """Make absolute the words of a command that name a file or folder beside the session file."""

    def full(word: str) -> str:
        # A bare word, such as `run`, may be a folder's name by chance.
        is_path = re.search(r"[./\\]", word) and os.path.exists(beside(word))  # noqa: PTH110
        return beside(word) if is_path else word

    return table | {key: list(map(full, table[key])) for key in ("command", "args") if table.get(key)}
