"""Reading a session file into a `SessionSpec`."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel, create_model

from naysay.config.mcp_servers import with_full_paths
from naysay.config.models import SessionSpec, Settings, SourceSpec
from naysay.config.seats import place_seats
from naysay.config.sources import split_sources
from naysay.config.user_config import load_user_config
from naysay.errors import UsageError, suggest
from naysay.formats.toml_file import TomlFile
from naysay.formats.toml_lines import spelling

# Settings of every protocol, which may also stand at the top of the file.
_SHARED = (
    "health",
    "checkable",
    "second_reader",
    "embedder",
    "sandbox",
    "max_exchanges",
    "tools",
    "max_tool_rounds",
    "literature",
    "mcp",
)
# Settings of some protocols, which may stand there too. They mean nothing to the others.
_SHARED_IF_KNOWN = ("opening",)
# Fields of a `SessionSpec` that are made from other keys of the file.
_DERIVED = ("settings", "read_options")


def load_session_file(
    path: Path,
    protocols: Sequence[str],
    settings_models: Callable[[str], type[BaseModel] | None] | None,
    protocol: str | None = None,
) -> SessionSpec:
    """Read a session file, or raise `UsageError`. `protocol` overrides the file's choice of `protocols`.

    With no `settings_models`, the protocol's own settings are neither checked nor kept.
    """
    file = TomlFile(path)
    if not file.table:
        raise UsageError(f"{path} is empty. A session file needs at least a question.")
    with file.at("protocol"):
        written = next((value for key, value in file.table.items() if spelling(key) == "protocol"), None)
        in_file = SessionSpec().protocol if protocol or written is None else _installed(written, protocols)
    chosen = _installed(protocol, protocols) if protocol else in_file

    # `claims` names both a protocol's table and the human's list of claims. Its form tells which is meant.
    tables = {spelling(key) for key, value in file.table.items() if isinstance(value, dict)}
    tabled = [name for name in protocols if name not in SessionSpec.model_fields or name in tables]
    settings = (settings_models(chosen) or Settings) if settings_models else None
    checked = place_seats(file, file.check(_file_model(tabled, chosen, settings)))
    unused = set(_SHARED_IF_KNOWN).difference(settings.model_fields if settings else ())
    given = checked.model_dump(mode="json", exclude_unset=True, exclude=unused)
    own = {name: given.pop(name, {}) for name in tabled}.get(chosen, {})
    given["protocol"] = chosen
    given["settings"] = _settings(file, given, own, chosen) if settings_models else {}
    for key in ("sources", "subject"):
        given[key], options = split_sources(getattr(checked, key), file.beside)
        given["read_options"] = given.get("read_options", {}) | options
    if given.get("prompts"):
        given["prompts"] = file.beside(given["prompts"])
    if name := given.get("roster"):
        config = load_user_config()
        with file.at("roster"):
            if "seats" in given:
                raise UsageError("'roster' and 'seats' both name the seats. Remove one.")
            given = config.roster(name).model_dump(exclude_unset=True) | given
    return SessionSpec.model_validate(given)


def _installed(name: object, protocols: Sequence[str]) -> str:
    for known in protocols:
        if spelling(known) == spelling(str(name)):
            return known
    raise UsageError(f"There is no protocol '{name}'. {suggest(str(name), protocols)}")


def _file_model(protocols: Sequence[str], chosen: str, settings: type[BaseModel] | None) -> type[BaseModel]:
    """Build a model of the keys that the file may hold. Other protocols' tables are not validated."""
    fields: dict[str, Any] = {"roster": (str | None, None)}
    groups: list[tuple[type[BaseModel], Iterable[str]]] = [(SessionSpec, SessionSpec.model_fields)]
    fields |= dict.fromkeys(_SHARED_IF_KNOWN, (Any, None))
    if settings:
        known = [name for name in _SHARED_IF_KNOWN if name in settings.model_fields]
        groups += [(Settings, _SHARED), (settings, known)]
    else:
        fields |= dict.fromkeys(_SHARED, (Any, None))
    for model, names in groups:
        declared = model.model_fields
        fields |= {
            name: (declared[name].annotation, declared[name]) for name in names if name not in _DERIVED
        }
    fields |= dict.fromkeys(("sources", "subject"), (list[SourceSpec], []))
    fields |= {
        name: (settings | None, None) if settings and name == chosen else (dict[str, Any], {})
        for name in protocols
    }
    return create_model("SessionFile", __config__=SessionSpec.model_config, **fields)


def _settings(
    file: TomlFile, given: dict[str, Any], settings: dict[str, Any], protocol: str
) -> dict[str, Any]:
    for key in (*_SHARED, *_SHARED_IF_KNOWN):
        if key in given:
            if key in settings:
                raise UsageError(f"{file.place((key,))}: '{key}' is also set in [{protocol}]. Remove one.")
            settings[key] = given[key]
    # A bare name, such as python3, is a command, unless a folder beside the file has that name.
    if python := settings.get("sandbox", {}).get("python"):
        beside = file.beside(python)
        if Path(python).name != python or Path(beside).exists():
            settings["sandbox"]["python"] = beside
    if "mcp" in settings:
        settings["mcp"] = [with_full_paths(server, file.beside) for server in settings["mcp"]]
    # The claim graph goes on from a session's id, or from a file.
    if (earlier := settings.get("continues")) and Path(file.beside(earlier)).is_file():
        settings["continues"] = file.beside(earlier)
    return settings
