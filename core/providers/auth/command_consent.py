"""Asks before naysay first starts a program that a session names, and remembers a yes."""

import hashlib
import os
import shlex
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from naysay.errors import UsageError
from naysay.paths import config_folder
from naysay.providers.base import Host


def command_line(command: Sequence[str], env: Mapping[str, str] | None = None) -> str:
    """Write a command as the user would type it. A `Resource` of the kind `command` has this value."""
    settings = [f"{name}={shlex.quote(value)}" for name, value in sorted((env or {}).items())]
    return " ".join([*settings, shlex.join(command)])


async def require_consent(
    command: Sequence[str], purpose: str, host: Host, env: Mapping[str, str] | None = None
) -> None:
    """Return if the user lets this command run, and otherwise raise `UsageError`.

    `purpose` follows the word "as", such as "the MCP server 'time'".
    """
    line = command_line(command, env)
    record = _record_of(line, command)
    if f"command:{line}" in host.trusted or record.exists():
        return
    shown = line if line.isprintable() else repr(line)[1:-1]
    question = (
        f"This session runs a program as {purpose}:\n  {shown}\n"
        "It has no sandbox, so it can do whatever you can. Allow this command, now and in later sessions?"
    )
    if not await host.consent(question):
        raise UsageError(f"Nothing was run. To go on without {purpose}, remove it from the session.")
    # If the answer cannot be saved, the user is asked again next time.
    with suppress(OSError):
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_text(f"{shown}\n", "utf-8")


def _record_of(line: str, command: Sequence[str]) -> Path:
    # `python server.py` is another program in another folder, so the files that it names count too.
    files = [os.path.abspath(word) for word in command if os.path.isfile(word)]  # noqa: PTH100, PTH113
    digest = hashlib.sha256(ascii([line, *files]).encode()).hexdigest()
    return config_folder() / "approved-commands" / digest
